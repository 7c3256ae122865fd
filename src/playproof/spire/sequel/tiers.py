"""A model's ranking of cards, and whose each card is. No run file says that."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import msgspec

from playproof.spire.content.cards import OF_CHARACTER
from playproof.spire.content.characters import Character
from playproof.spire.content.typed_lists import folded

RUNS_TO_RANK = 5
_OWNERS_LEAD = 10  # a character is offered its own cards at least so many times as often as any other is
_NOW_COLORLESS = ("Alchemize", "Shockwave", "Equilibrium")  # of the first game's cards
_PRIOR_CARDS = 100


class Tier(msgspec.Struct, frozen=True):
    """A card's mean lead over Skip, in the situations of one character."""

    id: str
    character: str
    score: float
    interval: tuple[float, float]
    runs: int  # that offered it
    offered: int
    taken: int
    ranked: bool = True  # False for another character's card, and for one that too few runs offered


def tier_list(tiers: Sequence[Tier], character: str | None) -> list[Tier]:
    """In their order, and then those not ranked. Without a character each card comes once, as its own character's."""
    rates = _offer_rates(tiers)
    owners = {tier: _owner(tier, rates[tier.id]) for tier in tiers}
    if character:
        seen = [tier for tier in tiers if tier.character == character]
    else:
        by_claim = sorted(tiers, key=lambda tier: (owners[tier] == tier.character, tier.offered))
        chosen = {tier.id: tier for tier in by_claim}
        seen = [tier for tier in tiers if chosen[tier.id] is tier]
    judged = []
    for tier in seen:
        ranked = owners[tier] == tier.character and tier.runs >= RUNS_TO_RANK
        judged.append(msgspec.structs.replace(tier, character=owners[tier], ranked=ranked))
    return sorted(judged, key=lambda tier: not tier.ranked)


def _owner(tier: Tier, rates: dict[str, float]) -> str:
    """Some relics and events offer other characters' cards. A colorless card belongs to whoever is offered it."""
    if owner := _first_games_owners().get(folded(tier.id)):
        return owner
    likeliest = max(rates, key=rates.__getitem__)
    return likeliest if rates[likeliest] >= _OWNERS_LEAD * rates[tier.character] else tier.character


def _offer_rates(tiers: Sequence[Tier]) -> dict[str, dict[str, float]]:
    """By card and character. A character with few runs gets no high rate from a single offer."""
    totals: Counter[str] = Counter()
    for tier in tiers:
        totals[tier.character] += tier.offered
    rates: dict[str, dict[str, float]] = {}
    for tier in tiers:
        rates.setdefault(tier.id, {})[tier.character] = tier.offered / (totals[tier.character] + _PRIOR_CARDS)
    return rates


@cache
def _first_games_owners() -> dict[str, str]:
    """The cards that came over from the first game stayed with their characters."""
    characters = Character.IRONCLAD, Character.SILENT, Character.DEFECT
    named = {card.name: who.name for who in characters for card in OF_CHARACTER[who].values()}
    return {folded(name): who for name, who in named.items() if name not in (*_NOW_COLORLESS, "Strike", "Defend")}
