import numpy as np
import pytest

from playproof.learn.logistic import CalibrationBin, Logistic, auc, auc_interval, calibration, fit_logistic, sigmoid


def test_a_two_by_two_table_gives_its_log_odds_ratio_and_woolfs_error():
    held = np.repeat([0, 0, 1, 1], [80, 20, 40, 60])
    won = np.repeat([0, 1, 0, 1], [80, 20, 40, 60])
    fit = fit_logistic(np.c_[np.ones(200), held].astype(np.float32), won, np.arange(200), Logistic.prior([1000, 1000]))
    assert fit.weights == pytest.approx([np.log(20 / 80), np.log(6)], abs=1e-3)
    assert fit.errors[1] == pytest.approx(np.sqrt(1 / 80 + 1 / 20 + 1 / 40 + 1 / 60), abs=1e-3)


def test_repeating_a_groups_rows_adds_no_certainty():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(100, 3)).astype(np.float32)
    won = rng.random(100) < sigmoid(inputs[:, 0])
    once = fit_logistic(inputs, won, np.arange(100), Logistic.prior([1] * 3))
    often = fit_logistic(inputs.repeat(30, axis=0), won.repeat(30), np.arange(100).repeat(30), Logistic.prior([1] * 3))
    assert often.weights == pytest.approx(once.weights, abs=1e-4)
    assert often.errors == pytest.approx(once.errors, abs=1e-4)


def test_intervals_cover_the_truth_when_rows_are_alike_within_groups():
    rng = np.random.default_rng(1)
    covered = []
    for _ in range(100):
        truth = rng.normal(0, 0.5, 4)
        inputs = rng.normal(size=(150, 4)).astype(np.float32)
        won = rng.random(150) < sigmoid(inputs @ truth)
        group = np.arange(150).repeat(rng.integers(1, 20, 150))
        fit = fit_logistic(inputs[group], won[group], group, Logistic.prior([0.5] * 4))
        covered += list(np.abs(fit.weights - truth) < 1.96 * fit.errors)
    assert 0.91 <= np.mean(covered) <= 0.99


def test_a_weight_without_evidence_keeps_its_prior_and_separable_data_stays_finite():
    inputs = np.array([[1, 0], [-1, 0]] * 10, np.float32)
    fit = fit_logistic(inputs, [1, 0] * 10, np.arange(20), Logistic.prior([10, 0.3]))
    assert 0 < fit.weights[0] < 20
    assert (fit.weights[1], fit.errors[1]) == pytest.approx((0, 0.3))


def test_chunk_after_chunk_gives_nearly_the_fit_to_all():
    rng = np.random.default_rng(3)
    inputs = np.c_[np.ones(20_000), rng.poisson(0.1, (20_000, 20))].astype(np.float32)
    won = rng.random(20_000) < sigmoid(inputs @ [-2, *rng.normal(0, 0.25, 20)])
    fit = prior = Logistic.prior([5] + [0.25] * 20)
    for chunk in np.split(np.arange(20_000), 8):
        fit = fit_logistic(inputs[chunk], won[chunk], chunk, fit)
    exact = fit_logistic(inputs, won, np.arange(20_000), prior)
    assert np.abs((fit.weights - exact.weights) / exact.errors).max() < 0.2
    assert fit.errors == pytest.approx(exact.errors, rel=0.1)


def test_auc_counts_ordered_pairs_and_half_of_each_tie():
    assert auc([1, 2, 2, 3], [0, 0, 1, 1]) == 3.5 / 4
    assert auc([1, 2], [1, 1]) is None


def test_the_auc_interval_resamples_groups():
    rng = np.random.default_rng(2)
    won = np.arange(60) % 2
    scores = won + rng.normal(size=60)
    group = np.arange(60).repeat(20)
    assert auc_interval(scores[group], won[group], group) == pytest.approx(auc_interval(scores, won, np.arange(60)))
    assert auc_interval(scores[:6], won[:6], np.arange(6)) == (0, 1)


def test_calibration_keeps_equal_forecasts_together():
    assert calibration([0.25] * 4 + [0.5] * 2, [1, 0, 0, 0, 1, 1]) == [
        CalibrationBin(0.25, 0.25, 4),
        CalibrationBin(0.5, 1.0, 2),
    ]
