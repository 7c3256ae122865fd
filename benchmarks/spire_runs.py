"""Whole runs a CPU-second on one core, and a worker's peak memory: python benchmarks/spire_runs.py [SEEDS]"""

import sys
import time

from playproof.base.workers import Workers
from playproof.spire.arena.contestants import load_contestants
from playproof.spire.arena.match import Rules, play_match
from playproof.spire.combat.players import warm_up

CASES = [(1, "default"), (3, "fast"), (3, "default")]


def measure(case: tuple[int, str, int]) -> str:
    acts, search, seeds = case
    rules = Rules(acts=acts, search=search, purpose="benchmark")
    contestants = load_contestants(["bottled"], rules.character)
    play_match(contestants, range(seeds, seeds + 2), rules, jobs=1)  # loads the kernel
    started = time.process_time()
    match = play_match(contestants, range(seeds), rules, jobs=1)
    seconds = time.process_time() - started
    return (
        f"--acts {acts} --search {search:8}{seeds / seconds:6.1f} runs a CPU-second ({seconds / seeds:.3f} s a run), "
        f"{match.by_wins.players[0].mean:.1%} won, worker's peak {peak_memory()}"
    )


def peak_memory() -> str:
    if sys.platform == "win32":
        return "not measured on Windows"
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"{peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB"


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 200
    warm_up()
    with Workers(2) as workers:  # one case at a time, in a process such as `compare` starts
        for acts, search in CASES:
            print(*workers.run(measure, [(acts, search, seeds)]))
