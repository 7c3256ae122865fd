"""The product as a user gets it: built into a wheel, installed outside the checkout, and run from another folder."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from importlib import metadata
from pathlib import Path

import pytest

from tests.json_keys import missing_keys

CHECKOUT = Path(__file__).parents[1]
SOURCE = CHECKOUT / "src"


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), check=False, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in paths}


def project_name(text):
    return re.match(r"[\w.-]+", text)[0].lower().replace("_", "-")


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    run(sys.executable, "-m", "hatchling", "build", "--target", "sdist", "--directory", folder, cwd=CHECKOUT)
    return next(folder.iterdir())


@pytest.fixture(scope="module")
def installed(sdist, tmp_path_factory):
    """The folder that a wheel, built from the sdist, is installed into. It borrows the dependencies of the tests."""
    wheels, folder = tmp_path_factory.mktemp("wheels"), tmp_path_factory.mktemp("installed")
    pip, offline = (sys.executable, "-m", "pip"), ("--no-deps", "--no-index")
    run(*pip, "wheel", *offline, "--no-build-isolation", "--no-cache-dir", "--wheel-dir", wheels, sdist)
    run(*pip, "install", *offline, "--target", folder, *wheels.iterdir())
    return folder


@pytest.fixture
def outside(installed, tmp_path):
    """Run a program in an empty folder, with the installed package ahead of the checkout's."""
    return lambda *command: run(*command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(installed)})


@pytest.fixture
def distribution(installed):
    return next(iter(metadata.distributions(name="playproof", path=[str(installed)])))


def test_the_sdist_holds_the_package_its_manual_and_its_licence(sdist):
    with tarfile.open(sdist) as archive:
        tops = {name.split("/")[1] for name in archive.getnames()}
    readmes = {path.name for path in CHECKOUT.glob("README*.md")}
    assert tops == {"src", "docs", "examples", "pyproject.toml", "LICENSE", "PKG-INFO", ".gitignore", *readmes}


def test_the_wheel_holds_every_file_of_the_package_and_nothing_else(installed, distribution):
    assert files_in(installed / "playproof") ^ files_in(SOURCE / "playproof") == set()
    assert (installed / "playproof/py.typed").is_file()
    assert {path.name for path in installed.iterdir() if path.suffix != ".dist-info"} == {"playproof", "bin"}
    assert "MIT" in distribution.read_text("licenses/LICENSE")


def test_what_it_imports_and_what_it_requires_are_the_same(distribution):
    modules = set()
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module)
    tops = {module.split(".")[0] for module in modules} - {"playproof", *sys.stdlib_module_names}
    required = {project_name(line) for line in distribution.requires if not re.search("extra == .dev.", line)}
    assert {project_name(top) for top in tops} == required


def test_it_is_the_installed_package_that_runs(outside, installed):
    found = outside(sys.executable, "-c", "import playproof; print(playproof.__file__)")
    assert Path(found.strip()).is_relative_to(installed)


@pytest.mark.parametrize(
    ("command", "players"),
    [
        (
            "spire study RUNS --character silent --last 40 --seeds 2 --acts 1 --jobs 1",
            {"synergy", "pick-net", "champion", "human", "bottled", "spirecomm"},
        ),
        ("roulette study --spins 40 --control 100 --jobs 1", {"martingale", "oracle", "pass"}),
        ("tictactoe study --games 2", {"plain", "self-play", "perfect"}),
    ],
    ids=["spire", "roulette", "tictactoe"],
)
def test_it_runs_the_study(outside, installed, tmp_path, request, command, players):
    words = command.split()
    if "RUNS" in words:
        words[words.index("RUNS")] = request.getfixturevalue("shared") / "spire/runs/players/a"
    result = json.loads(outside(shutil.which("playproof", path=installed / "bin"), *words, "--json"))
    assert not missing_keys(words, result)
    assert players <= {player["name"] for player in result["players"]}
    page = (tmp_path / result["report"]).read_text(encoding="utf-8")
    assert [name for name in players if name not in page] == []
    assert "<svg" in page
