"""What a player's save file changes about a run. The default is a profile with everything unlocked."""

from dataclasses import dataclass

from playproof.base.errors import InputError
from playproof.spire.content.pools import FULLY_UNLOCKED, locked
from playproof.spire.run.dungeon import ALL_BOSSES_SEEN


@dataclass(frozen=True, kw_only=True)
class Profile:
    unlocks: tuple[int, int, int, int] = FULLY_UNLOCKED  # 0 to 5 for the Ironclad, Silent, Defect and Watcher
    bosses_seen: tuple[int, int, int] = ALL_BOSSES_SEEN  # until all three are, an act's boss is the next new one
    final_act: bool = True  # whether the keys can be found
    short_greeting: bool = False  # Neow's two blessings, after a run that did not reach the first boss
    highest_ascension: int = 20  # A Note For Yourself needs Ascension 0, or one that has been beaten
    note_card: str = "Iron Wave"  # what that note holds
    speedrun: bool = False  # Act 3 within 800 seconds, where there is no Secret Portal

    def __post_init__(self) -> None:
        if len(self.unlocks) != 4 or not all(0 <= level <= 5 for level in self.unlocks):
            raise InputError(f"Unlock levels {self.unlocks} are not possible. Give four, each from 0 to 5.")
        if len(self.bosses_seen) != 3 or not all(0 <= seen <= 3 for seen in self.bosses_seen):
            raise InputError(f"Bosses seen {self.bosses_seen} are not possible. Give three counts, each from 0 to 3.")

    @property
    def locked(self) -> frozenset[str]:
        """The ids of the cards and relics that cannot turn up."""
        return locked(self.unlocks)
