"""Your own pick engine. Run this file, or: playproof spire compare examples/own_engine.py:Poisoner bottled"""

POISON = {"Deadly Poison", "Bouncing Flask", "Noxious Fumes", "Crippling Poison", "Poisoned Stab", "Corpse Explosion"}
BLOCK = {"Footwork", "Leg Sweep", "Backflip", "Dash"}


class Poisoner:
    def score(self, situations):
        """For each situation, a number for each card on offer and then one for Skip. The highest is taken."""
        for situation in situations:
            held = [card.id for card in situation.deck]
            worth = dict.fromkeys(POISON, 3) | dict.fromkeys(BLOCK, 2)
            worth["Catalyst"] = 2 * sum(card in POISON for card in held) - 2 * held.count("Catalyst") - 1
            yield [worth.get(card.id, -1) - held.count(card.id) for card in situation.cards] + [0]


if __name__ == "__main__":
    from playproof.spire.arena import compare

    print(compare({"poisoner": Poisoner(), "no cards": "skip"}, seeds=50, acts=1, search="fast").summary())
