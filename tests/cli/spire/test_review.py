import json
from collections import Counter
from pathlib import Path

import pytest

from tests.spire.history.made_up import deck, event, offer, run_file, write_runs

DEFECT = {
    "character_chosen": "DEFECT",
    "master_deck": 4 * ["Strike_B", "Defend_B"] + ["Zap", "Dualcast"],
    "relics": ["Cracked Core"],
    "card_choices": [offer(1, "SKIP", ["Glacier", "Echo Form", "Defragment"])],
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    for variable in ("XDG_DATA_HOME", "PROGRAMFILES", "PROGRAMFILES(X86)"):
        monkeypatch.delenv(variable, raising=False)


def page():
    return Path("spire-review.html").read_text(encoding="utf-8")


def test_with_no_run_it_reviews_the_games_latest_and_says_if_a_newer_one_was_left_out(cli, tmp_path):
    assert "No Steam library" in cli("spire", "review").err
    runs = tmp_path / ".steam/steam/steamapps/common/SlayTheSpire/runs"
    write_runs(runs / "THE_SILENT", "1700000000", killed_by="Snecko")
    write_runs(runs / "DEFECT", "1600000000", timestamp=1_600_000_000, **DEFECT)
    write_runs(runs / "DAILY", "1800000000", timestamp=1_800_000_000, is_daily=True)
    out = cli("spire", "review").out
    for text in ("as the Silent at Ascension 0, fell to Snecko on floor 20", "left out as daily", "won 0 of 2 runs"):
        assert text in out
        assert text in page()
    assert str(tmp_path) not in page()


def test_champion_gives_any_character_a_win_chance_and_human_gives_none(cli):
    runs = write_runs(Path("runs"), "a", **DEFECT)
    latest = cli("spire", "review", runs, "--json").json["latest"]
    assert (latest["engine"], latest["choices"][0]["cost"] > 0) == ("champion", True)
    latest = cli("spire", "review", runs, "--engine", "human", "--json").json["latest"]
    assert (latest["engine"], [one["cost"] for one in latest["choices"]]) == ("human", [None])
    assert "points" not in page()


def test_an_engine_serves_the_characters_that_it_covers(cli):
    write_runs(Path("runs"), "a", timestamp=1, **DEFECT)
    assert cli("spire", "review", "runs", "--engine", "spirecomm").status == 2
    write_runs(Path("runs"), "b")
    assert cli("spire", "review", "runs", "--engine", "spirecomm", "--json").json["latest"]["engine"] == "spirecomm"
    assert "Did you mean 'champion'" in cli("spire", "review", "runs", "--engine", "champoin").err


def test_all_that_is_left_out_is_counted(cli):
    runs = write_runs(Path("runs"), "a")
    write_runs(runs / "copy", "a")
    write_runs(runs, "b", master_deck=deck("mod:Laser"))
    write_runs(runs, "c", is_endless=True)
    (runs / "d.run").write_text('{"play_id": ')
    (runs / "e.run").write_text('{"map_point_history": []}')
    found = cli("spire", "review", runs, "--json").json
    assert (found["runs"], found["duplicates"], sum(found["skipped"].values())) == (1, 1, 4)
    assert "mod:Laser" in page()
    assert cli("spire", "review", runs, "--strict").status == 2


def test_a_mix_of_the_two_games_gives_the_first_and_says_how_to_get_the_second(cli, shared):
    second = shared / "spire/runs-sts2"
    mixed = cli("spire", "review", second, write_runs(Path("runs"), "a"), "--json").json
    assert (mixed["game"], mixed["runs"], mixed["skipped"]["slay-the-spire-2"]) == (1, 1, 55)
    assert "--game 2 reviews the other" in page()
    assert "Leave out --game 1" in cli("spire", "review", second, "--game", 1).err
    assert "leave out --acts" in cli("spire", "review", second, "--acts", 4).err


def test_the_second_games_runs_give_their_files_counts_and_the_same_from_a_store(cli, shared):
    folder = shared / "spire/runs-sts2"
    files = [json.loads(file.read_bytes()) for file in folder.rglob("*.run")]
    files = [file for file in files if len(file["players"]) == 1 and file["game_mode"] == "standard"]
    found = cli("spire", "review", folder, "--solo", "--json").json
    assert (found["game"], found["runs"], found["wins"]) == (2, len(files), sum(file["win"] for file in files))
    lost = [file for file in files if not file["win"] and not file["was_abandoned"]]
    killers = Counter(file[key].split(".")[1] for file in lost for key in ("killed_by_encounter", "killed_by_event"))
    assert found["killers"] == {name: count for name, count in killers.items() if name != "NONE"}
    first_act = [gap for gap in found["gaps"] if gap["measure"] == "lost/1"]
    ended = sum(len(file["map_point_history"]) == 1 for file in files)
    assert sum(gap["mean"] * gap["runs"] for gap in first_act) == pytest.approx(ended)
    assert (len(found["lessons"]), found["latest"]["engine"], "_BOSS" in page()) == (3, "human", False)
    cli("spire", "import", folder, "-o", "store")
    assert cli("spire", "review", "store", "--solo", "--json").json == found


def test_users_text_stays_text_and_an_account_id_stays_out(cli):
    text = "<script>[/red]$x$"
    folder = Path("76561198000000001/runs")
    write_runs(folder, "a", "b", killed_by=text, neow_bonus=text, event_choices=[event(2, text, player_choice=text)])
    assert text in cli("spire", "review", folder).out
    assert ("<script>[" in page(), "&lt;script&gt;[/red]$x$" in page(), "7656119" in page()) == (False, True, False)


def test_a_deck_that_does_not_add_up_is_flagged(cli):
    assert "rebuilt exactly" not in cli("spire", "review", write_runs(Path("good"), "a")).out
    assert "rebuilt exactly" in cli("spire", "review", write_runs(Path("odd"), "a", master_deck=deck("Dash"))).out


@pytest.mark.parametrize("floors", [0, 1])
def test_a_run_that_hardly_began_has_a_report(cli, floors):
    Path("a.run").write_text(json.dumps(run_file(floors, killed_by=None)))
    assert f"was abandoned on floor {floors}. It has no choice to judge." in cli("spire", "review", "a.run").out


def test_a_real_history_gives_its_files_counts_and_the_same_from_a_store(cli, shared):
    folder = shared / "spire/runs/players/e"
    files = [json.loads(file.read_bytes()) for file in folder.rglob("*.run")]
    found = cli("spire", "review", folder, "--refights", 2, "--json").json
    assert (found["runs"], found["wins"]) == (len(files), sum(file["victory"] for file in files))
    assert found["latest"]["timestamp"] == max(file["timestamp"] for file in files)
    cli("spire", "import", folder, "-o", "store")
    assert cli("spire", "review", "store", "--refights", 2, "--json").json == found
