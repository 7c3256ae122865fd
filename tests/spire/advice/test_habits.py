import math

import pytest

from playproof.spire.advice import habits
from playproof.spire.advice.habit_fitting import Decision, decisions, fit
from playproof.spire.advice.question import Candidate, Move
from playproof.spire.content.characters import Character
from playproof.spire.history.loading import load_history


def test_fitting_recovers_the_odds_and_drops_what_is_seldom_seen():
    seen = 900 * [Decision(("a", "b"), "a")] + 300 * [Decision(("a", "b"), "b")] + [Decision(("a", "rare"), "rare")]
    weights = fit(seen)
    assert weights.keys() == {"a", "b"}
    assert weights["a"] - weights["b"] == pytest.approx(math.log(3), abs=0.02)


@pytest.mark.parametrize("character", Character)
def test_people_remove_a_curse_before_a_strike_and_seldom_skip_a_boss_relic(character):
    strike = character.starting_deck()[0].id
    regret, basic = (habits.appeal(character, Candidate(Move.REMOVE, card)) for card in ("Regret", strike))
    assert regret > basic > 0
    assert habits.appeal(character, Candidate(Move.RELIC, "Astrolabe")) > 1
    assert habits.appeal(character, Candidate(Move.RELIC, "Anchor")) is None


def test_a_real_runs_decisions_are_those_in_its_log(shared):
    runs = load_history([shared / "spire/runs/players/e"]).runs
    found = [(move, one) for run in runs for move, one in decisions(run)]
    assert sum(move is Move.RELIC for move, _ in found) == sum(len(run.record.boss_relics) for run in runs)
    assert {move for move, _ in found} >= {Move.UPGRADE, Move.REMOVE}
    assert all(one.chosen in one.options for _, one in found)
