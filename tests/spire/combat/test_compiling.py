"""The compile cache, tried on a function that compiles in a moment."""

import numba
import pytest

from playproof.spire.combat import compiling


def double(number):
    return 2 * number


@pytest.fixture
def start(tmp_path, monkeypatch, capsys):
    """What a new process says as it gets a working function."""
    monkeypatch.setattr(compiling, "cache_folder", lambda: tmp_path / "cache" / "kernel")

    def run():
        function = numba.njit(double)
        compiling._load_or_compile(function, (numba.int64,))
        function.disable_compile()
        assert function(21) == 42
        return capsys.readouterr().err

    return run


def test_compiling_is_announced_and_happens_once(start):
    assert "Compiling" in start()
    assert start() == ""


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: b"junk"])
def test_a_damaged_cache_is_replaced(start, tmp_path, suffix, damage):
    start()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert "Compiling" in start()
    assert start() == ""


def test_a_cache_that_cannot_be_written_costs_only_time(start, tmp_path):
    (tmp_path / "cache").touch()  # unlike permissions, this also stops an administrator
    assert "Set PLAYPROOF_CACHE to a writable folder" in start()
