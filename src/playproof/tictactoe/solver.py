"""The whole game, solved by minimax. It judges players, and never supplies a training target."""

from functools import cache
from typing import NamedTuple

import numpy as np

from playproof.learn.dense import Array
from playproof.tictactoe.rules import EMPTY, place, positions, result

OVER = -1


class Tree(NamedTuple):
    """Arrays with a row for each position. Row 0 is the empty board."""

    boards: Array
    movers: Array
    following: Array
    """[position, cell]: the row that the move leads to, or OVER."""
    values: Array
    """[position, cell]: 1, 0 or -1 if the mover then wins, draws or loses with best play; -inf if the cell is taken."""


@cache
def solve() -> Tree:
    rows = {board: row for row, (board, _) in enumerate(positions())}
    following = np.full((len(rows), 9), OVER)
    values = np.full((len(rows), 9), -np.inf)
    worth = [0] * len(rows)
    for board, mover in reversed(positions()):
        row, outcomes = rows[board], []
        for cell in (cell for cell in range(9) if board[cell] == EMPTY):
            after = place(board, mover, cell)
            ending = result(after)
            following[row, cell] = rows.get(after, OVER)
            outcomes.append(-worth[rows[after]] if ending is None else ending * mover)
            values[row, cell] = outcomes[-1]
        worth[row] = max(outcomes)
    boards, movers = zip(*positions(), strict=True)
    return Tree(np.array(boards), np.array(movers), following, values)
