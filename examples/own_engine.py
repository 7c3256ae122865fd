"""Your own pick engine. Try it: playproof spire compare examples/own_engine.py:Poisoner bottled --seeds 200"""

from collections import Counter

POISON = {"Deadly Poison", "Bouncing Flask", "Noxious Fumes", "Crippling Poison", "Poisoned Stab", "Corpse Explosion"}
BLOCK = {"Footwork", "Leg Sweep", "Backflip", "Dash"}


class Poisoner:
    def score(self, situations):
        """For each situation, a number for each card on offer and then one for Skip. The highest is taken."""
        return [[self.value(card.id, situation) for card in situation.cards] + [0] for situation in situations]

    def value(self, card, situation):
        held = Counter(card.id for card in situation.deck)
        if card == "Catalyst":
            return 2 * sum(held[source] for source in POISON) - 1 - 3 * held[card]
        if card in POISON:
            return 3 - held[card]
        return 2 - held[card] if card in BLOCK else -1
