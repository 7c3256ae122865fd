"""Reasons from what is held. The rules say what may bear on an option, and the models whether it does."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from playproof.spire.advice.blend import FINER, Blend
from playproof.spire.content.amounts import number
from playproof.spire.content.cards import CARDS, OF_CHARACTER
from playproof.spire.content.cards.card import Rarity
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.relics import RELICS
from playproof.spire.models.mechanics import mechanics
from playproof.spire.models.run_model.engine import MARGIN
from playproof.spire.run.decisions import item_of
from playproof.spire.run.options import Choice
from playproof.spire.run.outcomes import GainCard
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.state import Option
from playproof.spire.run.view import View

_MOST = 2  # reasons for one option
_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DEAR = "costs 2 or more"


class _Theme(NamedTuple):
    name: str  # as in "three Shiv cards"
    sources: str  # the mechanics of the cards that supply it
    needs: str = ""  # that of the cards that it pays for
    pays: str = ""  # other such cards and relics, by id
    clashes: str = ""


_THEMES = (
    _Theme("poison", "poison", "needs poison", "Snake Skull, The Specimen, Burst"),
    _Theme(
        "Shiv",
        "makes Shiv",
        pays="Accuracy, After Image, A Thousand Cuts, Finisher, Envenom, Kunai, Shuriken, Ornamental Fan, Nunchaku,"
        " WristBlade, Dead Branch",
        clashes="Velvet Choker",
    ),
    _Theme("discard", "discards", "needs discards", "Tingsha, Tough Bandages, HoveringKite"),
    _Theme("exhaust", "exhausts cards, exhausts", "needs exhausts", "Dead Branch, Charon's Ashes, Exhume"),
    _Theme("Strength", "strength", pays="Limit Break, Heavy Blade, Sword Boomerang, Pummel, Reaper, Whirlwind"),
    _Theme("Block", "block", pays="Body Slam, Barricade, Entrench, Juggernaut, Footwork, Calipers"),
    _Theme("Vulnerable", "vulnerable", pays="Dropkick, Paper Frog, Champion Belt"),
    _Theme("Weak", "weak", pays="Heel Hook, Paper Crane"),
    _Theme("self-damage", "costs hp", pays="Rupture, Blood for Blood, Runic Cube, Self Forming Clay"),
    _Theme("orb", "channel", "needs orbs", "Defragment, Biased Cognition, Consume, Capacitor, DataDisk, Inserter"),
    _Theme("Power", "power", "needs powers", "Mummified Hand, Bird Faced Urn"),
    _Theme("stance", "wrath, calm, exits stance", "needs stances", "VioletLotus"),
    _Theme("Scry", "scry", "needs scry", "GoldenEye"),
    _Theme("Mantra", "mantra", "needs mantra"),
    _Theme("X-cost", "x cost", pays="Chemical X"),
    _Theme("0-cost", "free", pays="All For One, Scrape, Unceasing Top", clashes="Velvet Choker, Snecko Eye"),
    _Theme("costly", _DEAR, pays="Snecko Eye, Necronomicon"),
)


class Synergy(NamedTuple):
    held: str  # an id, or a kind of card
    effect: float  # on the option's gain, in log odds
    words: str


class _Probe(NamedTuple):
    held: str
    words: str
    otherwise: View  # in which the words would be false
    sign: int  # of the effect that would bear them out
    is_clash: bool = False


def synergies(blend: Blend, view: View, gains: Mapping[Option, float]) -> dict[Option, list[Synergy]]:
    """What raises an option is told if it beats passing, and what lowers it if it is not the best, or is a clash."""
    asked = {one: (item, list(_probes(view, _id(item)))) for one in gains if (item := _item(one))}
    asked = {one: (item, probes) for one, (item, probes) in asked.items() if probes}
    trials = [(at, item) for item, probes in asked.values() for at in (view, *(one.otherwise for one in probes))]
    results = (gain.blended for gain in blend.gains(trials))
    found, least = {}, MARGIN * (FINER if blend.expert else 1)
    for option, (_, probes) in asked.items():
        gain, borne_out = next(results), []
        for probe in probes:
            effect = gain - next(results)
            explains = gains[option] > 0 if probe.sign > 0 else gains[option] < max(0, *gains.values())
            if probe.sign * effect >= least and (explains or probe.is_clash):
                borne_out.append(Synergy(probe.held, effect, probe.words))
        found[option] = _in_order(borne_out, is_gain=gains[option] > 0)
    return found


def _in_order(reasons: Sequence[Synergy], *, is_gain: bool) -> list[Synergy]:
    """The strongest few. Those that agree with the option's score come first, and a `but` before the others."""
    told = sorted(reasons, key=lambda one: -abs(one.effect))[:_MOST]
    agreeing = [one for one in told if (one.effect > 0) == is_gain]
    others = [one for one in told if one not in agreeing]
    if agreeing and others:
        others[0] = others[0]._replace(words=f"but {others[0].words}")
    return [*agreeing, *others]


def _item(option: Option) -> GainCard | GainRelic | None:
    item = None if isinstance(option, Choice) else item_of(option)
    return item if isinstance(item, GainCard | GainRelic) else None


def _id(item: GainCard | GainRelic) -> str:
    return item.card.id if isinstance(item, GainCard) else item.relic


def _probes(view: View, offered: str) -> Iterator[_Probe]:
    gained = [card for card in view.deck if CARDS[card.id].rarity is not Rarity.BASIC]
    if copies := [card for card in gained if card.id == offered]:
        yield _Probe(offered, f"you hold {_count(len(copies))} already", _without(view, copies), -1)
    for theme in _THEMES:
        sources = [card for card in gained if card.id != offered and _supplies(card.id, theme)]
        kind = f"{theme.name} cards"
        some = f"{_count(len(sources))} {kind}" if len(sources) != 1 else CARDS[sources[0].id].name
        held = sources[0].id if len(sources) == 1 else kind
        if sources and _pays(offered, theme):
            words = f"you hold {some}" if len(sources) > 1 else f"it works with your {some}"
            yield _Probe(held, words, _without(view, sources), 1)
        elif len(sources) > 1 and offered in theme.clashes.split(", "):
            yield _Probe(held, f"it clashes with your {some}", _without(view, sources), -1, is_clash=True)
        elif _pays(offered, theme) and not any(_supplies(card.id, theme) for card in view.deck):
            own = (card for card in OF_CHARACTER[view.character] if card != offered and _supplies(card, theme))
            if usual := [DeckCard(card) for card in own][:2]:
                yield _Probe(kind, f"you hold no {kind}", replace(view, deck=(*view.deck, *usual)), -1)
        if offered in CARDS and _supplies(offered, theme):
            yield from _payoffs_held(view, theme, offered)


def _payoffs_held(view: View, theme: _Theme, offered: str) -> Iterator[_Probe]:
    for held in dict.fromkeys([*(card.id for card in view.deck), *view.relics]):
        clashes = held in theme.clashes.split(", ")
        if held != offered and (clashes or _pays(held, theme)):
            name = (CARDS.get(held) or RELICS[held]).name
            others = {relic: counter for relic, counter in view.relics.items() if relic != held}
            lacking = replace(_without(view, [card for card in view.deck if card.id == held]), relics=others)
            verb, sign = ("clashes", -1) if clashes else ("works", 1)
            yield _Probe(held, f"it {verb} with your {name}", lacking, sign, clashes)


def _supplies(card: str, theme: _Theme) -> bool:
    return not _mechanics(card).isdisjoint(theme.sources.split(", ")) and theme.needs not in _mechanics(card)


def _pays(id_: str, theme: _Theme) -> bool:
    return id_ in theme.pays.split(", ") or (id_ in CARDS and theme.needs in _mechanics(id_))


@cache
def _mechanics(card: str) -> frozenset[str]:
    is_dear = number(CARDS[card].cost, upgraded=False) >= 2
    return frozenset([*mechanics(CARDS[card]), *([_DEAR] if is_dear else [])])


def _without(view: View, cards: Sequence[DeckCard]) -> View:
    return replace(view, deck=tuple(card for card in view.deck if card not in cards))


def _count(count: int) -> str:
    return _COUNTS[count] if count < len(_COUNTS) else str(count)
