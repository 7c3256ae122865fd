"""The decisions of a run file other than its card picks, each as the player saw it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

from msgspec.structs import replace

from playproof.spire.content.acts import ACT_FLOORS, LAST_ACT, TOP_ASCENSION
from playproof.spire.content.characters import STARTING_GOLD
from playproof.spire.history import vitals
from playproof.spire.history.rebuilding import act_of, holdings_at
from playproof.spire.history.runs import RecordedRun
from playproof.spire.history.timeline import ENTERING
from playproof.spire.rng import Stream
from playproof.spire.run.campfire import MAX_LIFTS, campfire_choices
from playproof.spire.run.decisions import distinct, selections
from playproof.spire.run.deck import ChangeCards, RemoveCards, UpgradeCard
from playproof.spire.run.neow import SHORT_GREETING, Blessing, blessing_choice, roll_blessings
from playproof.spire.run.options import Choice, Leave, Select, Take
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.state import Option, Phase
from playproof.spire.run.view import View
from playproof.spire.runfile.record import RunRecord
from playproof.spire.runfile.spelling import DECK_CARD
from playproof.spire.training.recorded_events import READABLE, event_choices

_MISSES_FOR_A_MATCH = 4


class RecordedChoice(NamedTuple):
    view: View
    chosen: Option


def recorded_choices(runs: Sequence[RecordedRun]) -> Iterator[tuple[RecordedRun, RecordedChoice]]:
    """Neow, boss relics, events, rest sites, their upgrades, and removals there and in shops. None is forced."""
    yield from _blessings(runs)
    for run in runs:
        for choice in _choices(run):
            if len(choice.view.options) > 1 and choice.chosen in choice.view.options:
                yield run, choice


def _blessings(runs: Sequence[RecordedRun]) -> Iterator[tuple[RecordedRun, RecordedChoice]]:
    """The seed gives the four blessings, but not whether the player got the short greeting instead.

    A blessing of that greeting is among the four by chance one time in five. So for each four times that it was taken
    and is not among them, one time that it is among them is left out. So is a source whose seeds seldom give the
    blessing that was taken, as where a mod rolls them anew.
    """
    rolls = [(run, run.record, roll_blessings(Stream(run.seed))) for run in runs if run.seed is not None]
    found = [(run, Blessing(record.neow_bonus, record.neow_cost), offered) for run, record, offered in rolls]
    matches = Counter((run.source, taken in offered) for run, taken, offered in found if taken not in SHORT_GREETING)
    found = [one for one in found if matches[one[0].source, True] >= matches[one[0].source, False]]
    short = Counter(taken for _, taken, offered in found if taken in SHORT_GREETING and taken not in offered)
    for run, taken, offered in found:
        if taken not in offered:
            continue
        if short[taken] >= _MISSES_FOR_A_MATCH:
            short[taken] -= _MISSES_FOR_A_MATCH
            continue
        view = _at_neow(run, offered)
        yield run, RecordedChoice(view, view.options[offered.index(taken)])


def _choices(run: RecordedRun) -> Iterator[RecordedChoice]:
    record = run.record
    chests = list(zip((ACT_FLOORS, 2 * ACT_FLOORS), record.boss_relics, strict=False))
    purges = list(zip(record.items_purged_floors, record.items_purged, strict=False))
    events = [one for one in record.event_choices if one.event_name in READABLE]
    floors = {floor for floor, _ in chests} | {floor for floor, _ in purges}
    views = _views(run, record, floors | {one.floor for one in events} | {one.floor for one in record.campfire_choices})
    for event in events:
        yield from starmap(RecordedChoice, event_choices(views[event.floor], event.event_name, event.player_choice))
    for floor, chest in chests:
        relics = sorted(filter(None, (*chest.not_picked, chest.picked)))
        options = (*(Take(GainRelic(relic)) for relic in relics), Leave())
        chosen = Take(GainRelic(chest.picked)) if chest.picked else Leave()
        yield RecordedChoice(replace(views[floor], phase=Phase.BOSS_RELICS, options=options), chosen)
    for floor, card in purges:
        yield from _selection(views[floor], RemoveCards(), card)
    for number, rest in enumerate(record.campfire_choices):
        view = _at_rest_site(views[rest.floor], [one.key for one in record.campfire_choices[:number]])
        yield from (
            RecordedChoice(view, one) for one in view.options if isinstance(one, Choice) and one.logged == rest.key
        )
        if rest.key in ("SMITH", "PURGE"):
            yield from _selection(view, UpgradeCard() if rest.key == "SMITH" else RemoveCards(), rest.data)


def _views(run: RecordedRun, record: RunRecord, floors: set[int]) -> dict[int, View]:
    """On entering each floor. A file does not state the goal, which is taken to be the Heart at A20 or with its key."""
    recalled = any(one.key == "RECALL" for one in record.campfire_choices)
    bosses = {act: boss for act, boss in run.bosses.items() if boss}
    views = {}
    for floor, deck, relics in holdings_at(record, ENTERING, floors, final_deck=True) if floors else []:
        hp, max_hp, gold = vitals.on_entering(record, floor)
        views[floor] = View(
            character=run.character,
            ascension=run.ascension,
            acts=LAST_ACT if recalled or run.ascension == TOP_ASCENSION else LAST_ACT - 1,
            act=act_of(record, floor),
            floor=floor,
            hp=hp,
            max_hp=max_hp,
            gold=gold,
            deck=tuple(DECK_CARD[card] for card in deck.split(",") if card),
            relics=dict.fromkeys(filter(None, relics.split(",")), 0),
            boss=bosses.get(act_of(record, floor), ""),
            phase=Phase.MAP,
            options=(),
        )
    return views


def _at_neow(run: RecordedRun, offered: Sequence[Blessing]) -> View:
    hp = max_hp = run.character.starting_max_hp(run.ascension)
    return View(
        character=run.character,
        ascension=run.ascension,
        acts=LAST_ACT - 1,
        act=1,
        floor=0,
        hp=hp,
        max_hp=max_hp,
        gold=STARTING_GOLD,
        deck=run.character.starting_deck(run.ascension),
        relics={run.character.starting_relic: 0},
        phase=Phase.NEOW,
        options=tuple(blessing_choice(one, run.character, hp, max_hp, STARTING_GOLD) for one in offered),
    )


def _at_rest_site(view: View, earlier: Sequence[str]) -> View:
    relics = view.relics
    present = {
        "rest": "Coffee Dripper" not in relics,
        "smith": "Fusion Hammer" not in relics and bool(selections(UpgradeCard(), view.deck)),
        "lift": "Girya" in relics and earlier.count("LIFT") < MAX_LIFTS,
        "toke": "Peace Pipe" in relics,
        "dig": "Shovel" in relics,
        "recall": view.acts == LAST_ACT and "RECALL" not in earlier,
    }
    hp = vitals.at_rest_site(view.hp, view.max_hp, len(view.deck), relics)
    options = tuple(choice for name, choice in campfire_choices(view.max_hp, relics).items() if present[name])
    return replace(view, hp=hp, phase=Phase.REST, options=options)


def _selection(view: View, task: ChangeCards, spelling: str) -> Iterator[RecordedChoice]:
    options = tuple(distinct(selections(task, view.deck)))
    for option in options:
        if isinstance(option, Select) and spelling and option.card == DECK_CARD[spelling]:
            yield RecordedChoice(replace(view, phase=Phase.DECK, options=options), option)
