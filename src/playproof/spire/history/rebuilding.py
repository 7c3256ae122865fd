"""From a run's record to what the player held at each choice, fight and floor."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from playproof.spire.content.characters import Character
from playproof.spire.history import vitals
from playproof.spire.history.hindsight import cards_wrong, matches, with_hindsight
from playproof.spire.history.record import BOWL, NO_CARD, RunRecord
from playproof.spire.history.recovery import with_seed
from playproof.spire.history.replay import Moment, Replay, replay
from playproof.spire.history.timeline import ACT_FLOORS, LOOK, PHASES, Step, offered, timeline, when
from playproof.spire.situation import OfferSource

_LIBRARY_SIZE = 20
_SOURCE_OF_ROOM = {
    "M": OfferSource.MONSTER.value,
    "E": OfferSource.ELITE.value,
    "B": OfferSource.BOSS.value,
    None: OfferSource.BOSS.value,
    "R": OfferSource.REST.value,
    "$": OfferSource.SHOP.value,
}
_NEOW, _EVENT, _LIBRARY = OfferSource.NEOW.value, OfferSource.EVENT.value, OfferSource.LIBRARY.value


class Rebuilt(NamedTuple):
    picks: list[tuple[Any, ...]]  # in the order of `tables.REBUILT_COLUMNS`
    exact: bool  # whether the replay ends in the final deck
    exact_from_log: bool  # and whether it does so without the final deck's help


def rebuild(record: RunRecord) -> Rebuilt:
    blind, best = _replays(timeline(record), record)

    picks: list[tuple[Any, ...]] = []
    rooms = ["?", *record.path_per_floor, "?"]  # the path may lack the last floor
    offers = zip(best.moments, blind.moments, vitals.before_offers(record, best.moments), strict=True)
    for offer, blind_offer, (hp, max_hp, gold) in offers:
        choice, deck, relics = offer
        from_log = blind_offer[1]
        if choice.before:
            deck = from_log = ",".join(choice.before.deck)
            relics = ",".join(choice.before.relics)
        floor, picked, cards = choice.floor, choice.picked, offered(choice)
        if len(cards) == _LIBRARY_SIZE:
            source, bowl = _LIBRARY, False
        else:
            source = _SOURCE_OF_ROOM.get(rooms[floor], _EVENT) if floor else _NEOW
            bowl = BOWL in relics
        picks.append(
            (
                floor,
                1 if floor <= ACT_FLOORS else act_of(record, floor),
                source,
                ",".join(cards),
                bowl,
                None if picked in NO_CARD else picked,
                hp,
                max_hp,
                gold,
                relics,
                deck,
                None if from_log == deck else from_log,
            )
        )
    exact_from_log = matches(blind, record.master_deck)
    return Rebuilt(picks, exact_from_log if best is blind else matches(best, record.master_deck), exact_from_log)


def exactness(record: RunRecord) -> tuple[bool, bool, bool]:
    """Whether the replay ends in the final deck: from the log and the rules, with the seed, and with that deck too."""
    steps = timeline(record)
    plain = replay(steps, Character(record.character_chosen), record.ascension_level)
    blind, best = _replays(steps, record)
    return matches(plain, record.master_deck), matches(blind, record.master_deck), matches(best, record.master_deck)


def act_of(record: RunRecord, floor: int) -> int:
    if floor <= 2 * ACT_FLOORS:
        return 1 if floor <= ACT_FLOORS else 2
    # Act 3's length varies, with the second boss and the Secret Portal. It ends on a floor with no room.
    return 4 if None in record.path_per_floor[2 * ACT_FLOORS : floor - 1] else 3


def holdings_at(record: RunRecord, phase: int, floors: Iterable[int], *, final_deck: bool) -> list[Moment]:
    """Each floor with the deck and the relics as that phase of it began."""
    steps = sorted([(floor * PHASES + phase, LOOK, floor) for floor in floors] + timeline(record), key=when)
    blind, best = _replays(steps, record)
    return [moment for moment in (best if final_deck else blind).moments if isinstance(moment[0], int)]


def _replays(steps: list[Step], record: RunRecord) -> tuple[Replay, Replay]:
    """From the log and the seed, and then with the final deck's help too."""
    character, ascension, final_deck = Character(record.character_chosen), record.ascension_level, record.master_deck
    plain = replay(steps, character, ascension)
    seeded, blind = with_seed(steps, plain, record)
    best = with_hindsight(seeded, blind, final_deck, character, ascension)
    if blind is not plain and not matches(best, final_deck):  # the seed may have been misread
        unseeded = with_hindsight(steps, plain, final_deck, character, ascension)
        best = min(best, unseeded, key=lambda result: cards_wrong(result, final_deck))
    return blind, best
