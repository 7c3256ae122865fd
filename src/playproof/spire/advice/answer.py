"""Advice as a plain value. Its fields are the keys of `advise --json`, and all its text is plain, never markup."""

import math
from collections.abc import Iterable, Sequence
from enum import StrEnum

from msgspec import Struct

from playproof.spire.models.engine import Unit as Unit

SKIP = "Skip"
_MAX_UNKNOWN = 1 / 3  # of the deck
_MAX_REASONS = 3
_SUREST = 1e-15


class Topic(StrEnum):
    CARD = "card"
    RELIC = "relic"
    SHOP = "shop"
    UPGRADE = "upgrade"
    REMOVAL = "removal"
    CAMPFIRE = "campfire"
    SELECTION = "selection"  # of a card to transform, duplicate, bottle or sacrifice
    ROUTE = "route"
    NEOW = "neow"
    EVENT = "event"
    CHEST = "chest"
    REWARD = "reward"  # a key against a relic, or a potion against those held
    FIGHT = "fight"


class Reason(Struct, frozen=True):
    """A card or relic held, or a kind of card, and how much higher the option scores with it than without."""

    id: str
    name: str
    effect: float


class Ranked(Struct, frozen=True, kw_only=True):
    id: str  # the game's, or the name as given where it is unknown
    name: str
    upgrades: int = 0
    score: float | None = None  # None where it cannot be scored, and `remark` then says why
    interval: tuple[float, float] | None = None  # 95%, of the score, from a model that can give one
    win_chance: float | None = None
    odds_ratio: float | None = None  # the odds of a win with it, over those after passing
    act_chance: float | None = None  # of clearing `Advice.act`
    people: float | None = None  # the share of people who would take it
    experts: float | None = None  # and of strong players
    price: int | None = None
    available: bool = True  # False where it costs too much, or cannot be taken
    reasons: tuple[Reason, ...] = ()
    why: tuple[str, ...] = ()  # a run model's reasons, as phrases
    path: tuple[tuple[int, int], ...] = ()  # of a room: the best way from it to the boss, as (x, y)
    remark: str = ""


class MapRoom(Struct, frozen=True):
    x: int
    y: int
    floor: int
    symbol: str  # M, E, ?, R, $, T or B
    exits: tuple[int, ...]  # the x of each room above that it leads to
    burning: bool


class Route(Struct, frozen=True):
    rooms: tuple[MapRoom, ...]
    here: tuple[int, int] | None  # None at the foot of the map
    path: tuple[tuple[int, int], ...]  # from the next room to the boss


class Unknown(Struct, frozen=True):
    """A name that is misspelt or from a mod."""

    kind: str
    name: str
    nearest: tuple[str, ...] = ()

    def __str__(self) -> str:
        hint = f" Did you mean {' or '.join(map(repr, self.nearest))}?" if self.nearest else ""
        return f"Unknown {self.kind} {self.name!r}: misspelt, or from a mod.{hint}"


class Advice(Struct, frozen=True, kw_only=True):
    verdict: str  # one sentence
    topic: Topic | None = None  # None where there is nothing to decide
    pick: str | None = None  # the id of the first option, or None where no option could be recommended
    options: tuple[Ranked, ...] = ()  # best first, then those not available, then those not scored
    too_close: bool = False
    engine: str = ""
    unit: Unit | None = None
    win_chance: float | None = None  # after passing
    act: int | None = None  # the one whose boss comes next, from a model that gives the chance of clearing it
    expert_pick: str | None = None  # the id of what most strong players would choose
    basket: tuple[str, ...] = ()  # in a shop, the ids of all to buy
    route: Route | None = None
    line: tuple[str, ...] = ()  # in a fight, the best moves
    lethal: float | None = None  # and the share of imagined turns in which they end it
    warnings: tuple[str, ...] = ()  # sentences that qualify the verdict
    assumed: tuple[str, ...] = ()  # phrases, such as "floor 7 (from the size of the deck)"
    unknown: tuple[Unknown, ...] = ()
    notes: tuple[str, ...] = ()  # sentences


def too_much_unknown(unknown: int, deck_size: int) -> str:
    """The verdict on a deck of which too little is known, or nothing."""
    if unknown <= _MAX_UNKNOWN * deck_size:
        return ""
    return f"No advice: {unknown} of the deck's {deck_size} cards are unknown, which is too many to ignore."


def strongest(effects: Iterable[tuple[str, float]], least: float = 0) -> tuple[tuple[str, float], ...]:
    """The few that are worth giving as reasons."""
    telling = [(held, effect) for held, effect in effects if abs(effect) >= least]
    return tuple(sorted(telling, key=lambda one: -abs(one[1]))[:_MAX_REASONS])


def shares(log_odds: Sequence[float]) -> list[float]:
    """The share of people who would take each option."""
    odds = [math.exp(one - max(log_odds)) for one in log_odds]
    return [one / sum(odds) for one in odds]


def odds_ratio(chance: float, other: float) -> float:
    first, second = (min(max(one, _SUREST), 1 - _SUREST) for one in (chance, other))
    return first * (1 - second) / (second * (1 - first))


def percent(chance: float) -> str:
    """No model is ever sure."""
    return f"{min(chance, 0.99):.0%}"


def odds_in_words(ratio: float) -> str:
    """It reads as well at a win chance of one in a million as at one in two."""
    if ratio < 2:
        return f"{ratio - 1:+.0%}" if round(100 * (ratio - 1)) else "0%"
    return f"{ratio:.1f}x" if ratio < 10 else f"{ratio:.0f}x" if ratio < 100 else ">100x"


def decimals(win_chance: float | None) -> int:
    """How finely to give points. Every effect is small in a run that is nearly sure to be won, or lost."""
    doubt = 0.5 if win_chance is None else min(win_chance, 1 - win_chance)
    return 1 + sum(doubt < limit for limit in (0.1, 0.01, 0.001))
