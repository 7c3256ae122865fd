"""Platt scaling of a run model's win chance. It keeps the order of the options on a floor.

A network is too sure of decks that it has not trained on, and the agent drafts what its network overrates. That second
error is nil before the first choice, so the shift moves from one value to another in the course of Act 1.
"""

import numpy as np

from playproof.learn.dense import Array, Params
from playproof.spire.models.run_model.position import FIRST_STEPS

NAME = "calibration"
"""Of the weights, which only a network that has played a gate has: the slope, the first shift and the later one."""
IDENTITY = np.array([1, 0, 0], np.float32)


def terms(log_odds: Array, step: Array) -> Array:
    """[positions, 3]: what the weights multiply."""
    drafted = np.minimum(step / FIRST_STEPS[1], 1)
    return np.stack([log_odds, 1 - drafted, drafted], axis=1)


def calibrated(params: Params, log_odds: Array, step: Array) -> Array:
    return terms(log_odds, step) @ params[NAME] if NAME in params else log_odds
