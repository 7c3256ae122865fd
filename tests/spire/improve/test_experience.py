from collections import Counter

import numpy as np
import pytest

from playproof.spire.arena.contestants import Contestant
from playproof.spire.arena.match import Rules
from playproof.spire.arena.playing import Agent
from playproof.spire.improve.experience import NO_FIGHT, Exploring, play_block, run_score
from playproof.spire.improve.learner import vocabulary_of
from playproof.spire.picks import choose, load_engine
from tests.spire.picks.made_up import offer


def test_experience_agrees_with_the_run_files_of_the_same_runs():
    rules, engine = Rules(acts=2, ascension=10, search="fast"), load_engine("random")
    vocabulary = vocabulary_of(rules.character)
    experience = play_block(engine, rules, vocabulary, 0, range(6))
    runs = [rules.start(number) for number in range(6)]
    Agent(Contestant("plain", engine), "fast").play(runs)

    assert experience.runs["won"].tolist() == [run.won for run in runs]
    assert experience.runs["length"].tolist() == [run.floor - run.won for run in runs]  # a win adds a floor unplayed
    assert experience.floors["died"].sum() == sum(run.killed_by is not None for run in runs) > 0
    for run, encounters in zip(runs, np.split(experience.floors["encounter"], np.cumsum(experience.runs["length"]))):  # noqa: B905
        noted = {(floor, vocabulary.encounters[row]) for floor, row in enumerate(encounters, 1) if row != NO_FIGHT}
        assert noted
        assert noted <= {(fight.floor, fight.enemies) for fight in run.record().damage_taken}


def test_exploring_spreads_its_share_evenly_over_the_options():
    picks = Counter(choose(Exploring(load_engine("skip"), 0.4, seed=0), 4000 * [offer("Dash", "Slice", "Blur")]))
    assert sorted(count / 4000 for count in picks.values()) == pytest.approx([0.1, 0.1, 0.1, 0.7], abs=0.02)


def test_a_win_scores_twice_what_the_best_loss_does():
    rules = Rules(acts=2)
    assert [run_score(True, 33, rules), run_score(False, 34, rules), run_score(False, 17, rules)] == [1, 0.5, 0.25]
