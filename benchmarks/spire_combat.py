"""Random legal play on one core, starter deck against Jaw Worm, beside sts_lightspeed.

    python benchmarks/spire_combat.py [--lightspeed COMMAND]

COMMAND is a program that you have built on sts_lightspeed. Given a number of fights, it must play that many with the
Ironclad's starter deck against Jaw Worm at Ascension 0, each from a fresh seed and choosing evenly among the playable
cards and ending the turn, and print {"actions": N, "seconds": S} for the CPU time of that play.
"""

import argparse
import json
import shlex
import subprocess
import sys

FIGHTS = 200_000
REPEATS = 5


def speed(command: list[str]) -> float:
    result = json.loads(subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout)
    return result["actions"] / result["seconds"] / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lightspeed", metavar="COMMAND")
    peer = parser.parse_args().lightspeed
    fight = [sys.executable, "-m", "playproof", "spire", "fight", "Jaw Worm", "--agent", "random", "--json"]
    fight += ["--fights", str(FIGHTS), "--jobs", "1", "--character"]
    commands = {f"playproof, the {name.title()}": [*fight, name] for name in ("silent", "ironclad")}
    if peer:
        commands["sts_lightspeed, the Ironclad"] = [*shlex.split(peer), str(FIGHTS)]
    rounds = [[speed(command) for command in commands.values()] for _ in range(REPEATS)]
    medians = [sorted(speeds)[REPEATS // 2] for speeds in zip(*rounds, strict=True)]
    for name, median in zip(commands, medians, strict=True):
        print(f"{name}: {median:.2f} million actions a second" + (f", {median / medians[-1]:.2f}x" if peer else ""))


if __name__ == "__main__":
    main()
