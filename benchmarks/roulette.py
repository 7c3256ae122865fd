"""Roulette's speed, memory and accuracy. Name the parts to run, or run them all."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from playproof.base.workers import run_blocks
from playproof.learn.dqn import q_learn
from playproof.roulette.agents import Recipe, train
from playproof.roulette.audit import audit
from playproof.roulette.dqn import LogEnvironment
from playproof.roulette.layouts import EUROPEAN
from playproof.roulette.wheels import DealerWheel, FairWheel, simulate


def roulette(*arguments: object) -> tuple[dict, str]:
    """A whole command's result, and what it cost."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "playproof", "roulette", *map(str, arguments), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output, cost = process.stdout.read(), ""
        if hasattr(os, "wait4"):
            usage = os.wait4(process.pid, 0)[2]
            megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
            cost = f", {usage.ru_utime + usage.ru_stime:.1f} CPU-s, {megabytes:.0f} MB"
    return json.loads(output), f"{time.perf_counter() - start:.1f} s{cost}"


def study(scratch: Path, options: argparse.Namespace) -> None:
    print("default study:", roulette("study", "-o", scratch)[1])


def million(scratch: Path, options: argparse.Namespace) -> None:
    roulette("simulate", "--spins", 1_000_000, "-o", scratch / "million.txt")
    print("audit of a million spins:", roulette("audit", scratch / "million.txt")[1])


def steps(scratch: Path, options: argparse.Namespace) -> None:
    brain = Recipe(model="dqn").brain(EUROPEAN)
    environment = LogEnvironment.of(brain, simulate(DealerWheel(spread=8), 90_000, "benchmark", 0))
    rounds = q_learn(
        environment, brain.untrained(np.random.default_rng(0)), brain.recipe.settings(), network=brain.values
    )
    start = time.perf_counter()
    marks = [(finished.updates, time.perf_counter() - start) for finished in rounds]
    (first, compiled), (total, seconds) = marks[0], marks[-1]
    rate = (total - first) / (seconds - compiled)
    print(f"DQN, playproof: {rate:,.0f} gradient steps/s with play, after {compiled:.1f} s to import and compile")
    if options.sb3:
        arrays = {"readout": brain.readout(), "sizes": brain.sizes(), "batch": brain.recipe.batch_size}
        np.savez(scratch / "task.npz", **environment._asdict(), **arrays)
        peer_script = Path(__file__).with_name("roulette_sb3.py")
        peer = json.loads(subprocess.check_output([options.sb3, peer_script, scratch / "task.npz"]))
        for kind in ("with play", "without play"):
            print(f"DQN, {peer['name']}: {peer[kind]:,.0f} gradient steps/s {kind}; ratio {rate / peer[kind]:.1f}")


def edges(scratch: Path, options: argparse.Namespace) -> None:
    for seed in range(options.seeds):
        result, _ = roulette("compare", "oracle", "dqn", "dqn-raw", "--spread", 8, "--control", 100, "--seed", seed)
        (_, best), *agents = [(p["name"], p["expected_edge"] * p["bet_share"]) for p in result["players"]]
        print(f"spread 8, seed {seed}: share of the oracle's edge:", *(f"{n} {e / best:.1%}" for n, e in agents))


def fair_log(spins: int, seed: int) -> tuple[bool, bool, bool]:
    log = simulate(FairWheel(), spins, "benchmark", seed)
    result = audit(log)
    return result.edge_found, result.best.significant, not train(log, Recipe()).training.passes


def alarms(scratch: Path, options: argparse.Namespace) -> None:
    for spins in (100, 400, 10_000, 100_000):
        found, significant, bets = np.sum(list(run_blocks(partial(fair_log, spins), range(options.logs))), axis=0)
        print(
            f"{options.logs:,} fair logs of {spins:,} spins: {found} false alarms "
            f"({significant} before confirmation); counts would bet on {bets}"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (study, million, steps, edges, alarms)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--sb3", type=Path, metavar="PYTHON", help="an interpreter with stable-baselines3")
    parser.add_argument("--seeds", type=int, default=3, help="how many wheels to train on, for edges")
    parser.add_argument("--logs", type=int, default=1000, help="how many fair logs of each length, for alarms")
    chosen = parser.parse_args()
    if unknown := set(chosen.parts) - set(parts):
        parser.error(f"no such part: {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen.parts or parts:
            parts[name](Path(folder), chosen)
