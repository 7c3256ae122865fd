import math
from dataclasses import replace

import numpy as np
import pytest

from playproof.spire.models.run_model import network, tokens
from playproof.spire.models.run_model.batch import Batch, judge
from playproof.spire.selfplay import learner
from playproof.spire.selfplay.samples import samples_of
from playproof.spire.selfplay.shards import Shard
from tests.spire.models.run_model.made_up import model_of, noisy
from tests.spire.run.playing import new_run
from tests.spire.selfplay.made_up import TINY, first_floor, holding

VIEWS = [holding(*added, act=2).view() for added in ((), ("Dash", "Catalyst+"))]


def chances(state):
    return model_of(learner.playable(state)).win_chances(VIEWS)


def run_of(floors, stages_passed, **changes):
    ends = {"lengths": np.array([len(floors)]), "stages_passed": np.array([stages_passed])}
    return replace(Shard.joined(floors), **ends, **changes)


@pytest.fixture(scope="module")
def trained():
    """Slice halves a fight's cost, and clears Act 1 four times in five instead of two. Act 2 is a toss of a coin.

    Footwork does nothing, and only Act 1's survivors take it. Dash is held only on wild floors, and always dies.
    """
    runs = []
    for held, cost, survivors in ((), 20, 2), (("Slice",), 10, 4):
        first = first_floor(holding(*held, acts=2), hp=40 - cost)
        runs += 4 * (5 - survivors) * [run_of([first], 0)]
        for taken in (), ("Footwork",):
            second = first_floor(holding(*held, *taken, act=2, acts=2), hp=40 - cost)
            runs += survivors * [run_of([first, second], 2), run_of([first, second], 4)]
        runs += 4 * [run_of([first_floor(holding(*held, "Dash", acts=2), hp=40 - cost)], 0, wild=np.array([True]))]
    rng, shard = np.random.default_rng(0), Shard.joined(40 * runs)
    state = learner.grown(learner.new_state(rng), 0, TINY, rng)
    for _ in range(8):
        state = learner.train(state, shard, 20_000, TINY, rng)
    return model_of(learner.playable(state))


def test_it_credits_the_card_that_causes_wins_and_not_the_one_that_winners_go_on_to_take(trained):
    views = [holding(*added, acts=2).view() for added in ((), ("Slice",), ("Footwork",))]
    assert trained.win_chances(views, "fast") == pytest.approx([0.2, 0.4, 0.2], abs=0.07)


def test_what_follows_a_wild_floor_is_not_held_against_it(trained):
    assert trained.win_chances([holding("Slice", "Dash", acts=2).view()], "fast")[0] == pytest.approx(0.4, abs=0.1)


@pytest.mark.parametrize(("added", "cost"), [((), 20), (("Slice",), 10)])
def test_it_learns_what_a_fight_costs(trained, added, cost):
    batch = Batch(trained.tables, holding(*added, acts=2).view(), "fast")
    batch.forecast(list(tokens.ENCOUNTER)[first_floor(holding(acts=2)).encounter[0]])
    judge([batch])
    assert batch.forecasts[0].hp_lost == pytest.approx(cost, rel=0.15)
    assert batch.forecasts[0].death < 0.02


@pytest.mark.parametrize(("passed", "tosses"), [(0, 1), (1, 2), (3, 4), (network.STAGES, 4)])
def test_the_values_loss_counts_each_stage_that_the_run_reached_on_the_way_to_its_goal(passed, tosses):
    given = samples_of(first_floor(new_run(acts=2))).arrays | {"returns": np.arange(network.STAGES)[None] < passed}
    value, _ = learner.losses(np.zeros((1, network.STAGES)), np.zeros_like(given["fight"]), given, np)
    assert value == pytest.approx([tosses * math.log(2)])


def test_a_model_that_is_taken_further_starts_by_playing_as_it_did(trained):
    resumed = learner.resumed_state(trained.tables.params, 1000)
    assert chances(resumed) == pytest.approx(trained.win_chances(VIEWS), rel=1e-4)


def test_a_young_network_comes_to_read_its_forecasts_and_that_changes_no_judgement():
    young = {name: array for name, array in noisy().tables.params.items() if name not in network.new_outlook()}
    state, settings = learner.resumed_state(young, 1000), replace(TINY, outlook_runs=500)
    before, after = (learner.grown(state, runs, settings, np.random.default_rng(0)) for runs in (499, 500))
    assert after.weights.keys() - before.weights.keys() == network.new_outlook().keys()
    assert chances(after) == pytest.approx(chances(before))


def test_the_network_grows_with_its_runs_and_a_new_block_changes_no_judgement():
    state, settings = learner.resumed_state(noisy().tables.params, 1000), replace(TINY, trunk_blocks=(0, 500))
    before, after = (learner.grown(state, runs, settings, np.random.default_rng(0)) for runs in (499, 500))
    assert [network.block_count(one.weights, "trunk") for one in (before, after)] == [1, 2]
    assert chances(after) == chances(state)
