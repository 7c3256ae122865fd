"""Fitting a network's calibration to runs that it played in earnest, and has not trained on."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from playproof.learn.dense import Array, Params
from playproof.learn.logistic import Logistic, fit_logistic
from playproof.spire.models.run_model import calibration, network
from playproof.spire.selfplay import learner
from playproof.spire.selfplay.samples import samples_of
from playproof.spire.selfplay.settings import Settings
from playproof.spire.selfplay.shards import Shard

_SUREST = 1e-6  # about as near to 1 as a float32 comes
_LEAST_SLOPE = 0.5  # even runs that belie the network must not turn its choices round


def calibrate(params: Params, shards: Sequence[Shard], settings: Settings) -> Params:
    log_odds, step, won, firsts = map(
        np.concatenate, zip(*(_floors(params, one, settings) for one in shards), strict=True)
    )
    return params | {calibration.NAME: fitted(log_odds, step, won, np.cumsum(firsts), settings)}


def fitted(log_odds: Array, step: Array, won: Array, runs: Array, settings: Settings) -> Array:
    """From a row for each floor. Few runs leave it near the identity."""
    prior = Logistic.prior(settings.calibration_spreads, calibration.IDENTITY)
    slope, *shifts = fit_logistic(calibration.terms(log_odds, step), won, runs, prior).weights
    return np.array([max(slope, _LEAST_SLOPE), *shifts], np.float32)


def _floors(params: Params, shard: Shard, settings: Settings) -> list[Array]:
    """For each: the network's log odds of a win, the step, whether the run was won, and whether it begins there."""
    chances, _ = learner.predict(params, samples_of(shard), settings.batch_size)
    log_odds = special.logit(chances[:, -1].clip(_SUREST, 1 - _SUREST))
    won = np.repeat(shard.stages_passed == network.STAGES, shard.lengths)
    firsts = np.diff(np.repeat(np.arange(len(shard.lengths)), shard.lengths), prepend=-1)
    return [column[~shard.wild] for column in (log_odds, shard.step, won, firsts)]
