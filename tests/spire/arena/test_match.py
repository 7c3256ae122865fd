import numpy as np
import pytest

from playproof.judge import Results
from playproof.spire.arena.match import Match, Rules, _record_folders
from playproof.spire.arena.report import match_json, match_report


def made_up(acts=3, **floors):
    """A match in which each player's runs ended on these floors. Passing the last boss's floor is a win."""
    players = {}
    for name, ends in floors.items():
        cleared = [sum(floor > boss for boss in (16, 33, 50, 55)) for floor in ends]
        won = [count == acts for count in cleared]
        killers = [None if one else "Hexaghost" for one in won]
        players[name] = {"won": won, "floor": ends, "acts_cleared": cleared, "killed_by": killers}
        players[name]["fault"] = [None] * len(ends)
    return Match(Rules(acts=acts), Results(range(len(ends)), players))


def test_floors_decide_where_nobody_wins():
    match = made_up(high=[45] * 100, low=[10] * 100)
    assert match.by_wins.pairs[0].verdict == "not settled"
    assert "Wins are too rare" in match.verdicts()[1]
    assert "high is better than low, by 35.0 in mean floor" in match.verdicts()[1]


def test_it_says_when_wins_are_too_common():
    assert "Wins are too common" in made_up(acts=1, a=[17] * 100, b=[17] * 99 + [6]).verdicts()[1]


def test_floors_are_not_brought_in_where_wins_can_tell():
    assert len(made_up(a=[51, 20] * 50, b=[20, 51] * 50).verdicts()) == 1
    assert len(made_up(a=[51] * 14 + [20] * 86, b=[20] * 100).verdicts()) == 1


def test_act_three_wins_and_heart_kills_are_reported_separately():
    match = made_up(acts=4, a=[56, 55, 54, 20], b=[10, 20, 40, 55])
    first, second = match_json(match)["players"]
    assert (first["win_rate"], first["clear_rates"]) == (0.25, (1, 0.75, 0.75, 0.25))
    assert (second["win_rate"], second["clear_rates"]) == (0, (0.75, 0.5, 0.25, 0))
    assert first["mean_floor"] == pytest.approx(46.25)
    page = match_report(match, ["spire", "compare"]).html()
    assert "Heart kill rate" in page
    assert "Who wins Act 3" in page


def test_the_report_says_what_fifty_seeds_would_have_missed():
    match = made_up(a=[51] * 500 + [20] * 500, b=[51] * 440 + [20] * 560)
    assert "would probably have shown 0 and missed 1" in match_report(match, []).html()


def test_purposes_and_neighbouring_numbers_share_no_seed():
    seeds = {Rules(purpose=purpose).game_seed(number) for purpose in ("verdict", "training") for number in range(100)}
    assert len({seed >> 16 for seed in seeds}) == 200


def test_where_nobody_wins_it_says_so():
    assert made_up(a=[45] * 30, b=[10] * 30, c=[20] * 30).verdicts()[0] == "Nobody won, on any of 30 seeds."


def test_equal_players_get_a_false_winner_at_most_1_time_in_20_over_wins_and_floors():
    """Wins and floors are made unrelated, which is the worst case. A lead under 1.8 standard errors settles nothing."""
    random, trials, false = np.random.default_rng(0), 800, 0
    for _ in range(trials):
        won, floors = random.random((2, 400)) < 0.1, random.choice([5, 45], (2, 400))
        if all(abs(gap.mean()) < 1.8 * gap.std() / 20 for gap in (1.0 * won[0] - won[1], floors[0] - floors[1])):
            continue
        players = {name: {"acts_cleared": 3 * won[at], "floor": floors[at]} for at, name in enumerate("ab")}
        match = Match(Rules(), Results(range(400), players))
        false += match.by_wins.decided or match.by_floor.decided
    assert 0.02 < false / trials <= 0.05


def test_each_contestant_records_in_a_folder_of_its_own_that_windows_allows(tmp_path):
    folders = _record_folders(["Aux", "bot:a.py", "bot a py", "auxiliary"], tmp_path)
    assert [folder.name for folder in folders.values()] == ["aux-1", "bot-a-py", "bot-a-py-3", "auxiliary"]
