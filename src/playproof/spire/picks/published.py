"""The Silent card rankings of two public bots, both under the MIT licence."""

from playproof.spire.picks.ranked import Rank, RankedList

_SNECKO = ("Snecko Eye",)

# xaved88/bottled_ai
BOTTLED = RankedList(
    wanted=[
        Rank("Accuracy", 4), Rank("After Image", 2), Rank("Tools of the Trade", 1, _SNECKO), Rank("Terror", 2),
        Rank("Neutralize", 1), Rank("Adrenaline", 2), Rank("Storm of Steel", 2), Rank("Die Die Die", 2),
        Rank("Blade Dance", 4), Rank("Infinite Blades", 2), Rank("Eviscerate", 1), Rank("Survivor", 1),
        Rank("Leg Sweep", 1), Rank("Cloak And Dagger", 3), Rank("Underhanded Strike", 2), Rank("Sucker Punch", 1),
        Rank("Dagger Spray", 2), Rank("Dash", 1), Rank("Escape Plan", 2, _SNECKO), Rank("Dagger Throw", 1),
        Rank("Footwork", 1), Rank("Prepared", 1, _SNECKO), Rank("Unload", 1), Rank("Backstab", 1, _SNECKO),
        Rank("Master of Strategy", 1), Rank("Flash of Steel", 1, _SNECKO), Rank("Finesse", 1, _SNECKO),
        Rank("Ghostly", 1),
    ],
)  # fmt: skip

# ForgottenArbiter/spirecomm
SPIRECOMM = RankedList(
    wanted=[
        Rank("Footwork", 3), Rank("After Image"), Rank("Noxious Fumes", 2), Rank("Crippling Poison", 1),
        Rank("Apotheosis", 1), Rank("A Thousand Cuts", 1), Rank("Adrenaline"), Rank("Malaise", 1), Rank("Caltrops", 2),
        Rank("Corpse Explosion", 1), Rank("Dagger Spray", 1), Rank("PiercingWail", 2), Rank("Neutralize", 1),
        Rank("Survivor", 1), Rank("Well Laid Plans", 1), Rank("Backflip", 3), Rank("Dodge and Roll", 1),
        Rank("Infinite Blades", 1), Rank("Leg Sweep", 2), Rank("Backstab", 2), Rank("Glass Knife", 1), Rank("Dash", 1),
        Rank("J.A.X.", 1), Rank("Master of Strategy"), Rank("Escape Plan"), Rank("Cloak And Dagger", 2),
        Rank("Die Die Die", 2), Rank("Blur", 3), Rank("Deadly Poison", 1), Rank("Predator", 1), Rank("Deflect", 1),
        Rank("Flying Knee", 1),
    ],
    unwanted=[
        "Shiv", "Trip", "Good Instincts", "Burst", "Dark Shackles", "Terror", "Discovery", "Bane", "Deep Breath",
        "Violence", "Panache", "All Out Attack", "Catalyst", "Sucker Punch", "Secret Technique", "Bouncing Flask",
        "Poisoned Stab", "Envenom", "Impatience", "The Bomb", "Blind", "Mayhem", "HandOfGreed", "RitualDagger",
        "Bandage Up", "Bite", "Quick Slash", "Calculated Gamble", "Acrobatics", "Endless Agony", "Dagger Throw",
        "Bullet Time", "Flash of Steel", "Outmaneuver", "Tools of the Trade", "Chrysalis", "Finesse", "Ghostly",
        "Defend_G", "Expertise", "Panacea", "Doppelganger", "Skewer", "Slice", "Blade Dance", "Swift Strike",
        "Thinking Ahead", "Dramatic Entrance", "Madness", "Strike_G", "Phantasmal Killer", "Heel Hook", "Magnetism",
        "Finisher", "Flechettes", "Prepared", "Secret Weapon", "Distraction", "Metamorphosis", "PanicButton",
        "Night Terror", "Enlightenment", "Sadistic Nature", "Unload", "Choke", "Masterful Stab", "Transmutation",
        "Accuracy", "Purity", "Concentrate", "Underhanded Strike", "Jack Of All Trades", "Wraith Form v2",
        "Storm of Steel", "Eviscerate", "Riddle With Holes", "Setup", "Venomology", "Mind Blast", "Tactician",
        "Forethought", "Reflex", "Grand Finale", "Dazed", "Void", "AscendersBane", "Necronomicurse", "Slimed", "Wound",
        "Burn", "Clumsy", "Parasite", "Injury", "Shame", "Decay", "Writhe", "Doubt", "Regret", "Pain", "Normality",
        "Pride",
    ],
)  # fmt: skip
