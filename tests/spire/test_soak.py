import random

import pytest

from benchmarks.spire import soak
from playproof.spire.combat.fight import Fight
from playproof.spire.combat.limits import PLAYER
from playproof.spire.combat.view import FightOrb
from playproof.spire.content.characters import Character
from playproof.spire.content.encounters import ENCOUNTERS
from playproof.spire.content.vocabulary import Place, Power
from playproof.spire.run.map import Room
from tests.spire.run.playing import enter, new_run


@pytest.mark.parametrize(("player", "runs", "earliest_end"), [("random", 420, 1), ("agent", 84, 2)])
def test_runs_of_all_characters_at_every_ascension_end_unbroken(player, runs, earliest_end):
    tally = soak.play_block((player, range(runs)))
    assert tally.failures == []
    assert {ENCOUNTERS[name].act for name in tally.met & ENCOUNTERS.keys()} >= {1, 2, 3, 4}
    assert all(tally.counts[f"ended in Act {act}"] for act in range(earliest_end, 5))


def test_the_runs_take_in_each_character_at_each_ascension_and_each_of_the_watchers_loops():
    runs = [soak.new_run(number, random.Random(number)) for number in range(12 * 84)]
    assert len({(run.character, run.ascension) for run in runs[:84]}) == 4 * 21
    assert set(soak.LOOPS) <= {tuple(run.deck) for run in runs if run.character is Character.WATCHER}


def test_the_soak_notices_an_orb_without_a_slot_and_two_stances():
    fight = Fight(enter(new_run(), Room.MONSTER).fight())
    fight.orbs = [FightOrb("Plasma")]
    fight.creature(PLAYER).powers = {Power.WRATH: 1, Power.CALM: 1}
    assert list(soak.fight_faults(fight)) == ["1 orbs are in 0 slots", "the player is in two stances"]


def test_the_soak_notices_a_lost_card_and_impossible_hp():
    run = enter(new_run(), Room.MONSTER)
    fight = Fight(run.fight())
    assert [*soak.fight_faults(fight), *soak.run_faults(run)] == []
    fight.set_serials(Place.HAND, fight.serials(Place.HAND)[:-1])
    assert list(soak.fight_faults(fight)) == ["1 cards are nowhere"]
    run.hp = 71
    with pytest.raises(AssertionError, match="HP is 71/70"):
        soak.play(run, None, random.Random(0), soak.Tally())
