import math

import numpy as np
import pytest
from msgspec.structs import replace

from playproof.spire.models.run_model import foes, network, tokens
from playproof.spire.run.map import ROWS
from playproof.spire.run.state import Phase
from tests.spire.models.run_model.made_up import model_of, weighing
from tests.spire.run.playing import new_run

ACT_2_BOSSES = {"Automaton", "Collector", "Champ"}
ACT_3_ELITES = {"Giant Head", "Nemesis", "Reptomancer"}


def members(foe):
    return {name for name, share in zip(tokens.ENCOUNTER, foes.MIXTURES[foe], strict=True) if share}


@pytest.mark.parametrize(
    ("step", "boss", "expected"),
    [
        (16, "Hexaghost", [{"Gremlin Nob", "Lagavulin", "3 Sentries"}, {"Hexaghost"}, ACT_2_BOSSES]),
        (17, None, [{"Gremlin Leader", "Slavers", "Book of Stabbing"}, ACT_2_BOSSES, {"The Heart"}]),
        (51, None, [ACT_3_ELITES, {"Awakened One", "Time Eater", "Donu and Deca"}, {"The Heart"}]),
        (53, None, [{"Shield and Spear"}, {"The Heart"}, {"The Heart"}]),
    ],
)
def test_the_foes_ahead_are_an_elite_the_boss_or_its_pool_and_a_far_boss(step, boss, expected):
    (ahead,) = foes.ahead(np.array([step]), np.array([tokens.ENCOUNTER.get(boss, foes.UNKNOWN)]))
    assert list(map(members, ahead)) == expected


def test_the_forecast_for_the_boss_that_is_shown_lowers_the_odds_of_its_stage():
    view = new_run(acts=1).view()
    params = weighing(deaths={view.boss: 0.75}).tables.params | network.new_outlook()
    params["context"][tokens.ACT[1] - tokens.HOLDINGS, 1] = 1
    params["value.dangers"][1, network.STAGES + 1] = -2  # the second foe, for the second stage
    log_odds = -2 * 4 * math.tanh(math.log(3) / 8)
    assert model_of(params).win_chances([view]) == pytest.approx([0.5 / (1 + math.exp(-log_odds))], rel=1e-4)


def test_at_the_last_bosss_door_the_win_chance_is_that_of_living_through_the_fight():
    view = new_run(acts=1).view()
    door = replace(view, floor=15, node=view.map.row(ROWS - 1)[0], phase=Phase.MAP)
    params = weighing(hp=0.1, deaths={view.boss: 0.75}).tables.params | network.new_outlook()
    params["fight.bias"][network.DEATH] = math.log(3)  # odds of 3 to 1 become 9 to 1
    assert model_of(params).win_chances([door]) == pytest.approx([0.1], rel=1e-4)
