"""Gaining and losing relics, and what they do on pickup, on entering a room and after a victory.

Relics that bend one rule, such as the eggs or Membership Card, are found beside that rule.
"""

from playproof.spire.content.cards import CARDS
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.relics import RELICS, Tier
from playproof.spire.content.vocabulary import Kind
from playproof.spire.rng import round_half_up
from playproof.spire.run import draws
from playproof.spire.run.deck import (
    BottleCard,
    Cards,
    DuplicateCard,
    RemoveCards,
    TransformAll,
    TransformCards,
    UpgradeRandom,
)
from playproof.spire.run.log import Cause
from playproof.spire.run.map import Room
from playproof.spire.run.outcomes import Because, GainCard, GainGold, GainMaxHp, GainPotion, GainPotionSlots, HealFully
from playproof.spire.run.rewards import CardOffer, OfferCards, OfferPotions, Rewards, gold_reward
from playproof.spire.run.state import Outcome, RunState

FIRST_COUNTERS = {
    "Circlet": 1,
    "Lizard Tail": 1,
    "Matryoshka": 2,
    "MawBank": 1,
    "NeowsBlessing": 3,
    "NlothsMask": 1,
    "Omamori": 2,
    "WingedGreaves": 3,
}
REPLACES = {
    "Black Blood": "Burning Blood",
    "Ring of the Serpent": "Ring of the Snake",
    "FrozenCore": "Cracked Core",
    "HolyWater": "PureWater",
    "Bloody Idol": "Golden Idol",
}
BOTTLES = {"Bottled Flame": Kind.ATTACK, "Bottled Lightning": Kind.SKILL, "Bottled Tornado": Kind.POWER}


class GainRelic(Outcome, frozen=True):
    relic: str

    def __str__(self) -> str:
        old = REPLACES.get(self.relic)
        return f"obtain {RELICS[self.relic].name}" + (f" in place of {RELICS[old].name}" if old else "")

    def possible(self, run: RunState) -> bool:
        return self.relic not in REPLACES or REPLACES[self.relic] in run.relics

    def happen(self, run: RunState) -> None:
        relic = "Circlet" if self.relic in run.relics else self.relic
        run.note("relics_obtained", relic)
        if old := REPLACES.get(relic):
            run.note("relics_lost", old)
            run.relics = {relic if held == old else held: counter for held, counter in run.relics.items()}
        else:
            run.relics[relic] = run.relics.get(relic, 0) + FIRST_COUNTERS.get(relic, 0)
        if relic in ON_PICKUP:
            run.do(Because(relic), *ON_PICKUP[relic], Because(run.cause))


class GainRandomRelic(Outcome, frozen=True):
    tier: Tier | None = None  # None is common, uncommon or rare, at 50%, 33% and 17%
    screenless: bool = True  # never a bottle or Whetstone
    as_reward: bool = False  # on a screen of rewards, where it can be left

    def __str__(self) -> str:
        return f"obtain a random {f'{self.tier.name.lower()} ' if self.tier is not None else ''}relic"

    def draw(self, run: RunState) -> GainRelic:
        tier = draws.relic_tier(run) if self.tier is None else self.tier
        return GainRelic(draws.relic(run, tier, never=draws.RELICS_WITH_SCREENS if self.screenless else ()))

    def happen(self, run: RunState) -> None:
        run.do(Rewards.of(self.draw(run)) if self.as_reward else self.draw(run))


class LoseRelic(Outcome, frozen=True):
    relic: str

    def __str__(self) -> str:
        return f"lose {RELICS[self.relic].name}"

    def possible(self, run: RunState) -> bool:
        return self.relic in run.relics

    def happen(self, run: RunState) -> None:
        run.relics.pop(self.relic, None)  # a modifier can have taken the starting relic already
        run.note("relics_lost", self.relic)
        if self.relic in BOTTLES:
            kind = BOTTLES[self.relic]
            run.deck = tuple(c._replace(bottled=False) if CARDS[c.id].kind is kind else c for c in run.deck)
        elif self.relic == "Necronomicon":
            run.remove_cards([index for index, card in enumerate(run.deck) if card.id == "Necronomicurse"][:1])


class BellRelics(Outcome, frozen=True):
    def __str__(self) -> str:
        return "obtain a common, an uncommon and a rare relic"

    def happen(self, run: RunState) -> None:
        draws.card_offer(run, shown=False)
        run.do(Rewards.of(*(GainRandomRelic(tier).draw(run) for tier in (Tier.COMMON, Tier.UNCOMMON, Tier.RARE))))


class TinyHouseRewards(Outcome, frozen=True):
    def __str__(self) -> str:
        return "gain 50 gold, a random potion and a card reward"

    def happen(self, run: RunState) -> None:
        potion = GainPotion(run.streams.misc.pick(run.pools.potions))
        run.do(Rewards.of(gold_reward(run, 50), potion, CardOffer(draws.card_offer(run))))


ON_PICKUP: dict[str, tuple[Outcome, ...]] = {
    "Astrolabe": (TransformCards(3, even_bottled=True, upgraded=True),),
    "Calling Bell": (GainCard(DeckCard("CurseOfTheBell")), BellRelics()),
    "Cauldron": (OfferPotions(5),),
    "DollysMirror": (DuplicateCard(),),
    "Empty Cage": (RemoveCards(2, even_bottled=True),),
    "Lee's Waffle": (GainMaxHp(7), HealFully()),
    "Mango": (GainMaxHp(14),),
    "Necronomicon": (GainCard(DeckCard("Necronomicurse")),),
    "Old Coin": (GainGold(300),),
    "Orrery": (OfferCards(5),),
    "Pandora's Box": (TransformAll(Cards.STRIKES_AND_DEFENDS),),
    "Pear": (GainMaxHp(10),),
    "Potion Belt": (GainPotionSlots(2),),
    "Strawberry": (GainMaxHp(7),),
    "Tiny House": (UpgradeRandom(1), GainMaxHp(5), TinyHouseRewards()),
    "War Paint": (UpgradeRandom(2, Kind.SKILL),),
    "Whetstone": (UpgradeRandom(2, Kind.ATTACK),),
    **{bottle: (BottleCard(kind=kind),) for bottle, kind in BOTTLES.items()},
}
_HEALING_ON_VICTORY = {"Burning Blood": 6, "Black Blood": 12, "FaceOfCleric": 1}


def on_entering(run: RunState, symbol: Room | None) -> None:
    """`symbol` is what the map showed, and `run.room` what was there."""
    if run.relics.get("MawBank"):
        run.gain_gold(12)
    if symbol is Room.UNKNOWN and "SsserpentHead" in run.relics:
        run.gain_gold(50)
    if run.room is Room.SHOP and "MealTicket" in run.relics:
        run.heal(15)
    if run.room is Room.REST:
        if "Eternal Feather" in run.relics:
            run.heal(len(run.deck) // 5 * 3)
        if "Ancient Tea Set" in run.relics:
            run.relics["Ancient Tea Set"] = 1


def on_victory(run: RunState, repairs: int = 0) -> None:
    """The fight has not yet ended for Magic Flower."""
    run.cause = Cause.REWARD
    amounts = [12] if "Meat on the Bone" in run.relics and run.hp <= run.max_hp / 2 else []
    amounts += [amount for relic, amount in _HEALING_ON_VICTORY.items() if relic in run.relics]
    run.max_hp += "FaceOfCleric" in run.relics
    for amount in (*amounts, repairs):
        run.heal(round_half_up(amount * 1.5) if "Magic Flower" in run.relics else amount)
