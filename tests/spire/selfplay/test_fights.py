import random
from dataclasses import replace

import numpy as np
import pytest

from playproof.learn.model_file import load_model
from playproof.spire.combat import network, recording, surveys
from playproof.spire.combat.compiling import workspace
from playproof.spire.combat.fight import Fight
from playproof.spire.combat.kernel.requests import Request
from playproof.spire.combat.players import Effort, SearchPlayer, play_fight
from playproof.spire.combat.recording import Experience
from playproof.spire.combat.setup import FightSetup, FightStreams
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.encounters import ENCOUNTERS
from playproof.spire.content.names import parse_cards
from playproof.spire.history.loading import stream_runs
from playproof.spire.selfplay.fights import __main__ as command
from playproof.spire.selfplay.fights import decks, learner, ranker, sampler, training
from playproof.spire.selfplay.fights.settings import CONTINUING, Descent, Settings
from tests.spire.combat.shuffled import random_setup
from tests.spire.run.playing import new_run
from tests.spire.selfplay.made_up import first_floor


def setup(encounter, seed=0, deck="starter, Footwork, Deadly Poison+, Blade Dance"):
    return FightSetup(
        encounter=encounter,
        character=Character.SILENT,
        ascension=0,
        deck=parse_cards(deck, Character.SILENT),
        hp=60,
        max_hp=70,
        streams=FightStreams.seeded(seed * 7919),
        relics={"Ring of the Snake": 0, "Kunai": 0},
        potions=("Fire Potion", None, None),
    )


def init_params():
    return training.init_params(np.random.default_rng(0))


def test_the_compiled_network_agrees_with_the_one_that_is_trained():
    """Through whole turns of random play, so that a cached sum that should have changed would show."""
    params, rng = init_params(), random.Random(0)
    params["embedding"] += np.random.default_rng(1).normal(0, 0.05, params["embedding"].shape).astype(np.float32)
    player, logs, compiled = SearchPlayer(weights=network.as_record(params)), [], []
    for encounter in ("Cultist", "Gremlin Gang", "Lots of Slimes", "Reptomancer", "The Heart", "Snecko"):
        fight = Fight(random_setup(rng, encounter))
        while not fight.ending and fight.turn < 4:
            player._ask(fight, Request.EVALUATE, 0, last_fight=False)
            logs.append(recording._logged(won=True))
            compiled.append(workspace()[0]["search"]["beam"]["evaluator"][["survival", "loss"]].item())
            fight.step(rng.choice(fight.options()))
    assert learner.predict(params, recording._experience(logs), 64)[:, :2] == pytest.approx(
        np.array(compiled), rel=1e-3, abs=1e-4
    )


def two_openings(explored):
    wealth, potions, turns_left = np.array([[50, 40], [10, 10], [1, 0]], np.float32)
    won, final_wealth, final_potions = np.array([[1, 1], [30, 30], [0, 0]], np.float32)
    return Experience(None, None, wealth, potions, np.array(explored), turns_left, won, final_wealth, final_potions)


PREDICTED = np.array([[0.9, 0, 0], [0.5, 4, 0.8]])  # surviving, HP lost, potions kept


def test_a_target_blends_the_ending_with_the_next_estimate():
    targets = learner.targets(PREDICTED, two_openings([0, 0]), td_lambda=0.6)
    surviving = 0.6 * 1 + 0.4 * 0.5
    left = (0.6 * 30 + 0.4 * 0.5 * (40 - 4)) / surviving
    assert targets.survival == pytest.approx([surviving, 1])
    assert network.LOSS_OFFSET * (targets.loss - 1) == pytest.approx([50 - left, 40 - 30])
    assert targets.potions_kept == pytest.approx([0.4 * 0.5 * 0.8 / surviving, 0])


def test_nothing_is_learnt_from_what_followed_a_random_action():
    targets = learner.targets(PREDICTED, two_openings([0, 1]), td_lambda=0.6)
    assert list(targets.weight) == [1, 0]
    assert (targets.survival[0], network.LOSS_OFFSET * (targets.loss[0] - 1)) == pytest.approx((0.5, 50 - 36))


def test_a_recorded_fight_has_an_opening_for_each_turn_but_the_first():
    fight = Fight(setup("Lagavulin"))
    SearchPlayer("fast").play_out(fight)
    experience = recording.record([fight.setup], SearchPlayer("fast"), 0, (1, 2)).experience
    assert list(experience.turns_left) == list(range(fight.turn - 1))[::-1]
    assert experience.final_wealth[0] == pytest.approx(fight.result().hp - 0.1 * fight.turn + 1.5 * 70)


def test_training_teaches_the_network_to_lose_less_and_threads_change_nothing():
    def hp_left(params):
        player = SearchPlayer(Effort(0, 0, 3), network.as_record(params))
        return np.mean([play_fight(setup("Lagavulin", seed), player).hp for seed in range(10_000, 10_200)])

    def trained(rounds, jobs):
        quick = Descent(rate=0.004, batch_size=256, averaging=0.2)
        elites = {"kind_shares": (0, 1, 0), "top_ascension_share": 0}
        settings = Settings(rounds=rounds, fights=300, surveyed_fights=5, network=quick, **elites)
        sources = sampler.Sources({(Character.SILENT, 1): [setup("Lagavulin")]}, {}, {}, {})
        *_, last = training.train(init_params(), sources, settings, 0, jobs)
        return last.params

    assert hp_left(trained(8, 1)) > hp_left(init_params()) + 2
    assert np.array_equal(trained(2, 1)["heads"], trained(2, 2)["heads"])


def test_a_network_that_is_trained_further_is_saved_as_the_mean_of_its_first_and_last_weights():
    first, settings = init_params(), replace(CONTINUING, rounds=3, fights=20, surveyed_fights=2)
    sources = sampler.Sources({(Character.SILENT, 1): [setup("Lagavulin")]}, {}, {}, {})
    *_, saved = training.train(first, sources, settings, 0, 1)
    *_, last = training.train(first, sources, replace(settings, start_share=0), 0, 1)
    assert not np.array_equal(last.params["heads"], first["heads"])
    for name, weights in first.items():
        np.testing.assert_allclose(saved.params[name] - weights, (last.params[name] - weights) / 2, atol=1e-6)


def test_a_saved_network_finds_its_features_by_name(tmp_path, monkeypatch):
    params, rows = init_params(), network.feature_rows()
    network.save(params, {}, tmp_path / "fight.model")
    blur, burst = rows["IN_DECK:Blur"], rows["IN_DECK:Burst"]
    monkeypatch.setattr(network, "feature_rows", lambda: {"IN_DECK:Blur": burst, "IN_DECK:New Card": blur})
    embedding = network.load(tmp_path / "fight.model")["embedding"]
    assert embedding[burst] == pytest.approx(params["embedding"][blur], abs=1e-3)
    assert not embedding[blur].any()


def test_samples_from_real_runs_cover_every_act_and_can_be_fought(shared):
    experts, rng = decks.recorded_decks(stream_runs([shared / "spire/runs/players/streamers/set-4"])), random.Random(0)
    drawn = [sampler.draw(sampler.Sources({}, experts, {}, {}), Settings(), rng) for _ in range(200)]
    assert {ENCOUNTERS[one.encounter].act for one in drawn} == {1, 2, 3, 4}
    assert all(Fight(replace(one, ascension=0)).options() for one in drawn)


def test_a_network_that_is_trained_further_counts_its_earlier_fights(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "CONTINUING", Settings(fights=20, surveyed_fights=2))
    network.save(init_params(), {"fights": 500}, tmp_path / "old.model")
    runs = shared / "spire/runs/players/streamers/set-4"
    command.main([runs], output=tmp_path / "new.model", rounds=2, start=tmp_path / "old.model")
    assert load_model(tmp_path / "new.model", "spire").data["fights"] == 500 + 2 * 20


def test_the_agents_own_decks_are_read_back_from_the_shards_of_self_play():
    added = DeckCard("Dash", 1, bottled=True), DeckCard("Dash"), DeckCard("RitualDagger", misc=9)
    run = new_run("Girya", "Lizard Tail", deck=(*added, DeckCard("Searing Blow", 4)), act=2, ascension=7)
    run.relics["Girya"] = 2
    ((found,),) = decks.own_decks([first_floor(run)]).values()
    assert (sorted(found.deck), found.relics) == (sorted(run.deck), run.relics)
    assert (found.character, found.act, found.ascension, found.hp) == (run.character, 2, 7, run.hp)


def test_starting_decks_cover_all_four_characters():
    starting = decks.starting_decks()
    assert {character for character, _ in starting} == set(Character)
    assert len(starting[Character.SILENT, 1]) == 3 * 71  # the Silent's pool


def test_a_lost_fight_is_reported_with_how_safe_it_looked():
    hopeless, easy = replace(setup("Hexaghost", deck="5x Defend"), potions=()), setup("Cultist")
    lost, won = recording.record([hopeless, easy], SearchPlayer("fast"), 0, (1, 2)).false_hopes
    assert 0 < lost < 0.5
    assert won == 0


def surveyed(params, seeds):
    weights = network.as_record(params)
    fights = [Fight(setup("Lagavulin", seed, "starter, 2x Acrobatics, 2x Blade Dance, Terror")) for seed in seeds]
    players = (SearchPlayer(Effort(0, 0, width), weights) for width in (2, 16))
    return surveys.survey(fights, *players, np.random.default_rng(0))


def test_the_compiled_ranker_agrees_with_the_one_that_is_trained():
    params = init_params()
    params["cues"] += np.random.default_rng(1).normal(0, 0.3, params["cues"].shape).astype(np.float32)
    fight = Fight(setup("3 Sentries"))
    SearchPlayer(Effort(0, 0, 8), network.as_record(params))._ask(fight, Request.SURVEY, 0, last_fight=False)
    beam = workspace()[0]["search"]["beam"]
    children = [child for child in beam["children"][: beam["child_count"]] if child["count"] and child["twin"] < 0]
    sums = [child["weight"][: child["count"]] @ params["cues"][child["index"][: child["count"]]] for child in children]
    assert len(children) > 20
    assert ranker.ranks(params, np.array(sums)) == pytest.approx([child["rank"] for child in children], abs=1e-3)


def test_training_teaches_the_ranker_which_positions_lead_to_the_best_line():
    params = network.load(network.BUILT_IN) | ranker.init_params(np.random.default_rng(0))
    studied, unseen = surveyed(params, range(40)), surveyed(params, range(40, 50))
    learning = ranker.RankerLearner(params, Settings(ranker=Descent(rate=0.01, batch_size=32, averaging=0.3)))
    for _ in range(4):
        learning.train([studied], 0, np.random.default_rng(0))
    before, after = (
        ranker.loss(one, unseen.rivals @ one["cues"], unseen.merits) for one in (params, learning.optimizer.params)
    )
    assert (unseen.merits[:, 0] > 0.9).all()
    assert after < 0.9 * before
