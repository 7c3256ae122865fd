"""The rule-based policy: every choice outside a fight but the card pick."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar, runtime_checkable

from playproof.spire.agent.evaluator import Evaluator
from playproof.spire.agent.routes import easy_fights_left
from playproof.spire.agent.settings import PolicySettings
from playproof.spire.content.deck import DeckCard
from playproof.spire.run.options import Buy, Choice, Discard, Drink, Flip, Leave, Select, Take, Travel
from playproof.spire.run.outcomes import GainGold, GainKey, GainPotion
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.rewards import CardOffer
from playproof.spire.run.state import Option, Phase
from playproof.spire.run.view import View

OptionKind = TypeVar("OptionKind", bound=Option)


@runtime_checkable
class Policy(Protocol):
    """Any object with this one method can make a contestant's choices outside fights and card offers."""

    def choose(self, view: View, wanted: DeckCard | None) -> Option | None:
        """One of `view.options`, or None to leave this choice to the built-in rules.

        In a shop, `wanted` is the pick engine's choice among the cards that the run can afford.
        """
        ...


class RulePolicy:
    """Prices every option in gold and takes the best. HP is priced by a plan of the rest of the act."""

    def __init__(self, settings: PolicySettings | None = None) -> None:
        self.settings = settings or PolicySettings()

    def choose(self, view: View, wanted: DeckCard | None = None) -> Option:
        if len(view.options) == 1:
            return view.options[0]
        evaluator = self._evaluator(view)
        if drink := self._drink(view):
            return drink
        match view.phase:
            case Phase.MAP:
                return _travel(evaluator)
            case Phase.REWARDS:
                return _collect(evaluator)
            case Phase.SHOP:
                return _shop(evaluator, wanted)
            case Phase.DECK:
                return max(_among(view, Select), key=lambda option: evaluator.change(option.purpose, option.card))
            case Phase.BOSS_RELICS:
                return max(_among(view, Take), key=lambda take: evaluator.worth(take.reward), default=Leave())
        if flips := _among(view, Flip):
            return flip_to_make(flips, lambda card: evaluator.new_card(card) > 0)
        choices = [option for option in view.options if isinstance(option, Choice | Leave)]
        return _first_best(choices, lambda one: evaluator.value_after(one.outcomes if isinstance(one, Choice) else ()))

    def _evaluator(self, view: View) -> Evaluator:
        return Evaluator(view, self.settings)

    def _drink(self, view: View) -> Drink | None:
        for drink in _among(view, Drink):
            if (
                drink.potion == "Fruit Juice"
                or (drink.potion == "BloodPotion" and view.hp < self.settings.drink_below * view.max_hp)
                or (drink.potion == "EntropicBrew" and None in view.potions and "Sozu" not in view.relics)
            ):
                return drink
        return None


def _among(view: View, kind: type[OptionKind]) -> list[OptionKind]:
    return [option for option in view.options if isinstance(option, kind)]


def _first_best(options: Sequence[OptionKind], value: Callable[[OptionKind], float]) -> OptionKind:
    """The same fights in another order are worth the same, but for rounding, which differs from system to system."""
    values = list(map(value, options))
    return next(option for option, one in zip(options, values, strict=True) if math.isclose(one, max(values)))


def _travel(evaluator: Evaluator) -> Travel:
    view, easy = evaluator.view, easy_fights_left(evaluator.view)

    def worth(travel: Travel) -> float:
        price = evaluator.settings.wing_charge if travel.flying else 0
        return float(evaluator.plan.gain(evaluator.plan.entering(travel.node, easy), -price)[view.hp])

    return _first_best(_among(view, Travel), worth)


def _collect(evaluator: Evaluator) -> Option:
    """Card offers come last, so that the pick engine sees the relics and gold that came with them."""
    view = evaluator.view
    takes = _among(view, Take)
    for take in takes:
        match take.reward:
            case GainGold() | GainPotion():
                return take
            case GainKey() if not take.forgoes:
                return take
            case GainKey() | GainRelic():
                if evaluator.worth(take.reward) >= (evaluator.worth(take.forgoes) if take.forgoes else 0):
                    return take
    left_behind = [take.reward.potion for take in view.rewards if isinstance(take.reward, GainPotion)]
    if left_behind and (room := _make_room(evaluator, max(map(evaluator.potion, left_behind)))):
        return room
    return next((take for take in takes if isinstance(take.reward, CardOffer)), Leave())


def _make_room(evaluator: Evaluator, worth: float) -> Option | None:
    """Free a slot for a potion of this worth, by drinking one that heals or by dropping a worse one."""
    view = evaluator.view
    discards = _among(view, Discard)
    if not discards or "Sozu" in view.relics:
        return None
    for drink in _among(view, Drink):
        if drink.potion == "BloodPotion" and view.hp <= 0.8 * view.max_hp:
            return drink
    worst = min(discards, key=lambda discard: evaluator.potion(discard.potion))
    return worst if evaluator.potion(worst.potion) < worth else None


def _shop(evaluator: Evaluator, wanted: DeckCard | None) -> Option:
    def profit(ware: Buy) -> float:
        return evaluator.ware(ware.item, wanted) - evaluator.coin * ware.price

    best = max(_among(evaluator.view, Buy), key=profit, default=None)
    return best if best and profit(best) > 0 else Leave()


def flip_to_make(flips: Sequence[Flip], is_wanted: Callable[[DeckCard], bool]) -> Flip:
    """Match and Keep: complete the pairs worth having, and otherwise look at new cards without matching a bad one."""
    face_up = flips[0].face_up
    unseen = [flip for flip in flips if flip.card is None]
    seen = [flip.card for flip in flips]
    if face_up is None:
        pairs = [one for one in flips if one.card and seen.count(one.card) > 1 and is_wanted(one.card)]
        return (pairs or unseen or flips)[0]
    if is_wanted(face_up):
        return ([flip for flip in flips if flip.card == face_up] or unseen or flips)[0]
    others = [flip for flip in flips if flip.card not in (None, face_up)]
    return ((unseen if face_up in seen else others) or others or unseen or flips)[0]
