import random

import numpy as np
import pytest

from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.improve import learner
from playproof.spire.improve.experience import Experience
from playproof.spire.picks import run_value
from playproof.spire.picks.run_value import Position, encode

SILENT = Character.SILENT


@pytest.mark.parametrize(
    ("trace", "expected"), [(1, [1, 1, 1, 0, 0]), (0, [0.4, 0.6, 1, 0.2, 0]), (0.5, [0.6, 0.8, 1, 0.1, 0])]
)
def test_returns_blend_later_estimates_of_the_same_run_with_its_ending(trace, expected):
    estimates = np.array([0.9, 0.4, 0.6, 0.9, 0.2])
    assert learner.returns(estimates, np.array([3, 2]), np.array([1.0, 0.0]), trace) == pytest.approx(expected)


def test_it_credits_the_card_that_causes_wins_and_not_the_one_that_winners_go_on_to_take():
    """Slice halves a fight's cost and wins runs. Footwork does nothing, and only the fight's survivors take it."""
    rng, vocabulary = random.Random(0), learner.vocabulary_of(SILENT)
    positions, costs, lengths, scores = [], [], [], []
    for _ in range(1500):
        helped = rng.random() < 0.5
        deck = SILENT.starting_deck() + (DeckCard("Slice"),) * helped
        survived = rng.random() < (0.8 if helped else 0.4)
        decks = [deck, deck + (DeckCard("Footwork"),) * (rng.random() < 0.7)][: 1 + survived]
        positions += [Position(held, (), 1 + 14 * at, 70, 70, 99, None, 0) for at, held in enumerate(decks)]
        costs += [rng.expovariate(1 / (10 if helped else 20)) for _ in decks]
        lengths.append(len(decks))
        scores.append(survived and rng.random() < 0.9)
    fights = {"encounter": np.zeros(len(costs), "i"), "cost": np.array(costs, "f"), "died": np.zeros(len(costs), bool)}
    runs = {"length": np.array(lengths), "score": np.array(scores, "f")}
    experience = Experience(encode(positions, vocabulary) | fights, runs)

    generator = np.random.default_rng(0)
    network = learner.first_guess(vocabulary, generator)
    network = learner.study(network, experience, 60, generator, lambda _: None, fresh=True)

    decks = [SILENT.starting_deck() + added for added in ((), (DeckCard("Slice"),), (DeckCard("Footwork"),))]
    rows = encode([Position(deck, (), 1, 70, 70, 99, None, 0) for deck in decks], vocabulary)
    assert run_value.values(network, rows) == pytest.approx([0.36, 0.72, 0.36], abs=0.08)
    log_costs = run_value.log_cost(network, run_value.strengths(network, rows, np), np.zeros(3, int))
    assert 10 * np.exp(log_costs) == pytest.approx([20, 10, 20], rel=0.15)
