"""A decision to advise on, the same whether it was typed or captured from the game."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from playproof.spire.advice.answer import SKIP, Topic, Unknown
from playproof.spire.content.cards import CARDS
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.relics import RELICS
from playproof.spire.run.deck import can_remove, can_upgrade
from playproof.spire.situation import Situation


class Move(Enum):
    CARD = auto()
    RELIC = auto()
    POTION = auto()
    UPGRADE = auto()
    REMOVE = auto()
    REMOVE_ANY = auto()  # the merchant's service and Peace Pipe, where the card is still to be chosen
    REST = auto()
    DIG = auto()
    LIFT = auto()
    RECALL = auto()
    PASS = auto()
    UNKNOWN = auto()  # what no engine can score


@dataclass(frozen=True)
class Candidate:
    move: Move
    id: str
    upgrades: int = 0
    price: int | None = None
    remark: str = ""

    @property
    def card(self) -> DeckCard:
        return DeckCard(self.id, self.upgrades)


SKIPPING = Candidate(Move.PASS, SKIP)
LEAVING = Candidate(Move.PASS, "Leave")
REMOVAL = "Removal"


@dataclass(frozen=True, kw_only=True)
class Question:
    """`situation` holds only what is known, and no offer: the options are `candidates`."""

    topic: Topic
    situation: Situation
    candidates: tuple[Candidate, ...]
    potions: tuple[str | None, ...] = (None, None)
    unknown: tuple[Unknown, ...] = ()
    unknown_in_deck: int = 0  # copies
    assumed: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    local_names: Mapping[str, str] = field(default_factory=dict)  # by id, where the player's are not English

    def name(self, id_: str, upgrades: int = 0) -> str:
        """Of a card, a relic or a potion. Anything else is its own name."""
        known = CARDS.get(id_) or RELICS.get(id_) or POTIONS.get(id_)
        marks = DeckCard(id_, upgrades).marks
        english = (known.name if known else id_) + marks
        return f"{self.local_names[id_]}{marks} ({english})" if id_ in self.local_names else english

    def obstacle(self, candidate: Candidate) -> str:
        """Why an option cannot be taken, if it cannot."""
        if (short := (candidate.price or 0) - self.situation.gold) > 0:
            return f"{short} gold short"
        if candidate.move is Move.POTION and "Sozu" in self.situation.relics:
            return "Sozu forbids potions"
        if candidate.move is Move.POTION and None not in self.potions:
            return "no free potion slot"
        if candidate.move is Move.RELIC and candidate.id in self.situation.relics:
            return "held already"
        if candidate.move is Move.REMOVE_ANY and not removals(self.situation.deck):
            return "no card can be removed"
        return ""


def upgrades(deck: Iterable[DeckCard]) -> list[Candidate]:
    return _each_once(Move.UPGRADE, filter(can_upgrade, deck))


def removals(deck: Iterable[DeckCard]) -> list[Candidate]:
    return _each_once(Move.REMOVE, filter(can_remove, deck))


def _each_once(move: Move, cards: Iterable[DeckCard]) -> list[Candidate]:
    return list(dict.fromkeys(Candidate(move, card.id, card.upgrades) for card in cards))


def unknown_candidate(unknown: Unknown, price: int | None = None) -> Candidate:
    return Candidate(Move.UNKNOWN, unknown.name, price=price, remark=f"unknown {unknown.kind}")


def local_name(given: str) -> str | None:
    """A name without its upgrade mark, if it is not English."""
    return None if given.isascii() else given.partition("+")[0].strip()


def goal(acts: int) -> str:
    return "the Heart as the goal" if acts == 4 else f"the Act {acts} boss as the goal"
