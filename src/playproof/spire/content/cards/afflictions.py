"""Statuses and curses."""

from playproof.spire.content.amounts import RESULT
from playproof.spire.content.cards.card import COMMON, CURSE, SPECIAL, STATUS, UNPLAYABLE, Card, Rarity
from playproof.spire.content.effects import copy_self, damage, energy, gain, lose_hp, make, on
from playproof.spire.content.vocabulary import Hook, Place, Power, Tag, Who

STATUSES = [
    Card(
        "Burn", STATUS, COMMON, UNPLAYABLE, tags=Tag.BURN, triggers=[on(Hook.BEFORE_TURN_END, damage((2, 4), Who.SELF))]
    ),
    Card("Dazed", STATUS, COMMON, UNPLAYABLE, tags=Tag.ETHEREAL),
    Card("Slimed", STATUS, COMMON, 1, tags=Tag.EXHAUSTS),
    Card("Void", STATUS, COMMON, UNPLAYABLE, tags=Tag.ETHEREAL, triggers=[on(Hook.DRAWN, energy(-1))]),
    Card("Wound", STATUS, COMMON, UNPLAYABLE),
]

CURSES = [
    Card("Clumsy", CURSE, Rarity.CURSE, UNPLAYABLE, tags=Tag.ETHEREAL),
    Card("Decay", CURSE, Rarity.CURSE, UNPLAYABLE, triggers=[on(Hook.BEFORE_TURN_END, damage(2, Who.SELF))]),
    Card("Doubt", CURSE, Rarity.CURSE, UNPLAYABLE, triggers=[on(Hook.BEFORE_TURN_END, gain(Power.WEAK))]),
    Card("Injury", CURSE, Rarity.CURSE, UNPLAYABLE),
    Card("Normality", CURSE, Rarity.CURSE, UNPLAYABLE, card_limit=3),
    Card("Pain", CURSE, Rarity.CURSE, UNPLAYABLE, triggers=[on(Hook.PLAY_CARD, lose_hp(1), interrupts=True)]),
    Card("Parasite", CURSE, Rarity.CURSE, UNPLAYABLE),
    Card("Regret", CURSE, Rarity.CURSE, UNPLAYABLE, triggers=[on(Hook.BEFORE_TURN_END, lose_hp(RESULT))]),
    Card("Shame", CURSE, Rarity.CURSE, UNPLAYABLE, triggers=[on(Hook.BEFORE_TURN_END, gain(Power.FRAIL))]),
    Card("Writhe", CURSE, Rarity.CURSE, UNPLAYABLE, tags=Tag.INNATE),
    Card("AscendersBane", CURSE, SPECIAL, UNPLAYABLE, name="Ascender's Bane", tags=Tag.ETHEREAL),
    Card("CurseOfTheBell", CURSE, SPECIAL, UNPLAYABLE, name="Curse of the Bell"),
    Card("Necronomicurse", CURSE, SPECIAL, UNPLAYABLE, triggers=[on(Hook.EXHAUSTED, make("Necronomicurse"))]),
    Card(
        "Pride", CURSE, SPECIAL, 1, tags=Tag.INNATE | Tag.EXHAUSTS, triggers=[on(Hook.TURN_END, copy_self(Place.DRAW))]
    ),
]
