import shutil
from pathlib import Path

import numpy as np
import pytest

from playproof.base.errors import InputError
from playproof.learn import checkpoint
from playproof.learn.checkpoint import Checkpoint, digest_of, job_of


@pytest.fixture
def output(tmp_path):
    shutil.copy(Path(__file__).with_name("version-1.training"), tmp_path / "a.model.training")
    return tmp_path / "a.model"


def test_a_checkpoint_of_version_1_is_taken_up_by_its_own_job_alone(output):
    notes = []
    assert Checkpoint(output, "job", notes.append).resumed()["turn"] == 7
    assert Checkpoint(output, "another job", notes.append).resumed() is None
    assert [note.split()[0] for note in notes] == ["Going", "Starting"]


def test_a_damaged_checkpoint_is_never_taken_up(output):
    notes = []
    kept = Checkpoint(output, "job", notes.append)
    kept.path.write_bytes(kept.path.read_bytes()[:-1] + b"\1")
    assert kept.resumed() is None
    assert "is damaged" in notes[0]
    kept.path.write_text("someone's notes")
    with pytest.raises(InputError, match="Delete it to start afresh"):
        kept.resumed()


def test_it_is_written_only_when_enough_time_has_passed(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", np.inf)
    Checkpoint(tmp_path / "a.model", "job").offer(dict)
    assert not list(tmp_path.iterdir())


def test_a_digest_reads_all_of_a_long_array():
    assert digest_of(np.zeros(9999)) != digest_of(np.arange(9999.0) * (np.arange(9999) == 5000))


def test_another_playproof_does_another_job(monkeypatch):
    before = job_of("runs", 1)
    assert job_of("runs", 1) == before
    monkeypatch.setattr(checkpoint, "installation", lambda: "playproof 9")
    assert job_of("runs", 1) != before
