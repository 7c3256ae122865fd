from dataclasses import replace

import numpy as np
import pytest
from scipy import special

from playproof.spire.models.run_model import calibration
from playproof.spire.picks import load_engine
from playproof.spire.selfplay import learner
from playproof.spire.selfplay.calibrating import calibrate, fitted
from playproof.spire.selfplay.episodes import shard_of
from playproof.spire.selfplay.generations import Budget
from playproof.spire.selfplay.settings import DEFAULTS
from tests.spire.models.run_model.made_up import model_of, noisy, weighing
from tests.spire.run.playing import new_run
from tests.spire.selfplay.made_up import TINY, episode_of, first_floor, played, rig_gate, self_play


def floors(count, slope, first_shift, later_shift):
    rng = np.random.default_rng(0)
    log_odds, step = rng.normal(0, 2, count), rng.choice([0, 18, 56], count)
    won = rng.random(count) < special.expit(slope * log_odds + np.where(step, later_shift, first_shift))
    return log_odds, step, won


@pytest.mark.parametrize("weights", [(1, 0, 0), (0.8, 0.1, -0.6), (1.3, -0.5, 0.4)])
def test_the_fit_finds_how_the_runs_were_made(weights):
    assert fitted(*floors(40_000, *weights), np.arange(40_000), DEFAULTS) == pytest.approx(weights, abs=0.06)


def test_the_many_floors_of_one_run_are_the_evidence_of_one_run():
    """One lost run at even odds pulls by 1/2, against a precision of 4 and its own of 1/4."""
    lost = np.zeros(50), np.full(50, 20), np.zeros(50, bool)
    assert fitted(*lost, np.zeros(50), DEFAULTS) == pytest.approx([1, 0, -0.5 / 4.25], abs=0.001)


def test_runs_that_belie_the_network_do_not_reverse_its_choices():
    assert fitted(*floors(5000, -1, 0, 0), np.arange(5000), DEFAULTS)[0] > 0


@pytest.mark.parametrize(("dies_on", "sign"), [(None, 1), (1, -1)])
def test_wins_raise_the_chance_and_deaths_lower_it(dies_on, sign):
    shard = shard_of([played(episode_of(new_run(acts=1)), dies_on)])
    assert np.sign(calibrate(noisy().tables.params, [shard, shard], TINY)[calibration.NAME][1]) == sign


def test_a_floor_that_was_not_played_in_earnest_is_left_out():
    shard, params = first_floor(new_run()), noisy().tables.params
    won_by_luck = replace(shard, wild=~shard.wild, stages_passed=np.array([9]))
    alone, both = (calibrate(params, shards, TINY)[calibration.NAME] for shards in ([shard], [shard, won_by_luck]))
    assert both == pytest.approx(alone)


def test_a_calibrated_model_scales_and_shifts_its_log_odds():
    """Act 1 is two stages at even odds, and the first floor is one step of the 18 to Act 2."""
    params, view = weighing().tables.params, new_run(acts=1).view()
    assert model_of(params).win_chances([view]) == pytest.approx([1 / 4])
    calibrated = model_of(params | {calibration.NAME: np.array([2, 1.8, -3.6], "f")})
    assert calibrated.win_chances([view]) == pytest.approx([special.expit(2 * np.log(1 / 3) + 1.7 - 0.2)])


def test_the_gate_calibrates_the_output_and_further_training_starts_without_it(tmp_path, monkeypatch):
    rig_gate(monkeypatch, True)
    list(self_play(tmp_path / "a.model").run(Budget(generations=1), jobs=1))
    params = load_engine(str(tmp_path / "a.model")).tables.params
    assert params[calibration.NAME] == pytest.approx(calibration.IDENTITY, abs=0.5)
    assert (params[calibration.NAME] != calibration.IDENTITY).all()
    assert calibration.NAME not in learner.playable(learner.resumed_state(params, 1))
    assert self_play(tmp_path / "a.model").holding == "champion"
