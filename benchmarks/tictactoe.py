"""The `plain` fit beside Keras, whole `improve` commands, and what each recipe learns."""

import importlib
from functools import partial

import numpy as np

from benchmarks.measuring import Stopwatch, in_fresh_process, interleaved, one_core, playproof, scratch_folder
from benchmarks.options import Options
from benchmarks.peers import KERAS, Report
from benchmarks.results import Ratio, Results
from playproof.report import Table
from playproof.tictactoe import score, train, training_arrays
from playproof.tictactoe.matches import sample_games

GAMES, EPOCHS, SEEDS = 1000, 50, 10
TUNED_STEPS = 1000  # a whole epoch's batches in one call. XLA (`jit_compile`) adds nothing to that


def fit_ours(epochs: int) -> Report:
    games = sample_games(GAMES)
    importlib.import_module("optax")  # neither side's imports are timed
    with Stopwatch() as watch:
        loss = train(games, "plain", epochs=epochs).history.validation_loss[-1]
    return {"seconds": watch.cpu_seconds, "loss": loss}


def plain_fit(options: Options) -> Results:
    epochs = options.sized(EPOCHS)
    with scratch_folder() as folder, one_core():
        np.savez(folder / "arrays.npz", **training_arrays(sample_games(GAMES), "plain"))
        keras = partial(KERAS.side, options, folder / "arrays.npz", epochs, needs=("seconds",))
        sides = partial(in_fresh_process, fit_ours, epochs), keras(1), keras(TUNED_STEPS)
        ours, stock, tuned = interleaved(*sides, rounds=options.rounds or 1)
    for setting, theirs, target in (("as it comes", stock, "10"), ("tuned", tuned, "")):
        yield Ratio(
            name="The `plain` fit",
            unit="CPU-seconds",
            ours=[report["seconds"] for report in ours],
            peer=f"{KERAS.named(theirs)}, {setting}",
            theirs=[report["seconds"] for report in theirs],
            less_is_faster=True,
            target=target,
        )
    if stock:
        losses = [f"{side[0]['loss']:.4f}" for side in (ours, stock, tuned)]
        yield "Our validation loss is {}; the peer's is {}, and {} when tuned.".format(*losses)
    else:
        yield KERAS.skipped


def self_play(options: Options) -> Results:
    rows = []
    for seed in range(1, options.sized(SEEDS) + 1):
        with scratch_folder() as folder:
            done = playproof("tictactoe", "improve", "--seed", seed, "-o", folder / "best.model")
        rows.append([seed, f"{done.seconds:.1f}", f"{done.json['optimal']:.2%}", done.json["unbeatable"]])
    yield Table(["Seed", "Seconds", "Optimal", "Unbeatable"], rows)


def recipes(options: Options) -> Results:
    rows = []
    for skill in (1, 0.5, 0):
        games = sample_games(options.sized(GAMES, least=20), skill=skill, seed=7)
        for recipe in ("plain", "outcome", "default"):
            training = train(games, recipe)
            exact = score(training.network)
            shares = [f"{share:.1%}" for share in (exact.optimal, exact.illegal, training.overlap)]
            rows.append([f"{skill:.0%}", recipe, training.network.settings["recipe"], *shares])
    yield Table(["Best moves in the records", "Recipe", "Which is", "Optimal", "Illegal", "Overlap"], rows)
