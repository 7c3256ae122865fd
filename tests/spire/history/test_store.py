import json
from pathlib import Path

import polars as pl
import pytest

from playproof.base.errors import InputError
from playproof.spire.history import reading
from playproof.spire.history.filters import Filters
from playproof.spire.history.importing import import_runs
from playproof.spire.history.loading import load_history
from tests.spire.history.made_up import offer, run_file, write_runs


@pytest.fixture
def store(tmp_path):
    return tmp_path / "我的 [store]"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_importing_again_adds_only_what_is_new(tmp_path, store):
    runs = write_runs(tmp_path / "runs", "a", "b")
    write_runs(runs, "daily", is_daily=True)
    assert import_runs([runs], store).as_json() == {"runs": 2, "picks": 2, "duplicates": 0, "skipped": {"daily": 1}}
    before = contents(store)
    assert import_runs([runs], store).as_json() == {"runs": 0, "picks": 0, "duplicates": 2, "skipped": {"daily": 1}}
    assert contents(store) == before

    assert import_runs([write_runs(runs, "c")], store).runs == 1
    assert before.items() < contents(store).items()
    assert load_history([store]).counts.as_json() == {"runs": 3, "picks": 3, "duplicates": 0, "skipped": {"daily": 1}}


def test_a_store_gives_the_same_runs_as_its_files(shared, store):
    folder = shared / "spire/runs/players/e"
    import_runs([folder], store)
    assert load_history([store]) == load_history([folder])


def test_a_piece_is_read_again_only_under_other_filters(tmp_path, store, monkeypatch):
    runs = [run_file(play_id=str(number), victory=number < 50, is_daily=number == 0) for number in range(200)]
    path = tmp_path / "piece.json"
    path.write_text(json.dumps([{"event": run} for run in runs]))
    first = import_runs([path], store, Filters(wins_only=True))
    with monkeypatch.context() as patch:
        patch.setattr(reading, "read_files", lambda *_, **__: pytest.fail("read again"))
        second = import_runs([path], store, Filters(wins_only=True))
    assert first.runs == second.duplicates == 49
    assert first.skipped == second.skipped == {"daily": 1, "filtered": 150}
    assert import_runs([path], store).runs == 150


def test_a_store_is_a_source_for_another_and_may_lie_among_its_own_files(tmp_path, store):
    write_runs(tmp_path, "a", "b")
    import_runs([tmp_path], store)
    assert import_runs([tmp_path], store).duplicates == 2
    assert import_runs([store], tmp_path / "copy").runs == 2


@pytest.mark.usefixtures("small_parts")
def test_workers_store_the_same_as_one_process(tmp_path):
    runs = write_runs(tmp_path / "runs", *"abcdef")
    for jobs in (1, 2):
        import_runs([runs], tmp_path / str(jobs), jobs=jobs)
    assert load_history([tmp_path / "1"]) == load_history([tmp_path / "2"])


def test_a_store_holds_no_path_and_no_unknown_field(tmp_path, store):
    runs = write_runs(tmp_path / "alice/runs", "a", player_name="alice")
    (runs / "76561198000000001.run").write_text(json.dumps({"map_point_history": [], "id": 76561198000000001}))
    (runs / "bad.run").write_text("{")
    import_runs([runs], store)
    text = str([pl.read_parquet(path.read_bytes()).rows() for path in store.rglob("*.parquet")])
    assert "bad.run" in text
    assert not any(private in text for private in ("alice", "7656119", tmp_path.name))


def test_a_folder_that_is_something_else_is_never_written_to(tmp_path):
    runs = write_runs(tmp_path / "runs", "a")
    before = contents(tmp_path)
    for output, cause in [(tmp_path, "not a store"), (runs, "also an input"), (runs / "a.run", "not a store")]:
        with pytest.raises(InputError, match=cause):
            import_runs([runs], output)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("store.json", '{"format": "playproof-spire-store", "version": 2}', "format version 2"),
        ("store.json", '{"format": "playproof-tictactoe-store", "version": 1}', "does not describe"),
        ("parts/000001/runs.parquet", "PAR1", r"runs\.parquet: .* damaged"),
    ],
)
def test_a_newer_foreign_or_damaged_store_is_refused_by_name(tmp_path, store, file, content, cause):
    runs = write_runs(tmp_path / "runs", "a")
    import_runs([runs], store)
    (store / file).write_text(content)
    for use in (lambda: load_history([store]), lambda: import_runs([runs], store)):
        with pytest.raises(InputError, match=cause):
            use()


def test_a_store_of_version_1_opens():
    history = load_history([Path(__file__).with_name("store-v1")])
    [run] = history.runs
    assert history.counts.skipped == {"daily": 1}
    assert [str(pick.taken) for pick in run.picks()] == ["Dash", "None"]
    assert (run.record.seed, len(run.floors()[-1].deck)) == (-42, 13)


def test_picks_stay_with_their_runs_when_others_are_dropped(tmp_path, store):
    for floor, name in enumerate("abc", 1):
        write_runs(
            tmp_path / "runs", name, victory=name != "b", card_choices=[offer(f) for f in range(floor, 2 * floor)]
        )
    import_runs([tmp_path / "runs"], store)
    runs = load_history([store], Filters(wins_only=True)).runs
    assert [[pick.situation.floor for pick in run.picks()] for run in runs] == [[1], [3, 4, 5]]
