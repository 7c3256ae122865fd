"""A run of Slay the Spire 2 as a `RunLog`, what its page says of each floor, and its picks beside a model's."""

from collections.abc import Callable, Iterator, Sequence

from playproof.base.text import counted
from playproof.spire.advice.answer import shares
from playproof.spire.history.sequel.log import LoggedFloor
from playproof.spire.history.sequel.situation import Card, SequelRun, Situation, shown
from playproof.spire.history.sequel.tables import LoggedRun
from playproof.spire.models.engine import Engine, Unit
from playproof.spire.review.judgements import Judgement, Kind, ScoredOption
from playproof.spire.review.logs import REST, FloorLog, FloorNote, Game, Offer, RunLog
from playproof.spire.review.names import items
from playproof.spire.review.reviewers import Reviewer
from playproof.spire.run.options import Choice
from playproof.spire.runfile.record import SKIP
from playproof.spire.series import SpireGame

PickScorer = Callable[[SequelRun, Situation], Sequence[float]]
"""The log odds that a person takes each option of one of the run's offers."""

_ROOMS = {"monster": "M", "elite": "E", "boss": "B", "rest_site": "R", "shop": "$", "treasure": "T", "ancient": "A"}
_CAMPFIRES = {"HEAL": "Rested", "SMITH": "Smithed"}


class PickModel(Engine):
    """Stands for the model behind a `PickScorer`."""

    unit = Unit.LOG_ODDS


def _encounter_name(id_: str) -> str:
    """The id of an encounter ends in its kind. Only an act's first, weak fights need telling from their namesakes."""
    name, _, kind = id_.removesuffix("_ENCOUNTER").rpartition("_")
    if name and kind in ("WEAK", "NORMAL", "ELITE", "BOSS", "EVENT"):
        return f"{shown(name)} (weak)" if kind == "WEAK" else shown(name)
    return shown(id_)


def _item_name(text: str) -> str:
    card = Card.parse(text)
    basic, _, owner = card.id.partition("_")
    is_basic = basic in ("STRIKE", "DEFEND") and owner in ("IRONCLAD", "SILENT", "DEFECT", "REGENT", "NECROBINDER")
    name = shown(basic if is_basic else card.id) + ("+" if card.upgraded else "")
    return f"{name} ({shown(card.enchantment)})" if card.enchantment else name


SECOND_GAME = Game(
    number=SpireGame.SECOND,
    title="Slay the Spire 2",
    peers="others",
    peers_ascension=None,
    peers_play="solo",
    credit="The others are three players who are no experts, solo and at every ascension, in v0.98 to v0.107. "
    "Jhhua04/sts2-data, lucasphanpersonal/slay-the-spire-2-analyzer and Itz-ix35/sts2-statistics publish their runs.",
    encounter_name=_encounter_name,
    item_name=_item_name,
    gifts="Ancients' gifts",
    gift_name=_item_name,
)


def log_of(logged: LoggedRun) -> RunLog:
    summary, log = logged.summary, logged.log
    return RunLog(
        game=SECOND_GAME,
        id=summary.id,
        character=log.character,
        label=shown(log.character),
        ascension=summary.ascension,
        co_op=summary.co_op,
        victory=summary.victory,
        heart_kill=False,
        abandoned=summary.abandoned and not summary.victory,
        floor=summary.floor,
        killed_by=log.killed_by or None,
        timestamp=summary.timestamp,
        deck_exact=logged.deck_exact,
        floors=list(_floors(log.floors, abandoned=summary.abandoned)),
        deck=log.deck,
        card_ids=frozenset(Card.parse(card).id for card in log.deck),
        relics=log.relics,
        card_offers=[Offer(card.id, card == taken) for seen, taken in logged.run.picks for card in seen.cards],
        boss_relics=[],
        gifts=[floor.relics[0] for floor in log.floors if floor.room == "ancient" and floor.relics],
    )


def _floors(floors: Sequence[LoggedFloor], *, abandoned: bool) -> Iterator[FloorLog]:
    """A file does not log what a run starts with, so the first floor stands for that."""
    for number, (before, floor) in enumerate(zip([*floors[:1], *floors], floors, strict=False), 1):
        finished = floor.encounter and not (abandoned and number == len(floors))
        yield FloorLog(
            floor=number,
            act=floor.act,
            room=_ROOMS.get(floor.room, "?"),
            came_with=max(before.hp, 0),
            came_with_max=before.max_hp,
            hp=max(floor.hp, 0),
            max_hp=floor.max_hp,
            gold=floor.gold,
            fights=[(floor.encounter, max(floor.damage, 0))] if finished else [],
            campfire=REST if "HEAL" in floor.rests else next(iter(floor.rests), ""),
            could_rest=bool(floor.rests),
            potions=len(floor.potions),
            removals=len(floor.removed),
            cards=before.cards,
        )


def caveats(logged: LoggedRun) -> list[str]:
    found = []
    if not logged.log.floors and logged.summary.floor:
        found.append("This run comes from a store that did not keep its floors. Import it into a new one to see them.")
    if not logged.deck_exact:
        found.append("The deck could not be rebuilt exactly, so some picks are judged with a card wrong.")
    if logged.summary.co_op:
        found.append(f"This is a co-op run, shown from the {shown(logged.log.character)}'s seat.")
    return found


def floor_notes(logged: LoggedRun) -> dict[int, FloorNote]:
    notes = {}
    for number, floor in enumerate(logged.log.floors, 1):
        facts = [f"{floor.damage:,} damage in {counted(floor.turns, 'turn')}"] if floor.encounter else []
        facts += [_CAMPFIRES.get(choice) or shown(choice) for choice in floor.rests]
        for verb, ids in (
            ("Gained", floor.gained + floor.relics),
            ("Removed", floor.removed),
            ("Upgraded", floor.upgraded),
            ("Used", floor.potions),
        ):
            if ids:
                facts.append(f"{verb} {items(map(_item_name, ids))}")
        met = [_encounter_name(id_) for id_ in (floor.event, floor.encounter) if id_]
        notes[number] = FloorNote(", ".join(dict.fromkeys(met)), facts)
    return notes


def judge_picks(run: SequelRun, score: PickScorer, reviewer: Reviewer) -> list[Judgement]:
    choices = []
    for seen, taken in run.picks:
        buttons = [*(Choice(_item_name(str(card)), logged=card.id) for card in seen.cards), Choice("Skip", logged=SKIP)]
        options = list(map(ScoredOption, buttons, shares(score(run, seen))))
        choices.append(Judgement(seen.floor, Kind.CARD, options, options[seen.options.index(taken)], reviewer))
    return choices
