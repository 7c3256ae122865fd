"""Playing many episodes side by side."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playproof.judge import Interval
from playproof.roulette.bets import Bet
from playproof.roulette.layouts import Flags, Floats, Ints
from playproof.roulette.spins import Spins
from playproof.roulette.table import Table

_ROUNDING = 1e-6  # a call bet divides its stake, so sums of money are not always exact


@dataclass(frozen=True)
class Turn:
    """What the episodes still being played know before a spin. A player may read only the spins before `at`."""

    episodes: Ints
    at: Ints
    bankrolls: Floats
    last_profits: Floats


Bettor = Callable[[Turn], Floats]
"""The stakes [episode, bet] for a turn."""


class Player(ABC):
    bets: tuple[Bet, ...]
    stop_loss = math.inf  # it leaves on losing this much,
    target = math.inf  # or on winning this much

    @abstractmethod
    def sit(self, spins: Spins, table: Table, episodes: int, rng: np.random.Generator) -> Bettor:
        """Start this many episodes."""

    def extremes(self, table: Table) -> Interval:
        """The most that it can lose, and win, on one spin. By default it places one bet, at the table's stake."""
        return table.stake, table.stake * float(table.profits(self.bets).max(initial=0))

    def bounds(self, table: Table) -> Interval:
        """The lowest and highest profit of an episode."""
        loss, win = self.extremes(table) if self.bets else (0.0, 0.0)
        win *= 2 if table.zero_rule == "prison" else 1  # a freed stake comes on top
        lowest = min(table.bankroll, self.stop_loss + loss, table.play * loss)
        return 0.0 - lowest, min(min(table.target, self.target) + win, table.play * win)


@dataclass(frozen=True)
class Episodes:
    """Every array has an entry for each episode."""

    curves: Floats  # [episode, spin]: the profit after 0, 1, 2... spins
    steps: Ints  # spins until it ended
    broke: Flags
    spins_bet: Ints
    staked: Floats
    expected: Floats | None  # the exact expected profit of the bets placed, if the wheel's law is known

    @property
    def profits(self) -> Floats:
        return self.curves[:, -1]


def play(
    player: Player, spins: Spins, starts: Ints, table: Table, rng: np.random.Generator, first_bet: int = 0
) -> Episodes:
    """Play an episode from each of `starts`. No bet is placed before the spin `first_bet`."""
    count, bets = len(starts), player.bets
    lengths = np.minimum(table.play, len(spins) - starts)
    returns, imprisons, promised = table.returns(bets), table.imprisons(bets), table.profits(bets)
    bettor = player.sit(spins, table, count, rng)
    curves = np.zeros((count, table.play + 1))
    profits, last_profits, staked, expected = np.zeros((4, count))
    steps, spins_bet = np.zeros((2, count), np.int64)
    broke = np.zeros(count, bool)
    prisoners = np.zeros((count, len(bets)))
    seated = np.arange(count)

    for step in range(table.play + 1):
        # The last turn has no spin. It shows who could not have gone on.
        at = np.minimum(starts[seated] + step, len(spins) - 1)
        bankrolls = table.bankroll + profits[seated]
        stakes = table.accepted(bettor(Turn(seated, at, bankrolls, last_profits[seated])))
        stakes[at < first_bet] = 0
        totals = stakes.sum(axis=1)
        broke[seated] = (totals > bankrolls + _ROUNDING) | (bankrolls < max(table.minimum, _ROUNDING))
        playing = ~broke[seated] & (step < lengths[seated])
        seated, at, stakes, totals = seated[playing], at[playing], stakes[playing], totals[playing]
        if not seated.size:
            curves[:, step:] = profits[:, None]
            break

        pockets = spins.pockets[at]
        last_profits[seated] = (stakes * returns[pockets]).sum(axis=1) - totals
        profits[seated] += last_profits[seated]
        if table.zero_rule == "prison":
            profits[seated] += (prisoners[seated] * (returns[pockets] > 1)).sum(axis=1)
            prisoners[seated] = stakes * imprisons[pockets]
        if spins.law is not None and totals.any():
            expected[seated] += (spins.true_chances(at) * (stakes @ promised.T)).sum(axis=1)
        steps[seated] += 1
        staked[seated] += totals
        spins_bet[seated] += totals > 0
        curves[:, step + 1] = profits

        now = profits[seated].round(6)
        broke[seated] = now <= -table.bankroll
        seated = seated[(now <= table.target) & (now < player.target) & (-now < player.stop_loss)]

    # Whoever leaves with a stake in prison takes half of it.
    curves += (np.arange(table.play + 1) >= steps[:, None]) * prisoners.sum(axis=1, keepdims=True) / 2
    return Episodes(curves.round(6), steps, broke, spins_bet, staked, None if spins.law is None else expected)
