"""What people type for a card, relic, potion, encounter or character: its id, or its English or Chinese name.

Letter case, spaces, punctuation and full-width forms make no difference. An unknown name is an InputError.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path

from playproof.base.errors import InputError, unknown_name
from playproof.spire.content.cards import CARDS
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.encounters import ENCOUNTERS
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.relics import RELICS
from playproof.spire.content.vocabulary import Kind
from playproof.spire.series import refuse_sequel_character

MAX_CARDS = 200  # the largest of 13,000 real final decks has under 100
MAX_NAME_LENGTH = 100

_SEPARATOR = re.compile(r"[,;、\n\t]")
_COUNT_FIRST = re.compile(r"(?P<count>\d+)\s*[x×*张]?\s*(?P<name>\D.*)", re.IGNORECASE)  # noqa: RUF001
_COUNT_LAST = re.compile(r"(?P<name>.*?)\s*(?:[×*]|(?<![a-z])x)\s*(?P<count>\d+)", re.IGNORECASE)  # noqa: RUF001
_COUNT_IN_BRACKETS = re.compile(r"(?P<name>.*?)\s*\([x×]?(?P<count>\d+)\)", re.IGNORECASE)  # noqa: RUF001
_PLURAL = re.compile(r"^(strike|defend)s\b", re.IGNORECASE)  # any other could be the name of a mod's card
_UPGRADES = re.compile(r"(.*?)\s*\+(\d{0,3})")
_STARTER = frozenset({"starter", "starterdeck", "初始", "初始牌组", "初始卡组", "初始遗物"})
_OTHER_ENCOUNTER_NAMES = {
    "Bronze Automaton": "Automaton",
    "Corrupt Heart": "The Heart",
    "Sentries": "3 Sentries",
    "Shelled Parasite": "Shell Parasite",
    "Taskmaster": "Slavers",
}


def card_id(name: str, character: Character | None = None) -> str:
    """Each character has its own Strike and Defend, so those names need `character`."""
    ids = _lookup("card", name)
    if len(ids) == 1:
        return ids[0]
    if character is None:
        raise InputError(f"Each character has its own {name!r}. Give the character, or one of {', '.join(ids)}.")
    return next(card.id for card in character.starting_deck() if card.id in ids)


def relic_id(name: str) -> str:
    return _lookup("relic", name)[0]


def potion_id(name: str) -> str:
    return _lookup("potion", name)[0]


def encounter_id(name: str) -> str:
    return _lookup("encounter", name)[0]


def character_named(name: str) -> Character:
    refuse_sequel_character(name)
    return Character(_lookup("character", name)[0])


def parse_card(text: str, character: Character | None = None) -> DeckCard:
    """One card, such as `Footwork`, `Footwork+` or `Searing Blow+3`."""
    text = _plain(text)
    marked = _UPGRADES.fullmatch(text) if len(text) <= MAX_NAME_LENGTH else None
    name, upgrades = (marked[1], int(marked[2] or 1)) if marked else (text, 0)
    card = CARDS[card_id(name, character)]
    if upgrades and card.kind in (Kind.STATUS, Kind.CURSE) and card.id != "Burn":
        raise InputError(f"{text!r}: {card.name} cannot be upgraded. Leave out the +.")
    if upgrades > 1 and card.id != "Searing Blow":
        raise InputError(f"{text!r}: only Searing Blow upgrades more than once. For copies, write {upgrades}x {name}+.")
    return DeckCard(card.id, upgrades)


def parse_cards(text: str, character: Character | None = None, ascension: int = 0) -> tuple[DeckCard, ...]:
    """A list such as `starter, 2x Deadly Poison, Footwork+`. `starter` is the character's deck at that ascension."""
    cards: list[DeckCard] = []
    for item in split_list(text):
        count, name = counted(item)
        if not is_starter(name):
            group: tuple[DeckCard, ...] = (parse_card(name, character),)
        elif character is None:
            raise InputError(f"{name!r} is a different deck for each character. Give the character.")
        else:
            group = character.starting_deck(ascension)
        if len(cards) + count * len(group) > MAX_CARDS:
            raise InputError(f"With {item!r} the list passes the limit of {MAX_CARDS} cards. Check the counts.")
        cards += group * count
    return tuple(cards)


def parse_relics(text: str) -> tuple[str, ...]:
    """A list such as `Ring of the Snake, Kunai`."""
    return _parse_ids(text, relic_id)


def parse_potions(text: str) -> tuple[str, ...]:
    return _parse_ids(text, potion_id)


def _parse_ids(text: str, resolve: Callable[[str], str]) -> tuple[str, ...]:
    return tuple(map(resolve, split_list(text)))


def split_list(text: str) -> list[str]:
    text = _plain(text)
    for name in _names_with_commas():
        text = text.replace(name, name.replace(",", ""))
    return [item.strip() for item in _SEPARATOR.split(text) if item.strip()]


def counted(item: str) -> tuple[int, str]:
    forms = (_COUNT_FIRST, _COUNT_LAST, _COUNT_IN_BRACKETS) if len(item) <= MAX_NAME_LENGTH else ()
    if not (found := next(filter(None, (form.fullmatch(item) for form in forms)), None)):
        return 1, item
    if not int(found["count"]):
        raise InputError(f"{item!r}: the count is zero. Leave the card out, or give a count of 1 or more.")
    return int(found["count"]), _PLURAL.sub(r"\1", found["name"])


def is_starter(name: str) -> bool:
    """Whether this stands for what a character starts with."""
    return _folded(name) in _STARTER


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, _plain(name).casefold().removeprefix("the ").replace("&", "and")))


def _lookup(kind: str, name: str) -> list[str]:
    if "+" not in name and (ids := _index(kind).get(_folded(name))):  # folding would lose an upgrade silently
        return ids
    shown = [spelling for spelling, _ in _names(kind)]
    raise unknown_name(kind, name[:MAX_NAME_LENGTH], dict.fromkeys(shown))


@cache
def _index(kind: str) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for spelling, id_ in _names(kind):
        if id_ not in (ids := index.setdefault(_folded(spelling), [])):
            ids.append(id_)
    for _, id_ in _names(kind):
        index.setdefault(_folded(id_), [id_])
    return index


def _names(kind: str) -> Iterator[tuple[str, str]]:
    """Each name with its id. An id is left to `_index`, so that a suggestion is a name that players know."""
    english = _english(kind)
    yield from ((name, id_) for id_, name in english.items())
    if kind == "encounter":
        yield from ((name, id_) for name, id_ in _OTHER_ENCOUNTER_NAMES.items() if id_ in english)
    yield from ((name, id_) for id_, name in _chinese()[kind] if id_ in english)


def _english(kind: str) -> Mapping[str, str]:
    if kind == "character":
        return {character.value: character.name.lower() for character in Character}
    if kind == "encounter":
        return {id_: id_ for id_ in ENCOUNTERS}
    if kind == "card":
        return {id_: card.name for id_, card in CARDS.items()}
    if kind == "relic":
        return {id_: relic.name for id_, relic in RELICS.items()}
    return {id_: potion.name for id_, potion in POTIONS.items()}


@cache
def _chinese() -> dict[str, list[tuple[str, str]]]:
    sections: dict[str, list[tuple[str, str]]] = {}
    section: list[tuple[str, str]] = []
    for line in Path(__file__).with_name("chinese_names.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            id_, _, name = line.partition("=")
            section.append((id_, name))
    return sections


@cache
def _names_with_commas() -> list[str]:
    return [name for _, spelling in _chinese()["card"] if "," in (name := _plain(spelling))]
