"""The order of the game's pools, on which every seed depends, and what a new profile has yet to unlock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from playproof.spire.content.cards import CARDS
from playproof.spire.content.cards.card import COMMON, RARE, UNCOMMON, Rarity
from playproof.spire.content.characters import Character
from playproof.spire.content.relics import RELICS, Tier
from playproof.spire.content.vocabulary import Kind


def _ids(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))


_CARDS = {
    Character.IRONCLAD: _ids(
        "Anger, Cleave, Warcry, Flex, Iron Wave, Body Slam, True Grit, Shrug It Off, Clash, Thunderclap, "
        "Pommel Strike, Twin Strike, Clothesline, Armaments, Havoc, Headbutt, Wild Strike, Heavy Blade, "
        "Perfected Strike, Sword Boomerang, Spot Weakness, Inflame, Power Through, Dual Wield, Infernal Blade, "
        "Reckless Charge, Hemokinesis, Intimidate, Blood for Blood, Flame Barrier, Pummel, Burning Pact, Metallicize, "
        "Shockwave, Rampage, Sever Soul, Whirlwind, Combust, Dark Embrace, Seeing Red, Disarm, Feel No Pain, Rage, "
        "Entrench, Sentinel, Battle Trance, Searing Blow, Second Wind, Rupture, Bloodletting, Carnage, Dropkick, "
        "Fire Breathing, Ghostly Armor, Uppercut, Evolve, Immolate, Offering, Exhume, Reaper, Brutality, Juggernaut, "
        "Impervious, Berserk, Fiend Fire, Barricade, Corruption, Limit Break, Feed, Bludgeon, Demon Form, Double Tap"
    ),
    Character.SILENT: _ids(
        "Cloak And Dagger, Underhanded Strike, Deadly Poison, Dagger Spray, Bane, Blade Dance, Deflect, Dagger Throw, "
        "Poisoned Stab, Acrobatics, Quick Slash, Slice, Backflip, Outmaneuver, Prepared, PiercingWail, Sucker Punch, "
        "Dodge and Roll, Flying Knee, Crippling Poison, Leg Sweep, Catalyst, Tactician, Expertise, Choke, Caltrops, "
        "Blur, Setup, Endless Agony, Riddle With Holes, Skewer, Calculated Gamble, Escape Plan, Finisher, "
        "Well Laid Plans, Terror, Heel Hook, Noxious Fumes, Infinite Blades, Reflex, Eviscerate, Dash, Backstab, "
        "Bouncing Flask, Concentrate, Flechettes, Masterful Stab, Accuracy, Footwork, Distraction, All Out Attack, "
        "Predator, Grand Finale, A Thousand Cuts, Glass Knife, Storm of Steel, Bullet Time, After Image, Unload, "
        "Night Terror, Tools of the Trade, Wraith Form v2, Burst, Doppelganger, Envenom, Adrenaline, Die Die Die, "
        "Phantasmal Killer, Malaise, Corpse Explosion, Venomology"
    ),
}
COLORLESS = _ids(
    "Dark Shackles, Sadistic Nature, PanicButton, Trip, Dramatic Entrance, Impatience, The Bomb, Blind, Bandage Up, "
    "Secret Technique, Deep Breath, Violence, Panache, Secret Weapon, Apotheosis, Mayhem, HandOfGreed, "
    "Flash of Steel, Forethought, Enlightenment, Purity, Panacea, Transmutation, Chrysalis, Discovery, Finesse, "
    "Magnetism, Master of Strategy, Good Instincts, Swift Strike, Jack Of All Trades, Metamorphosis, Mind Blast, "
    "Thinking Ahead, Madness"
)
COLORLESS_BY_RARITY = {
    rarity: tuple(sorted(card for card in COLORLESS if CARDS[card].rarity is rarity)) for rarity in (UNCOMMON, RARE)
}
CURSES = _ids("Regret, Injury, Shame, Parasite, Normality, Doubt, Writhe, Pain, Decay, Clumsy")

# The tiers are in the order in which the game shuffles them. A character's own relics follow the shared ones.
_SHARED_RELICS = {
    Tier.COMMON: _ids(
        "Whetstone, Boot, Blood Vial, MealTicket, Pen Nib, Akabeko, Lantern, Regal Pillow, Bag of Preparation, "
        "Ancient Tea Set, Smiling Mask, Potion Belt, PreservedInsect, Omamori, MawBank, Art of War, Toy Ornithopter, "
        "CeramicFish, Vajra, Centennial Puzzle, Strawberry, Happy Flower, Oddly Smooth Stone, War Paint, "
        "Bronze Scales, Juzu Bracelet, Dream Catcher, Nunchaku, Tiny Chest, Orichalcum, Anchor, Bag of Marbles"
    ),
    Tier.UNCOMMON: _ids(
        "Bottled Tornado, Sundial, Kunai, Pear, Blue Candle, Eternal Feather, StrikeDummy, Singing Bowl, Matryoshka, "
        "InkBottle, The Courier, Frozen Egg 2, Ornamental Fan, Bottled Lightning, Gremlin Horn, HornCleat, "
        "Toxic Egg 2, Letter Opener, Question Card, Bottled Flame, Shuriken, Molten Egg 2, Meat on the Bone, "
        "Darkstone Periapt, Mummified Hand, Pantograph, White Beast Statue, Mercury Hourglass"
    ),
    Tier.RARE: _ids(
        "Ginger, Old Coin, Bird Faced Urn, Unceasing Top, Torii, StoneCalendar, Shovel, WingedGreaves, "
        "Thread and Needle, Turnip, Ice Cream, Calipers, Lizard Tail, Prayer Wheel, Girya, Dead Branch, Du-Vu Doll, "
        "Pocketwatch, Mango, Incense Burner, Gambling Chip, Peace Pipe, CaptainsWheel, FossilizedHelix, TungstenRod"
    ),
    Tier.SHOP: _ids(
        "Sling, HandDrill, Toolbox, Chemical X, Lee's Waffle, Orrery, DollysMirror, OrangePellets, PrismaticShard, "
        "ClockworkSouvenir, Frozen Eye, TheAbacus, Medical Kit, Cauldron, Strange Spoon, Membership Card"
    ),
    Tier.BOSS: _ids(
        "Fusion Hammer, Velvet Choker, Runic Dome, SlaversCollar, Snecko Eye, Pandora's Box, Cursed Key, "
        "Busted Crown, Ectoplasm, Tiny House, Sozu, Philosopher's Stone, Astrolabe, Black Star, SacredBark, "
        "Empty Cage, Runic Pyramid, Calling Bell, Coffee Dripper"
    ),
}
_OWN_RELICS = {
    Character.IRONCLAD: _ids(
        "Red Skull, Self Forming Clay, Paper Frog, Magic Flower, Charon's Ashes, Champion Belt, Brimstone, "
        "Black Blood, Mark of Pain, Runic Cube"
    ),
    Character.SILENT: _ids(
        "Snake Skull, Ninja Scroll, Paper Crane, Tough Bandages, The Specimen, Tingsha, TwistedFunnel, WristBlade, "
        "HoveringKite, Ring of the Serpent"
    ),
}
_OWN_POTIONS = {
    Character.IRONCLAD: _ids("BloodPotion, ElixirPotion, HeartOfIron"),
    Character.SILENT: _ids("Poison Potion, CunningPotion, GhostInAJar"),
}
_SHARED_POTIONS = _ids(
    "Block Potion, Dexterity Potion, Energy Potion, Explosive Potion, Fire Potion, Strength Potion, Swift Potion, "
    "Weak Potion, FearPotion, AttackPotion, SkillPotion, PowerPotion, ColorlessPotion, SteroidPotion, SpeedPotion, "
    "BlessingOfTheForge, Regen Potion, Ancient Potion, LiquidBronze, GamblersBrew, EssenceOfSteel, DuplicationPotion, "
    "DistilledChaos, LiquidMemories, CultistPotion, Fruit Juice, SneckoOil, FairyPotion, SmokeBomb, EntropicBrew"
)

# What each character's five levels unlock, for every character. Those that give only Defect or Watcher cards and
# relics are empty here.
UNLOCKS: dict[Character, tuple[tuple[str, ...], ...]] = {
    Character.IRONCLAD: (
        ("Heavy Blade", "Spot Weakness", "Limit Break"),
        ("Omamori", "Prayer Wheel", "Shovel"),
        ("Wild Strike", "Evolve", "Immolate"),
        ("Havoc", "Sentinel", "Exhume"),
        ("Blue Candle", "Dead Branch", "Singing Bowl"),
    ),
    Character.SILENT: (
        ("Bane", "Catalyst", "Corpse Explosion"),
        ("Du-Vu Doll", "Smiling Mask", "Tiny Chest"),
        ("Cloak And Dagger", "Accuracy", "Storm of Steel"),
        ("Art of War", "The Courier", "Pandora's Box"),
        ("Concentrate", "Setup", "Grand Finale"),
    ),
    Character.DEFECT: ((), (), (), ("Turnip",), ()),
    Character.WATCHER: ((), (), (), ("Akabeko", "CeramicFish"), ("StrikeDummy",)),
}
FULLY_UNLOCKED = (5, 5, 5, 5)


def locked(levels: Sequence[int]) -> frozenset[str]:
    """The cards and relics still locked at these levels of the Ironclad, Silent, Defect and Watcher."""
    by_character = zip(UNLOCKS.values(), levels, strict=True)
    return frozenset(item for unlocks, level in by_character for unlock in unlocks[level:] for item in unlock)


@dataclass(frozen=True)
class Pools:
    """One character's pools. The game lists the same cards in a different order for each purpose."""

    cards: Mapping[Rarity, tuple[str, ...]]  # for rewards
    shelves: Mapping[tuple[Kind, Rarity], tuple[str, ...]]  # for shops
    transforms: tuple[str, ...]
    any_card: tuple[str, ...]  # for Pandora's Box, and for cards made in a fight
    relics: Mapping[Tier, tuple[str, ...]]  # before the run shuffles them
    potions: tuple[str, ...]
    locked_cards: frozenset[str]


@lru_cache(maxsize=256)
def pools(character: Character, locked: frozenset[str] = frozenset()) -> Pools:
    cards = {
        rarity: tuple(card for card in _CARDS[character] if CARDS[card].rarity is rarity and card not in locked)
        for rarity in (COMMON, UNCOMMON, RARE)
    }
    relics = {
        tier: (*shared, *(relic for relic in _OWN_RELICS[character] if RELICS[relic].tier is tier))
        for tier, shared in _SHARED_RELICS.items()
    }
    return Pools(
        cards=cards,
        shelves={
            (kind, rarity): tuple(sorted(card for card in pool if CARDS[card].kind is kind))
            for kind in (Kind.ATTACK, Kind.SKILL, Kind.POWER)
            for rarity, pool in cards.items()
        },
        transforms=cards[COMMON] + cards[UNCOMMON][::-1] + cards[RARE][::-1],
        any_card=cards[COMMON][::-1] + cards[UNCOMMON][::-1] + cards[RARE][::-1],
        relics={tier: tuple(relic for relic in pool if relic not in locked) for tier, pool in relics.items()},
        potions=_OWN_POTIONS[character] + _SHARED_POTIONS,
        locked_cards=locked.intersection(_CARDS[character]),
    )
