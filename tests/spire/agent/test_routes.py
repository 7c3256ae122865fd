import numpy as np
import pytest

from playproof.spire.agent import RulePolicy, ratings
from playproof.spire.agent.hp_values import before_fight, before_healing
from playproof.spire.content.cards import CARDS
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.relics import RELICS
from playproof.spire.run.map import Map, Node, Room
from tests.spire.run.playing import new_run


def chosen_path(*paths, **start):
    """Which of these separate paths to the boss, such as "ME?R", the policy sets out on."""
    height = len(paths[0])
    rows = [
        tuple(Node(x, y, Room(path[y]), (x if y + 1 < height else 0,)) for x, path in enumerate(paths))
        for y in range(height)
    ]
    run = new_run(**{"acts": 3, "act": 2} | start)
    run.map = Map((*rows, (Node(0, height, Room.BOSS, ()),)))
    return paths[RulePolicy().choose(run.view()).node.x]


def test_an_elite_is_for_the_healthy():
    assert chosen_path("ERRR", "?RRR", hp=100, max_hp=100, act=1) == "ERRR"
    assert chosen_path("ERRR", "?RRR", hp=30, max_hp=100, act=1) == "?RRR"


def test_a_shop_is_for_the_rich():
    assert chosen_path("??$R", "???R", hp=70, gold=400) == "??$R"
    assert chosen_path("??$R", "???R", hp=70, gold=10) == "???R"


def test_the_same_gold_is_not_spent_twice():
    assert chosen_path("$$$R", "$??R", hp=70, gold=400) == "$??R"


def test_it_sees_a_rest_site_at_the_far_end_of_the_map():
    assert chosen_path("?" * 12 + "M", "?" * 12 + "R", hp=45) == "?" * 12 + "R"


@pytest.mark.parametrize("paths", [("M?R", "?MR"), ("?MR", "M?R")])
def test_of_two_paths_with_the_same_fights_it_takes_the_first_however_the_sums_round(paths):
    assert {chosen_path(*paths, hp=hp) for hp in range(10, 70)} == {paths[0]}


def test_a_fight_costs_its_mean_damage():
    hp_left = before_fight(np.arange(201.0), 20, 0.5)
    assert 200 - hp_left[200] == pytest.approx(20, abs=0.2)


def test_healing_stops_at_max_hp_and_raises_nobody_from_the_dead():
    assert before_healing(np.arange(6.0), 3).tolist() == [0, 4, 5, 5, 5, 5]
    assert before_healing(np.arange(6.0), -3).tolist() == [0, 0, 0, 0, 1, 2]


def test_the_ratings_name_only_real_things():
    assert ratings.CARD.keys() | ratings.UPGRADE.keys() <= CARDS.keys()
    assert ratings.RELIC.keys() | ratings.RELIC_WITH.keys() | ratings.ENERGY_RELICS <= RELICS.keys()
    assert ratings.POTION.keys() <= POTIONS.keys()
