from collections import Counter

import numpy as np
import pytest
from scipy.stats import binom, multinomial

from playproof.judge import hashed_seed, mean_interval


def covers(scores, bounds, mean, **options):
    low, high = mean_interval(scores, bounds, **options)
    return low <= mean <= high


@pytest.mark.parametrize(
    ("wins", "games", "published"),
    [(81, 263, (0.2535, 0.3682)), (15, 148, (0.0598, 0.1644)), (0, 20, (0.0, 0.2005)), (1, 29, (0.0018, 0.1963))],
)
def test_a_win_rate_gets_the_corrected_wilson_interval(wins, games, published):
    """The examples of Newcombe, Statistics in Medicine 17 (1998)."""
    assert mean_interval([1] * wins + [0] * (games - wins)) == pytest.approx(published, abs=1e-4)


def test_a_win_rate_is_covered_however_rare_wins_are():
    intervals = np.array([mean_interval([1] * wins + [0] * (50 - wins)) for wins in range(51)])
    for rate in np.linspace(0.001, 0.999, 500):
        covered = (intervals[:, 0] <= rate) & (rate <= intervals[:, 1])
        assert binom.pmf(np.arange(51), 50, rate)[covered].sum() >= 0.945


def test_a_difference_is_covered_when_nearly_all_pairs_tie():
    outcomes = [(up, down, 50 - up - down) for up in range(14) for down in range(7)]
    intervals = np.array([mean_interval(np.repeat([1, -1, 0], counts), (-1, 1)) for counts in outcomes])
    for up, down in [(0.01, 0), (0.04, 0), (0.08, 0), (0.02, 0.02), (0.06, 0.01), (0.003, 0.02)]:
        covered = (intervals[:, 0] <= up - down) & (up - down <= intervals[:, 1])
        assert multinomial.pmf(outcomes, 50, [up, down, 1 - up - down])[covered].sum() >= 0.95


@pytest.mark.parametrize(
    ("values", "chances", "bounds"),
    [
        pytest.param([0, 34, -1], [0.96, 0.03, 0.01], (-50, 50), id="floors that rarely differ"),
        pytest.param([1, 0.5, 0], [0.02, 0.95, 0.03], (0, 1), id="mostly drawn games"),
        pytest.param([10, -630], [0.98, 0.02], (-1000, 2000), id="a martingale's profit"),
        pytest.param(range(1, 18), [1 / 17] * 17, (0, 17), id="spread floors"),
    ],
)
def test_bounded_scores_are_covered(values, chances, bounds):
    samples = np.random.default_rng(0).choice(values, (200, 50), p=chances)
    distinct = Counter(map(tuple, np.sort(samples)))
    mean = np.dot(values, chances)
    assert sum(count for sample, count in distinct.items() if covers(sample, bounds, mean)) >= 186


def test_a_large_sample_gets_the_normal_interval():
    scores = np.random.default_rng(0).normal(20, 5, 5000).round()
    low, high = mean_interval(scores, (-50, 100))
    assert (high - low) / 2 == pytest.approx(1.96 * scores.std() / 5000**0.5, rel=0.1)


def test_only_the_sequence_survives_repeated_looks():
    runs = np.random.default_rng(0).choice([-1, 0, 1], (40, 4000), p=[0.15, 0.7, 0.15])
    looks = np.geomspace(20, 4000, 16).astype(int)

    def false_verdicts(**options):
        return sum(not all(covers(run[:look], (-1, 1), 0, **options) for look in looks) for run in runs)

    assert false_verdicts(sequential=True) <= 2 < false_verdicts()


def test_the_sequence_is_less_than_twice_as_wide():
    scores = np.repeat([-1, 0, 1], [150, 650, 200])
    assert 1 < np.ptp(mean_interval(scores, (-1, 1), sequential=True)) / np.ptp(mean_interval(scores, (-1, 1))) < 2


def test_neighbouring_seeds_and_other_purposes_share_nothing():
    seeds = sorted(hashed_seed(purpose, number) for purpose in ("training", "verdict") for number in range(1000))
    assert min(np.diff(np.array(seeds, dtype=np.uint64))) > 1000
    assert 2**63 < seeds[-1] < 2**64
