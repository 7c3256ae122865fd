"""A simulated run that holds what a view shows, to ask the game's rules about it."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from playproof.spire.content.characters import Character
from playproof.spire.run import campfire, deck, outcomes, relics
from playproof.spire.run.run import Run
from playproof.spire.run.state import Outcome
from playproof.spire.run.view import View

_CERTAIN = (
    *(outcomes.GainCard, deck.LoseCard, deck.RemoveAll, deck.UpgradeAll, relics.GainRelic, relics.LoseRelic),
    *(outcomes.Heal, outcomes.HealFully, outcomes.LoseHp, outcomes.GainMaxHp, outcomes.LoseMaxHp),
    *(outcomes.GainPotion, outcomes.LosePotion, outcomes.GainGold, outcomes.LoseGold, campfire.Lift, outcomes.Because),
)


def run_at(view: View) -> Run:
    """Its seed is no part of the view's."""
    run = _new_run(view.character, view.ascension).copy()
    for name in ("acts", "act", "floor", "hp", "max_hp", "gold", "deck", "potions", "keys", "map", "node", "room"):
        setattr(run, name, getattr(view, name))
    run.relics, run.agenda = dict(view.relics), []
    return run


class After(NamedTuple):
    view: View  # with no HP, if the run is over
    is_whole: bool  # neither chance nor a further choice has a say


def after(view: View, effects: Sequence[Outcome]) -> After:
    """The HP and holdings that the certain effects leave."""
    run, is_whole = run_at(view), True
    run.do(*effects)
    while run.agenda and not run.over:
        if not isinstance(outcome := run.agenda.pop(), _CERTAIN):
            is_whole = False
            continue
        if isinstance(outcome, campfire.Lift):
            run.relics.setdefault("Girya", 0)
        outcome.happen(run)
    later = replace(view, hp=max(run.hp, 0), max_hp=run.max_hp, deck=run.deck, relics=run.relics, potions=run.potions)
    return After(later, is_whole)


def rested(view: View) -> View:
    if "Coffee Dripper" in view.relics:
        return view
    return after(view, campfire.resting(view.max_hp, view.relics)[:1]).view


@cache
def _new_run(character: Character, ascension: int) -> Run:
    return Run(character, 0, ascension=ascension)
