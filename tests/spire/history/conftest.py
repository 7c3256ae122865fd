import json
from itertools import count

import pytest

from playproof.spire.history import importing, reading
from playproof.spire.history.loading import load_history
from tests.spire.history.made_up import run_file


@pytest.fixture
def imported(tmp_path):
    """Import one made-up run, with these fields changed."""
    numbers = count()

    def load(**fields):
        path = tmp_path / f"{next(numbers)}.run"
        path.write_text(json.dumps(run_file(**fields)))
        [run] = load_history([path]).runs
        return run

    return load


@pytest.fixture(scope="session")
def real_runs(shared):
    """A dump piece, and the runs whose mods logged what the game does not."""
    return load_history([shared / "spire/runs/dump/example.json.gz", shared / "spire/runs/players/streamers"]).runs


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(reading, "_BLOCK_BYTES", 1)
    monkeypatch.setattr(importing, "PART_RUNS", 1)
