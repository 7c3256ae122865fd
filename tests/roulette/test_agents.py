from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from playproof.base.errors import InputError
from playproof.learn.model_file import load_model, save_model
from playproof.roulette.agents import Recipe, load_agent, train
from playproof.roulette.dqn import DqnRecipe
from playproof.roulette.episodes import Turn, play
from playproof.roulette.players import kelly_shares
from playproof.roulette.table import Table
from playproof.roulette.wheels import DealerWheel, FairWheel, simulate

STEADY = DealerWheel(spread=8)
ORACLE_EDGE = 0.795  # 36 / (8 sqrt(2 pi)) - 1
TABLE = Table(bankroll=1e6, target=1e9)
FIXTURES = Path(__file__).parent


def played(agent, spins, first=20):
    starts = np.arange(first, len(spins) - 79, 80)
    return play(agent.player(TABLE), spins, starts, TABLE, np.random.default_rng(0))


def edge(episodes):
    return episodes.expected.sum() / episodes.staked.sum()


def stakes(agent, spins, at):
    count = len(at)
    bettor = agent.player(TABLE).sit(spins, TABLE, count, np.random.default_rng(0))
    return bettor(Turn(np.arange(count), at, np.full(count, 1000.0), np.zeros(count)))


@pytest.fixture(scope="module")
def dqn():
    return train(simulate(STEADY, 90_000, "training", 0), Recipe(model="dqn"))


@pytest.fixture(scope="module")
def counts():
    return train(simulate(STEADY, 2000, "training", 0), Recipe(bets="all"))


def test_the_dqn_gets_most_of_the_oracles_edge(dqn):
    episodes = played(dqn, simulate(STEADY, 5000, "test", 0))
    assert episodes.expected.sum() / (TABLE.stake * episodes.steps.sum()) >= 0.85 * ORACLE_EDGE


def test_the_dqn_sees_only_the_last_20_spins(dqn):
    spins = simulate(STEADY, 200, "test", 0)
    for at in range(100, 140):
        alone = stakes(dqn, spins.part(at - 20, at + 1), np.array([20]))
        assert (stakes(dqn, spins, np.array([at])) == alone).all()


@pytest.mark.parametrize("name", ["dqn", "counts"])
def test_no_agent_sees_the_spin_that_it_bets_on(name, request):
    agent, spins = request.getfixturevalue(name), simulate(STEADY, 200, "test", 0)
    for at in np.arange(30)[:, None]:
        scrambled = replace(spins, pockets=np.where(np.arange(200) < at, spins.pockets, (spins.pockets + 11) % 37))
        assert (stakes(agent, spins, at) == stakes(agent, scrambled, at)).all()


def test_a_dqn_that_sizes_its_stakes_passes_on_a_fair_wheel():
    recipe = Recipe(model="dqn", bets="all", dqn=DqnRecipe(updates=1000, features="raw", window=2))
    spins = simulate(FairWheel(), 3000, "training", 0)
    assert not played(train(spins, recipe), spins).staked.any()


def test_counts_gets_the_published_wheels_edge(study_spins):
    agent = train(study_spins.part(0, 90_000), Recipe())
    episodes = played(agent, DealerWheel().explain(study_spins), first=90_000)
    assert edge(episodes) >= 0.05
    assert episodes.spins_bet.sum() >= 0.9 * episodes.steps.sum()


def test_counts_works_out_which_way_another_log_starts(counts):
    spins = simulate(STEADY, 1001, "test", 0)
    assert edge(played(counts, STEADY.explain(spins.part(1, 1001)))) > 0.3


@pytest.mark.parametrize("spins", [100, 3000])
def test_counts_passes_on_fair_logs(spins):
    agents = [train(simulate(FairWheel(), spins, "training", seed), Recipe()) for seed in range(100)]
    assert sum(agent.training.passes for agent in agents) >= 99


def test_kelly_on_one_number_is_the_textbook_share():
    chances = np.r_[0.04, np.full(36, 0.96 / 36)]
    assert kelly_shares(chances[None])[0] == pytest.approx([(36 * 0.04 - 1) / 35, *[0] * 36])
    assert not kelly_shares(np.full((1, 37), 1 / 37)).any()


def test_no_change_to_kellys_stakes_grows_faster():
    chances = simulate(STEADY, 2, "test", 0).true_chances(np.array([1]))
    best = kelly_shares(chances)
    others = (best + np.random.default_rng(0).normal(0, 0.001, (300, 37))).clip(0)

    def growth(shares):
        return np.log(1 - shares.sum(axis=1, keepdims=True) + 36 * shares) @ chances[0]

    assert (growth(others) < growth(best)).all()


@pytest.mark.parametrize("name", ["dqn", "counts"])
def test_a_saved_agent_bets_the_same(name, request, tmp_path):
    agent, spins, at = request.getfixturevalue(name), simulate(STEADY, 200, "test", 0), np.arange(200)
    agent.save(tmp_path / "agent")
    assert (stakes(load_agent(tmp_path / "agent"), spins, at) == stakes(agent, spins, at)).all()


@pytest.mark.parametrize("name", ["dqn", "counts"])
def test_version_1_models_still_beat_their_wheel(name):
    assert edge(played(load_agent(FIXTURES / f"{name}-v1.safetensors"), simulate(STEADY, 1000, "test", 0))) > 0.4


@pytest.mark.parametrize(
    "damage", [{"params": {}}, {"vocabulary": {}}, {"data": {}}, {"settings": {"model": "dqn"}}, {"game": "spire"}]
)
def test_a_damaged_model_is_refused(tmp_path, damage):
    save_model(replace(load_model(FIXTURES / "counts-v1.safetensors", "roulette"), **damage), tmp_path / "agent")
    with pytest.raises(InputError, match="agent: "):
        load_agent(tmp_path / "agent")
