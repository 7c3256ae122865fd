"""A run of either game as a review counts and shows it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from playproof.spire.series import SpireGame

FEWEST_RUNS = 10  # for a history to say more than its latest run does
NO_DATE = "no date"
REST, SMITH = "REST", "SMITH"
ELITE, BOSS, HALLWAY = "E", "B", "M"
DIRE_HP, LOW_HP, HIGH_HP = 0.2, 0.4, 0.7  # of max HP
_YEAR_3000 = 32_503_680_000  # Windows converts no later time


class Game(NamedTuple):
    number: SpireGame
    title: str
    peers: str  # those whom a player is set beside
    peers_ascension: int | None  # if they all play at one
    peers_play: str  # how, as in "solo"
    credit: str
    encounter_name: Callable[[str], str]
    item_name: Callable[[str], str]  # of a card or a relic
    gifts: str  # what a run's opening gifts are called
    gift_name: Callable[[str], str]


class FloorLog(NamedTuple):
    floor: int
    act: int
    room: str  # a symbol of `names.ROOMS`, or none for a boss's chest
    came_with: int  # HP; at a rest site, with Eternal Feather's
    came_with_max: int
    hp: int  # on leaving, as are the next two
    max_hp: int
    gold: int
    fights: Sequence[tuple[str, int]]  # each encounter, and the damage taken
    campfire: str  # REST, SMITH or another of the game's words
    could_rest: bool
    potions: int  # used
    removals: int
    cards: int  # in the deck; it need only be right at a boss

    @property
    def health(self) -> float:
        return self.came_with / max(self.came_with_max, 1)

    @property
    def fight_kind(self) -> str:
        return self.room if self.room in (ELITE, BOSS) else HALLWAY

    @property
    def skipped_needed_rest(self) -> bool:
        return self.could_rest and self.campfire != REST and self.health < LOW_HP


class FloorNote(NamedTuple):
    """What a floor's entry says."""

    title: str
    facts: Sequence[str]


class Offer(NamedTuple):
    item: str
    taken: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class RunLog:
    game: Game
    id: str
    character: str  # the game's id
    label: str  # as in "the Silent"
    ascension: int
    co_op: bool = False
    victory: bool
    heart_kill: bool
    abandoned: bool
    floor: int
    killed_by: str | None
    timestamp: int
    deck_exact: bool
    floors: Sequence[FloorLog]
    deck: Sequence[str]  # at the end, with their upgrades
    card_ids: frozenset[str]
    relics: Sequence[str]
    card_offers: Sequence[Offer]
    boss_relics: Sequence[Offer]
    gifts: Sequence[str]

    @property
    def is_like_peers(self) -> bool:
        return not self.co_op and self.game.peers_ascension in (None, self.ascension)

    @property
    def day(self) -> str:
        """In UTC, as the filters count days."""
        if not 0 < self.timestamp < _YEAR_3000:
            return NO_DATE
        return datetime.fromtimestamp(self.timestamp, UTC).date().isoformat()

    @property
    def month(self) -> str:
        return self.day.rsplit("-", 1)[0]

    @property
    def ending(self) -> str:
        """What follows "the run"."""
        if self.victory:
            return "beat the Heart" if self.heart_kill else "won in Act 3"
        if self.killed_by:
            return f"fell to {self.game.encounter_name(self.killed_by)} on floor {self.floor}"
        return f"was {'abandoned' if self.abandoned else 'lost'} on floor {self.floor}"


def like_peers(runs: Sequence[RunLog]) -> list[RunLog]:
    """Those that were played as the peers' were, if there are enough of them, and else all."""
    alike = [run for run in runs if run.is_like_peers]
    return alike if len(alike) >= FEWEST_RUNS else list(runs)
