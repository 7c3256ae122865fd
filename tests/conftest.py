import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from playproof.base.threads import ONE_THREAD
from playproof.cli import main
from tests.json_keys import missing_keys

os.environ.update(ONE_THREAD)  # as the command line does, before NumPy loads

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

# These start first, so that the workers finish together on short files.
SLOW_FILES = (
    "tests/cli/test_tictactoe.py",
    "tests/cli/spire/test_study.py",
    "tests/cli/spire/test_cluster.py",
    "tests/roulette/test_audit.py",
    "tests/spire/training/test_training.py",
    "tests/spire/sequel/test_model.py",
    "tests/roulette/test_backtest.py",
    "tests/roulette/test_agents.py",
    "tests/tictactoe/test_recipes.py",
    "tests/tictactoe/test_selfplay.py",
    "tests/test_wheel.py",
)


def pytest_collection_modifyitems(items):
    places = {file: place for place, file in enumerate(SLOW_FILES)}
    items.sort(key=lambda item: places.get(item.nodeid.partition("::")[0], len(places)))


def pytest_configure(config):
    """Tests that train the same network, in any process, compile it once. With a size set, JAX locks its cache."""
    if cache := getattr(config, "cache", None):
        os.environ["JAX_COMPILATION_CACHE_DIR"] = str(cache.mkdir("jax"))
        os.environ["JAX_COMPILATION_CACHE_MAX_SIZE"] = str(2**28)
        os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0.1"


@pytest.hookimpl(wrapper=True)
def pytest_assertrepr_compare():
    """Where it finds CI, pytest diffs failing values in full, and on a model's bytes that takes half an hour."""
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("CI", "BUILD_NUMBER"):
            patch.delenv(variable, raising=False)
        return (yield)


@pytest.fixture(scope="session")
def shared():
    """The folder of real records beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the real records in ../shared")
    return folder


@pytest.fixture(autouse=sys.platform == "win32")
def no_real_steam(monkeypatch):
    """Windows names a player's own Steam in more places than the home folder."""
    monkeypatch.setattr("playproof.spire.history.installed._STEAM_KEY", r"Software\playproof-tests")
    for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)"):
        monkeypatch.delenv(variable, raising=False)


@dataclass
class Outcome:
    status: int
    out: str
    err: str
    arguments: tuple[str, ...] = ()

    @property
    def json(self):
        assert self.status == 0, self.err
        printed = json.loads(self.out)
        assert not missing_keys(self.arguments, printed), "scripts rely on these keys"
        return printed


@pytest.fixture
def cli(capsys):
    """Run `playproof ARGUMENTS...` in this process."""

    def run(*arguments):
        words = tuple(map(str, arguments))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main(list(words))
        return Outcome(stop.value.code or 0, *capsys.readouterr(), words)

    return run


@pytest.fixture
def few_tier_runs(monkeypatch):
    monkeypatch.setattr("playproof.spire.tiers.effects.RUNS", 3)
