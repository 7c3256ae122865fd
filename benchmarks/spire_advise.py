"""How long `playproof spire advise` takes from a cold start, each time in a new process.

python benchmarks/spire_advise.py [STATE...]
"""

import argparse
import os
import subprocess
import sys
import time
from statistics import median

from playproof.report import Table, show

DECK = (
    "starter, 2x Deadly Poison, Footwork+, Backflip, Blade Dance+, Leg Sweep, Noxious Fumes, Dash, Acrobatics, Blur,"
    " Catalyst, Adrenaline, Malaise, Well-Laid Plans, Piercing Wail, Bouncing Flask, Terror, Backstab"
)
RELICS = "starter, Kunai, Anchor, Vajra, Lantern, Pen Nib, Sozu, Orichalcum, Mango, Happy Flower, Bronze Scales"
WARES = (
    "Slice 50, Predator 75, Deflect 50, Burst 150, Caltrops 75, Trip 90, Apotheosis 180, Shuriken 250, Pear 250,"
    " Orrery 150, Fire Potion 50, Weak Potion 50, Regen Potion 75, removal 100"
)
HELD = ["--deck", DECK, "--relics", RELICS]
QUESTIONS = {
    "A card reward": [*HELD, "--offer", "Catalyst, Footwork, Slice"],
    "Boss relics": [*HELD, "--offer", "Astrolabe, Tiny House, Runic Dome"],
    "A full shop": [*HELD, "--shop", WARES],
    "Upgrades": [*HELD, "--upgrade"],
    "The Defect": ["--offer", "Glacier, Claw, Defragment"],
}


def timed(arguments):
    """Wall and CPU seconds. Windows does not count a child's CPU time."""
    before, start = os.times(), time.perf_counter()
    subprocess.run([sys.executable, "-m", "playproof", "spire", "advise", *arguments], check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("states", nargs="*", metavar="STATE")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    rows = []
    for name, arguments in (QUESTIONS | {state: ["--state", state] for state in options.states}).items():
        walls, cpus = zip(*(timed(arguments) for _ in range(options.repeats)), strict=True)
        rows.append([name, f"{median(walls):.2f}", f"{max(walls):.2f}", f"{median(cpus):.2f}"])
    show(Table(["Question", "Median s", "Slowest s", "Median CPU-s"], rows))


if __name__ == "__main__":
    main()
