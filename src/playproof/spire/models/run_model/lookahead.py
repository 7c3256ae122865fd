"""From an option to the positions that it can lead to: an expectimax tree, whose leaves one `Batch` judges.

A prospect is built before the batch is judged, and called after it. It gives the log odds of a win.
"""

import math
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache, partial

from msgspec.structs import replace

from playproof.learn.dense import Array
from playproof.spire.content.cards import CARDS
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.pools import pools
from playproof.spire.content.relics import Tier
from playproof.spire.content.vocabulary import Kind
from playproof.spire.models.run_model import tokens
from playproof.spire.models.run_model.batch import Batch, State
from playproof.spire.models.run_model.position import BOSS_STEPS, removal_weight
from playproof.spire.models.run_model.routes import KEY_BITS
from playproof.spire.models.run_model.tables import RELIC_TIERS
from playproof.spire.run import campfire, chests, deck, fights, neow, outcomes, relics, rewards
from playproof.spire.run.events import city, shrines
from playproof.spire.run.map import ROWS
from playproof.spire.run.options import Buy, Choice, Discard, Drink, PickCard, Purpose, Select, Take
from playproof.spire.run.shop import price_of_removal
from playproof.spire.run.state import EGGS, Key, Option, Outcome, Phase, hatched
from playproof.spire.situation import LIBRARY_SIZE

Prospect = Callable[[], float]

LOST = -30.0  # the log odds of a run that is over
_BOWL = (outcomes.GainMaxHp(2),)
_LEAVING_THE_SKULL = outcomes.LoseHp(6)
_REACTING_TO_CARDS = frozenset({"CeramicFish", "Darkstone Periapt", "Omamori", *EGGS.values()})
_MOST_REMOVALS = 30  # that a run is taken to have bought
_LOSS_SPREAD = (0.35, 0.9, 1.75)  # three equally likely costs of a fight, over their mean
_HP_LEVELS = (0.0, 0.25, 0.6, 1.0)  # of the present HP, between which what is left after a fight is interpolated


class CannotJudge(Exception):  # noqa: N818
    """The outcome is a mod's, or misspelt."""


class Lookahead:
    def __init__(self, batch: Batch) -> None:
        self.batch, self.view, self.tables = batch, batch.view, batch.tables
        self._copies, self._chance = batch.position.deck.copies, batch.tables.chance(batch.view.character)
        self._takes_cards_plainly = _REACTING_TO_CARDS.isdisjoint(batch.view.relics)
        self._selections: dict[tuple[Purpose, DeckCard, bool], Prospect] = {}
        self._offers: dict[tuple[tuple[DeckCard, ...], int], Prospect] = {}

    def passing(self) -> float:
        return self.batch.log_odds[0]

    def of(self, option: Option) -> Prospect:
        """Any option but a `Travel` or a `Flip`."""
        match option:
            case PickCard(card, bowl):
                return self._at(self._with_card(card)) if card else self.after(_BOWL if bowl else ())
            case Select(purpose, card):
                return self.selecting(purpose, card)
            case Choice(_, effects):
                return self.after(effects, self._as_customer(effects) if self.view.phase is Phase.SHOP else None)
            case Buy(item, price):
                return self.after(effects := (outcomes.LoseGold(price), item), self._as_customer(effects))
            case Take(reward):
                return self.after((reward,))
            case Drink(slot, potion):
                drunk = outcomes.LosePotion(slot, potion), *self._drinking(potion)
                return _best([self.after((*drunk, *way)) for way in [(), *self._refills()]])
            case Discard(slot, potion):
                return self._discarding(outcomes.LosePotion(slot, potion))
        return self.passing

    def after(self, effects: Sequence[Outcome], state: State | None = None) -> Prospect:
        state = state or self.batch.now
        for index, outcome in enumerate(effects):
            if not (changed := self._certain(outcome, state)):
                return self._open(outcome, effects[index + 1 :], state)
            if (state := changed).hp <= 0:
                return lambda: LOST
        return self.passing if state is self.batch.now else self._at(self.batch.add(state))

    def selecting(self, purpose: Purpose, card: DeckCard, *, upgraded: bool = False) -> Prospect:
        if (key := (purpose, card, upgraded)) not in self._selections:
            self._selections[key] = self._selecting(*key)
        return self._selections[key]

    def _selecting(self, purpose: Purpose, card: DeckCard, upgraded: bool) -> Prospect:
        batch, rows = self.batch, self.tables.rows
        match purpose:
            case Purpose.UPGRADE:
                return self._at(batch.add_change(rows[tokens.UPGRADE[card.id]]))
            case Purpose.BOTTLE:
                return self._at(batch.add_change(rows[tokens.BOTTLED[card.id]]))
            case Purpose.DUPLICATE:
                return self._at(self._with_card(card._replace(bottled=False)))
            case Purpose.TRANSFORM:
                return self._at(
                    batch.add_change(self._chance.transformed(card, upgraded=upgraded) - self._row_of(card))
                )
            case Purpose.SACRIFICE:
                return self.after((deck.LoseCard(card), *shrines.BONFIRE_REWARDS[CARDS[card.id].rarity]))
        return (
            self.after((deck.LoseCard(card),))
            if card.id == "Parasite"
            else self._at(batch.add_change(-self._row_of(card), -1))
        )

    def _certain(self, outcome: Outcome, state: State) -> State | None:
        """The state after an outcome that leads to just one, or None."""
        held, tables, chance = self.view.relics, self.tables, self._chance
        match outcome:
            case outcomes.LoseGold(amount):
                return replace(state, gold=state.gold - amount)
            case outcomes.GainCard(card, copies):
                return self._gaining(card, copies, state)
            case deck.LoseCard(card):
                return self._losing([card], state)
            case outcomes.GainPotion(potion):
                return self._filling(tables.potion(potion), 1, state)
            case outcomes.LosePotion(_, potion):
                return replace(state, change=state.change - tables.potion(potion), free_slots=state.free_slots + 1)
            case outcomes.Heal(amount):
                return self._healing(amount, state)
            case outcomes.HealFully():
                return self._healing(state.max_hp, state)
            case outcomes.LoseHp(amount):
                return replace(state, hp=state.hp - max(amount - ("TungstenRod" in held), 0))
            case outcomes.GainMaxHp(amount):
                return self._healing(amount, replace(state, max_hp=state.max_hp + amount))
            case outcomes.LoseMaxHp(amount):
                left = max(1, state.max_hp - amount)
                return replace(state, hp=min(state.hp, left), max_hp=left)
            case outcomes.GainGold(amount, up_to):
                return self._earning((amount + (up_to or amount)) / 2, state)
            case outcomes.GainKey(key) if state.missing_keys & KEY_BITS[key]:
                found = _plus(state, -tables.rows[tokens.MISSING_KEY[key]])
                return replace(found, missing_keys=state.missing_keys & ~KEY_BITS[key])
            case outcomes.GainKey():
                return state
            case outcomes.GainRandomPotion():
                return self._filling(chance.potion, 1, state)
            case rewards.OfferPotions(count):
                return self._filling(chance.potion, count, state)
            case outcomes.GainPotionSlots(count):
                return replace(_plus(state, count * tables.rows[tokens.FREE_SLOT]), free_slots=state.free_slots + count)
            case outcomes.GainRandomCurse():
                return self._warded(state) if held.get("Omamori") else _plus(state, chance.curse, 1)
            case outcomes.GainRandomColorless():
                return _plus(state, chance.colorless_card, 1)
            case neow.GainRandomRare():
                return _plus(state, chance.rare_card, 1)
            case relics.LoseRelic(relic):
                return self._parting_with(relic, state)
            case relics.GainRandomRelic(tier) if tier is not Tier.BOSS:
                return _plus(state, chance.relics[tier])
            case relics.BellRelics():
                return _plus(state, sum(chance.relics[tier] for tier in RELIC_TIERS))
            case campfire.Lift():
                return _plus(state, tables.relic("Girya", 1) - tables.relic("Girya", 0))
            case deck.RemoveAll() | deck.UpgradeAll() | deck.TransformAll() | deck.UpgradeRandom():
                return self._changing_many(outcome, state)
        return None

    def _open(self, outcome: Outcome, rest: Sequence[Outcome], state: State) -> Prospect:
        """The prospect of an outcome that branches, or that stands for others, and of the `rest` after it."""

        def then(*effects: Outcome, state: State = state) -> Prospect:
            return self.after((*effects, *rest), state)

        match outcome:
            case relics.GainRelic(relic) if relic in self.view.relics:
                return then() if "Circlet" in self.view.relics else then(relics.GainRelic("Circlet"))
            case relics.GainRelic(relic):
                gained = self.tables.relic(relic, relics.FIRST_COUNTERS.get(relic, 0))
                gained = gained - self.tables.relic(relics.REPLACES.get(relic, ""), None)
                gained = gained + self._repricing({*self.view.relics, relic})
                return then(*relics.ON_PICKUP.get(relic, ()), state=_plus(state, gained))
            case deck.ChangeCards():
                return _sum(then(), self._best_selections(outcome))
            case outcomes.Gamble(branches):
                return _mean([then(*branch.outcomes) for branch in branches], outcome.chances)
            case outcomes.Choose(choices):
                return _best([then(*choice.outcomes) for choice in choices])
            case fights.StartFight():
                return self._fighting(outcome, rest, state)
            case rewards.Rewards(items):
                return _best([then(), then(*(item.reward for item in items))])
            case rewards.CardOffer(cards):
                return _sum(then(), self._best_card(cards, len(cards) * 100))
            case rewards.OfferCards(count, colorless):
                pool = self._chance.colorless_offers[False] if colorless else self._chance.usual_offers
                return _sum(then(), *count * [self._best_card(pool, 3)])
            case neow.NeowCards(rare, colorless):
                own = self._chance.rare_offers if rare else self._chance.usual_offers
                return _sum(then(), self._best_card(self._chance.colorless_offers[rare] if colorless else own, 3))
            case city.LibraryCards():
                return _sum(then(), self._best_card(self._chance.usual_offers, LIBRARY_SIZE))
            case relics.GainRandomRelic():
                bosses = [one for one in pools(self.view.character).relics[Tier.BOSS] if one not in relics.REPLACES]
                return _mean([then(relics.GainRelic(relic)) for relic in bosses], [1 / len(bosses)] * len(bosses))
            case relics.TinyHouseRewards():
                return then(outcomes.GainGold(50), outcomes.GainRandomPotion(), rewards.OfferCards())
            case chests.OpenChest(size):
                gold = outcomes.GainGold(size.gold * size.gold_chance // 100)
                return _best([then(gold, relics.GainRandomRelic()), then(gold, outcomes.GainKey(Key.SAPPHIRE))])
            case shrines.AskAgain():
                return then(_LEAVING_THE_SKULL)
            case shrines.SkipToBoss():
                return self._at_the_boss(state)
        raise CannotJudge(outcome)

    def _at_the_boss(self, state: State) -> Prospect:
        view = self.view
        if view.map.rows:
            door = self.batch.branch(replace(view, node=view.map.row(ROWS - 1)[0], phase=Phase.MAP))
        else:
            door = self.batch.branch(replace(view, floor=BOSS_STEPS[min(view.act, 3) - 1] - 1))
        return partial(_result, door, door.add(state))

    def _fighting(self, fight: fights.StartFight, rest: Sequence[Outcome], state: State) -> Prospect:
        batch, number = self.batch, self.batch.forecast(fight.encounter)
        prizes: list[Outcome] = [*fight.relics, *filter(None, [fight.gold])]
        if fight.spoils:
            prizes.append(rewards.OfferCards())
        levels = [max(1, round(share * state.hp)) for share in _HP_LEVELS]
        afterwards = [self.after((*prizes, *rest), replace(state, hp=hp)) for hp in levels]

        def prospect() -> float:
            death, lost, _ = batch.forecasts[number]
            lost = (lost - death * state.hp) / max(1 - death, 0.05)  # in a fight that is won
            chances = [chance_of(one()) for one in afterwards]
            left = [interpolated(state.hp - share * lost, levels, chances) for share in _LOSS_SPREAD]
            return log_odds_of((1 - death) * sum(left) / len(left))

        return prospect

    def _best_selections(self, task: deck.ChangeCards) -> Prospect:
        """What the best cards to select gain, each reckoned as if it were the only one."""
        upgraded = isinstance(task, deck.TransformCards) and task.upgraded
        cards = [card for card in self.view.deck if task.accepts(card)]
        each = {card: self.selecting(task.purpose, card, upgraded=upgraded) for card in dict.fromkeys(cards)}
        return lambda: sum(sorted((each[card]() - self.passing() for card in cards), reverse=True)[: task.count])

    def _best_card(self, pool: tuple[DeckCard, ...], offered: int) -> Prospect:
        """What the best of so many cards from the pool gains, on average. They can all be skipped."""
        if (pool, offered) not in self._offers:
            rows = [self._with_card(card) for card in pool]
            self._offers[pool, offered] = cache(partial(_expected_best, self.batch, rows, offered))
        return self._offers[pool, offered]

    def _refills(self) -> list[tuple[Outcome, ...]]:
        """The ways to a potion that is on offer here, for a full belt in which a slot is freed."""
        view = self.view
        ways: list[tuple[Outcome, ...]] = [(take.reward,) for take in view.rewards]
        ways += [(outcomes.LoseGold(ware.price), ware.item) for ware in view.wares if ware.price <= view.gold]
        return [way for way in ways if isinstance(way[-1], outcomes.GainPotion) and not self.batch.now.free_slots]

    def _discarding(self, loss: outcomes.LosePotion) -> Prospect:
        """It gains only by a swap that is then made, since a potion can always be thrown away later."""
        bare, same = self.after((loss,)), outcomes.GainPotion(loss.potion)
        swaps = [self.after((loss, *way)) for way in self._refills() if way[-1] != same]

        def prospect() -> float:
            swapped = max((swap() for swap in swaps), default=LOST)
            return swapped if swapped > bare() else min(bare(), self.passing())

        return prospect

    def _drinking(self, potion: str) -> list[Outcome]:
        potency = 2 if "SacredBark" in self.view.relics else 1
        effects = {
            "BloodPotion": outcomes.Heal(self.view.max_hp * potency // 5),
            "Fruit Juice": outcomes.GainMaxHp(5 * potency),
        }
        toy = [outcomes.Heal(5)] if "Toy Ornithopter" in self.view.relics else []
        return [effects.get(potion, rewards.OfferPotions(len(self.view.potions))), *toy]

    def _changing_many(self, outcome: Outcome, state: State) -> State:
        held = self.view.deck
        if isinstance(outcome, deck.UpgradeRandom):
            cards = [card for card in held if deck.can_upgrade(card) and outcome.kind in (None, CARDS[card.id].kind)]
            return _plus(state, self._upgrades(cards) * (outcome.count / max(outcome.count, len(cards))))
        assert isinstance(outcome, deck.RemoveAll | deck.UpgradeAll | deck.TransformAll)
        cards = [held[index] for index in outcome.cards.among(held)]
        if isinstance(outcome, deck.UpgradeAll):
            return _plus(state, self._upgrades(filter(deck.can_upgrade, cards)))
        replaced = len(cards) if isinstance(outcome, deck.TransformAll) else 0
        return _plus(self._losing(cards, state), replaced * self._chance.card, replaced)

    def _upgrades(self, cards: Iterable[DeckCard]) -> Array:
        return sum((self.tables.rows[tokens.UPGRADE[card.id]] for card in cards), self.tables.nothing)

    def _gaining(self, card: DeckCard, copies: int, state: State) -> State:
        held, card = self.view.relics, hatched(card, self.view.relics)
        if CARDS[card.id].kind is Kind.CURSE:
            warded = min(copies, held.get("Omamori", 0))
            state, copies = self._warded(state, warded), copies - warded
            if "Darkstone Periapt" in held:
                state = self._healing(6 * copies, replace(state, max_hp=state.max_hp + 6 * copies))
        if not copies:
            return state
        for _ in range(copies if "CeramicFish" in held else 0):
            state = self._earning(9, state)
        first = self.tables.card(card, card.id not in self._copies)
        return _plus(state, first if copies == 1 else first + (copies - 1) * self.tables.card(card, False), copies)

    def _losing(self, cards: Sequence[DeckCard], state: State) -> State:
        if len(cards) == 1:
            state = _plus(state, -self._row_of(cards[0]), -1)
        else:
            others = self._copies - Counter(card.id for card in cards)
            state = _plus(state, -self.tables.cards(cards, others), -len(cards))
        parasites = sum(card.id == "Parasite" for card in cards)
        return (parasites and self._certain(outcomes.LoseMaxHp(3 * parasites), state)) or state

    def _parting_with(self, relic: str, state: State) -> State:
        view, rows = self.view, self.tables.rows
        counter = view.relics.get(relic) if view.map.rows else None
        state = _plus(state, self._repricing(view.relics.keys() - {relic}) - self.tables.relic(relic, counter))
        for card in view.deck:
            if card.bottled and CARDS[card.id].kind is relics.BOTTLES.get(relic):
                return _plus(state, -rows[tokens.BOTTLED[card.id]])
            if (relic, card.id) == ("Necronomicon", "Necronomicurse"):
                return self._losing([card], state)
        return state

    def _as_customer(self, effects: Sequence[Outcome]) -> State:
        """Any purchase ends a Maw Bank, and a removal makes the next one dearer. `effects` begin with the payment."""
        state, held, bought = self.batch.now, self.view.relics, effects[1:]
        if bought and held.get("MawBank"):
            state = _plus(state, self.tables.relic("MawBank", 0) - self.tables.relic("MawBank", 1))
        removes = any(isinstance(item, deck.RemoveCards | deck.LoseCard) for item in bought)
        return _plus(state, self._repricing(held, more=1)) if removes else state

    def _repricing(self, held: Container[str], more: int = 0) -> Array:
        """The change to the price of a removal, for one who has these relics and has bought so many `more`."""
        view, counts = self.view, range(_MOST_REMOVALS)
        if not view.map.rows:
            return self.tables.nothing
        bought = next((n for n in counts if price_of_removal(n, view.relics) >= view.removal_price), _MOST_REMOVALS)
        before, after = price_of_removal(bought, view.relics), price_of_removal(bought + more, held)
        return (removal_weight(after) - removal_weight(before)) * self.tables.rows[tokens.REMOVAL_PRICE]

    def _healing(self, amount: int, state: State) -> State:
        if "Mark of the Bloom" in self.view.relics:
            return state
        return replace(state, hp=min(state.hp + amount, state.max_hp))

    def _earning(self, gold: float, state: State) -> State:
        if "Ectoplasm" in self.view.relics or not gold:
            return state
        state = replace(state, gold=state.gold + gold)
        return self._healing(5, state) if "Bloody Idol" in self.view.relics else state

    def _warded(self, state: State, curses: int = 1) -> State:
        return _plus(state, self.tables.relic("Omamori", 0) - self.tables.relic("Omamori", curses))

    def _filling(self, potion: Array, count: int, state: State) -> State:
        count = 0 if "Sozu" in self.view.relics else min(count, state.free_slots)
        return replace(state, change=state.change + count * potion, free_slots=state.free_slots - count)

    def _row_of(self, held: DeckCard) -> Array:
        return self.tables.card(held, self._copies[held.id] == 1)

    def _with_card(self, card: DeckCard) -> int:
        if self._takes_cards_plainly:
            return self.batch.add_change(self.tables.card(card, card.id not in self._copies), 1)
        return self.batch.add(self._gaining(card, 1, self.batch.now))

    def _at(self, row: int) -> Prospect:
        return partial(_result, self.batch, row)


def chance_of(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, 20 * LOST)))


def log_odds_of(chance: float) -> float:
    return math.log((chance + 1e-30) / (1 - chance + 1e-15))


def interpolated(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """As `np.interp`, which takes ten times as long for one number."""
    for low, high, below, above in zip(xs, xs[1:], ys, ys[1:], strict=False):
        if x < high:
            return below + (above - below) * max(x - low, 0) / max(high - low, 1e-9)
    return ys[-1]


def _result(batch: Batch, row: int) -> float:
    return batch.log_odds[row]


def _expected_best(batch: Batch, rows: list[int], offered: int) -> float:
    gains = sorted(max(batch.log_odds[row] - batch.log_odds[0], 0) for row in rows)
    at_most = [(place / len(gains)) ** offered for place in range(len(gains) + 1)]
    return sum(gain * (at_most[place + 1] - at_most[place]) for place, gain in enumerate(gains))


def _plus(state: State, change: Array, cards: int = 0) -> State:
    return replace(state, change=state.change + change, deck_size=state.deck_size + cards)


def _sum(*prospects: Prospect) -> Prospect:
    return lambda: sum(prospect() for prospect in prospects)


def _best(prospects: Sequence[Prospect]) -> Prospect:
    return lambda: max(prospect() for prospect in prospects)


def _mean(prospects: Sequence[Prospect], chances: Sequence[float]) -> Prospect:
    return lambda: log_odds_of(sum(chance * chance_of(one()) for one, chance in zip(prospects, chances, strict=True)))
