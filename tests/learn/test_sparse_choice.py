import numpy as np
import pytest
from scipy import sparse

from playproof.learn.sparse_choice import Choices

WIDE = np.array([1e3, 0.5])


def coin(chosen):
    """Two options and a forbidden third. The first has the first feature, and none has the second."""
    inputs = np.tile([[1.0, 0.0], [0.0, 0.0], [0.0, 0.0]], (len(chosen), 1))
    return Choices(sparse.csr_array(inputs), np.tile([True, True, False], (len(chosen), 1)), np.array(chosen))


def test_the_weight_is_the_log_odds_of_the_choices_used():
    choices = coin(75 * [0] + 125 * [1])
    assert choices.fit(WIDE, np.arange(200) < 100) == pytest.approx([np.log(3), 0], abs=1e-3)


def test_errors_are_binomial_and_grow_where_a_group_chooses_alike():
    choices, weights = coin(50 * [0] + 50 * [1]), np.zeros(2)
    assert choices.errors(weights, WIDE, np.arange(100)) == pytest.approx([2 / np.sqrt(100), 0.5], abs=1e-4)
    assert choices.errors(weights, WIDE, np.arange(100) // 25) == pytest.approx([2 / np.sqrt(4), 0.5], abs=1e-4)
