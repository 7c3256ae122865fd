"""Win rates and streaks."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple, Self, TypeVar

from playproof.judge.intervals import Interval, mean_interval
from playproof.spire.review.logs import RunLog

Key = TypeVar("Key", int, str)


class Rate(NamedTuple):
    wins: int
    runs: int

    @classmethod
    def of(cls, runs: Sequence[RunLog]) -> Self:
        return cls(sum(run.victory for run in runs), len(runs))

    @property
    def share(self) -> float:
        return self.wins / self.runs

    @property
    def interval(self) -> Interval:
        return _interval(self.wins, self.runs)


@cache
def _interval(wins: int, runs: int) -> Interval:
    return mean_interval([1] * wins + [0] * (runs - wins))


def grouped(runs: Iterable[RunLog], key: Callable[[RunLog], Key]) -> dict[Key, list[RunLog]]:
    """In the order of the keys, and each group in the order given."""
    return {value: list(group) for value, group in groupby(sorted(runs, key=key), key)}


class Streaks(NamedTuple):
    longest_wins: int
    longest_losses: int
    current: int  # wins in a row, or losses below zero

    @classmethod
    def of(cls, runs: Iterable[RunLog]) -> Self:
        """Of runs in time order."""
        lengths = [len(list(row)) * (1 if won else -1) for won, row in groupby(run.victory for run in runs)]
        return cls(max([0, *lengths]), -min([0, *lengths]), lengths[-1] if lengths else 0)
