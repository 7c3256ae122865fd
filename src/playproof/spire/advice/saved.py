"""Advice on every decision between one autosave and the next, each supposing the choices before it."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from playproof.spire.advice import odds
from playproof.spire.advice.adviser import Adviser
from playproof.spire.advice.answer import Advice, Unknown
from playproof.spire.advice.corrections import offer_in_words
from playproof.spire.advice.goals import ACT_3, Goal, keys_out_of_reach, usual_goal
from playproof.spire.advice.question import card_of, question_of
from playproof.spire.content.acts import LAST_ACT
from playproof.spire.protocol.saves import screens
from playproof.spire.protocol.saves.file import Save
from playproof.spire.protocol.saves.runs import Told, at_next_map, leads_to_a_map, modded, run_of
from playproof.spire.run.decisions import item_of
from playproof.spire.run.options import Buy, Choice, Discard, Leave, Take
from playproof.spire.run.outcomes import GainPotion, LosePotion
from playproof.spire.run.rewards import CardOffer
from playproof.spire.run.run import Run
from playproof.spire.run.state import Option, Phase, Screen
from playproof.spire.run.view import View

_MAX_STEPS = 16  # the Knowing Skull can be asked for ever
_ON_A_PHONE = "The mobile version wrote this save, and it offers other cards. If you are playing there, type them."


class Said(NamedTuple):
    """What the player has said since the game saved. The keys count the steps."""

    told: Told = Told()
    offers: Mapping[int, Screen] = {}  # in place of the rebuilt ones
    choices: Mapping[int, Option] = {}  # in place of the advised ones
    at_next_map: bool = False


class Step(NamedTuple):
    view: View
    screen: Screen | None
    advice: Advice | None  # None where there is no choice, or the offer is unseen
    options: tuple[Option, ...] = ()  # of the advice, in its order
    taken: Option | None = None  # what the later steps suppose

    @property
    def choosable(self) -> list[int]:
        """The places of the options that the player can say they took. The next save tells of a room on the map."""
        ranked = self.advice.options if self.advice and self.view.phase is not Phase.MAP else ()
        return [place for place, option in enumerate(ranked) if option.available]


def steps_of(save: Save, adviser: Adviser, acts: int | None, said: Said) -> Iterator[Step]:
    """They end with the map or a fight, or with a boss's rewards."""
    run, errands = run_of(save, told=said.told), list[Option]()
    goal = _goal(save, run.view(), adviser, acts)
    run.acts, assumed = goal.acts, [] if goal.acts == acts or save.act == LAST_ACT else [str(goal)]
    is_all_told = True
    for number in range(_MAX_STEPS):
        run = screens.settled(run)
        while errands and run.phase is Phase.SHOP:
            if option := _on_sale(run, errands.pop(0)):
                run = screens.settled(_after(run, option, adviser))
        if run.over:
            break
        if number in said.offers:
            run = screens.showing(run, said.offers[number])
        step = _step(save, run, adviser, assumed)
        if step.advice and save.is_from_a_phone and isinstance(run.screen, CardOffer) and number not in said.offers:
            step = step._replace(advice=replace(step.advice, warnings=(_ON_A_PHONE, *step.advice.warnings)))
        step = step._replace(taken=said.choices.get(number, step.taken))
        yield step
        if run.phase in (Phase.MAP, Phase.FIGHT):
            return
        is_all_told &= number in said.choices
        if step.advice and step.advice.basket and number not in said.choices:
            errands = [*step.options[1 : len(step.advice.basket)], Leave()]
        run = _after(run, step.taken, adviser) if step.taken else screens.passed(run)
    if leads_to_a_map(save) and (said.at_next_map or is_all_told):  # any sooner, the map could sway a choice
        yield _step(save, at_next_map(save, run), adviser, assumed)


def heart_obstacle(save: Save, view: View) -> str:
    """Why the run can no longer reach the Heart, if it cannot."""
    if save.act == LAST_ACT:
        return ""
    if not save.is_final_act_on:
        return "this run has no keys"
    return next((f"the {key} Key is out of reach" for key in keys_out_of_reach(view)), "")


def _goal(save: Save, view: View, adviser: Adviser, acts: int | None) -> Goal:
    usual = usual_goal(view.ascension, view.keys, knows_the_heart=adviser.knows_the_heart)
    goal = Goal(max(acts, save.act)) if acts else usual
    if goal.acts == LAST_ACT and (obstacle := heart_obstacle(save, view)):
        return Goal(ACT_3, obstacle)
    return Goal(LAST_ACT) if save.act == LAST_ACT else goal


def advice_on_save(save: Save, adviser: Adviser, acts: int | None) -> Advice:
    """On the first decision. Its notes have the later verdicts and the counted odds, and it has the later route."""
    steps = list(steps_of(save, adviser, acts, Said()))
    advised = [step for step in steps if step.advice]
    if not advised:
        return Advice(verdict=_why_not(steps))
    first, *later = advised
    assert first.advice
    notes = [f"Then: {step.advice.verdict}" for step in later if step.advice]
    if offer_in_words(first.screen):
        notes.append("This offer is rebuilt from the save. If the game shows another, as with locked cards, type it.")
    counted = "; ".join(f"{count.what}: {count.figure}" for count in odds.counts(steps[-1].view))
    route = steps[-1].advice.route if steps[-1].advice else None
    return replace(first.advice, route=route, notes=(*notes, f"{counted}.", *first.advice.notes))


def _why_not(steps: list[Step]) -> str:
    if steps and steps[-1].view.phase is Phase.FIGHT:
        return "Nothing to advise: a fight is in progress, and the game saves again only when it is won."
    return "Nothing to advise: there is no choice before the game saves again."


def _on_sale(run: Run, wanted: Option) -> Option | None:
    """As it is now. An earlier purchase can have changed its price, or upgraded it."""

    def thing(option: Option) -> object:
        return card.id if (card := card_of(option)) else item_of(option)

    wares = (ware for ware in run.view().wares if ware.price <= run.gold and thing(ware) == thing(wanted))
    return min(wares, key=lambda ware: ware.price, default=None) if isinstance(wanted, Buy) else wanted


def _after(run: Run, option: Option, adviser: Adviser) -> Run:
    """A potion that finds the belt full takes the place of the one that is missed least."""
    potion, model = item_of(option), adviser.engine(run.character).run_model
    if model and isinstance(option, Buy | Take) and isinstance(potion, GainPotion) and None not in run.potions:
        discards = [Discard(slot, held) for slot, held in enumerate(run.potions) if held]
        swaps = [Choice("", (LosePotion(one.slot, one.potion), potion)) for one in discards]
        (chances,) = model.chances_after([(run.view(), swaps)])
        run = screens.after(run, max(zip(discards, chances, strict=False), key=lambda swap: swap[1])[0])
    return screens.after(run, option)


def _step(save: Save, run: Run, adviser: Adviser, assumed: Sequence[str]) -> Step:
    view = run.view()
    unknown = [Unknown(kind, name) for kind, name in modded(save)]
    if view.phase is Phase.FIGHT:
        return Step(view, run.screen, adviser.on_view(view, notes=_notes(save, view)))
    if not (question := question_of(view, assumed, _notes(save, view))):
        return Step(view, run.screen, None)
    in_deck = sum(one.kind == "card" for one in unknown)
    advice = adviser.on(dataclasses.replace(question, unknown=tuple(dict.fromkeys(unknown)), unknown_in_deck=in_deck))
    options = tuple(map(question.option_of, advice.options))
    return Step(view, run.screen, advice, options, options[0] if advice.pick else None)


def _notes(save: Save, view: View) -> tuple[str, ...]:
    notes = []
    if save.daily_mods or save.custom_mods:
        notes.append("This run has modifiers, which can change its offers and are left out of the advice.")
    if not view.map.rows:
        notes.append("The map is not the one that this seed gives, so there is no advice on the route.")
    if view.event == "NoteForYourself":
        notes.append("A save does not say which card the note holds. It is taken to be Iron Wave.")
    return tuple(notes)
