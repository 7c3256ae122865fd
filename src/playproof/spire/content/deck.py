"""A card as it sits in a deck."""

from typing import NamedTuple


class DeckCard(NamedTuple):
    id: str
    upgrades: int = 0
    misc: int = 0  # what the card has gained for good, such as Ritual Dagger's damage beyond its printed 15
    bottled: bool = False

    @property
    def marks(self) -> str:
        """What the game adds to the name: nothing, `+`, or `+3` on a Searing Blow."""
        return f"+{self.upgrades}" if self.upgrades > 1 else "+" * self.upgrades

    def __str__(self) -> str:
        """The spelling of run files, such as `Footwork+1`."""
        return f"{self.id}+{self.upgrades}" if self.upgrades else self.id
