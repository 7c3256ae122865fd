import math

import numpy as np
import pytest
from scipy.stats import chisquare

from playproof.roulette.layouts import AMERICAN
from playproof.roulette.physics import Physics
from playproof.roulette.wheels import DealerWheel, FairWheel, simulate


def best_edge(wheel):
    return 36 * simulate(wheel, 2, "test", 0).true_chances(np.array([1])).max() - 1


def ranks_by_law(spins):
    """How often the ball landed in the likeliest pocket, the second likeliest and so on, and how often it should."""
    chances = spins.true_chances(np.arange(len(spins)))
    ranks = np.argsort(np.argsort(chances, axis=1), axis=1)[np.arange(len(spins)), spins.pockets]
    return np.bincount(ranks), np.sort(chances, axis=1).sum(axis=0)


@pytest.mark.parametrize(("spread", "edge"), [(None, 0.056), (12, 0.22), (8, 0.80), (4, 2.59)])
def test_the_best_edge_follows_the_dealers_spread(spread, edge):
    assert best_edge(DealerWheel(spread=spread)) == pytest.approx(edge, abs=0.001 if spread is None else 0.01)


def test_the_default_dealer_is_the_law_of_the_published_log(study_spins):
    seen, expected = ranks_by_law(DealerWheel().explain(study_spins))
    assert chisquare(seen, expected).pvalue > 0.01 > 1e-15 > chisquare(seen).pvalue


@pytest.mark.parametrize(
    "wheel",
    [
        FairWheel(layout=AMERICAN, bias={"00": 2}),
        DealerWheel(spread=8, dealer_every=90, forget=0.1),
        DealerWheel(layout=AMERICAN, physics=Physics(tilt=0.3)),
    ],
)
def test_spins_follow_the_law_that_they_carry(wheel):
    seen, expected = ranks_by_law(simulate(wheel, 20_000, "test", 0))
    assert chisquare(seen, expected).pvalue > 0.001 > chisquare(seen).pvalue


def test_a_steady_dealer_reverses_every_spin_unless_forgetful():
    assert simulate(DealerWheel(spread=0), 5, "test", 0).offsets.tolist() == [-416 % 37, 416 % 37] * 2 + [-416 % 37]
    offsets = simulate(DealerWheel(spread=0, forget=0.2), 5000, "test", 0).offsets
    assert np.mean(offsets[1:] == offsets[:-1]) == pytest.approx(0.2, abs=0.02)


def test_a_level_rim_matches_the_closed_form():
    physics = Physics()
    a, b, start = physics.drag, physics.friction, physics.launch_speed
    end = math.sqrt(9.81 * math.tan(physics.slope) / physics.rim_radius)
    time = (math.atan(start * math.sqrt(a / b)) - math.atan(end * math.sqrt(a / b))) / math.sqrt(a * b)
    angle = math.log((a * start**2 + b) / (a * end**2 + b)) / (2 * a)
    assert np.ravel(physics.leave_rim(np.array([start]))) == pytest.approx([time, angle, end], rel=0.005)


def test_tilt_leaves_a_part_of_the_rim_from_which_no_ball_drops():
    def sectors_used(tilt):
        angles = Physics(tilt=tilt).leave_rim(np.linspace(12, 18, 400))[1]
        return len(set((angles % math.tau / math.tau * 20).astype(int)))

    assert sectors_used(0.8) < 17 < sectors_used(0) == 20


def test_a_careless_launch_removes_the_edge():
    assert best_edge(DealerWheel(physics=Physics(launch_spread=0.1))) < 0 < best_edge(DealerWheel(physics=Physics()))
