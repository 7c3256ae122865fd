"""Who can stand in the encounters that are rolled."""

from collections import Counter

import pytest

from playproof.spire.content.encounters import ENCOUNTERS, UNUSED
from playproof.spire.content.monsters import MONSTERS
from playproof.spire.rng import Stream

LICE = {"FuzzyLouseNormal", "FuzzyLouseDefensive"}
SMALL_FRY = LICE | {"SpikeSlime_M", "AcidSlime_M"}
GREMLINS = {"GremlinWarrior", "GremlinThief", "GremlinFat", "GremlinTsundere", "GremlinWizard"}
SHAPES = {"Spiker", "Repulsor", "Exploder"}
ROLLED = {
    "2 Louse": 2 * [LICE],
    "3 Louse": 3 * [LICE],
    "Small Slimes": [{"SpikeSlime_S", "AcidSlime_S"}, {"SpikeSlime_M", "AcidSlime_M"}],
    "Large Slime": [{"SpikeSlime_L", "AcidSlime_L"}],
    "Lots of Slimes": 5 * [{"SpikeSlime_S", "AcidSlime_S"}],
    "Gremlin Gang": 4 * [GREMLINS],
    "Exordium Thugs": [SMALL_FRY, {"Cultist", "SlaverRed", "SlaverBlue", "Looter"}],
    "Exordium Wildlife": [{"FungiBeast", "JawWorm"}, SMALL_FRY],
    "Gremlin Leader": [GREMLINS, GREMLINS, {"GremlinLeader"}],
    "3 Shapes": 3 * [SHAPES],
    "4 Shapes": 4 * [SHAPES],
    "Sphere and 2 Shapes": [SHAPES, SHAPES, {"SphericGuardian"}],
}


def lineups(encounter):
    rolls = (ENCOUNTERS[encounter].lineup(Stream(seed)) for seed in range(150))
    return {tuple(monster for monster, slot in roll if slot != UNUSED) for roll in rolls}


@pytest.mark.parametrize("encounter", ROLLED)
def test_who_may_stand_in_each_place(encounter):
    assert [set(place) for place in zip(*lineups(encounter), strict=True)] == ROLLED[encounter]


@pytest.mark.parametrize(
    ("encounter", "most"),
    [
        ("Lots of Slimes", {"SpikeSlime_S": 3, "AcidSlime_S": 2}),
        ("4 Shapes", dict.fromkeys(SHAPES, 2)),
        ("Gremlin Gang", dict.fromkeys(GREMLINS, 2) | {"GremlinTsundere": 1, "GremlinWizard": 1}),
    ],
)
def test_groups_drawn_from_a_bag_never_hold_more_than_it_does(encounter, most):
    assert {monster: max(Counter(row)[monster] for row in lineups(encounter)) for monster in most} == most


def test_every_monster_is_met_or_summoned():
    met = {monster for encounter in ENCOUNTERS for row in lineups(encounter) for monster in row}
    assert MONSTERS.keys() ^ met == {"BronzeOrb", "TorchHead"}
