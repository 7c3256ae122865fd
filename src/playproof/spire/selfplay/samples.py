"""From a shard to what the network is given and what it should say."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from playproof.learn.dense import Array
from playproof.spire.models.run_model import foes, routes, tokens
from playproof.spire.models.run_model.position import STAGE_ENDS, stages_ahead
from playproof.spire.selfplay.settings import Settings
from playproof.spire.selfplay.shards import NONE, Shard

_DETAIL, _BELT, _BOSS = 1, 2, 4
_HIDDEN_WITH = np.zeros(len(tokens.NAMES), np.uint8)
_HIDDEN_WITH[tokens.DETAILS], _HIDDEN_WITH[tokens.BELT], _HIDDEN_WITH[tokens.BOSS.span] = _DETAIL, _BELT, _BOSS
_MAPS_AT_ONCE = 256
_MOST_PRECISION = 60  # times that of a plain win or loss


@dataclass(frozen=True)
class Samples:
    """A row for each position."""

    holdings: Any  # SciPy CSR matrices of the tokens' weights
    context: Any
    arrays: dict[str, Array]

    def __len__(self) -> int:
        return int(self.holdings.shape[0])

    def __getitem__(self, rows: Array) -> "Samples":
        return Samples(self.holdings[rows], self.context[rows], {name: one[rows] for name, one in self.arrays.items()})


def samples_of(shard: Shard) -> Samples:
    starts = np.cumulative_sum(shard.sizes, dtype=np.int32, include_initial=True)
    entries = shard.weights.astype(np.float32), shard.tokens.astype(np.int32), starts
    written = sparse.csr_array(entries, shape=(len(shard.sizes), len(tokens.NAMES)))
    route, rooms = np.zeros((len(shard.room), len(routes.NAMES)), np.float32), shard.maps[:1, ..., 0].size
    for first in range(0, len(shard.maps), _MAPS_AT_ONCE):
        found = routes.features(shard.maps[first : first + _MAPS_AT_ONCE]).reshape(-1, len(routes.NAMES))
        here = np.flatnonzero((shard.room >= first * rooms) & (shard.room < first * rooms + len(found)))
        route[here] = found[shard.room[here] - first * rooms]
    ahead = stages_ahead(shard.step, shard.ascension, shard.acts)
    arrays = {
        "route": route,
        "step": shard.step,
        "foes": _foes(shard.step, written[:, tokens.BOSS.span]),
        "vitals": shard.vitals.astype(np.float32),
        "locked_out": shard.locked_out,
        "ahead": ahead,
        "weights": (ahead & ~shard.wild[:, None]).astype(np.float32),  # of each stage, in the loss
        "encounter": shard.encounter.astype(np.int32),
        "fought": shard.encounter != NONE,
        "burning": shard.burning,
        "fight": shard.fight.astype(np.float32),
    }
    return Samples(written[:, : tokens.HOLDINGS], written[:, tokens.HOLDINGS :], arrays)


def _foes(step: Array, bosses: Any) -> Array:
    return foes.ahead(step, (bosses @ np.arange(1, bosses.shape[1] + 1)).astype(np.int32) + foes.UNKNOWN)


def partly_hidden(samples: Samples, settings: Settings, rng: np.random.Generator) -> Samples:
    """Some positions lose what a typed question or a run file would not show, and keep their targets."""
    details, belt, boss, foe = rng.random((4, len(samples)))
    details, boss = details < settings.hidden_details, boss < settings.hidden_boss
    belt = details & (belt < settings.hidden_belt)
    hidden = (_DETAIL * details + _BELT * belt + _BOSS * boss).astype(np.uint8)

    def without(matrix: Any, first_token: int) -> Any:
        kept = np.repeat(hidden, np.diff(matrix.indptr)) & _HIDDEN_WITH[first_token:][matrix.indices] == 0
        return sparse.csr_array((matrix.data * kept, matrix.indices, matrix.indptr), shape=matrix.shape)

    rows = np.concatenate([np.flatnonzero(details), np.flatnonzero(belt)])
    columns = np.repeat([tokens.NO_DETAILS, tokens.NO_BELT], [details.sum(), belt.sum()]) - tokens.HOLDINGS
    flags = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=samples.context.shape)
    arrays = samples.arrays | {"route": samples.arrays["route"] * ~details[:, None]}
    arrays["locked_out"] = arrays["locked_out"] & ~details
    arrays["foes"] = np.where(boss[:, None], foes.ahead(arrays["step"], np.array(foes.UNKNOWN)), arrays["foes"])
    arrays["encounter"] = np.where(foe < settings.hidden_foe, foes.POOL_OF[arrays["encounter"]], arrays["encounter"])
    flags -= flags.multiply(samples.context)  # where they are set already
    return Samples(without(samples.holdings, 0), without(samples.context, tokens.HOLDINGS) + flags, arrays)


def lambda_returns(chances: Array, shard: Shard, td_lambda: float) -> Array:
    """[positions, stages]: the chance of getting past each stage, as a blend of later estimates and of the ending.

    `chances` are the estimates. The blend stops at a position whose floor was wild.
    """
    last = np.cumsum(shard.lengths) - 1
    returns = np.empty_like(chances)
    returns[last] = np.arange(len(STAGE_ENDS)) < shard.stages_passed[:, None]
    onward = np.where(shard.wild, 0, td_lambda).astype(np.float32)[:, None]
    for left in range(1, int(shard.lengths.max())):
        rows = last[shard.lengths > left] - left
        returns[rows] = onward[rows + 1] * returns[rows + 1] + (1 - onward[rows + 1]) * chances[rows + 1]
    return returns


def stage_weights(chances: Array, samples: Samples, steps: Array, power: float) -> Array:
    """[positions, stages]: the weight of each in the loss, by how precise its targets are.

    A near stage's target is little better than a coin toss. A far one's is made of estimates, and is tens of times as
    precise, but with equal weights it drowns in the near one's noise. Then what pays off late is undervalued.
    """
    counted, returns = samples.arrays["weights"] > 0, samples.arrays["returns"]
    reaching, expected = (np.pad(one[:, :-1], ((0, 0), (1, 0)), constant_values=1) for one in (returns, chances))
    passing = chances / np.maximum(expected, 1e-9)
    by_step = sparse.csr_array((np.ones(len(steps)), (steps, np.arange(len(steps)))))
    of_tosses = by_step @ (counted * reaching * passing * (1 - passing)) + 1
    of_targets = by_step @ (counted * (reaching * passing - returns) ** 2) + 1 / 4
    weights = np.clip(of_tosses / of_targets, 1, _MOST_PRECISION)[steps] ** power * counted
    return (weights / np.sqrt(weights[counted].mean())).astype(np.float32)
