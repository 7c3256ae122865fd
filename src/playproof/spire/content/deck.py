"""A card as it sits in a deck."""

from typing import NamedTuple


class DeckCard(NamedTuple):
    id: str
    upgrades: int = 0
    misc: int = 0  # what the card has gained for good, such as Ritual Dagger's damage beyond its printed 15
    bottled: bool = False

    def __str__(self) -> str:
        """The spelling of run files, such as `Footwork+1`."""
        return f"{self.id}+{self.upgrades}" if self.upgrades else self.id
