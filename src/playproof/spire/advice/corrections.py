"""An offer in words, and the screen that the player's own words put in its place."""

from playproof.base.errors import InputError, UnknownNameError, unknown_name
from playproof.spire.advice.typed_names import split_price
from playproof.spire.content import names
from playproof.spire.content.cards import CARDS
from playproof.spire.content.characters import Character
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.relics import RELICS
from playproof.spire.content.typed_lists import split_list
from playproof.spire.protocol.saves.screens import UnseenCards, UnseenRelic, relic_or_key
from playproof.spire.run.chests import BossChest
from playproof.spire.run.options import Buy, card_name
from playproof.spire.run.outcomes import GainCard, GainPotion
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.rewards import CardOffer
from playproof.spire.run.shop import Shop
from playproof.spire.run.state import Outcome, Screen
from playproof.spire.situation import LIBRARY_SIZE


def offer_in_words(screen: Screen | None) -> str | None:
    """As `corrected` reads it. None for a screen that takes no correction, and empty for one that is unseen."""
    match screen:
        case CardOffer(cards):
            return ", ".join(map(card_name, cards))
        case BossChest(relics):
            return ", ".join(RELICS[relic].name for relic in relics)
        case Shop(stock):
            return ", ".join(f"{_name(ware.item)} {ware.price}" for ware in stock)
        case UnseenCards() | UnseenRelic():
            return ""
    return None


def corrected(screen: Screen | None, text: str, character: Character) -> Screen:
    items = split_list(text)
    most = 1 if isinstance(screen, UnseenRelic) else LIBRARY_SIZE
    if not 0 < len(items) <= most:
        wanted = "one relic" if most == 1 else f"from 1 to {most}, with commas between them"
        raise InputError(f"That is {len(items)} names. Give {wanted}.")
    match screen:
        case CardOffer(library=library) | UnseenCards(library=library):
            return CardOffer(tuple(dict.fromkeys(names.parse_card(item, character) for item in items)), library)
        case BossChest():
            return BossChest(tuple(dict.fromkeys(map(names.relic_id, items))))
        case Shop(can_remove=can_remove):
            return Shop(tuple(_ware(item, character) for item in items), can_remove)
        case UnseenRelic():
            return relic_or_key(names.relic_id(items[0]))
    raise InputError("This screen has no offer to correct.")


def _name(item: Outcome) -> str:
    match item:
        case GainCard(card):
            return card_name(card)
        case GainRelic(relic):
            return RELICS[relic].name
    assert isinstance(item, GainPotion)
    return POTIONS[item.potion].name


def _ware(text: str, character: Character) -> Buy:
    name, price = split_price(text)
    if price is None:
        raise InputError(f"{text[:40]!r} has no price. Write it like 'Footwork 75, Kunai 250'.")
    if relic := names.known_id("relic", name):
        return Buy(GainRelic(relic), price)
    if potion := names.known_id("potion", name):
        return Buy(GainPotion(potion), price)
    try:
        return Buy(GainCard(names.parse_card(name, character)), price)
    except UnknownNameError:
        wares = [one.name for kind in (CARDS, RELICS, POTIONS) for one in kind.values()]
        raise unknown_name("ware", name[:40], wares) from None
