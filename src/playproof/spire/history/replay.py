"""Playing a timeline forward, to learn the deck and relics at each moment."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from playproof.spire.content.characters import Character
from playproof.spire.history import timeline as do
from playproof.spire.history.record import NO_CARD
from playproof.spire.history.spelling import CARD_ID, CURSES, EGG_FOR, UPGRADED, starting_deck
from playproof.spire.history.timeline import Step

_OMAMORI_CHARGES = 2

# What an OFFER or LOOK step is about, then the deck and the relics before it, each joined with commas.
Moment = tuple[Any, str, str]


class Replay(NamedTuple):
    deck: list[str]  # at the end
    moments: list[Moment]
    gaps: list[tuple[int, list[str]]]  # each open gap's place in the timeline, and the deck there
    contradictions: list[int]  # the places where the log names a copy that the deck does not hold
    strangers: list[int]  # those of them where it holds no copy of that card at all
    guesses: list[int]  # the places where either an upgraded or a plain copy could be meant


def replay(steps: Sequence[Step], character: Character, ascension: int) -> Replay:
    deck = list(starting_deck(character, ascension))
    relics = [character.starting_relic]
    result = Replay(deck, [], [], [], [], [])
    moments = result.moments
    joined_relics = relics[0]
    omamori = 0

    for place, (_, action, what) in enumerate(steps):
        if action == do.OFFER:
            moments.append((what, ",".join(deck), joined_relics))
            if what.picked not in NO_CARD:
                deck.append(what.picked)
        elif action == do.GAIN_RELIC:
            relics.append(what)
            joined_relics = ",".join(relics)
            if what == "Omamori":
                omamori = _OMAMORI_CHARGES
        elif action == do.UPGRADE:
            if what in deck:
                deck[deck.index(what)] = UPGRADED[what]
            else:
                _upgrade_another_copy(result, place, what)
        elif action == do.GAIN or action == do.COPY_ANY:
            if omamori and what in CURSES:
                omamori -= 1
            else:
                card = what if action == do.GAIN else _copy_of(result, place, what)
                deck.append(UPGRADED[card] if EGG_FOR.get(card) in relics else card)
        elif action == do.REMOVE or action == do.REMOVE_ANY:
            _remove(result, place, what, exactly=action == do.REMOVE)
        elif action == do.LOOK:
            moments.append((what, ",".join(deck), joined_relics))
        elif action == do.GAP:
            if omamori and what.is_curse:
                omamori -= 1
            else:
                result.gaps.append((place, deck.copy()))
        elif action == do.RECEIVE:
            deck.append(what)
        elif action == do.HATCH:
            if EGG_FOR.get(what) in relics and what in deck:
                deck[deck.index(what)] = UPGRADED[what]
        elif action == do.REMOVE_ALL:
            deck[:] = [card for card in deck if CARD_ID[card] not in what]
        elif action == do.LOSE_RELIC and what in relics:
            relics.remove(what)
            joined_relics = ",".join(relics)
            if what == "Omamori":
                omamori = 0
            elif what == "Necronomicon" and "Necronomicurse" in deck:
                deck.remove("Necronomicurse")
    return result


def _copies(deck: Sequence[str], card: str) -> list[str]:
    card_id = CARD_ID[card]
    return [held for held in deck if CARD_ID[held] == card_id]


def _upgrade_another_copy(result: Replay, place: int, card: str) -> None:
    copies = _copies(result.deck, card)
    if not copies:  # an unlogged card has just shown itself
        result.deck.append(UPGRADED[card])
        result.strangers.append(place)
        result.contradictions.append(place)
    elif CARD_ID[card] == "Searing Blow":  # the one card that upgrades again, and events leave out its level
        result.deck[result.deck.index(copies[0])] = UPGRADED[copies[0]]
    else:
        result.contradictions.append(place)


def _remove(result: Replay, place: int, card: str, *, exactly: bool) -> None:
    deck = result.deck
    if card in deck:
        deck.remove(card)
        if not exactly and UPGRADED[card] != card and UPGRADED[card] in deck:
            result.guesses.append(place)
        return
    copies = _copies(deck, card)
    if copies:
        deck.remove(copies[0])
    else:
        result.strangers.append(place)
    if exactly or not copies:
        result.contradictions.append(place)


def _copy_of(result: Replay, place: int, card: str) -> str:
    """The best copy held, which is the one that players duplicate."""
    best = max(_copies(result.deck, card), default=card)
    if best != card and card in result.deck:
        result.guesses.append(place)
    return best
