import numpy as np

from playproof.learn import dense
from playproof.learn.dqn import Round
from playproof.tictactoe import improve, score, selfplay
from playproof.tictactoe.players import Network


def test_self_play_from_a_raw_network_ends_flawless():
    start = Network("raw", dense.initial([9, 24, 12, 9], np.random.default_rng(0)))
    exact = score(improve(start, seed=3).network)
    assert (exact.unbeatable, exact.optimal) == (True, 1)


def test_the_best_round_is_kept_when_later_ones_slip_back(monkeypatch):
    drawn = [dense.initial([27, *selfplay.LAYERS, 9], np.random.default_rng(seed)) for seed in range(3)]
    worst, middle, best = sorted(drawn, key=lambda params: score(Network("masked", params)).optimal)
    monkeypatch.setattr(selfplay, "q_learn", lambda *_, seed: iter([Round(best, 1, 0), Round(worst, 2, 0)]))
    assert improve(Network("masked", middle)).network.params is best
