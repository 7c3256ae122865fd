import numpy as np
import pytest

from playproof.base.errors import InputError
from playproof.learn.fitting import FitSettings, fit

START = {"level": np.zeros(1, np.float32)}


def squared(params, batch, key):
    return (params["level"] - batch["y"]) ** 2


def rows(*values):
    return {"y": np.array(values, np.float32)}


def test_fit_finds_the_mean_and_counts_a_short_last_batch():
    settings = FitSettings(epochs=300, batch_size=2, learning_rate=0.05, anneal=True)
    result = fit(START, squared, rows(1, 2, 3), rows(2, 4), settings)
    assert result.params["level"] == pytest.approx(2, abs=0.1)
    assert result.train_loss[-1] == pytest.approx(2 / 3, abs=0.02)
    assert result.validation_loss[-1] == pytest.approx(2, abs=0.4)


def test_early_stopping_returns_the_best_epoch():
    # Adam's first steps are one learning rate long, so the fifth lands on the validation value.
    settings = FitSettings(epochs=100, batch_size=1, learning_rate=0.1, keep_best=True, patience=3)
    result = fit(START, squared, rows(100), rows(0.5), settings)
    assert (result.epoch, len(result.train_loss)) == (5, 8)
    assert result.params["level"] == pytest.approx(0.5, abs=0.01)


def test_divergence_is_reported():
    with pytest.raises(InputError, match="Lower the learning rate"):
        fit(START, squared, rows(1), None, FitSettings(epochs=3, batch_size=1, learning_rate=1e30))
