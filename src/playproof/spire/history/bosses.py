"""Each act's boss, from the seed alone: the logged fight would also tell that the run survived to meet it.

This is `run.dungeon` for many seeds at once, which takes a tenth of the time. A test holds the two equal.
"""

import numpy as np
import numpy.typing as npt

from playproof.spire.rng import Stream
from playproof.spire.run.dungeon import ACTS, THE_ENDING, Act, Odds

Words = npt.NDArray[np.uint64]
Indices = npt.NDArray[np.int64]

BOSSES = (*(boss for act in ACTS for boss in act.bosses), THE_ENDING.boss)
_STRONG_FIGHTS = 13
_ELITE_FIGHTS = 10
_JAVA_FACTOR, _JAVA_BITS = 0x5DEECE66D, 2**48 - 1


def bosses_by_act(seeds: list[int]) -> Indices:
    """[seed, act - 1]: an index into BOSSES."""
    streams = _Streams(seeds)
    columns = [BOSSES.index(act.bosses[0]) + _roll_act(act, streams) for act in ACTS]
    return np.stack([*columns, np.full(len(seeds), len(BOSSES) - 1)], axis=1)


class _Streams:
    def __init__(self, seeds: list[int]) -> None:
        self._s0, self._s1 = np.array([Stream(seed).state for seed in seeds], dtype=np.uint64).reshape(-1, 2).T.copy()
        self.all = np.arange(len(seeds))

    def words(self, rows: Indices) -> Words:
        a, b = self._s0[rows], self._s1[rows]
        a ^= a << 23
        a ^= b ^ a >> 17 ^ b >> 26
        self._s0[rows], self._s1[rows] = b, a
        return a + b

    def roll(self, odds: Odds, barred: Indices) -> Indices:
        """One encounter a stream, rolled again while its bit is set in `barred`."""
        bounds = np.array(odds.table[1]) * 2**24
        rolled, rows = np.zeros_like(self.all), self.all
        while len(rows):
            rolled[rows] = np.searchsorted(bounds, self.words(rows) >> 40, side="right")
            rows = rows[barred[rows] >> rolled[rows] & 1 == 1]
        return rolled


def _roll_act(act: Act, streams: _Streams) -> Indices:
    """The boss comes last, and each fight before it takes an uncertain number of draws, so all must be rolled."""

    def bits_in_strong(*names: str) -> int:
        return sum(1 << index for index, name in enumerate(act.strong.weights) if name in names)

    last = before = np.zeros_like(streams.all)
    for _ in range(act.weak_fights):
        weak = streams.roll(act.weak, last | before)
        last, before = 1 << weak, last

    before = np.array([bits_in_strong(name) for name in act.weak.weights])[weak]
    never_after = np.array([bits_in_strong(*act.never_after.get(name, ())) for name in act.weak.weights])
    last = 1 << streams.roll(act.strong, never_after[weak])
    for _ in range(_STRONG_FIGHTS - 1):
        last, before = 1 << streams.roll(act.strong, last | before), last

    last = np.zeros_like(streams.all)
    for _ in range(_ELITE_FIGHTS):
        last = 1 << streams.roll(act.elites, last)
    return _first_of_three(streams.words(streams.all))


def _first_of_three(seeds: Words) -> Indices:
    """Which of three items Java's shuffle puts first."""
    state = (seeds ^ _JAVA_FACTOR) * _JAVA_FACTOR + 11 & _JAVA_BITS
    last = (state >> 17) % 3
    second = (state * _JAVA_FACTOR + 11 & _JAVA_BITS) >> 47
    return np.where(last == 1 - second, 2, 1 - second.astype(np.int64))
