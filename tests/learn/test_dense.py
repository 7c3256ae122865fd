import numpy as np

from playproof.learn import dense


def test_forward_applies_relu_between_layers_only():
    params = {
        "weight0": np.array([[1, -1]]),
        "bias0": np.zeros(2),
        "weight1": np.array([[2], [3]]),
        "bias1": -np.ones(1),
    }
    assert dense.forward(params, np.array([[2], [-2], [0]])).tolist() == [[3], [5], [-1]]


def test_initial_weights_are_he_uniform():
    params = dense.initial([24, 500, 9], np.random.default_rng(0), "head.")
    assert 0.49 < np.abs(params["head.weight0"]).max() <= 0.5
    assert dense.layer_sizes(params, "head.") == [24, 500, 9]
    assert dense.count_parameters(params) == 25 * 500 + 501 * 9


def test_arrays_that_do_not_chain_have_no_sizes():
    params = dense.initial([2, 3, 4], np.random.default_rng(0))
    assert dense.layer_sizes({**params, "weight1": np.zeros((5, 4))}) == []
