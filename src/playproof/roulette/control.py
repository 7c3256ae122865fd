"""The control of a back-test: the same player, at the same table, on fair spins."""

from dataclasses import dataclass

import numpy as np

from playproof.base.workers import cut
from playproof.judge import Interval, hashed_seed, mean_interval
from playproof.roulette.episodes import Player, play
from playproof.roulette.layouts import Floats, Ints
from playproof.roulette.table import Table
from playproof.roulette.wheels import FairWheel

_SPINS_AT_ONCE = 250_000
_REPEATS = 10_000  # of the whole back-test, resampled from the control's episodes
_FAULT_ERROR_RATE = 1e-6


@dataclass(frozen=True)
class Control:
    """Chances and means are of one full episode."""

    episodes: int
    ahead: float
    ruin: float
    mean_profit: float
    interval: Interval
    expected_profit: float  # the house edge on what was staked, by arithmetic
    luck: float  # the chance that fair spins give the back-test's profit or more
    luck_range: Interval  # of the back-test's total profit, 19 times in 20
    table_pays_correctly: bool


def run_control(player: Player, table: Table, lengths: Ints, profit: float, episodes: int, seed: int) -> Control:
    """`lengths` are the spins in which the player could bet in each episode of the back-test, which won `profit`."""
    episodes = max(episodes, 20 * len(lengths))  # so that the control's own noise is small beside the back-test's
    span, distinct = table.watch + table.play, np.unique(np.r_[lengths, table.play])
    curves, broke, expected = [], 0, 0.0
    for block in cut(range(episodes), max(1, _SPINS_AT_ONCE // span)):
        rng = np.random.default_rng(hashed_seed(f"roulette control {seed}", block.start))
        spins = FairWheel(layout=table.layout).spin(len(block) * span, rng)
        played = play(player, spins, table.watch + span * np.arange(len(block)), table, rng)
        assert played.expected is not None
        curves.append(played.curves[:, distinct])
        broke += int(played.broke.sum())
        expected += float(played.expected.sum()) / episodes
    by_length = dict(zip(distinct, np.concatenate(curves).T, strict=True))
    profits = by_length[table.play]
    totals = _repeated([by_length[length] for length in lengths], seed)
    low, high = mean_interval(profits, player.bounds(table), error_rate=_FAULT_ERROR_RATE)
    return Control(
        episodes,
        ahead=float(np.mean(profits > 0)),
        ruin=broke / episodes,
        mean_profit=float(profits.mean()),
        interval=mean_interval(profits, player.bounds(table)),
        expected_profit=expected,
        luck=(1 + int((totals >= profit - 1e-6).sum())) / (1 + _REPEATS),
        luck_range=(float(np.quantile(totals, 0.025)), float(np.quantile(totals, 0.975))),
        table_pays_correctly=low <= expected <= min(high, 0),
    )


def _repeated(outcomes: list[Floats], seed: int) -> Floats:
    """Totals of one draw from each list of outcomes."""
    rng = np.random.default_rng(hashed_seed("roulette luck", seed))
    totals = np.zeros(_REPEATS)
    for profits in outcomes:
        totals += rng.choice(profits, _REPEATS)
    return totals
