"""Advice on a typed card reward of Slay the Spire 2. Names are those that the model met in its runs."""

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from playproof.base.errors import InputError
from playproof.base.privacy import without_accounts
from playproof.base.text import counted
from playproof.spire.advice.answer import (
    SKIP,
    Advice,
    Ranked,
    Reason,
    Topic,
    Unit,
    Unknown,
    shares,
    strongest,
    too_much_unknown,
)
from playproof.spire.advice.typed import Typed, parse_hp, refuse_empty_deck
from playproof.spire.advice.typed_names import options_in
from playproof.spire.content.typed_lists import MAX_NAME_LENGTH, copies, folded, is_starter
from playproof.spire.history.sequel.situation import Card, Situation, Start, shown
from playproof.spire.picks.loading import HUMAN
from playproof.spire.sequel.model import Estimate, SequelModel, load_sequel_model

MAX_CARDS = 1_000
_SHORTEST_PREFIX = 3
_NEVER_OFFERED = "never offered to this character"
_FLOORS_A_CARD, _FIRST_FIGHT, _LAST_REWARD = 2, 2, 46


class _Named(NamedTuple):
    name: str
    upgraded: bool = False


class _Names:
    """Looks typed names up, and keeps those that it could not find."""

    def __init__(self, kind: str, ids: Iterable[str], character: str = "") -> None:
        self._kind, self._character = kind, folded(character)
        self._ids = {folded(id_): id_ for id_ in ids}
        self.unknown: dict[str, Unknown] = {}

    def find(self, name: str) -> str | None:
        key = folded(name.casefold().removeprefix(f"{self._kind}."))
        if found := self._ids.get(key) or self._ids.get(key + self._character):  # each character has its own Strike
            return found
        words = [*map(folded, name.split())]
        begun = [id_ for id_ in self._ids.values() if _begins(words, id_.casefold().split("_"))]
        if len(begun) == 1 and len(key) >= _SHORTEST_PREFIX:
            return begun[0]
        if name not in self.unknown:
            nearest = difflib.get_close_matches(key, self._ids, n=3, cutoff=0.7)
            self.unknown[name] = Unknown(self._kind, name, tuple(shown(self._ids[one]) for one in nearest))
        return None


def _begins(typed: Sequence[str], words: Sequence[str]) -> bool:
    """As `calc gamble` and `wraith` begin the words of Calculated Gamble and Wraith Form."""
    return len(typed) <= len(words) and all(map(str.startswith, words, typed))


@dataclass(frozen=True)
class _Question:
    situation: Situation  # an unknown card of the deck has an empty id
    unscored: tuple[Ranked, ...]  # the unknown cards on offer
    unknown: tuple[Unknown, ...]
    assumed: tuple[str, ...]


def advise(spec: str | None, typed: Typed) -> Advice:
    spec = HUMAN if spec is None else spec
    model, engine = load_sequel_model(spec), without_accounts(spec)
    question = _question_from(typed, model)
    situation, unscored, unknown = question.situation, question.unscored, question.unknown
    if verdict := too_much_unknown(sum(not card.id for card in situation.deck), len(situation.deck)):
        known = [Ranked(id=card.id, name=_name(card), upgrades=int(card.upgraded)) for card in situation.cards]
        listed = (*known, *unscored, Ranked(id=SKIP, name=SKIP))
        return Advice(verdict=verdict, topic=Topic.CARD, options=listed, engine=engine, unknown=unknown)
    ranked, gap = _ranked(model, situation)
    too_close = gap is not None and gap.interval[0] <= 0
    return Advice(
        verdict=_verdict(ranked, too_close, unscored),
        topic=Topic.CARD,
        pick=ranked[0].id if situation.cards else None,
        options=(*ranked, *unscored),
        too_close=too_close,
        engine=engine,
        unit=Unit.LOG_ODDS,
        assumed=question.assumed,
        unknown=unknown,
        notes=(*_notes(model, situation), *model.warnings),
    )


def _question_from(typed: Typed, model: SequelModel) -> _Question:
    refuse_empty_deck(typed.deck)
    held, offered = _named(typed.deck or "starter"), _named(",".join(options_in(typed.offer or "")))
    if not offered:
        raise InputError("--offer names no card. List the cards on the screen, with commas between them.")
    who = model.character_named(typed.character) if typed.character else _character_of(model, held + offered)
    start = _start(model, who, typed.ascension)
    card_names = _Names("card", {*model.vocabulary.cards, *start.deck}, who)
    relic_names = _Names("relic", {*model.vocabulary.relics, *start.relics})
    deck: list[Card] = []
    for name, upgraded in held:
        deck += map(Card, start.deck) if is_starter(name) else [Card(card_names.find(name) or "", upgraded)]
    relics: list[str] = []
    for name, _ in _named("starter" if typed.relics is None else typed.relics):
        relics += start.relics if is_starter(name) else filter(None, [relic_names.find(name)])
    options = {one: card_names.find(one.name) for one in offered}
    hp, max_hp = (0, None) if typed.hp is None else parse_hp(typed.hp)
    usual_floor = min(_FIRST_FIGHT + _FLOORS_A_CARD * max(len(deck) - len(start.deck), 0), _LAST_REWARD)
    situation = Situation(
        character=who,
        ascension=start.ascension if typed.ascension is None else typed.ascension,
        floor=usual_floor if typed.floor is None else typed.floor,
        hp=hp,
        max_hp=max_hp or 0,
        deck=tuple(deck),
        relics=tuple(relics),
        cards=tuple({Card(id_, one.upgraded) for one, id_ in options.items() if id_}),
    )
    unscored = tuple(
        Ranked(id=name, name=name, upgrades=int(upgraded), remark="in none of the model's runs")
        for (name, upgraded), id_ in options.items()
        if not id_
    )
    unknown = (*card_names.unknown.values(), *relic_names.unknown.values())
    return _Question(situation, unscored, unknown, tuple(_assumed(typed, situation)))


def _assumed(typed: Typed, situation: Situation) -> Iterator[str]:
    if typed.deck is None:
        yield "the starting deck"
    if not typed.character:
        yield f"the {shown(situation.character)} (from the cards)"
    if typed.ascension is None:
        yield f"Ascension {situation.ascension} (the most played)"
    if typed.floor is None:
        yield f"floor {situation.floor} (from the size of the deck)"
    if typed.relics is None:
        yield f"no relic but {' and '.join(map(shown, situation.relics))}" if situation.relics else "no relic"
    if not situation.max_hp:
        yield "the usual share of HP" + ("" if typed.hp is None else " (give --hp with its maximum, as 40/70)")
    yield "an ordinary fight, played solo"


def _notes(model: SequelModel, situation: Situation) -> Iterator[str]:
    yield "This is what was picked in the model's Slay the Spire 2 runs, and need not win."
    if situation.ascension > (highest := max(start.ascension for start in model.summary.starts)):
        yield f"Those runs go up to Ascension {highest}, so its figures for {situation.ascension} are a guess."


def _name(card: Card) -> str:
    return shown(card.id) + ("+" if card.upgraded else "")


def _named(text: str) -> list[_Named]:
    return [_with_upgrade(name[:MAX_NAME_LENGTH]) for name in copies(text, MAX_CARDS)]


def _with_upgrade(name: str) -> _Named:
    plain, mark, times = name.partition("+")
    if times.strip() not in ("", "1"):
        raise InputError(f"{name!r}: a card is upgraded once, and written {plain}+. For copies, write 2x {plain}+.")
    return _Named(plain.strip(), bool(mark))


def _character_of(model: SequelModel, typed: Sequence[_Named]) -> str:
    """The one that was offered these cards most, or starts with them."""
    characters = model.vocabulary.characters
    names = {folded(name.casefold().removeprefix("card.")) for name, _ in typed}
    votes = Counter(dict.fromkeys(characters, 0))
    votes.update(tier.character for tier in model.tiers() if folded(tier.id) in names and tier.character in characters)
    votes.update(who for who in characters if names & set(map(folded, _start(model, who, None).deck)))
    (first, most), *others = votes.most_common()
    if others and others[0][1] == most:
        listed = ", ".join(map(shown, characters))
        raise InputError(f"These cards do not show whose they are. Add --character, with one of {listed}.")
    return first


def _start(model: SequelModel, character: str, ascension: int | None) -> Start:
    starts = [start for start in model.summary.starts if start.character == character]
    return starts[0] if ascension is None else min(starts, key=lambda start: abs(start.ascension - ascension))


def _ranked(model: SequelModel, situation: Situation) -> tuple[list[Ranked], Estimate | None]:
    """The options, best first, and the lead of the first over the second."""
    encoded, scores = [model.vocabulary.encode(situation)], model.score(situation)
    chances = shares(scores.tolist())
    tiers = {tier.id: tier for tier in model.tiers(situation.character)}
    order = np.argsort(-scores, kind="stable").tolist()
    ranked = []
    for at in order:
        people = chances[at] if situation.cards else None
        if (card := situation.options[at]) is None:
            ranked.append(Ranked(id=SKIP, name=SKIP, score=0.0, people=people))
            continue
        tier = tiers.get(card.id)
        ranked.append(
            Ranked(
                id=card.id,
                name=_name(card),
                upgrades=int(card.upgraded),
                score=float(scores[at]),
                interval=model.lead(encoded, at).interval,
                people=people,
                reasons=_reasons(model, replace(situation, cards=(card,))),
                remark=f"taken {tier.taken:,} of {counted(tier.offered, 'time')}" if tier else _NEVER_OFFERED,
            )
        )
    return ranked, model.lead(encoded, *order[:2]) if situation.cards else None


def _reasons(model: SequelModel, situation: Situation) -> tuple[Reason, ...]:
    """What is held and moves the one card on offer by more than the error of that effect. Few runs show none."""
    withouts = {card.id: replace(situation, deck=_blanked(situation.deck, card.id)) for card in situation.deck}
    withouts |= {id_: replace(situation, relics=tuple({*situation.relics} - {id_})) for id_ in situation.relics}
    keys, values = model.vocabulary.encode(situation)
    effects = []
    for id_, without in withouts.items():
        its_keys, its_values = model.vocabulary.encode(without)
        terms = [(keys[0], values[0]), (keys[1], -values[1]), (its_keys[0], -its_values[0])]
        effect = model.total([*terms, (its_keys[1], its_values[1])])
        if abs(effect.value) > effect.error:
            effects.append((id_, effect.value))
    return tuple(Reason(id_, shown(id_), effect) for id_, effect in strongest(effects))


def _blanked(deck: Sequence[Card], id_: str) -> tuple[Card, ...]:
    """The deck keeps its size, which has an effect of its own."""
    return tuple(card._replace(id="") if card.id == id_ else card for card in deck)


def _verdict(ranked: Sequence[Ranked], too_close: bool, unscored: Sequence[Ranked]) -> str:
    if len(ranked) == 1:
        return "The model knows none of these cards, so it has no advice."
    first, second = ranked[:2]
    verdict = "Skip." if first.id == SKIP else f"Take {first.name}."
    if too_close:
        verdict = f"Too close to call: {first.name} leads {second.name} by less than these runs can prove."
    return verdict + (f" That leaves out {' and '.join(one.name for one in unscored)}." if unscored else "")
