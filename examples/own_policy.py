"""Your own choices outside fights. Test one change against the built-in rules:

playproof spire compare bottled+policy=examples/own_policy.py:NeverRest bottled --seeds 200
"""


class NeverRest:
    def choose(self, view, wanted):
        """Return one of `view.options`, or None to leave the choice to the built-in rules."""
        if view.phase == "rest":
            return next((option for option in view.options if getattr(option, "name", "") == "Smith"), None)
        return None
