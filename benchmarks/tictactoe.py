"""The `plain` fit beside Keras, and whole `improve` commands. Times include compilation; the fits leave out imports."""

import argparse
import importlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from playproof.tictactoe import score, train, training_arrays
from playproof.tictactoe.matches import sample_games


def json_from(*command: object) -> dict:
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def plain_fit(keras_python: Path | None, scratch: Path) -> None:
    games = sample_games(1000)
    importlib.import_module("optax")
    start = time.perf_counter()
    loss = train(games, "plain").history.validation_loss[-1]
    seconds = time.perf_counter() - start
    print(f"plain fit, playproof: {seconds:.2f} s, validation loss {loss:.4f}")
    if keras_python:
        np.savez(scratch / "arrays.npz", **training_arrays(games, "plain"))
        peer = json_from(keras_python, Path(__file__).with_name("tictactoe_keras.py"), scratch / "arrays.npz")
        print(f"plain fit, {peer['name']}: {peer['seconds']:.2f} s, validation loss {peer['validation_loss']:.4f}")
        print(f"playproof is {peer['seconds'] / seconds:.1f} times as fast")


def self_play(seed: int, scratch: Path) -> None:
    start = time.perf_counter()
    command = ["playproof", "tictactoe", "improve", "--seed", seed, "-o", scratch / "best.model", "--json"]
    exact = json_from(sys.executable, "-m", *command)
    seconds = time.perf_counter() - start
    print(f"improve, seed {seed}: {seconds:.1f} s, optimal {exact['optimal']:.2%}, unbeatable {exact['unbeatable']}")


def recipes() -> None:
    for skill in (1, 0.5, 0):
        games = sample_games(1000, skill=skill, seed=7)
        for recipe in ("plain", "outcome", "default"):
            training = train(games, recipe)
            exact = score(training.network)
            shares = f"optimal {exact.optimal:.1%}, illegal {exact.illegal:.1%}, overlap {training.overlap:.0%}"
            print(f"{skill:.0%} best moves, {recipe} ({training.network.settings['recipe']}): {shares}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keras", type=Path, metavar="PYTHON", help="an interpreter with keras and tensorflow")
    parser.add_argument("--seeds", type=int, default=10, help="how many seeds of self-play to run")
    parser.add_argument("--recipes", action="store_true", help="also score each recipe on strong and weak records")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        plain_fit(options.keras, Path(folder))
        for seed in range(1, options.seeds + 1):
            self_play(seed, Path(folder))
    if options.recipes:
        recipes()
