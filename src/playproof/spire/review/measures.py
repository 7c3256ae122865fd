"""What is counted in each run: the measures that set a player beside others, and the plain record."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from playproof.spire.review.ledger import Count
from playproof.spire.review.logs import BOSS, DIRE_HP, ELITE, HALLWAY, HIGH_HP, LOW_HP, REST, FloorLog, RunLog

ACTS = (1, 2, 3)  # those with a map
_DIRE, _LOW, _HIGH = f"{DIRE_HP:.0%}", f"{LOW_HP:.0%}", f"{HIGH_HP:.0%}"


class Topic(StrEnum):
    SURVIVAL = "survival"
    ELITES = "elites"
    RESTS = "rests"
    POTIONS = "potions"
    REMOVALS = "removals"
    DECK_SIZE = "deck-size"
    ENCOUNTER = "encounter"
    FIGHTING = "fighting"
    DECK_BUILDING = "deck-building"
    CHOICE = "choice"


class Measure(NamedTuple):
    key: str
    topic: Topic
    label: str
    sentence: str = ""  # with {} for the player's mean
    is_share: bool = False
    if_more: str = ""  # what to work on, for one who has more of it than their peers
    if_less: str = ""
    act: int = 0


MEASURES = [
    Measure("won", Topic.SURVIVAL, "Runs won", is_share=True),
    *(Measure(f"lost/{act}", Topic.SURVIVAL, f"Lost in Act {act}", is_share=True, act=act) for act in (*ACTS, 4)),
    *(
        Measure(
            f"elites/{act}",
            Topic.ELITES,
            f"Elites taken in Act {act}",
            f"You take {{}} elites on the way to Act {act}'s boss",
            if_more=f"Take fewer elites in Act {act}",
            if_less=f"Take more elites in Act {act}",
            act=act,
        )
        for act in ACTS
    ),
    *(Measure(f"elite-hp/{act}", Topic.ELITES, f"HP on meeting an Act {act} elite", is_share=True) for act in ACTS),
    Measure(
        "low-elites",
        Topic.ELITES,
        f"Elites met under {_LOW} HP",
        f"You meet {{}} of your elites with under {_LOW} of your HP",
        is_share=True,
        if_more="Keep away from elites when your HP is low",
    ),
    *(Measure(f"boss-hp/{act}", Topic.ELITES, f"HP on meeting Act {act}'s boss", is_share=True) for act in ACTS),
    Measure("rested", Topic.RESTS, "Rests taken", is_share=True),
    *(
        Measure(
            key,
            Topic.RESTS,
            f"Rests passed up under {level} HP",
            f"With under {level} of your HP, you pass up the rest at {{}} of rest sites",
            is_share=True,
            if_more="Rest when your HP is low",
        )
        for key, level in (("dire-unrested", _DIRE), ("low-unrested", _LOW))
    ),
    Measure(
        "high-rested",
        Topic.RESTS,
        f"Rests taken from {_HIGH} HP up",
        f"With {_HIGH} of your HP or more, you rest at {{}} of rest sites",
        is_share=True,
        if_more="Smith when you are healthy",
    ),
    Measure(
        f"potions/{HALLWAY}",
        Topic.POTIONS,
        "Potions used in 10 hallway fights",
        "You use {} potions in 10 hallway fights",
        if_less="Use potions in hallway fights too",
    ),
    *(
        Measure(
            f"potions/{room}",
            Topic.POTIONS,
            f"Potions used in 10 {kind} fights",
            f"You use {{}} potions in 10 {kind} fights",
            if_less=f"Bring potions to {kind} fights, and use them",
        )
        for room, kind in ((ELITE, "elite"), (BOSS, "boss"))
    ),
    *(
        Measure(
            f"removed/{act}",
            Topic.REMOVALS,
            f"Cards removed by Act {act}'s boss",
            f"You have removed {{}} cards by Act {act}'s boss",
            if_less="Remove more cards",
        )
        for act in ACTS
    ),
    *(
        Measure(
            f"cards/{act}",
            Topic.DECK_SIZE,
            f"Deck size at Act {act}'s boss",
            f"You bring {{}} cards to Act {act}'s boss",
            if_more="Skip more card rewards",
            if_less="Take more cards",
        )
        for act in ACTS
    ),
]


def compared_counts(run: RunLog) -> Iterator[Count]:
    """Of `MEASURES`, encounters and offers. What is counted up to a boss comes from the runs that reached it."""
    for kind, offers in ((f"card/{run.character}", run.card_offers), ("boss-relic", run.boss_relics)):
        yield from ((f"taken/{kind}/{offer.item}", offer.taken, 1) for offer in offers)
    if not run.floors:  # a restart at Neow
        return
    last = run.floors[-1].act
    yield "won", run.victory, 1
    for act in range(1, last + 1):
        yield f"lost/{act}", act == last and not run.victory, 1
        so_far = [floor for floor in run.floors if floor.act <= act]
        if boss := next((floor for floor in so_far if floor.act == act and floor.room == BOSS), None):
            yield f"elites/{act}", sum(floor.room == ELITE for floor in so_far if floor.act == act), 1
            yield f"boss-hp/{act}", boss.came_with, boss.came_with_max
            yield f"removed/{act}", sum(floor.removals for floor in so_far), 1
            yield f"cards/{act}", boss.cards, 1
    for floor in run.floors:
        yield from _floor_counts(floor)
    met = [encounter for floor in run.floors for encounter, _ in floor.fights]
    if run.killed_by:
        yield f"met/{run.killed_by}", 1, 1
        if run.killed_by in met:
            met.remove(run.killed_by)
    yield from ((f"met/{encounter}", 0, 1) for encounter in met)


def _floor_counts(floor: FloorLog) -> Iterator[Count]:
    for encounter, damage in floor.fights:
        yield f"damage/{encounter}", damage, 1
    if floor.fights:
        yield f"potions/{floor.fight_kind}", 10 * floor.potions, 1
    if floor.room == ELITE:
        yield f"elite-hp/{floor.act}", floor.came_with, floor.came_with_max
        yield "low-elites", floor.health < LOW_HP, 1
    if floor.could_rest:
        yield "rested", floor.campfire == REST, 1
        if floor.health < DIRE_HP:
            yield "dire-unrested", floor.skipped_needed_rest, 1
        if floor.health < LOW_HP:
            yield "low-unrested", floor.skipped_needed_rest, 1
        elif floor.health >= HIGH_HP:
            yield "high-rested", floor.campfire == REST, 1


def record_counts(run: RunLog) -> Iterator[Count]:
    level = f"A{run.ascension}"
    for split, name in (
        ("character", run.label),
        ("ascension", level),
        ("month", run.month),
        ("character and ascension", f"{run.label} {level}"),
    ):
        yield f"wins/{split}/{name}", run.victory, 1
        yield f"hearts/{split}/{name}", run.heart_kill, 1
    for kind, held in (
        (f"card/{run.character}", run.card_ids),
        ("relic", set(run.relics)),
        ("boss-relic", {offer.item for offer in run.boss_relics if offer.taken}),
        ("gift", set(run.gifts)),
    ):
        yield from ((f"held/{kind}/{item}", run.victory, 1) for item in held)
