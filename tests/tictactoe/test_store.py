"""Nothing is lost from a store."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from playproof.tictactoe import read_games
from tests import faults
from tests.folders import digests


@pytest.fixture
def logs(tmp_path):
    paths = [tmp_path / f"{cell}.txt" for cell in range(1, 4)]
    for path in paths:
        path.write_text(f"0 {path.stem}\n" * 3)
    return paths


def test_after_a_kill_or_a_full_disk_the_store_opens_and_a_rerun_completes_it(cli, logs, tmp_path):
    store, whole = tmp_path / "store", tmp_path / "whole"
    read_games(*logs).save(whole)
    read_games(logs[0]).save(store)

    def import_all():
        return cli("tictactoe", "import", *logs, "-o", store)

    def check():
        assert [game.cells for game in read_games(store, strict=True).games].count((0, 1)) == 3
        assert (import_all().status, digests(store)) == (0, digests(whole))

    for outcome in faults.full_at_every_write(store, import_all):
        assert (outcome.status, "Free some space" in outcome.err) == (2, True)
        check()
    for part in store.iterdir():
        part.unlink()
    read_games(logs[0]).save(store)
    for _ in faults.killed_at_every_write(store, import_all):
        check()


def test_two_imports_at_once_keep_each_file_once(logs, tmp_path, monkeypatch):
    read_games(*logs).save(tmp_path / "whole")
    both_writing = Barrier(2, timeout=60)
    monkeypatch.setattr("os.fsync", lambda _: both_writing.wait())
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda other: read_games(logs[0], other).save(tmp_path / "store"), logs[1:]))
    assert digests(tmp_path / "store") == digests(tmp_path / "whole")
