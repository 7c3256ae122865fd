"""What whole runs cost: on two cores against one, and by the search's effort."""

from functools import partial
from statistics import median

from benchmarks.measuring import (
    Finished,
    Stopwatch,
    in_fresh_process,
    interleaved,
    peak_megabytes,
    playproof,
    scratch_folder,
)
from benchmarks.options import Options
from benchmarks.results import Figure, Results, number, with_interval
from playproof.base.errors import InputError
from playproof.base.workers import core_count
from playproof.report import Table

COMPARED_SEEDS = 200
CASES = {  # by picks, policy, acts and search: how many seeds
    ("bottled", "rules", 1, "default"): 200,
    ("champion", "rules", 3, "fast"): 100,
    ("champion", "champion", 3, "fast"): 100,
    ("champion", "champion", 3, "default"): 50,
    ("champion", "champion", 3, "strong"): 20,
}


def compare(seeds: int, jobs: int) -> Finished:
    with scratch_folder() as folder:  # with a file of its own, it cannot resume one that was stopped
        setting = "--seeds", seeds, "--jobs", jobs, "--save", folder / "results.json"
        return playproof("spire", "compare", "champion", "bottled", *setting)


def two_cores(options: Options) -> Results:
    if core_count() < 2:
        yield "Skipped: this machine has one core."
        return
    compare(2, jobs=1)  # fills the cache
    seeds = options.sized(COMPARED_SEEDS, least=2)
    one, two = interleaved(*(partial(compare, seeds, jobs) for jobs in (1, 2)), rounds=options.rounds or 1)
    if one[0].json["players"] != two[0].json["players"]:
        raise InputError("One job and two gave different results.")
    alone, together = (median(done.seconds for done in side) for side in (one, two))
    yield Figure(f"`spire compare` of {2 * seeds:,} runs, on one core", alone, "s")
    yield Figure("On two cores, start-up included", alone / together, "times as fast", "at least 1.8")
    yield Figure("Its largest process", two[0].megabytes, "MB", "at most 1,000")


def play_case(picks: str, policy: str, acts: int, search: str, seeds: int) -> list[str]:
    from playproof.spire.arena.contestants import load_contestants
    from playproof.spire.arena.match import Rules, play_match

    rules = Rules(acts=acts, search=search, policy=policy, purpose="benchmark")
    contestants = load_contestants([picks], rules.character)
    play_match(contestants, range(seeds, seeds + 2), rules, jobs=1)  # loads the kernel and the models
    with Stopwatch() as watch:
        match = play_match(contestants, range(seeds), rules, jobs=1)
    won, seconds = match.by_wins.players[0], watch.cpu_seconds / seeds
    figures = map(number, (seconds, won.mean / seconds, peak_megabytes()))
    return [
        f"`{picks}`",
        f"`{policy}`",
        f"Act {acts}",
        f"`{search}`",
        f"{seeds:,}",
        with_interval(won.mean, won.interval, ".0%"),
        *figures,
    ]


def by_effort(options: Options) -> Results:
    rows = [in_fresh_process(play_case, *case, options.sized(seeds, least=2)) for case, seeds in CASES.items()]
    columns = ["Picks", "Policy", "Goal", "Search", "Seeds", "Won", "CPU-seconds a run", "Wins a CPU-second", "Peak MB"]
    yield Table(columns, rows, "The Silent at Ascension 0, on one core:")
