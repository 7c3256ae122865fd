"""Who stands in each encounter, by the id that run files give it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from playproof.spire.content.amounts import ACT, MAX_HP
from playproof.spire.content.effects import apply, each, on, raise_max_hp, when
from playproof.spire.content.monsters.gremlins import GANG
from playproof.spire.content.vocabulary import Hook, Power, Who
from playproof.spire.rng import Stream

UNUSED = 0
"""The slot of a monster that the game makes, spending HP rolls, and then leaves out."""


class Recruit(NamedTuple):
    monster: str
    slot: int  # 1 to 5, left to right


Lineup = Callable[[Stream], list[Recruit]]
"""From the floor's miscellaneous stream to the monsters, in the order that the game makes them."""


class Encounter(NamedTuple):
    act: int
    lineup: Lineup


def _row(monsters: Sequence[str], first_slot: int = 1) -> list[Recruit]:
    return [Recruit(monster, slot) for slot, monster in enumerate(monsters, first_slot)]


def _fixed(*monsters: str, first_slot: int = 1) -> Lineup:
    return lambda _: _row(monsters, first_slot)


def _drawn(count: int, *bag: str) -> Lineup:
    def lineup(stream: Stream) -> list[Recruit]:
        left = list(bag)
        return _row([left.pop(stream.below(len(left))) for _ in range(count)])

    return lineup


def _one_of(stream: Stream, slot: int, *candidates: str) -> list[Recruit]:
    chosen = stream.below(len(candidates))
    return [Recruit(monster, slot if index == chosen else UNUSED) for index, monster in enumerate(candidates)]


def _louse(stream: Stream) -> str:
    return "FuzzyLouseNormal" if stream.coin() else "FuzzyLouseDefensive"


def _lice(count: int) -> Lineup:
    return lambda stream: _row([_louse(stream) for _ in range(count)])


def _small_slimes(stream: Stream) -> list[Recruit]:
    return _row(["SpikeSlime_S", "AcidSlime_M"] if stream.coin() else ["AcidSlime_S", "SpikeSlime_M"])


def _large_slime(stream: Stream) -> list[Recruit]:
    return _row(["AcidSlime_L" if stream.coin() else "SpikeSlime_L"])


def _weak_wildlife(stream: Stream, slot: int) -> list[Recruit]:
    return _one_of(stream, slot, _louse(stream), "SpikeSlime_M", "AcidSlime_M")


def _thugs(stream: Stream) -> list[Recruit]:
    beast = _weak_wildlife(stream, 1)
    return beast + _one_of(stream, 2, "Cultist", "SlaverRed" if stream.coin() else "SlaverBlue", "Looter")


def _wildlife(stream: Stream) -> list[Recruit]:
    return _one_of(stream, 1, "FungiBeast", "JawWorm") + _weak_wildlife(stream, 2)


def _gremlin_leader(stream: Stream) -> list[Recruit]:
    return _row([stream.pick(GANG), stream.pick(GANG), "GremlinLeader"], first_slot=2)


def _sphere_and_shapes(stream: Stream) -> list[Recruit]:
    shapes = ("Spiker", "Repulsor", "Exploder")
    return _row([stream.pick(shapes), stream.pick(shapes), "SphericGuardian"])


def _reptomancer(_: Stream) -> list[Recruit]:
    return [Recruit("Dagger", 2), Recruit("Reptomancer", 3), Recruit("Dagger", 5)]


_SHAPES = ("Repulsor", "Repulsor", "Exploder", "Exploder", "Spiker", "Spiker")
_BY_ACT: dict[int, dict[str, Lineup]] = {
    1: {
        "Cultist": _fixed("Cultist"),
        "Jaw Worm": _fixed("JawWorm"),
        "2 Louse": _lice(2),
        "Small Slimes": _small_slimes,
        "Blue Slaver": _fixed("SlaverBlue"),
        "Red Slaver": _fixed("SlaverRed"),
        "Gremlin Gang": _drawn(4, *GANG),
        "Looter": _fixed("Looter"),
        "Large Slime": _large_slime,
        "Lots of Slimes": _drawn(5, *3 * ["SpikeSlime_S"], *2 * ["AcidSlime_S"]),
        "Exordium Thugs": _thugs,
        "Exordium Wildlife": _wildlife,
        "3 Louse": _lice(3),
        "2 Fungi Beasts": _fixed(*2 * ["FungiBeast"]),
        "The Mushroom Lair": _fixed(*3 * ["FungiBeast"]),
        "Gremlin Nob": _fixed("GremlinNob"),
        "Lagavulin": _fixed("Lagavulin"),
        "Lagavulin Event": _fixed("Lagavulin (awake)"),
        "3 Sentries": _fixed(*3 * ["Sentry"]),
        "The Guardian": _fixed("TheGuardian"),
        "Hexaghost": _fixed("Hexaghost"),
        "Slime Boss": _fixed("SlimeBoss"),
    },
    2: {
        "Spheric Guardian": _fixed("SphericGuardian"),
        "Chosen": _fixed("Chosen"),
        "Shell Parasite": _fixed("Shelled Parasite"),
        "3 Byrds": _fixed(*3 * ["Byrd"]),
        "2 Thieves": _fixed("Looter", "Mugger"),
        "Chosen and Byrds": _fixed("Byrd", "Chosen"),
        "Sentry and Sphere": _fixed("Sentry", "SphericGuardian"),
        "Snake Plant": _fixed("SnakePlant"),
        "Snecko": _fixed("Snecko"),
        "Centurion and Healer": _fixed("Centurion", "Healer"),
        "Cultist and Chosen": _fixed("Cultist", "Chosen"),
        "3 Cultists": _fixed(*3 * ["Cultist"]),
        "Shelled Parasite and Fungi": _fixed("Shelled Parasite", "FungiBeast"),
        "Masked Bandits": _fixed("BanditChild", "BanditLeader", "BanditBear"),
        "Colosseum Slavers": _fixed("SlaverBlue", "SlaverRed"),
        "Colosseum Nobs": _fixed("SlaverBoss", "GremlinNob"),
        "Gremlin Leader": _gremlin_leader,
        "Slavers": _fixed("SlaverBlue", "SlaverBoss", "SlaverRed"),
        "Book of Stabbing": _fixed("BookOfStabbing"),
        "Automaton": _fixed("BronzeAutomaton", first_slot=2),
        "Collector": _fixed("TheCollector", first_slot=3),
        "Champ": _fixed("Champ"),
    },
    3: {
        "3 Darklings": _fixed(*3 * ["Darkling"]),
        "Orb Walker": _fixed("Orb Walker"),
        "2 Orb Walkers": _fixed(*2 * ["Orb Walker"]),
        "3 Shapes": _drawn(3, *_SHAPES),
        "4 Shapes": _drawn(4, *_SHAPES),
        "Sphere and 2 Shapes": _sphere_and_shapes,
        "Spire Growth": _fixed("Serpent"),
        "Transient": _fixed("Transient"),
        "Maw": _fixed("Maw"),
        "Jaw Worm Horde": _fixed(*3 * ["JawWorm (horde)"]),
        "Writhing Mass": _fixed("WrithingMass"),
        "Giant Head": _fixed("GiantHead"),
        "Nemesis": _fixed("Nemesis"),
        "Reptomancer": _reptomancer,
        "Awakened One": _fixed("Cultist", "Cultist", "AwakenedOne"),
        "Time Eater": _fixed("TimeEater"),
        "Donu and Deca": _fixed("Deca", "Donu"),
    },
    4: {"Shield and Spear": _fixed("SpireShield", "SpireSpear"), "The Heart": _fixed("CorruptHeart")},
}
ENCOUNTERS = {name: Encounter(act, lineup) for act, lineups in _BY_ACT.items() for name, lineup in lineups.items()}
EVENT_ELITES = ("Lagavulin Event", "Colosseum Nobs")  # fought in an event, and for an elite's stakes
NAMES_IN_PLAY = {  # where players know another name than the id
    "Automaton": "Bronze Automaton",
    "Champ": "The Champ",
    "Collector": "The Collector",
    "Maw": "The Maw",
    "Mind Bloom Boss Battle": "Mind Bloom's boss",
    "Shell Parasite": "Shelled Parasite",
    "The Heart": "The Corrupt Heart",
    "2 Louse": "2 Lice",
    "3 Louse": "3 Lice",
}


_QUARTER = MAX_HP.of(Who.TARGET) // 4
_QUARTER_MORE_HP = when(
    MAX_HP.of(Who.TARGET) % 4 < 2, raise_max_hp(_QUARTER, Who.TARGET), otherwise=raise_max_hp(_QUARTER + 1, Who.TARGET)
)
BURNING_BUFFS = [
    on(Hook.BEFORE_BATTLE, each(Who.MONSTERS, buff))
    for buff in (
        apply(Power.STRENGTH, ACT + 1),
        _QUARTER_MORE_HP,
        apply(Power.METALLICIZE, ACT * 2 + 2),
        apply(Power.REGENERATE, ACT * 2 + 1),
    )
]
"""What a burning elite may have, in the order that the game rolls among them."""
