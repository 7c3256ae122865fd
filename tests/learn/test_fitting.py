import jax
import numpy as np
import pytest

from playproof.base.errors import InputError
from playproof.learn import checkpoint
from playproof.learn.checkpoint import Checkpoint
from playproof.learn.fitting import Chunks, FitSettings, fit
from tests import faults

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


def in_chunks(*chunks):
    return Chunks(len(chunks), max(map(len, chunks)), lambda first: (rows(*chunk) for chunk in chunks[first:]))


def test_chunks_of_any_sizes_count_each_row_once():
    chunks = in_chunks([1], [2, 3, 4, 5, 6], [7, 8])
    result = fit(START, squared, chunks, None, FitSettings(epochs=1, batch_size=2, learning_rate=0))
    assert result.train_loss == [pytest.approx(sum(value**2 for value in range(1, 9)) / 8)]


def test_fitting_goes_on_from_any_chunk_to_the_same_result(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    settings = FitSettings(epochs=2, batch_size=2, learning_rate=0.1, anneal=True, keep_best=True)

    def noisy(params, batch, key):
        return squared(params, batch, key) * (1 if key is None else jax.random.uniform(key))

    def fitted():
        shares, kept = [], Checkpoint(tmp_path / "a.model", "job")
        chunks = in_chunks([1, 2, 3], [4, 5, 6, 7])
        result = fit(START, noisy, chunks, rows(0.3), settings, advance=shares.append, checkpoint=kept)
        return (result.params["level"].item(), result.epoch, result.train_loss, result.validation_loss), shares

    whole, _ = fitted()
    assert whole[1] == 1
    (tmp_path / "a.model.training").unlink()
    for moment in faults.killed_at_every_write(tmp_path, fitted):
        if moment % 2 == 0 < moment:  # in the middle of writing a checkpoint, with an earlier one in place
            assert fitted() == (whole, [moment / 8] + [1 / 4] * (4 - moment // 2))
