import numpy as np
import pytest

from playproof.learn.choice import accuracy_interval, choice_loss, rescaled_log_loss


def test_forbidden_options_take_no_share():
    loss = choice_loss(np.array([[np.log(3), 0, 50]]), np.array([[True, True, False]]), np.array([0]))
    assert loss == pytest.approx([-np.log(3 / 4)])


@pytest.mark.parametrize("gap", [1e-6, 1, 1e300, np.inf])
def test_a_ranking_that_is_right_three_times_in_four_has_that_entropy(gap):
    loss = rescaled_log_loss(np.tile([gap, 0.0], (4, 1)), np.ones((4, 2), bool), np.array([0, 0, 0, 1]))
    assert loss == pytest.approx(-0.75 * np.log(0.75) - 0.25 * np.log(0.25))


def test_a_ranking_that_is_always_wrong_is_no_better_than_guessing():
    assert rescaled_log_loss(np.array([[1.0, 0, 0]]), np.ones((1, 3), bool), np.array([2])) == pytest.approx(np.log(3))


def test_independent_hits_get_the_clopper_pearson_interval():
    assert accuracy_interval(np.ones(10), np.arange(10)) == pytest.approx((0.025**0.1, 1))


@pytest.mark.parametrize("options", [3, 4, 5])
def test_a_hit_that_tied_options_share_counts_as_its_share(options):
    rows = np.arange(60)
    one_whole_hit_a_group = accuracy_interval(rows % options == 0, rows // options)
    assert accuracy_interval(np.full(60, 1 / options), rows // options) == pytest.approx(one_whole_hit_a_group)


@pytest.mark.parametrize("groups", [4, 40])
def test_the_interval_covers_the_truth_when_players_differ(groups):
    rng = np.random.default_rng(0)
    group = np.arange(groups).repeat(15)
    samples = (rng.random(len(group)) < rng.beta(3, 3, groups)[group] for _ in range(400))
    assert np.mean([low <= 0.5 <= high for low, high in (accuracy_interval(hits, group) for hits in samples)]) >= 0.93
