"""Your own combat player. Test it with the same picks and routes as the built-in search:

playproof spire compare bottled+combat=examples/own_combat.py:Reckless bottled --seeds 200 --acts 1
"""


class Reckless:
    def choose(self, view):
        """Return one of `view.actions`. This plays the dearest card that it can, at the weakest monster."""
        hp = {monster.slot: monster.hp for monster in view.monsters}
        plays = [action for action in view.actions if action.kind == "play"]
        if plays:
            return max(plays, key=lambda play: (play.card.cost, -hp.get(play.target, 0)))
        return next((action for action in view.actions if action.kind == "pass"), view.actions[0])
