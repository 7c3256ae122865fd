"""Dump runs imported a CPU-second, against unpacking and parsing them alone, and the import's peak memory.

The pieces are copied with fresh ids until there are enough runs. The import has one process and one thread.
"""

import os
from itertools import cycle
from pathlib import Path

os.environ["POLARS_MAX_THREADS"] = "1"

import msgspec
from isal import igzip

from benchmarks.measuring import Stopwatch, peak_megabytes, scratch_folder
from benchmarks.options import Options
from benchmarks.results import Figure, Results
from playproof.base.errors import InputError
from playproof.spire.history.importing import import_runs

RUNS = 30_000
PUBLIC_DUMP_RUNS = 77_000_000
ID_FIELD = b'"play_id":"'


def copy_with_fresh_ids(pieces: list[Path], runs: int, folder: Path) -> int:
    made = 0
    for number, piece in enumerate(cycle(pieces)):
        text = igzip.decompress(piece.read_bytes()).replace(b'"play_id": "', ID_FIELD)
        (folder / f"{number}.json.gz").write_bytes(
            igzip.compress(text.replace(ID_FIELD, b"%s%d-" % (ID_FIELD, number)))
        )
        made += text.count(ID_FIELD)
        if made >= runs:
            break
    return made


def parsed_a_second(pieces: list[Path]) -> float:
    with Stopwatch() as watch:
        runs = sum(len(msgspec.json.decode(igzip.decompress(piece.read_bytes()))) for piece in pieces)
    return runs / watch.cpu_seconds


def speed(options: Options) -> Results:
    dump = options.source("runs/dump")
    if not (pieces := sorted(dump.glob("*.json.gz"))):
        raise InputError(f"{dump}: holds no .json.gz pieces. Give a folder of the public dump with --runs.")
    with scratch_folder() as folder:
        source, store = folder / "pieces", folder / "store"
        source.mkdir()
        runs = copy_with_fresh_ids(pieces, options.sized(RUNS), source)
        with Stopwatch() as watch:
            counts = import_runs([source], store, jobs=1)
        rate, memory = runs / watch.cpu_seconds, peak_megabytes()
        run_bytes = sum(path.stat().st_size for path in store.rglob("*.parquet")) / counts.runs
    yield Figure(f"Importing {runs:,} dump runs", rate, "runs a CPU-second", "at least 4,000")
    yield Figure("Unpacking and parsing alone", parsed_a_second(pieces), "runs a CPU-second")
    yield Figure("The import's peak memory", memory, "MB", "at most 2,000")
    yield Figure("The whole dump, projected", PUBLIC_DUMP_RUNS / rate / 3600, "CPU-hours")
    yield Figure("Its store, projected", PUBLIC_DUMP_RUNS * run_bytes / 1e9, "GB")
