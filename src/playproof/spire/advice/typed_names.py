"""Typed names of cards, relics, potions, keys and wares. One that is unknown is noted, and the rest go on."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from playproof.base.errors import InputError, UnknownNameError, unknown_name
from playproof.spire.advice.answer import Unknown
from playproof.spire.advice.question import local_name
from playproof.spire.content import names
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.typed_lists import MAX_NAME_LENGTH, copies, is_starter, split_count, split_list
from playproof.spire.run.decisions import item_of
from playproof.spire.run.deck import RemoveCards
from playproof.spire.run.options import Buy, PickCard, Take, Unrecognised
from playproof.spire.run.outcomes import GainCard, GainKey, GainPotion
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.state import Key, Option, Outcome

MAX_OPTIONS = 40  # the Library has 20
BANE = DeckCard("AscendersBane")
_KEYS = {f"{key} key".casefold(): key for key in Key}
_PRICED = re.compile(r"(.*?[^\s=:@])[\s=:@]*(?<![+\d-])(\d{1,4})\s*(?:g|gold|金币?)?", re.IGNORECASE)
_PASSING = frozenset({"skip", "leave", "跳过"})
_REMOVAL = frozenset({"removal", "remove", "card removal", "purge", "删牌", "移除"})


def options_in(text: str) -> list[str]:
    """Without Skip, which is always ranked."""
    return [item for item in split_list(text) if item.casefold() not in _PASSING]


def split_price(text: str) -> tuple[str, int | None]:
    priced = _PRICED.fullmatch(text) if len(text) <= MAX_NAME_LENGTH else None
    return (priced[1], int(priced[2])) if priced else (text, None)


@dataclass
class NameReader:
    character: Character
    unknown: list[Unknown] = field(default_factory=list)
    unknown_in_deck: int = 0
    local_names: dict[str, str] = field(default_factory=dict)

    def deck(self, text: str, ascension: int) -> tuple[DeckCard, ...]:
        known = []
        for item in split_list(text):
            count, name = split_count(item)
            try:
                cards = names.parse_cards(name, self.character)
            except UnknownNameError as error:
                self.unknown.append(_unknown("card", name, error))
                self.unknown_in_deck += count
                continue
            known.append(item)
            if len(cards) == 1:
                self._noted(cards[0].id, name)
        deck = names.parse_cards(",".join(known), self.character)
        return deck if BANE in deck else names.parse_cards(",".join(known), self.character, ascension)

    def relics_and_keys(self, text: str) -> tuple[tuple[str, ...], frozenset[Key]]:
        relics, keys = [], []
        for item in copies(text, names.MAX_CARDS):
            if item.casefold() in _KEYS:
                keys.append(_KEYS[item.casefold()])
                continue
            try:
                relics.append(self.character.starting_relic if is_starter(item) else self._relic(item).relic)
            except UnknownNameError as error:
                self.unknown.append(_unknown("relic", item, error))
        return tuple(dict.fromkeys(relics)), frozenset(keys)

    def listed(self, flag: str, text: str, read: Callable[[str], Option]) -> list[Option]:
        items = options_in(text)
        if not 0 < len(items) <= MAX_OPTIONS:
            raise InputError(f"{flag} names {len(items)} options beside Skip. Give from 1 to {MAX_OPTIONS}.")
        options = list(map(read, items))
        if all(isinstance(item_of(option), Unrecognised) for option in options):
            remedy = " Put commas between names." if len(items) == 1 and re.search(r"[\s/|]", items[0]) else ""
            raise InputError(f"{flag} names nothing known. {self.unknown[-len(items)]}{remedy}")
        return options

    def offered(self, text: str) -> Option:
        name = split_count(text)[1]
        if name.casefold() in _KEYS:
            return Take(GainKey(_KEYS[name.casefold()]))
        item = self._named(name, {"card": self._card, "relic": self._relic})
        if isinstance(item, Unrecognised) and names.known_id("potion", name):
            self.unknown.pop()
            item = self._potion(name)
        return PickCard(item.card) if isinstance(item, GainCard) else Take(item)

    def ware(self, text: str) -> Buy:
        name, price = split_price(text)
        if price is None:
            raise InputError(f"--shop: {text[:40]!r} has no price. Write it like 'Footwork 75, Kunai 250, removal 75'.")
        if name.casefold() in _REMOVAL:
            return Buy(RemoveCards(), price)
        return Buy(self._named(name, {"card": self._card, "relic": self._relic, "potion": self._potion}), price)

    def _named(self, name: str, readers: Mapping[str, Callable[[str], Outcome]]) -> Outcome:
        """No name stands for two kinds of thing, so the first reader that knows it is right."""
        nearest: list[str] = []
        for read in readers.values():
            try:
                return read(name)
            except UnknownNameError as error:
                nearest += error.nearest
        unknown = _unknown(" or ".join(readers), name, unknown_name("", name[:MAX_NAME_LENGTH], nearest))
        self.unknown.append(unknown)
        return Unrecognised(unknown.kind, unknown.name)

    def _card(self, name: str) -> GainCard:
        card = names.parse_card(name, self.character)
        return GainCard(DeckCard(self._noted(card.id, name), card.upgrades))

    def _relic(self, name: str) -> GainRelic:
        return GainRelic(self._noted(names.relic_id(name), name))

    def _potion(self, name: str) -> GainPotion:
        return GainPotion(self._noted(names.potion_id(name), name))

    def _noted(self, id_: str, name: str) -> str:
        if local := local_name(name):
            self.local_names[id_] = local
        return id_


def _unknown(kind: str, name: str, error: UnknownNameError) -> Unknown:
    return Unknown(kind, name[:MAX_NAME_LENGTH], error.nearest)
