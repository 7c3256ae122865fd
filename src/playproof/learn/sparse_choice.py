"""A linear choice model with many rare features. A normal prior on each weight lets it suit little data and much."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from playproof.learn.choice import log_chances
from playproof.learn.logistic import Floats

_MAX_STEPS = 300
_TOLERANCE = 1e-7
_TYPICAL_VARIANCE = 0.15  # of whether an option is chosen; it only sets the scale of the solver's steps


@dataclass(frozen=True)
class Choices:
    inputs: sparse.csr_array  # [choices * options, weights]
    allowed: NDArray[np.bool_]  # [choices, options]
    chosen: NDArray[np.intp]  # [choices]

    @cached_property
    def _squares(self) -> sparse.csr_array:
        return self.inputs.power(2)

    @cached_property
    def _taken(self) -> NDArray[np.bool_]:
        return np.asarray(self.chosen[:, None] == np.arange(self.allowed.shape[1]))

    def log_chances(self, weights: Floats) -> Floats:
        return np.asarray(log_chances((self.inputs @ weights).reshape(self.allowed.shape), self.allowed))

    def fit(self, prior_spread: Floats, used: NDArray[np.bool_]) -> Floats:
        """The likeliest weights, given the choices that are `used`. A weight that none informs stays at zero."""
        precision, taken = prior_spread**-2, self._taken & used[:, None]
        scale = (precision + _TYPICAL_VARIANCE * (self._squares.T @ (self.allowed & used[:, None]).ravel())) ** -0.5

        def cost_and_slope(scaled: Floats) -> tuple[float, Floats]:
            weights = scale * scaled
            logs = self.log_chances(weights)
            excess = np.exp(logs) * used[:, None] - taken
            cost = precision @ weights**2 / 2 - logs[taken].sum()
            return float(cost), scale * (self.inputs.T @ excess.ravel() + precision * weights)

        start = np.zeros(len(scale))
        found = optimize.minimize(
            cost_and_slope, start, jac=True, method="L-BFGS-B", options={"maxiter": _MAX_STEPS, "ftol": _TOLERANCE}
        )
        return np.asarray(scale * found.x)

    def errors(self, weights: Floats, prior_spread: Floats, groups: NDArray[np.intp]) -> Floats:
        """Each weight's standard error with the others held fixed: the model's own, or that by group if it is larger.

        A feature met in two groups can agree in both by luck, so the spread between groups alone would be too small.
        """
        chances = np.exp(self.log_chances(weights))
        means = self._summed(chances, np.arange(len(groups)))
        information = np.maximum(self._squares.T @ chances.ravel() - means.power(2).sum(axis=0), 0)
        between_groups = self._summed(chances - self._taken, groups).power(2).sum(axis=0)
        precision = prior_spread**-2
        return np.asarray(np.sqrt(np.maximum(information, between_groups) + precision) / (information + precision))

    def _summed(self, shares: Floats, groups: NDArray[np.intp]) -> sparse.csr_array:
        """[groups, weights]: the inputs of each group's options, weighted by `shares`."""
        places = np.repeat(groups, shares.shape[1]), np.arange(shares.size)
        return sparse.csr_array(sparse.csr_array((shares.ravel(), places)) @ self.inputs)
