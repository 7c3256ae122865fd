"""What training costs on a store of 100,000 dump runs and on one of a million, and so on the whole dump.

Stores that `--runs` names are used instead. Each gets one pass over its picks, as any of a million runs does.
"""

from benchmarks.measuring import playproof, scratch_folder
from benchmarks.options import Options
from benchmarks.results import Figure, Results
from benchmarks.spire.importing import PUBLIC_DUMP_RUNS, fresh_store
from playproof.report import Table

SIZES = (100_000, 1_000_000)


def scaling(options: Options) -> Results:
    sizes, costs = [], []
    with scratch_folder() as folder:
        for store in options.runs or (fresh_store(options, options.sized(runs), folder) for runs in SIZES):
            costs.append(playproof("spire", "train", store, "--epochs", 1, "--jobs", 1, "-o", folder / "a.model"))
            sizes.append(costs[-1].json["imported"]["runs"])
    rows = [
        [f"{runs:,}", f"{cost.json['training_picks']:,}", f"{cost.cpu_seconds:.0f}", f"{cost.megabytes:,.0f}"]
        for runs, cost in zip(sizes, costs, strict=True)
    ]
    yield Table(["Runs", "Picks trained on", "CPU-seconds", "Peak MB"], rows, "`spire train --model synergy`")
    yield Figure("Training's peak memory", max(cost.megabytes for cost in costs), "MB", "at most 2,000")
    if sizes[-1] > sizes[0]:
        each = (costs[-1].cpu_seconds - costs[0].cpu_seconds) / (sizes[-1] - sizes[0])
        yield Figure("Each further 100,000 runs", 100_000 * each, "CPU-seconds")
        yield Figure("The whole dump, projected", PUBLIC_DUMP_RUNS * each / 3600, "CPU-hours")
