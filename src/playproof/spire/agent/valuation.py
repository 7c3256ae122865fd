"""What the run-value network makes of an option: the win chance of the position that its outcomes lead to.

An outcome becomes a change to the position's numbers. What is left to chance becomes fractions: a random relic is a
little of each that it could be. So nothing hidden is needed, and many options cost one pass of the network.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import numpy as np

from playproof.learn.dense import Array
from playproof.spire.content.cards import CARDS
from playproof.spire.content.cards.card import Rarity
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.pools import COLORLESS, pools
from playproof.spire.content.relics import Tier
from playproof.spire.content.vocabulary import Kind
from playproof.spire.picks import run_value
from playproof.spire.picks.models import RunValue
from playproof.spire.picks.position import GOLD, HP, MAX_HP, POTIONS, Position, cells, encode
from playproof.spire.picks.vocabulary import Vocabulary
from playproof.spire.run import campfire, deck, neow, outcomes, relics, rewards
from playproof.spire.run.options import Purpose
from playproof.spire.run.state import Outcome

_CURSES = ("Clumsy", "Decay", "Doubt", "Injury", "Normality", "Pain", "Parasite", "Regret", "Shame", "Writhe")
_RELIC_TIERS = {Tier.COMMON: 0.5, Tier.UNCOMMON: 0.33, Tier.RARE: 0.17}
_REPLACED = {"Black Blood": "Burning Blood", "Ring of the Serpent": "Ring of the Snake", "Bloody Idol": "Golden Idol"}
_SAMPLED_CARDS = 16  # of a pool, to judge an offer that is not yet seen


class CannotValue(Exception):  # noqa: N818
    """The network's inputs do not show what this outcome does."""


class Valuation:
    def __init__(self, engine: RunValue, position: Position) -> None:
        self.engine, self.position = engine, position
        self._layout = _layout(engine.vocabulary, engine.character)
        self._row = encode([position], engine.vocabulary)
        self._numbers = np.concatenate([self._row[name][0] for name in ("cards", "relics", "vitals")], dtype="f")
        self._selections: dict[Purpose, dict[DeckCard, float]] = {}

    @cached_property
    def win_chance(self) -> float:
        return float(self.chances([self.change(())])[0])

    def after(self, happenings: Iterable[Outcome]) -> float:
        """The win chance after these outcomes. Those that the network cannot see, such as a key, change nothing."""
        return float(self.chances([self.change(filter(self.can_value, happenings))])[0])

    def after_change(self, purpose: Purpose, card: DeckCard) -> float:
        """The win chance after selecting this card of the deck."""
        if purpose not in self._selections:
            held = list(dict.fromkeys(DeckCard(one.id, one.upgrades) for one in self.position.deck))
            changes = np.stack([self._selecting(purpose, one) for one in held])
            *after, self.win_chance = self.chances([*changes, self._layout.nothing]).tolist()
            self._selections[purpose] = dict(zip(held, after, strict=True))
        return self._selections[purpose][DeckCard(card.id, card.upgrades)]

    def can_value(self, outcome: Outcome) -> bool:
        try:
            self.change([outcome])
        except CannotValue:
            return False
        return True

    def change(self, happenings: Iterable[Outcome]) -> Array:
        return sum(map(self._change, happenings), self._layout.nothing)

    def chances(self, changes: Sequence[Array]) -> Array:
        """The win chance after each of these changes."""
        return run_value.win_chances(self.engine.tables, self._rows(changes))

    def later(self, step: int, levels: Sequence[int]) -> Array:
        """The win chance on leaving a later step with each of these HP, if the run gains strength as runs do."""
        rows = self._rows([self._layout.vital(HP, hp - self.position.settled().hp) for hp in levels])
        rows["step"] = np.full(len(levels), step)
        return run_value.win_chances(self.engine.tables, rows, self._strength_on(step).repeat(len(levels), axis=0))

    def costs(self, step: int, encounters: Sequence[str]) -> Array:
        """The mean HP and potions that each fight would take after a later step."""
        numbers = np.array([self._layout.encounters[encounter] for encounter in encounters])
        log_costs = run_value.log_cost(self.engine.tables, self._strength_on(step), self._row, numbers)
        return run_value.USUAL_COST * np.exp(log_costs)

    def _strength_on(self, step: int) -> Array:
        usual = self.engine.tables[run_value.USUAL_STRENGTHS]
        return self._strength + usual[step] - usual[self.position.step]

    @cached_property
    def _strength(self) -> Array:
        return run_value.strengths(self.engine.tables, self._row)

    def _rows(self, changes: Sequence[Array]) -> dict[str, Array]:
        numbers, layout = np.maximum(self._numbers + np.asarray(changes), 0), self._layout
        vitals = numbers[:, layout.vitals :]
        vitals[:, HP] = np.minimum(vitals[:, HP], vitals[:, MAX_HP])
        same = {name: self._row[name].repeat(len(numbers), axis=0) for name in ("boss", "step", "ascension", "acts")}
        held = np.minimum(numbers[:, layout.relics : layout.vitals], 1)
        return same | {"cards": numbers[:, : layout.relics], "relics": held, "vitals": vitals}

    def _change(self, outcome: Outcome) -> Array:
        layout, held = self._layout, self.position.relics
        match outcome:
            case outcomes.Heal(amount):
                return layout.vital(HP, amount * ("Mark of the Bloom" not in held))
            case outcomes.HealFully():
                return self._change(outcomes.Heal(self.position.max_hp))
            case outcomes.LoseHp(amount):
                return layout.vital(HP, -amount)
            case outcomes.GainMaxHp(amount):
                return layout.vital(MAX_HP, amount) + self._change(outcomes.Heal(amount))
            case outcomes.LoseMaxHp(amount):
                return layout.vital(MAX_HP, -amount)
            case outcomes.GainGold(amount, up_to):
                return layout.vital(GOLD, (amount + (up_to or amount)) / 2 * ("Ectoplasm" not in held))
            case outcomes.LoseGold(amount):
                return layout.vital(GOLD, -amount)
            case outcomes.GainPotion() | outcomes.GainRandomPotion():
                return layout.vital(POTIONS, "Sozu" not in held)
            case outcomes.LosePotion():
                return layout.vital(POTIONS, -1)
            case rewards.OfferPotions(count):
                return layout.vital(POTIONS, min(count, max(1, 3 - len(self.position.potions))) * ("Sozu" not in held))
            case relics.GainRelic(relic):
                pickup = self.change(filter(self.can_value, relics.ON_PICKUP.get(relic, ())))
                return layout.relic(relic) + pickup - (layout.relic(_REPLACED[relic]) if relic in _REPLACED else 0)
            case relics.LoseRelic(relic):
                return -layout.relic(relic)
            case relics.GainRandomRelic(tier):
                return layout.random_relic[tier]
            case relics.BellRelics():
                return sum(layout.random_relic[tier] for tier in _RELIC_TIERS)
            case relics.TinyHouseRewards():
                return self.change([outcomes.GainGold(50), outcomes.GainRandomPotion(), rewards.OfferCards()])
            case campfire.Lift():
                return layout.relic("Vajra") * ("Vajra" not in held)  # which gives the same Strength
        return self._deck_change(outcome)

    def _deck_change(self, outcome: Outcome) -> Array:
        layout, held = self._layout, self.position.deck
        match outcome:
            case outcomes.GainCard(card, copies):
                return copies * layout.cards([card])
            case outcomes.GainRandomCurse():
                return layout.random_curse
            case outcomes.GainRandomColorless():
                return layout.any_of(layout.colorless)
            case neow.GainRandomRare():
                return layout.any_of(layout.rares)
            case neow.NeowCards(rare, colorless=False):
                return self._best_of_three(layout.rares) if rare else self._card_offer
            case rewards.OfferCards(count, colorless=False):
                return count * self._card_offer
            case deck.LoseCard(card):
                return -layout.cards([card])
            case deck.RemoveAll(cards):
                return -layout.cards([held[index] for index in cards.among(held)])
            case deck.UpgradeAll(cards) | deck.TransformAll(cards):
                purpose = Purpose.UPGRADE if isinstance(outcome, deck.UpgradeAll) else Purpose.TRANSFORM
                return sum((self._selecting(purpose, held[index]) for index in cards.among(held)), layout.nothing)
            case deck.UpgradeRandom(count, kind):
                able = [card for card in held if deck.can_upgrade(card) and kind in (None, CARDS[card.id].kind)]
                upgrades = sum((self._selecting(Purpose.UPGRADE, card) for card in able), layout.nothing)
                return upgrades * count / max(count, len(able))
            case deck.ChangeCards(count) if outcome.purpose not in (Purpose.BOTTLE, Purpose.SACRIFICE):
                best = sorted(filter(outcome.accepts, held), key=lambda one: -self.after_change(outcome.purpose, one))
                change = sum((self._selecting(outcome.purpose, card) for card in best[:count]), layout.nothing)
                upgraded = isinstance(outcome, deck.TransformCards) and outcome.upgraded
                return change + len(best[:count]) * layout.upgrading_a_random_card * upgraded
        raise CannotValue(outcome)

    def _selecting(self, purpose: Purpose, card: DeckCard) -> Array:
        layout = self._layout
        one = layout.cards([card])
        match purpose:
            case Purpose.UPGRADE:
                return layout.cards([DeckCard(card.id, 1)]) - one if deck.can_upgrade(card) else layout.nothing
            case Purpose.DUPLICATE:
                return one
            case Purpose.TRANSFORM:
                return (layout.random_curse if CARDS[card.id].kind is Kind.CURSE else layout.random_card) - one
            case Purpose.REMOVE | Purpose.SACRIFICE:
                return -one
        raise CannotValue(purpose)

    @cached_property
    def _card_offer(self) -> Array:
        return self._best_of_three(self._layout.usual_offers)

    def _best_of_three(self, pool: Sequence[DeckCard]) -> Array:
        """Each card of a sample of the pool, as often as it would be the best of three and better than Skip."""
        changes = self._layout.each(tuple(pool[:: max(1, len(pool) // _SAMPLED_CARDS)]))
        *after, skipped = self.chances([*changes, self._layout.nothing])
        best = np.diff(np.linspace(0, 1, len(after) + 1) ** 3)[np.argsort(np.argsort(after))]
        return (best * (np.array(after) > skipped)).astype("f") @ changes


class _Layout:
    """Changes to a position are vectors: its card counts, then its relics, then its vitals."""

    def __init__(self, vocabulary: Vocabulary, character: Character) -> None:
        self._vocabulary = vocabulary
        self.relics = 2 * vocabulary.width
        self.vitals = self.relics + len(vocabulary.relics)
        self.nothing = np.zeros(self.vitals + 4, "f")
        self.encounters = {encounter: row for row, encounter in enumerate(vocabulary.encounters)}
        self._each: dict[tuple[DeckCard, ...], Array] = {}

        pool = pools(character)
        self.usual_offers = [
            DeckCard(card) for rarity in (Rarity.COMMON, Rarity.UNCOMMON) for card in pool.cards[rarity]
        ]
        self.rares = [DeckCard(card) for card in pool.cards[Rarity.RARE]]
        self.colorless = [DeckCard(card) for card in COLORLESS if CARDS[card].rarity is Rarity.UNCOMMON]
        self.random_card = self.any_of([DeckCard(card) for card in pool.any_card])
        self.upgrading_a_random_card = self.any_of([DeckCard(card, 1) for card in pool.any_card]) - self.random_card
        self.random_curse = self.any_of([DeckCard(card) for card in _CURSES])
        self.random_relic: dict[Tier | None, Array] = {
            tier: sum(map(self.relic, relics), self.nothing) / len(relics) for tier, relics in pool.relics.items()
        }
        self.random_relic[None] = sum(share * self.random_relic[tier] for tier, share in _RELIC_TIERS.items())

    def vital(self, column: int, amount: float) -> Array:
        return self._one(self.vitals + column, amount)

    def relic(self, relic: str) -> Array:
        known = self._vocabulary.relics
        return self._one(self.relics + known.index(relic), 1) if relic in known else self.nothing

    def cards(self, cards: Sequence[DeckCard]) -> Array:
        return sum((self.each((card,))[0] for card in cards), self.nothing)

    def any_of(self, cards: Sequence[DeckCard]) -> Array:
        return self.each(tuple(cards)).mean(axis=0)

    def each(self, cards: tuple[DeckCard, ...]) -> Array:
        if cards not in self._each:
            self._each[cards] = np.stack([self._one(cell, 1) for cell in cells(cards, self._vocabulary)])
        return self._each[cards]

    def _one(self, place: int, amount: float) -> Array:
        change = self.nothing.copy()
        change[place] = amount
        return change


_layout = cache(_Layout)
