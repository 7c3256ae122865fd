"""Every command that loads a model refuses a bad one by name, quickly and in little memory."""

import random
from pathlib import Path

import numpy as np
import pytest

from playproof.learn import dense
from playproof.learn.model_file import Model, save_model
from tests import faults
from tests.learn.damage import damages, model_bytes, parts_of

TESTS = Path(__file__).parents[1]
SAMPLES = 30
MODEL = object()
OFFER = ["--deck", "starter", "--offer", "Dash, Blur"]
COMMANDS = {
    "spire": [
        ["spire", "tiers", MODEL],
        ["spire", "advise", *OFFER, "--engine", MODEL],
        ["spire", "score", MODEL, "runs"],
        ["spire", "train", "runs", "--start", MODEL, "-o", "new.model"],
        ["spire", "compare", MODEL, "--jobs", 1],
        ["spire", "compare", "skip", "--policy", MODEL, "--jobs", 1],
        ["spire", "improve", MODEL, "--generations", 1, "--jobs", 1, "-o", "new.model"],
        ["spire", "review", "1.run", "--engine", MODEL, "-o", "new.html"],
        ["spire", "play", "--engine", MODEL],
        ["spire", "live", "--engine", MODEL],
    ],
    "sequel": [
        ["spire", "tiers", MODEL],
        ["spire", "advise", *OFFER, "--engine", MODEL],
        ["spire", "score", MODEL, "runs"],
    ],
    "roulette": [["roulette", "compare", MODEL, "--log", "spins.txt"]],
    "tictactoe": [
        ["tictactoe", "score", MODEL],
        ["tictactoe", "advise", MODEL, "X_O______"],
        ["tictactoe", "compare", MODEL, "random"],
        ["tictactoe", "improve", MODEL, "-o", "new.model"],
        ["tictactoe", "play", MODEL],
    ],
}


@pytest.fixture
def models(tmp_path):
    network = dense.initial([9, 4, 9], np.random.default_rng(0))
    save_model(Model(game="tictactoe", kind="raw", params=network), tmp_path / "tictactoe.model")
    return {
        "spire": TESTS / "spire/picks/synergy-version-1.model",
        "self-play": TESTS / "spire/picks/run-value-version-1.model",
        "sequel": TESTS / "spire/sequel/version-1.model",
        "roulette": TESTS / "roulette/dqn-v1.safetensors",
        "tictactoe": tmp_path / "tictactoe.model",
    }


def faulty(path):
    """By name: the content, and what the refusal must say."""
    description, arrays = parts_of(path)
    name = max((name for name in arrays if arrays[name].dtype.kind == "f"), key=lambda name: arrays[name].size)
    deep = '{"format_version": 1, "data": ' + "[" * 100_000 + "]" * 100_000 + "}"
    return {
        "cut": (path.read_bytes()[:-9], "cut short"),
        "nan": (model_bytes(description, arrays | {name: arrays[name] * np.nan}), "NaN"),
        "infinite": (model_bytes(description, arrays | {name: arrays[name] + np.inf}), "vast"),
        "shape": (model_bytes(description, arrays | {name: arrays[name][..., :1]}), "its weights do not"),
        "claims-a-huge-header": ((2**62).to_bytes(8, "little") + b"{}", "cut short"),
        "has-a-huge-header": (model_bytes("[" + "[]," * 2**21 + "0]", arrays), "limit of 4 MiB"),
        "deep": (model_bytes(deep, arrays), "damaged"),
        "other-game": (model_bytes(description | {"game": "nim"}, arrays), "is for nim"),
    }


def test_every_command_refuses_every_fault_under_a_cap(tmp_path, models, shared):
    (tmp_path / "runs").mkdir()
    (tmp_path / "spins.txt").write_text("\n".join(str(spin % 37) for spin in range(2000)))
    places = {name: tmp_path / name for name in ("runs", "new.model", "new.html", "spins.txt")}
    places["1.run"] = shared / "spire/runs/players/a/1546376628.run"
    commands, expected = [], []
    for game, its_commands in COMMANDS.items():
        for fault, (content, words) in faulty(models[game]).items():
            (path := tmp_path / f"{game}-{fault}.model").write_bytes(content)
            commands += [[(places | {MODEL: path}).get(word, word) for word in command] for command in its_commands]
            expected += [(path.name, words)] * len(its_commands)
    outcomes = faults.run_capped(commands)
    for command, outcome, (name, words) in zip(commands, outcomes, expected, strict=True):
        assert (outcome.status, name in outcome.err, words in outcome.err) == (2, True, True), (command, outcome.err)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("game", "command"),
    [
        ("spire", COMMANDS["spire"][0]),
        ("self-play", COMMANDS["spire"][1]),
        ("sequel", COMMANDS["sequel"][0]),
        ("tictactoe", COMMANDS["tictactoe"][1]),
        ("roulette", ["roulette", "compare", MODEL, "--wheel", "fair", "--spins", 300]),
    ],
)
def test_a_damaged_model_is_refused_or_works(cli, tmp_path, models, game, command):
    rng, path, whole = random.Random(0), tmp_path / "damaged.model", models[game].read_bytes()
    contents = {name: model_bytes(*parts) for name, *parts in rng.sample(list(damages(models[game])), SAMPLES)}
    for place in rng.sample(range(min(len(whole), 3000)), SAMPLES // 3):
        contents[f"byte {place}"] = whole[:place] + rng.randbytes(1) + whole[place + 1 :]
    for name, content in contents.items():
        path.write_bytes(content)
        outcome = cli(*(path if word is MODEL else word for word in command))
        assert outcome.status == 0 or (outcome.status == 2 and len(outcome.err.splitlines()) <= 3), name
