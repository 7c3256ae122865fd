from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from playproof.learn import dense
from playproof.learn.dqn import DqnSettings, q_learn


class Nim(NamedTuple):
    """Take one or two stones. Whoever takes the last is paid."""

    prize: float

    def start(self, key, count):
        return jax.random.randint(key, (count,), 1, 5)

    def observe(self, states):
        return jax.nn.one_hot(states - 1, 4), states[:, None] >= jnp.array([1, 2])

    def step(self, states, actions, key):
        left = states - actions - 1
        return left, (left == 0) * self.prize, left == 0


@pytest.mark.parametrize(
    ("alternating", "expected"),
    [(False, [[1, 2], [1, 1], [0.5, 1]]), (True, [[-1, 2], [-1, -1], [0.5, -1]])],
)
def test_values_converge_to_the_bellman_solution(alternating, expected):
    settings = DqnSettings(rounds=20, memory=4, discount=0.5, alternating=alternating, learning_rate=0.03)
    params = dense.initial([4, 2], np.random.default_rng(0))
    params["weight0"][0, 1] = 100  # Taking two of one stone is not allowed, so it must never reach a target.
    *_, last = q_learn(Nim(2.0), params, settings)
    assert last.updates == 2000
    assert dense.forward(last.params, np.eye(4))[1:] == pytest.approx(np.array(expected), abs=0.02)
