"""The advice page, and the panel in it that changes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from playproof.base.text import capitalised
from playproof.report import Table
from playproof.report.templates import template
from playproof.spire.advice import odds
from playproof.spire.advice.answer import Advice
from playproof.spire.advice.corrections import offer_in_words
from playproof.spire.advice.goals import ACT_3, Goal
from playproof.spire.advice.matching import is_at_the_board
from playproof.spire.advice.report import blocks, warnings
from playproof.spire.advice.routes import route_of
from playproof.spire.advice.saved import Said, Step, heart_obstacle
from playproof.spire.content.acts import LAST_ACT
from playproof.spire.live.route_map import drawing
from playproof.spire.protocol.messages import GameState
from playproof.spire.protocol.saves.file import Save
from playproof.spire.protocol.saves.runs import leads_to_a_map
from playproof.spire.protocol.saves.screens import UnseenCards, UnseenRelic
from playproof.spire.run.events import EVENTS
from playproof.spire.run.state import Phase
from playproof.spire.run.view import View

_WHY = "Why"
_BAR = 50  # the length of the longest bar, in hundredths of the row
_FULL_BAR = 0.25  # the least change in the odds of a win that gets it
_ROWS_SHOWN = 6  # the rest are folded away
_TITLES = {
    Phase.NEOW: "Neow",
    Phase.MAP: "Route",
    Phase.FIGHT: "Fight",
    Phase.CARDS: "Cards",
    Phase.DECK: "Which card",
    Phase.REST: "Rest site",
}
_ON_BARS = "A bar is the score that sets the order, so it can differ from the champion's own odds."
_ON_SUPPOSING = "The game does not save within a room, so each later step supposes the advised choice, or yours."


class _Row(NamedTuple):
    name: str
    figures: Sequence[tuple[str, object]]  # each under its heading
    why: str
    bar: float | None  # to the right of the middle for a gain, and to the left for a loss
    picked: bool
    available: bool
    choice: int | None = None  # its place, if the player can say that they chose it
    marked: bool = False  # they have said so


class _Section(NamedTuple):
    """One decision."""

    verdict: str
    warnings: Sequence[str] = ()
    rows: Sequence[_Row] = ()
    notes: Sequence[str] = ()
    title: str = ""
    open: bool = True
    offer: str | None = None  # for the player to correct
    events: Sequence[tuple[str, str]] = ()  # the ids and names that they can put in this one's place
    greeting: str = ""  # the label of the button that gives Neow's other one

    @property
    def shown(self) -> int:
        is_short = len(self.rows) <= _ROWS_SHOWN + 1
        return len(self.rows) if is_short or any(row.marked for row in self.rows[_ROWS_SHOWN:]) else _ROWS_SHOWN


class _Controls(NamedTuple):
    """What the player can say of the whole panel."""

    panel: str
    buttons: Sequence[tuple[str, str]]  # each action, with its label
    other_goal: Goal | None


def whole(panel: str, nonce: str) -> str:
    return str(_macros().whole(Markup(panel), nonce))


def waiting(reason: str, game: GameState | None = None) -> str:
    return str(_macros().waiting(_whereabouts(game), reason))


def advising(advice: Advice, game: GameState | None) -> str:
    """In the words and figures of `spire advise`."""
    section = _section(advice)
    return str(_macros().advising(_whereabouts(game), [section], section.notes, advice.route and drawing(advice.route)))


def watching(save: Save, steps: Sequence[Step], said: Said, panel_id: str) -> str:
    """Every decision up to the next save, with the map and the odds."""
    assert save.character
    facts = _facts(save.character.label, save.ascension_level, save.floor_num, *_vitals(save, steps))
    if not steps:
        return str(_macros().waiting(facts, "Nothing to decide here."))
    sections = [_step_section(steps, number, said) for number in range(len(steps))]
    notes = [note for section in sections for note in section.notes] + ([_ON_SUPPOSING] if len(steps) > 1 else [])
    last = steps[-1]
    route = (last.advice and last.advice.route) or (route_of(last.view, ()) if _is_on_the_map(last.view) else None)
    controls = _Controls(panel_id, _buttons(save, last.view, said), _other_goal(save, steps[0].view))
    facts.append(f"Goal: {Goal(last.view.acts).name}")
    return str(
        _macros().advising(
            facts, sections, dict.fromkeys(notes), route and drawing(route), odds.counts(last.view), controls
        )
    )


def _other_goal(save: Save, view: View) -> Goal | None:
    if view.act == LAST_ACT or heart_obstacle(save, view):
        return None
    return Goal(ACT_3 if view.acts == LAST_ACT else LAST_ACT)


def _is_on_the_map(view: View) -> bool:
    return bool(view.map.rows and view.node and view.node.exits)


def _vitals(save: Save, steps: Sequence[Step]) -> tuple[int, int, int]:
    """A relic can heal or pay as the room is entered, which is after the save."""
    if not steps:
        return save.current_health, save.max_health, save.gold
    return steps[0].view.hp, steps[0].view.max_hp, steps[0].view.gold


def _step_section(steps: Sequence[Step], number: int, said: Said) -> _Section:
    step = steps[number]
    view, chosen = step.view, said.choices.get(number)
    section = _section(step.advice) if step.advice else _Section(_without_advice(step))
    rows = list(section.rows)
    for place in step.choosable:
        rows[place] = rows[place]._replace(choice=place, marked=step.options[place] == chosen)
    is_event = is_at_the_board(view) or (view.phase is Phase.EVENT and view.event is not None)
    title = EVENTS[view.event or ""].name if is_event else _TITLES.get(view.phase, capitalised(view.phase.value))
    is_next = number == max(said.choices, default=-1) + 1
    return section._replace(
        title=f"Then: {title}" if number else title,
        open=is_next or view.phase in (Phase.CARDS, Phase.MAP) or offer_in_words(step.screen) == "",
        offer=offer_in_words(step.screen),
        events=_events(view.event) if is_event and not number else (),
        greeting=f"Neow offers {'two' if len(view.options) > 2 else 'four'} gifts" if view.phase is Phase.NEOW else "",
        rows=rows,
        verdict=next((f"You chose: {row.name}." for row in rows if row.marked), section.verdict),
    )


def _without_advice(step: Step) -> str:
    if step.view.phase is Phase.FIGHT:
        return f"{step.view.encounter or 'A fight'}. Advice goes on when it is won."
    if isinstance(step.screen, UnseenRelic):
        return "Type the relic that the game shows, to weigh it against the Sapphire Key."
    if isinstance(step.screen, UnseenCards):
        return "Type the cards that the game shows, with commas between them."
    return "Nothing to decide here."


def _events(present: str | None) -> list[tuple[str, str]]:
    names = ((id_, event.name) for id_, event in EVENTS.items())
    return sorted(names, key=lambda event: (event[0] != present, event[1]))


def _buttons(save: Save, last: View, said: Said) -> list[tuple[str, str]]:
    buttons = []
    if leads_to_a_map(save) and last.act == save.act:
        buttons.append(("next map", f"I can see the map of Act {save.act + 1}: show the route"))
    if said != Said(said.told._replace(event=None, other_greeting=False)):
        buttons.append(("undo", "Undo my changes"))
    return buttons


def _section(advice: Advice) -> _Section:
    above, (_, *rest) = warnings(advice), blocks(advice)
    table = next((block for block in rest if isinstance(block, Table)), None)
    notes = [block for block in rest[len(above) :] if isinstance(block, str)]
    if any((one.score or 0) * ((one.odds_ratio or 1) - 1) < 0 for one in advice.options):
        notes.append(_ON_BARS)
    return _Section(advice.verdict, above, _rows(advice, table) if table else [], notes)


def _rows(advice: Advice, table: Table) -> list[_Row]:
    picks = max(len(advice.basket), 1) if advice.pick is not None else 0
    rows = []
    for place, (option, row, bar) in enumerate(zip(advice.options, table.rows, _bars(advice), strict=True)):
        cells = dict(zip(table.columns[1:], row[1:], strict=True))
        why = capitalised(str(cells.pop(_WHY, "")))
        rows.append(_Row(option.name, list(cells.items()), why, bar, place < picks, option.available))
    return rows


def _bars(advice: Advice) -> list[float | None]:
    """A slight change in the odds of a win stays short, even where it is the largest."""
    longest = max((abs(option.score or 0) for option in advice.options), default=0)
    if not longest:
        return [None] * len(advice.options)
    changes = [abs(option.odds_ratio - 1) for option in advice.options if option.odds_ratio is not None]
    length = _BAR * min(max(changes, default=_FULL_BAR) / _FULL_BAR, 1)
    return [None if option.score is None else round(length * option.score / longest, 1) for option in advice.options]


def _whereabouts(game: GameState | None) -> list[str]:
    if game is None:
        return []
    who = game.character.removeprefix("THE_").title()
    return _facts(who, game.ascension_level, game.floor, game.current_hp, game.max_hp, game.gold)


def _facts(who: str, ascension: int, floor: int, hp: int, max_hp: int, gold: int) -> list[str]:
    return [f"{who} A{ascension}", f"Floor {floor}", f"{hp}/{max_hp} HP", f"{gold} gold"]


def _macros() -> Any:
    return template("spire/live/page.html").module
