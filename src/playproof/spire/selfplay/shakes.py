"""Random changes to a run, which show the model the decks and states that its own choices would never reach."""

import random
from collections.abc import Callable

from playproof.spire.content.cards import CARDS
from playproof.spire.content.cards.card import Rarity
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.pools import COLORLESS, CURSES
from playproof.spire.content.relics import RELICS, Tier
from playproof.spire.run.deck import can_remove, can_upgrade
from playproof.spire.run.relics import FIRST_COUNTERS, ON_PICKUP, REPLACES
from playproof.spire.run.run import Run
from playproof.spire.run.state import Key

_FROM_EVENTS = ("Bite", "Ghostly", "J.A.X.", "RitualDagger")
_CURSES = [card for card in CURSES if CARDS[card].rarity is Rarity.CURSE]
_EVENT_RELICS = [relic.id for relic in RELICS.values() if relic.tier is Tier.SPECIAL]
_LARGEST_DECK, _SMALLEST_DECK = 60, 6


def shake(run: Run, dice: random.Random) -> None:
    """One change, of a kind drawn at random. The run must be standing on the map."""
    dice.choices(list(_KINDS), list(_KINDS.values()))[0](run, dice)
    run.proceed()


def _gain_cards(run: Run, dice: random.Random) -> None:
    pool = dice.choices([run.pools.any_card, COLORLESS, _FROM_EVENTS, _CURSES], [78, 10, 3, 9])[0]
    card = DeckCard(dice.choice(pool))
    card = card._replace(upgrades=int(can_upgrade(card) and dice.random() < 0.15 * run.act))
    if len(run.deck) < _LARGEST_DECK:
        run.deck += dice.choices([1, 2], [9, 1])[0] * (card,)


def _copy_card(run: Run, dice: random.Random) -> None:
    if len(run.deck) < _LARGEST_DECK and can_remove(card := dice.choice(run.deck)):
        run.deck += (card,)


def _lose_cards(run: Run, dice: random.Random) -> None:
    places = [place for place, card in enumerate(run.deck) if can_remove(card)]
    if len(places) > _SMALLEST_DECK:
        run.remove_cards([dice.choice(places)])


def _thin_out(run: Run, dice: random.Random) -> None:
    places = [at for at, card in enumerate(run.deck) if CARDS[card.id].rarity is Rarity.BASIC and can_remove(card)]
    if len(run.deck) > 2 * _SMALLEST_DECK:
        run.remove_cards(dice.sample(places, min(len(places), dice.randint(1, 3))))


def _upgrade(run: Run, dice: random.Random) -> None:
    if places := [place for place, card in enumerate(run.deck) if can_upgrade(card)]:
        run.upgrade_card(dice.choice(places))


def _gain_relic(run: Run, dice: random.Random) -> None:
    """Of those that do nothing on pickup, which the model can judge by that alone."""
    tiers = {Tier.COMMON: 4, Tier.UNCOMMON: 4, Tier.RARE: 4, Tier.SHOP: 3, Tier.BOSS: 4 if run.act > 1 else 1}
    pool = dice.choices([*(run.pools.relics[tier] for tier in tiers), _EVENT_RELICS], [*tiers.values(), 2.5])[0]
    relic = dice.choice(pool)
    if not any(relic in listed for listed in (run.relics, ON_PICKUP, REPLACES)):
        run.relics[relic] = FIRST_COUNTERS.get(relic, 0)
        run.relics_seen |= {relic}
        for tier, left in run.hidden.relic_pools.items():
            run.hidden.relic_pools[tier] = tuple(other for other in left if other != relic)


def _lose_relic(run: Run, dice: random.Random) -> None:
    if plain := [relic for relic in run.relics if relic not in ON_PICKUP]:
        del run.relics[dice.choice(plain)]


def _set_hp(run: Run, dice: random.Random) -> None:
    run.hp = max(1, round(run.max_hp * dice.random() ** 0.8))


def _change_max_hp(run: Run, dice: random.Random) -> None:
    run.max_hp = max(20, run.max_hp + dice.randint(-14, 18))
    run.hp = min(run.hp, run.max_hp)


def _change_gold(run: Run, dice: random.Random) -> None:
    run.gold = max(0, run.gold + dice.randint(-120, 220))


def _set_potion(run: Run, dice: random.Random) -> None:
    run.set_potion(dice.randrange(len(run.potions)), dice.choice(run.pools.potions))


def _gain_key(run: Run, dice: random.Random) -> None:
    run.keys |= {dice.choice(list(Key))}


_KINDS: dict[Callable[[Run, random.Random], None], float] = {
    _gain_cards: 30,
    _copy_card: 3,
    _lose_cards: 8,
    _thin_out: 6,
    _upgrade: 10,
    _gain_relic: 14,
    _lose_relic: 6,
    _set_hp: 10,
    _change_max_hp: 4,
    _change_gold: 6,
    _set_potion: 6,
    _gain_key: 2,
}
