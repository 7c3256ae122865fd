"""Advice from any floor of a run file."""

from pathlib import Path

from msgspec.structs import replace

from playproof.base.errors import InputError
from playproof.spire.advice.adviser import Adviser
from playproof.spire.advice.answer import SKIP, Advice
from playproof.spire.advice.goals import ACT_3, Goal, usual_goal
from playproof.spire.advice.scratch import run_at
from playproof.spire.advice.typed import QUESTIONS, Typed
from playproof.spire.content.acts import ACT_FLOORS, LAST_ACT
from playproof.spire.content.relics import RELICS
from playproof.spire.history.one_run import read_run
from playproof.spire.history.runs import RecordedRun
from playproof.spire.history.views import RunViews
from playproof.spire.run.events import EVENTS
from playproof.spire.run.map import Room
from playproof.spire.run.neow import NEOW_NAMES, SHORT_GREETING, Neow
from playproof.spire.run.options import Choice, card_name
from playproof.spire.run.relics import on_entering
from playproof.spire.run.run import Run
from playproof.spire.run.state import Phase
from playproof.spire.run.view import View


def advice_on_run(path: Path, typed: Typed, adviser: Adviser) -> Advice:
    """On the question that is typed, or else on the floor's own decision."""
    if extra := [flag for flag in typed.flags if flag not in ("--floor", "--acts", *QUESTIONS)]:
        raise InputError(f"The run file gives the whole situation. Leave out {', '.join(extra)}.")
    if len(asked := [flag for flag in typed.flags if flag in QUESTIONS]) > 1:
        raise InputError(f"{' and '.join(asked)} are different questions. Give one of them.")
    run, floor = read_run(path), typed.floor
    if floor is None or floor > run.floor:
        raise InputError(f"{path}: this run has the floors 0 to {run.floor}. Choose one with --floor.")
    if typed.neow is not None and floor:
        raise InputError("Neow is met on floor 0. Give --floor 0.")
    goal = Goal(typed.acts) if typed.acts else _goal_of(run, adviser)
    acts = goal.acts
    views = RunViews(run, acts)
    if (act := _arriving(views, floor).act) > acts:
        raise InputError(f"Floor {floor} is in Act {act}, and --acts {acts} ends the run before it. Leave out --acts.")

    if not asked:
        advice, taken = _on_own_decision(views, floor, adviser)
    else:
        advice, taken = adviser.on_typed(typed, _start(views, floor, typed)), ""
    assumed = [] if typed.acts else [str(goal)]
    if not views.leaving(floor).potions:
        assumed.append("the usual potions (the file does not name those held)")
    notes = [f"The run's choice: {taken}."] if taken else []
    return replace(advice, assumed=(*assumed, *advice.assumed), notes=(*notes, *advice.notes))


def _goal_of(run: RecordedRun, adviser: Adviser) -> Goal:
    """The Ruby Key is the one that the game logs. A run that ended before Act 3 had all the time to take it."""
    if run.heart_kill or any(rest.key == "RECALL" for rest in run.record.campfire_choices):
        return Goal(LAST_ACT, "the run took the Ruby Key")
    if run.floor > 2 * ACT_FLOORS:
        return Goal(ACT_3)
    return usual_goal(run.ascension, knows_the_heart=adviser.knows_the_heart)


def _on_own_decision(views: RunViews, floor: int, adviser: Adviser) -> tuple[Advice, str]:
    """With what the player chose. A floor that logged no offer is advised on the way onward."""
    record = views.record
    if floor == 0 and record.seed is not None and (advice := adviser.on_view(_arriving(views, 0))):
        return advice, NEOW_NAMES.get(record.neow_bonus, "")
    asked, taken = _logged(views, floor)
    pick = next((pick for pick in views.run.picks() if pick.situation.floor == floor), None)
    if not asked and pick and (advice := adviser.on_view(views.at_offer(pick.situation))):
        return advice, card_name(pick.taken) if pick.taken else SKIP
    if not asked and (floor == views.run.floor or record.room(floor) == Room.BOSS or not views.leaving(floor).map.rows):
        return Advice(verdict=f"Nothing to advise: the file logs no choice on floor {floor}."), ""
    typed = asked or Typed(route=True)
    advice = adviser.on_typed(typed, _start(views, floor, typed))
    if record.room(floor) == Room.SHOP:
        advice = replace(advice, notes=("A run file does not list a shop's wares. Give them as --shop.", *advice.notes))
    return advice, taken


def _logged(views: RunViews, floor: int) -> tuple[Typed | None, str]:
    record = views.record
    for rest in record.campfire_choices:
        if rest.floor == floor:
            return Typed(rest=True), rest.key.capitalize()
    for at, chest in zip((ACT_FLOORS, 2 * ACT_FLOORS), record.boss_relics, strict=False):
        if at == floor and (relics := sorted(filter(None, (*chest.not_picked, chest.picked)))):
            return Typed(offer=",".join(relics)), RELICS[chest.picked].name if chest.picked in RELICS else SKIP
    for event in record.event_choices:
        if event.floor == floor and event.event_name in EVENTS:
            return Typed(event=event.event_name), event.player_choice
    return None, ""


def _start(views: RunViews, floor: int, typed: Typed) -> View:
    """An offer comes after the floor's fight, and the way onward after everything."""
    if typed.route:
        if floor == views.run.floor and not views.run.victory:
            raise InputError(f"The run ended on floor {floor}, so it has no way onward. Give an earlier --floor.")
        if not (view := views.leaving(floor)).map.rows:
            raise InputError(f"The map of floor {floor} cannot be rebuilt from this file's seed. Leave out --route.")
        return view
    pick = next((pick for pick in views.run.picks() if pick.situation.floor == floor), None)
    if pick and typed.offer is not None:
        return views.at_offer(pick.situation)
    return _arriving(views, floor) if floor or typed.neow is not None else views.leaving(0)


def _arriving(views: RunViews, floor: int) -> View:
    """Before anything is chosen there."""
    if floor:
        view = views.entering(floor, Phase.MAP) or views.leaving(floor)
        on_entering(run := run_at(view), view.node.room if view.node else None)
        return replace(view, hp=run.hp, gold=run.gold)
    recorded, later = views.run, views.leaving(0)
    run = Run(recorded.character, recorded.seed or 0, ascension=recorded.ascension, acts=later.acts)
    view = replace(run.view(), map=later.map, boss=later.boss)
    for options in (view.options, tuple(Neow(SHORT_GREETING).options(run))):
        if any(isinstance(one, Choice) and one.logged == views.record.neow_bonus for one in options):
            return replace(view, options=options)
    return replace(view, options=())  # another build rolled other blessings
