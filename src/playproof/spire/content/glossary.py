"""The English for the vocabulary, and for the few rules that a declaration alone does not explain."""

from playproof.spire.content.vocabulary import Hook, Measure, Perk, Place, Power, Price, Tag, Who

TARGETS = {Who.MONSTERS: "ALL enemies", Who.RANDOM_MONSTER: "a random enemy", Who.PLAYER: "you"}

PLACES = {
    Place.HAND: "your hand",
    Place.DRAW: "your draw pile",
    Place.DISCARD: "your discard pile",
    Place.EXHAUST: "your exhaust pile",
    Place.DECK: "your deck",
}
DESTINATIONS = {
    Place.HAND: "into your hand",
    Place.DRAW: "on top of your draw pile",
    Place.DISCARD: "into your discard pile",
    Place.SHUFFLED_IN: "into your draw pile",
    Place.BOTTOM: "at the bottom of your draw pile",
}
KINDS = {
    Tag.ATTACK: "Attack",
    Tag.SKILL: "Skill",
    Tag.POWER: "Power",
    Tag.CURSE: "Curse",
    Tag.STRIKE: "Strike",
    Tag.COLORLESS: "colourless card",
    Tag.ATTACK | Tag.POWER: "Attack or Power",
    Tag.SKILL | Tag.POWER | Tag.STATUS | Tag.CURSE: "non-Attack",
}
PRICES = {
    Price.FREE_ONCE: "0 until played",
    Price.FREE_THIS_TURN: "0 this turn",
    Price.FREE: "0 for this fight",
    Price.ONE_THIS_TURN: "at most 1 this turn",
    Price.ONE: "at most 1 for this fight",
    Price.RANDOM: "0 to 3 at random",
}
QUANTITIES = {
    Measure.BLOCK: "your Block",
    Measure.MAX_HP: "your max HP",
    Measure.COUNTER: "its counter",
    Measure.ATTACKS_PLAYED: "each earlier Attack this turn",
    Measure.POTION_SLOTS: "each empty slot",
}

EVENTS = {
    Hook.BEFORE_BATTLE: "at the start of each fight",
    Hook.BATTLE_START: "at the start of each fight",
    Hook.TURN_START: "at the start of {your} turn",
    Hook.AFTER_DRAW: "at the start of {your} turn",
    Hook.BEFORE_TURN_END: "at the end of {your} turn",
    Hook.TURN_END: "at the end of {your} turn",
    Hook.ROUND_END: "at the end of each round",
    Hook.PLAY_ATTACK: "whenever you play an Attack",
    Hook.PLAY_SKILL: "whenever you play a Skill",
    Hook.PLAY_POWER: "whenever you play a Power",
    Hook.PLAY_STATUS: "whenever you play a Status",
    Hook.PLAY_CURSE: "whenever you play a Curse",
    Hook.PLAY_CARD: "whenever you play a card",
    Hook.AFTER_CARD: "whenever you play a card",
    Hook.DRAWN: "whenever you draw {card}",
    Hook.DRAW_STATUS: "whenever you draw a Status",
    Hook.DRAW_CURSE: "whenever you draw a Curse",
    Hook.DISCARDED: "whenever you discard {card}",
    Hook.EXHAUSTED: "whenever you exhaust {card}",
    Hook.SHUFFLED: "whenever you shuffle your draw pile",
    Hook.POTION_USED: "whenever you use a potion",
    Hook.GOLD_GAINED: "whenever you gain gold",
    Hook.BLOCK_GAINED: "whenever you gain Block",
    Hook.ATTACKED: "when attacked",
    Hook.WOUNDED: "on losing HP to an attack",
    Hook.HURT: "on losing HP",
    Hook.SELF_HURT: "whenever you lose HP to a card",
    Hook.HEALED: "on healing",
    Hook.WOUNDS: "whenever {your} attack takes HP",
    Hook.DEBUFFS: "whenever you apply a debuff",
    Hook.BREAKS_BLOCK: "whenever you break an enemy's Block",
    Hook.DIED: "when it dies",
    Hook.MONSTER_DIED: "whenever an enemy dies",
    Hook.MONSTER_JOINED: "whenever an enemy appears",
}

PERKS = {
    Perk.ENERGY: "Gain {} more energy each turn.",
    Perk.DRAW: "Draw {} more each turn.",
    Perk.CARD_LIMIT: "You can play only {} cards a turn.",
    Perk.KEEP_ENERGY: "Unspent energy carries over.",
    Perk.KEEP_HAND: "Your hand is not discarded at the end of your turn.",
    Perk.BLOCK_LOSS_LIMIT: "You lose only {} Block between turns.",
    Perk.EXTRA_X: "X is {} higher on X-cost cards.",
    Perk.PLAY_CURSES: "Curses can be played, and exhaust.",
    Perk.PLAY_STATUSES: "Statuses can be played, and exhaust.",
    Perk.SPARE_EXHAUST: "A played card that would exhaust is discarded half the time.",
    Perk.DRAW_WHEN_EMPTY: "Whenever your hand is empty during your turn, draw a card.",
    Perk.STRIKE_DAMAGE: "Strikes deal {} more damage.",
    Perk.FREE_ATTACK_DAMAGE: "Attacks that cost 0 deal {} more damage.",
    Perk.LEAST_WOUND: "A hit of yours that gets past Block takes at least {} HP.",
    Perk.SOFTEN_WOUNDS_UP_TO: "A hit that would take up to {} of your HP takes 1.",
    Perk.LESS_HP_LOSS: "Each loss of HP is {} smaller.",
    Perk.DEEPER_WEAK: "Weak takes 40% off enemies' attacks.",
    Perk.DEEPER_VULNERABLE: "Vulnerable adds 75% to your attacks.",
    Perk.MILDER_VULNERABLE: "Vulnerable adds only 25% to enemies' attacks.",
    Perk.EXTRA_POISON: "Poison that you apply is {} higher.",
    Perk.NO_WEAK: "You cannot become Weak.",
    Perk.NO_FRAIL: "You cannot become Frail.",
    Perk.NO_HEALING: "You cannot heal.",
    Perk.MORE_HEALING: "Healing in a fight is 50% greater.",
    Perk.NO_GOLD: "You cannot gain gold.",
    Perk.NO_POTIONS: "You cannot gain potions.",
    Perk.DOUBLE_POTIONS: "Potions are twice as strong.",
    Perk.HIDDEN_INTENTS: "Enemies' intents are hidden.",
    Perk.OPEN_DRAW_PILE: "Your draw pile is shown in order.",
}

# Powers that players know by name. A card that grants any other spells it out.
KEYWORDS = {*map(Power, range(Power.RITUAL + 1)), Power.BUFFER, Power.REGENERATION} - {Power.BARRICADE}

# Powers that work through a formula of the kernel's, or whose triggers are mostly book-keeping.
POWERS = {
    Power.STRENGTH: "each hit's damage changes by {}",
    Power.DEXTERITY: "Block from cards changes by {}",
    Power.WEAK: "attacks deal 25% less, for {} turn(s)",
    Power.VULNERABLE: "attacks against it deal 50% more, for {} turn(s)",
    Power.FRAIL: "cards give 25% less Block, for {} turn(s)",
    Power.POISON: "at the start of its turn, it loses {} HP and 1 Poison",
    Power.ARTIFACT: "stops the next {} debuff(s)",
    Power.INTANGIBLE: "all damage and HP loss is cut to 1, for {} turn(s)",
    Power.BARRICADE: "Block is kept between turns",
    Power.ACCURACY: "Shivs deal {} more damage",
    Power.BLUR: "your Block is kept for {} turn(s)",
    Power.BOMB_IN_3: "at the end of its third turn, deal {} damage to ALL enemies",
    Power.BUFFER: "prevents the next {} loss(es) of HP",
    Power.BURST: "this turn, play your next {} Skill(s) twice",
    Power.COMBUST: "at the end of your turn, lose 1 HP for each Combust played and deal {} damage to ALL enemies",
    Power.CONFUSED: "cards cost 0 to 3 at random when drawn",
    Power.CORRUPTION: "Skills cost 0, and exhaust",
    Power.DOUBLE_DAMAGE: "Attacks deal double damage, for {} turn(s)",
    Power.DOUBLE_TAP: "this turn, play your next {} Attack(s) twice",
    Power.DRAW_REDUCTION: "draw 1 card fewer, for {} turn(s)",
    Power.DUPLICATION: "this turn, play your next {} card(s) twice",
    Power.ENTANGLED: "you cannot play Attacks this turn",
    Power.NIGHTMARE: "next turn, put 3 copies of the chosen card into your hand",
    Power.NO_BLOCK: "cards give no Block, for {} turn(s)",
    Power.NO_DRAW: "you cannot draw any more this turn",
    Power.PANACHE: "for every 5 cards played in a turn, deal {} damage to ALL enemies",
    Power.PEN_NIB: "your next Attack deals double damage",
    Power.PHANTASMAL: "Attacks deal double damage for the next {} turn(s)",
    Power.SURROUNDED: "the enemy that you did not last target deals 50% more",
    Power.VIGOR: "your next Attack deals {} more damage",
    Power.CHOKED: "this turn, it loses {} HP whenever you play a card",
    Power.CORPSE_EXPLOSION: "when it dies, deal its max HP to ALL enemies",
    Power.CURL_UP: "it gains {} Block after the first attack that takes its HP",
    Power.EXPLOSIVE: "it explodes in {} turn(s)",
    Power.FADING: "it dies in {} turn(s)",
    Power.FLIGHT: "attacks against it deal half, until {} more hit(s) this turn bring it down",
    Power.INVINCIBLE: "it can lose only {} more HP this turn",
    Power.LIFE_LINK: "it comes back two turns after dying, if another still stands",
    Power.MALLEABLE: "each attack that takes its HP gives it Block: {}, then 1 more each time this turn",
    Power.MINION: "it flees when its leader dies",
    Power.MODE_SHIFT: "it turns defensive after losing {} more HP",
    Power.REACTIVE: "it changes its intent whenever an attack takes its HP",
    Power.SHIFTING: "it loses Strength for the turn as it loses HP",
    Power.SLOW: "attacks against it deal 10% more for each card played this turn ({} so far)",
    Power.SPLIT: "at half HP or less, it splits in two",
    Power.STASIS: "it holds a card of yours until it dies",
    Power.THIEVERY: "its attacks steal {} gold",
    Power.TIME_WARP: "every 12th card ends your turn and gives it 2 Strength ({} so far)",
    Power.UNAWAKENED: "it comes back to life once",
}

# Relics whose counter does more than count to a number.
RELICS = {
    "Ancient Tea Set": "Start the fight after a rest site with 2 more energy.",
    "Art of War": "After a turn without an Attack, gain 1 energy.",
    "Centennial Puzzle": "The first time you lose HP in a fight, draw 3 cards.",
    "Champion Belt": "Whenever you apply Vulnerable, apply 1 Weak.",
    "HoveringKite": "The first time you discard each turn, gain 1 energy.",
    "Lizard Tail": "Once, when you would die, heal to half your max HP instead.",
    "Necronomicon": "Each turn, play your first Attack that costs 2 or more twice.",
    "NeowsBlessing": "Enemies have 1 HP, for as many fights as its counter shows.",
    "OrangePellets": "Playing an Attack, a Skill and a Power in one turn removes your debuffs.",
    "Pen Nib": "Every 10th Attack deals double damage.",
    "Pocketwatch": "After a turn of 3 cards or fewer, draw 3 more.",
    "PreservedInsect": "Elites start with a quarter of their HP gone.",
    "Red Skull": "At half HP or less, you have 3 more Strength.",
    "The Specimen": "Whenever an enemy dies, its Poison passes to a random enemy.",
}

_POWER_NAMES = {
    **dict.fromkeys((Power.BOMB_IN_1, Power.BOMB_IN_2, Power.BOMB_IN_3), "The Bomb"),
    Power.THOUSAND_CUTS: "A Thousand Cuts",
    Power.WELL_LAID_PLANS: "Well-Laid Plans",
}


def power_name(power: Power) -> str:
    name = power.name.replace("_", " ").title().replace(" Of ", " of ").replace(" The ", " the ")
    return _POWER_NAMES.get(power, name)
