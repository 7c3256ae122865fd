"""The three fights that the run model forecasts in every position, as a player asks "am I ready for...?"

They are an elite of this act, its boss, and a far boss: that of Act 2 in Act 1, and then the Heart. A foe is a row of
`MIXTURES`: an encounter, or the mean of a pool where it is not known which will come.
"""

import numpy as np

from playproof.learn.dense import Array
from playproof.spire.models.run_model import tokens
from playproof.spire.run.dungeon import ACTS, THE_ENDING

COUNT = 3
BOSS = 1  # the place of this act's boss among them
UNKNOWN = -1  # in place of a boss
_LAST_STEPS = 16, 33, 51  # on which each act's boss is still ahead

_POOLS = [
    *(tuple(act.elites.weights) for act in ACTS),
    THE_ENDING.elites[:1],
    *(act.bosses for act in ACTS),
    THE_ENDING.bosses[:1],
]
_ELITES, _BOSSES = len(tokens.ENCOUNTER) + np.arange(len(_POOLS)).reshape(2, -1)
_FAR_BOSSES = _BOSSES[[1, 3, 3, 3]]
_MEMBERS = np.array([[encounter in pool for encounter in tokens.ENCOUNTER] for pool in _POOLS])

MIXTURES = np.vstack([np.eye(len(tokens.ENCOUNTER)), _MEMBERS / _MEMBERS.sum(axis=1, keepdims=True)]).astype(np.float32)
"""[foes, encounters]"""
POOL_OF = np.where(
    _MEMBERS.any(axis=0), len(tokens.ENCOUNTER) + _MEMBERS.argmax(axis=0), np.arange(len(tokens.ENCOUNTER))
)
"""For each encounter, the foe that stands for its pool. One that is in none stands for itself."""


def ahead(step: Array, boss: Array) -> Array:
    """[positions, COUNT]"""
    act = np.searchsorted(_LAST_STEPS, step)
    return np.stack([_ELITES[act], np.where(boss == UNKNOWN, _BOSSES[act], boss), _FAR_BOSSES[act]], axis=1)
