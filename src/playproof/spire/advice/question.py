"""A decision to advise on, with what had to be guessed or left out to see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from playproof.spire.advice.answer import SKIP, Ranked, Topic, Unknown
from playproof.spire.advice.effects import told_apart
from playproof.spire.advice.matching import as_an_offer, is_at_the_board
from playproof.spire.content.cards import CARDS
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.relics import RELICS
from playproof.spire.run.decisions import distinct, is_pass, item_of, selections, situation_of
from playproof.spire.run.deck import RemoveCards, UpgradeCard
from playproof.spire.run.options import (
    Buy,
    Choice,
    Discard,
    Drink,
    Leave,
    PickCard,
    Purpose,
    Select,
    Take,
    Travel,
    Unrecognised,
)
from playproof.spire.run.outcomes import GainCard, GainKey, GainPotion
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.state import Option, Phase
from playproof.spire.run.view import View
from playproof.spire.situation import Situation

LEAVE, REMOVAL = "Leave", "Removal"  # the ids of options
TOPICS = {
    Phase.CARDS: Topic.CARD,
    Phase.BOSS_RELICS: Topic.RELIC,
    Phase.SHOP: Topic.SHOP,
    Phase.REST: Topic.CAMPFIRE,
    Phase.MAP: Topic.ROUTE,
    Phase.NEOW: Topic.NEOW,
    Phase.EVENT: Topic.EVENT,
    Phase.CHEST: Topic.CHEST,
    Phase.REWARDS: Topic.REWARD,
}
_SELECTIONS = {Purpose.UPGRADE: Topic.UPGRADE, Purpose.REMOVE: Topic.REMOVAL}


@dataclass(frozen=True, kw_only=True)
class Question:
    view: View
    topic: Topic
    unknown: tuple[Unknown, ...] = ()
    unknown_in_deck: int = 0  # copies
    assumed: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    local_names: Mapping[str, str] = field(default_factory=dict)  # by id, where the player's are not English

    @cached_property
    def situation(self) -> Situation:
        return situation_of(self.view)

    @cached_property
    def options(self) -> list[Option]:
        """Those to rank: also the wares that cannot be bought, each upgrade for Smith, and one way of skipping."""
        view, options = self.view, list[Option]()
        for option in (*view.wares, Leave()) if view.phase is Phase.SHOP else view.options:
            if isinstance(option, Drink | Discard):
                continue
            if view.phase is Phase.REST and item_of(option) == UpgradeCard():
                options += selections(UpgradeCard(), view.deck)
            elif option != PickCard(None) or not self.situation.bowl:
                options.append(option)
        return distinct(options)

    def id_of(self, option: Option) -> str:
        if isinstance(option, Travel):
            return f"{option.node.x},{option.node.y}"
        if isinstance(option, Choice) and self.topic is Topic.NEOW:
            return option.logged
        if isinstance(option, Choice):
            namesakes = [one for one in self.view.options if isinstance(one, Choice) and one.name == option.name]
            return told_apart(option, namesakes)
        if card := card_of(option):
            return card.id
        match item_of(option):
            case GainRelic(id_) | GainPotion(id_) | Unrecognised(_, id_):
                return id_
            case RemoveCards():
                return REMOVAL
            case GainKey(key):
                return f"{key} Key"
        if is_pass(option):
            return LEAVE if self.topic in (Topic.SHOP, Topic.CHEST) else SKIP
        return str(option)

    def option_of(self, ranked: Ranked) -> Option:
        """What a row of the advice on this question stands for."""
        for option in self.options:
            card, price = card_of(option), option.price if isinstance(option, Buy) else None
            if (self.id_of(option), card.upgrades if card else 0, price) == (ranked.id, ranked.upgrades, ranked.price):
                return option
        raise LookupError(ranked.id)

    def name(self, id_: str, upgrades: int = 0) -> str:
        """Of a card, a relic or a potion. Anything else is its own name."""
        known = CARDS.get(id_) or RELICS.get(id_) or POTIONS.get(id_)
        marks = DeckCard(id_, upgrades).marks
        english = (known.name if known else id_) + marks
        return f"{self.local_names[id_]}{marks} ({english})" if id_ in self.local_names else english

    def obstacle(self, option: Option, *, swaps: bool = False) -> str:
        """Why an option cannot be taken, if it cannot. With `swaps`, a potion that is held can make room."""
        view = self.view
        if isinstance(option, Choice) and self.topic is not Topic.CAMPFIRE:
            return ""
        if isinstance(option, Buy) and option.price > view.gold:
            return f"{option.price - view.gold} gold short"
        match item_of(option):
            case GainPotion() if "Sozu" in view.relics:
                return "Sozu forbids potions"
            case GainPotion() if view.potions and all(view.potions) and not swaps:
                return "no free potion slot"
            case GainRelic(relic) if relic in view.relics:
                return "held already"
            case RemoveCards() as task if not selections(task, view.deck):
                return "no card can be removed"
        return ""


def question_of(view: View, assumed: Sequence[str] = (), notes: Sequence[str] = ()) -> Question | None:
    """None where the view holds nothing to decide."""
    if is_at_the_board(view):
        return Question(view=as_an_offer(view), topic=Topic.CARD, assumed=tuple(assumed), notes=tuple(notes))
    if view.phase is Phase.REWARDS:
        view = replace(view, options=_contested(view))
    purposes = (option.purpose for option in view.options if isinstance(option, Select))
    topic = next((_SELECTIONS.get(purpose, Topic.SELECTION) for purpose in purposes), TOPICS.get(view.phase))
    if topic is None:
        return None
    question = Question(view=view, topic=topic, assumed=tuple(assumed), notes=tuple(notes))
    return None if all(map(is_pass, question.options)) else question


def _contested(view: View) -> tuple[Option, ...]:
    """The first choice among the rewards that gives something up. The rest are free to take."""
    takes = view.rewards or tuple(option for option in view.options if isinstance(option, Take))
    if rivals := tuple(take for take in takes if take.forgoes):
        return rivals
    potions = [take for take in takes if isinstance(take.reward, GainPotion)]
    if potions and view.potions and all(view.potions) and "Sozu" not in view.relics:
        return *potions, Leave()
    return ()


def card_of(option: Option) -> DeckCard | None:
    """The card that it takes, buys or selects."""
    if isinstance(option, Select):
        return option.card
    if isinstance(option, Choice):
        return None
    return item.card if isinstance(item := item_of(option), GainCard) else None


def local_name(given: str) -> str | None:
    """A name without its upgrade mark, if it is not English."""
    return None if given.isascii() else given.partition("+")[0].strip()
