import numpy as np
import pytest

from playproof import InputError
from playproof.learn.dense import layer_sizes
from playproof.tictactoe import parse_games, score, train, training_arrays
from playproof.tictactoe.matches import sample_games
from playproof.tictactoe.recipes import RECIPES

X_WINS, DRAWN, UNFINISHED = [0, 3, 1, 4, 2], [0, 4, 8, 1, 7, 6, 2, 5, 3], [4, 0]


def test_plain_arrays_are_boards_and_one_hot_moves():
    arrays = training_arrays(parse_games([UNFINISHED]), "plain")
    assert arrays["inputs"].tolist() == [[0] * 9, [0, 0, 0, 0, 1, 0, 0, 0, 0]]
    assert (arrays["targets"] == np.eye(9)[UNFINISHED]).all()


def test_outcome_targets_are_2_for_the_winner_1_in_a_draw_and_minus_1_for_the_loser():
    targets = training_arrays(parse_games([X_WINS, DRAWN, UNFINISHED]), "outcome")["targets"]
    assert targets.sum(axis=1).tolist() == [2, -1, 2, -1, 2] + [1] * 9


def test_symmetries_turn_the_move_with_the_board():
    arrays = training_arrays(parse_games([[0, 1]]), "imitate")
    pairs = {
        (inputs[9:18].argmax(), cell)
        for inputs, played in zip(arrays["inputs"], arrays["played"], strict=True)
        for cell in np.flatnonzero(played)
        if inputs[9:18].any()
    }
    assert pairs == {(0, 1), (0, 3), (2, 1), (2, 5), (6, 3), (6, 7), (8, 5), (8, 7)}


def test_plain_is_the_tutorial_with_its_illegal_moves_and_leaky_validation():
    training = train(sample_games(300), "plain")
    assert layer_sizes(training.network.params) == [9, 24, 12, 9]
    assert len(training.history.train_loss) == 50
    assert score(training.network).illegal > 0.1
    assert training.overlap > 0.5


def test_the_huber_loss_is_quadratic_within_1_and_linear_beyond():
    params = {"weight0": np.zeros((9, 9)), "bias0": np.zeros(9)}
    batch = {"inputs": np.zeros((2, 9)), "targets": np.array([[0.5] * 9, [3] * 9])}
    assert RECIPES["plain"].loss(params, batch, None).tolist() == pytest.approx([0.125, 2.5])


@pytest.mark.parametrize(("skill", "objective", "optimal"), [(1, "imitate", 0.75), (0, "value", 0.9)])
def test_the_default_suits_its_objective_to_the_records(skill, objective, optimal):
    training = train(sample_games(1000, skill=skill), epochs=15)
    exact = score(training.network)
    assert (training.network.settings["recipe"], training.overlap, exact.illegal) == (objective, 0, 0)
    assert exact.optimal > optimal


def test_too_few_moves_are_refused():
    with pytest.raises(InputError, match="Too few moves to learn from: 2"):
        train(parse_games([UNFINISHED]))
