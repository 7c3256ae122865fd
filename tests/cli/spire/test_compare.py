import json
from pathlib import Path

import pytest

from playproof.spire.history.loading import load_history
from playproof.spire.picks import load_engine
from playproof.spire.picks.scoring import score_engine

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def compare(cli):
    def run(*arguments, seeds=10, jobs=1, acts=1):
        options = ["--seeds", seeds, "--jobs", jobs, "--acts", acts, "--search", "fast", "--json"]
        return cli("spire", "compare", *arguments, *options)

    return run


def without_time(outcome):
    return outcome.json | {"seconds": 0}


def test_players_come_in_the_order_given_and_a_pair_is_a_minus_b(compare):
    result = compare("skip", "bottled", seeds=60, acts=2).json
    skip, bottled = result["players"]
    assert (skip["name"], bottled["name"]) == ("skip", "bottled")
    assert skip["interval"][0] <= skip["win_rate"] <= skip["interval"][1]
    assert skip["mean_floor"] < bottled["mean_floor"]
    (pair,) = result["pairs"]
    assert pair["difference"] == pytest.approx(skip["win_rate"] - bottled["win_rate"])
    assert (pair["a"], pair["b"], pair["verdict"]) == ("skip", "bottled", "worse")


def test_an_engine_ties_with_itself_on_every_seed(compare):
    result = compare("random", "random", "--character", "ironclad", "--ascension", 20).json
    assert [player["name"] for player in result["players"]] == ["random", "random (2)"]
    assert result["floor_pairs"][0]["difference"] == 0


def test_results_are_the_same_whatever_the_jobs_with_the_users_own_code_too(compare):
    engines = f"{EXAMPLES}/own_engine.py:Poisoner", f"bottled+policy={EXAMPLES}/own_policy.py:NeverRest"
    assert without_time(compare(*engines, seeds=30, jobs=2)) == without_time(compare(*engines, seeds=30))


def test_a_contestant_may_fight_its_own_way(compare):
    result = compare(f"bottled+combat={EXAMPLES}/own_combat.py:Reckless", "bottled", seeds=40).json
    assert result["pairs"][0]["verdict"] == "worse"


def test_recorded_runs_import_and_hold_the_engines_own_picks(compare, tmp_path):
    result = compare("spirecomm", "--record", tmp_path / "录像 runs").json
    runs = load_history([tmp_path / "录像 runs" / "spirecomm"]).runs
    assert len(runs) == 10
    assert sum(run.floor for run in runs) / 10 == pytest.approx(result["players"][0]["mean_floor"])
    assert score_engine(load_engine("spirecomm"), runs).overall.accuracy == 1


def test_an_own_policy_changes_only_its_contestant(compare, tmp_path):
    compare(f"bottled+policy={EXAMPLES}/own_policy.py:NeverRest", "bottled", "--record", tmp_path)
    rested = {
        folder.name == "bottled": any(b'"REST"' in path.read_bytes() for path in folder.rglob("*.run"))
        for folder in tmp_path.iterdir()
    }
    assert rested == {True: True, False: False}


def test_saved_results_are_reused_until_the_engines_file_changes(compare, tmp_path):
    ranking, save = tmp_path / "mine.csv", tmp_path / "results.json"
    ranking.write_text("card\nFootwork\nBlade Dance\nDagger Spray\n")
    first = compare(ranking, "skip", "--save", save)
    again = compare(ranking, "skip", "--save", save)
    assert without_time(first) == without_time(again)
    assert "20 runs were reused" in again.err
    saved = json.loads(save.read_text())
    mine, skip = (block["columns"] for block in saved["blocks"])
    assert saved["differed"]["won"] == [n for n in range(10) if mine["won"][n] != skip["won"][n]]
    assert mine["seed"][saved["differed"]["won"][0]] in again.err
    ranking.write_text("card\nSlice\n")
    assert "10 runs were reused" in compare(ranking, "skip", "--save", save).err


def test_saved_results_do_not_stand_in_for_runs_to_record(compare, tmp_path):
    compare("skip", "--save", tmp_path / "results.json")
    compare("skip", "--save", tmp_path / "results.json", "--record", tmp_path / "runs")
    assert len(list(tmp_path.rglob("*.run"))) == 10


def test_until_decided_stops_early(compare):
    result = compare("bottled", "skip", "--until-decided", seeds=5000, acts=2).json
    assert result["seeds"] <= 100
    assert result["pairs"][0]["verdict"] == "better"


def test_the_report_keeps_markup_in_a_name_as_text(compare, tmp_path):
    ranking = tmp_path / "a&b [red].csv"
    ranking.write_text("card\nFootwork\n")
    report = Path(compare(ranking, "skip", "-o", tmp_path / "out").json["report"])
    page = report.read_text(encoding="utf-8")
    assert "a&amp;b [red].csv" in page
    assert "Survival by floor" in page
    assert str(tmp_path) not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["botled"], "Did you mean 'bottled'?"),
        (["skip", "--character", "watcher"], "cannot play the Watcher"),
        (["bottled", "--character", "ironclad"], "Silent's cards only"),
        (["skip+polcy=x.py:A"], "Did you mean 'policy'?"),
        (["skip+combat=quick"], "Give fast, default, strong or your own code"),
        (["skip+policy=missing.py:A"], "missing.py: no such file"),
        (["skip+combat=fast+combat=strong"], "Keep one"),
        (["+combat=fast"], "names no pick engine"),
        ([f"skip+policy={EXAMPLES}/own_engine.py:Poisoner"], "has no choose() method"),
        (["skip", "-o", f"{__file__}/report.html"], "cannot be written"),
        (["skip", "--save", EXAMPLES], "cannot be written"),
        (["skip", "--until-decided"], "nothing to decide"),
    ],
)
def test_bad_contestants_are_refused_by_name(compare, arguments, message):
    outcome = compare(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize(
    ("part", "body", "message"),
    [
        ("policy", "return 'rest'", "returned 'rest', which is not on offer on floor 0"),
        ("policy", "return 1 / 0", "line 3: ZeroDivisionError"),
        ("combat", "return 1 / 0", "line 3: ZeroDivisionError"),
    ],
)
def test_a_fault_in_the_users_code_is_reported_with_its_place(compare, tmp_path, part, body, message):
    (tmp_path / "mine.py").write_text(f"class Mine:\n    def choose(self, *seen):\n        {body}\n")
    outcome = compare(f"skip+{part}={tmp_path / 'mine.py'}:Mine")
    assert outcome.status == 2
    assert message in outcome.err


def test_the_matchs_policy_goes_to_those_that_name_none(compare, tmp_path):
    def neow_and_path(folder):
        runs = (json.loads(path.read_bytes()) for path in (tmp_path / folder).rglob("*.run"))
        return sorted((run["neow_bonus"], run["path_taken"]) for run in runs)

    engines = "skip", "skip+policy=Champion", "skip+policy=rules"
    assert compare(*engines, "--policy", "champion", "--record", tmp_path, seeds=4).json["policy"] == "champion"
    assert neow_and_path("skip") == neow_and_path("skip-policy-champion") != neow_and_path("skip-policy-rules")


def test_saved_results_belong_to_their_policy(compare, tmp_path):
    assert compare("bottled", "--save", tmp_path / "saved.json", seeds=1).status == 0
    outcome = compare("bottled", "--save", tmp_path / "saved.json", "--policy", "champion", seeds=1)
    assert outcome.status == 2
    assert "policy rules, not champion" in outcome.err


@pytest.mark.parametrize("arguments", [["bottled", "--policy", "champoin"], ["bottled+policy=champoin"]])
def test_an_unknown_policy_is_refused_with_the_nearest(compare, arguments):
    outcome = compare(*arguments)
    assert outcome.status == 2
    assert "'champion'" in outcome.err


def test_champion_alone_says_how_to_play_the_whole_agent(compare):
    assert "--policy champion" in compare("champion", seeds=1).err
    assert "--policy champion" not in compare("champion", "--policy", "champion", seeds=1).err
