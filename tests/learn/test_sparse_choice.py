import numpy as np
import pytest
from scipy import sparse

from playproof.learn.sparse_choice import Choices

WIDE = np.array([1e3, 0.5])


def coin(chosen, twin=0):
    """Two options and a forbidden third. The first has the first feature, and `twin` as the second."""
    inputs = np.tile([[1.0, twin], [0.0, 0.0], [0.0, 0.0]], (len(chosen), 1))
    return Choices(sparse.csr_array(inputs), np.tile([True, True, False], (len(chosen), 1)), np.array(chosen))


def test_the_weight_is_the_log_odds_of_the_choices_used():
    choices = coin(75 * [0] + 125 * [1])
    assert choices.fit(WIDE, np.arange(200) < 100) == pytest.approx([np.log(3), 0], abs=1e-3)


@pytest.mark.parametrize("groups", [100, 4])
@pytest.mark.parametrize("twin", [0, 1])
def test_the_error_is_binomial_in_the_groups_however_many_features_say_the_same(groups, twin):
    choices, seen = coin(50 * [0] + 50 * [1], twin), np.array([1, twin])
    errors, ties = choices.uncertainty(
        np.zeros(2), WIDE, np.arange(100) * groups // 100, np.array([0, 0]), np.array([True, False])
    )
    assert ((seen * errors) ** 2).sum() - (seen @ ties) ** 2 == pytest.approx(4 / groups, rel=1e-3)
