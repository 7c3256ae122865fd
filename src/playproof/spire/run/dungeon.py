"""Whom a seed sends against the player: each act's encounter lists and bosses. No choice in a run changes them."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from playproof.spire.combat.setup import Stakes
from playproof.spire.rng import Stream, float32

ALL_BOSSES_SEEN = (3, 3, 3)


class Encounters(NamedTuple):
    """One act's fights, in the order met. Ascension 20 fights the second of Act 3's `bosses` too."""

    monsters: tuple[str, ...]
    elites: tuple[str, ...]
    bosses: tuple[str, ...]

    @property
    def boss(self) -> str:
        return self.bosses[0]


@dataclass(frozen=True)
class Odds:
    """Encounters by weight, lightest first, as the game sorts them."""

    weights: Mapping[str, float]

    @cached_property
    def table(self) -> tuple[list[str], list[float]]:
        total = sum(self.weights.values())
        shares = [float32(weight / total) for weight in self.weights.values()]
        return list(self.weights), list(accumulate(shares[:-1], lambda a, b: float32(a + b)))

    def roll(self, stream: Stream, barred: Sequence[str] = ()) -> str:
        names, bounds = self.table
        while (name := names[bisect_right(bounds, stream.fraction())]) in barred:
            pass
        return name


def _even(*names: str) -> Odds:
    return Odds(dict.fromkeys(names, 1))


@dataclass(frozen=True)
class Act:
    weak_fights: int
    weak: Odds
    strong: Odds
    never_after: Mapping[str, tuple[str, ...]]  # what the last weak fight bars as the first strong one
    elites: Odds
    bosses: tuple[str, ...]
    introduced: tuple[str, ...]  # the order in which a new profile meets the bosses

    def monsters(self, stream: Stream, met: Sequence[str] = ()) -> tuple[str, ...]:
        """The list of ordinary fights, continued from those already `met`."""
        fights = list(met)
        while len(fights) < self.weak_fights:
            fights.append(self.weak.roll(stream, fights[-2:]))
        if len(fights) == self.weak_fights:
            fights.append(self.strong.roll(stream, self.never_after.get(fights[-1], ())))
        while len(fights) < self.weak_fights + 13:
            fights.append(self.strong.roll(stream, fights[-2:]))
        return tuple(fights)

    def elite_list(self, stream: Stream, met: Sequence[str] = ()) -> tuple[str, ...]:
        fights = list(met)
        while len(fights) < 10:
            fights.append(self.elites.roll(stream, fights[-1:]))
        return tuple(fights)

    def boss_list(self, stream: Stream, seen: int = 3) -> tuple[str, ...]:
        if seen < len(self.bosses):
            return (self.introduced[seen],) * 2
        bosses = list(self.bosses)
        stream.shuffle(bosses)
        return tuple(bosses)

    def roll(self, stream: Stream, bosses_seen: int = 3) -> Encounters:
        return Encounters(self.monsters(stream), self.elite_list(stream), self.boss_list(stream, bosses_seen))


ACTS = (
    Act(
        weak_fights=3,
        weak=_even("Cultist", "Jaw Worm", "2 Louse", "Small Slimes"),
        strong=Odds(
            {
                "Gremlin Gang": 1,
                "Lots of Slimes": 1,
                "Red Slaver": 1,
                "Exordium Thugs": 1.5,
                "Exordium Wildlife": 1.5,
                "Blue Slaver": 2,
                "Looter": 2,
                "Large Slime": 2,
                "3 Louse": 2,
                "2 Fungi Beasts": 2,
            }
        ),
        never_after={"2 Louse": ("3 Louse",), "Small Slimes": ("Large Slime", "Lots of Slimes")},
        elites=_even("Gremlin Nob", "Lagavulin", "3 Sentries"),
        bosses=("The Guardian", "Hexaghost", "Slime Boss"),
        introduced=("The Guardian", "Hexaghost", "Slime Boss"),
    ),
    Act(
        weak_fights=2,
        weak=_even("Spheric Guardian", "Chosen", "Shell Parasite", "3 Byrds", "2 Thieves"),
        strong=Odds(
            {
                "Chosen and Byrds": 2,
                "Sentry and Sphere": 2,
                "Cultist and Chosen": 3,
                "3 Cultists": 3,
                "Shelled Parasite and Fungi": 3,
                "Snecko": 4,
                "Snake Plant": 6,
                "Centurion and Healer": 6,
            }
        ),
        never_after={
            "Spheric Guardian": ("Sentry and Sphere",),
            "3 Byrds": ("Chosen and Byrds",),
            "Chosen": ("Chosen and Byrds", "Cultist and Chosen"),
        },
        elites=_even("Gremlin Leader", "Slavers", "Book of Stabbing"),
        bosses=("Automaton", "Collector", "Champ"),
        introduced=("Champ", "Automaton", "Collector"),
    ),
    Act(
        weak_fights=2,
        weak=_even("3 Darklings", "Orb Walker", "3 Shapes"),
        strong=_even(
            "Spire Growth",
            "Transient",
            "4 Shapes",
            "Maw",
            "Sphere and 2 Shapes",
            "Jaw Worm Horde",
            "3 Darklings",
            "Writhing Mass",
        ),
        never_after={"3 Darklings": ("3 Darklings",), "3 Shapes": ("4 Shapes",)},
        elites=_even("Giant Head", "Nemesis", "Reptomancer"),
        bosses=("Awakened One", "Time Eater", "Donu and Deca"),
        introduced=("Awakened One", "Donu and Deca", "Time Eater"),
    ),
)
THE_ENDING = Encounters((), ("Shield and Spear",), ("The Heart",))


def encounters_by_act(seed: int, bosses_seen: Sequence[int] = ALL_BOSSES_SEEN) -> Iterator[Encounters]:
    """Acts 1 to 4 in turn, each rolled when asked for. `bosses_seen` counts those the profile has met in Acts 1-3."""
    stream = Stream(seed)
    for act, seen in zip(ACTS, bosses_seen, strict=True):
        yield act.roll(stream, seen)
    yield THE_ENDING


def usual_stakes(encounter: str) -> Stakes:
    """What kind of fight an encounter is when it is met on the map."""
    if encounter in THE_ENDING.bosses or any(encounter in act.bosses for act in ACTS):
        return Stakes.BOSS
    elite = encounter in THE_ENDING.elites or any(encounter in act.elites.weights for act in ACTS)
    return Stakes.ELITE if elite else Stakes.NORMAL
