"""What `spire import` costs, through the whole command. The dump's pieces are copied with fresh ids to make enough."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from math import nan
from pathlib import Path
from statistics import median

import msgspec
from isal import igzip

from benchmarks.measuring import Finished, Stopwatch, interleaved, one_core, playproof, scratch_folder
from benchmarks.options import Options
from benchmarks.results import Figure, Results, number
from playproof.base.errors import InputError
from playproof.report import Table

RUNS = 50_000
SIZES = 100_000, 1_000_000
PUBLIC_DUMP_RUNS = 77_000_000
_ID_FIELD = b'"play_id":"'
_SAMPLING_SECONDS = 0.1


def speed(options: Options) -> Results:
    """Dump runs a CPU-second on one core, start-up included, against unpacking and parsing them alone."""
    with scratch_folder() as folder, one_core():
        runs = copy_with_fresh_ids(options, options.sized(RUNS), folder / "pieces")
        stores = (folder / f"store-{turn}" for turn in range(99))
        imported, parsed = interleaved(
            lambda: runs / _import(folder / "pieces", next(stores), jobs=1).cpu_seconds,
            lambda: _parsed_a_second(_pieces(options)),
            rounds=options.rounds,
        )
    yield Figure(f"Importing {runs:,} dump runs", median(imported), "runs a CPU-second", "at least 4,000")
    yield Figure("Unpacking and parsing alone", median(parsed), "runs a CPU-second")


def growth(options: Options) -> Results:
    """Time and memory at two sizes, and what the whole public dump would cost."""
    rows = []
    with scratch_folder() as folder:
        for size in map(options.sized, SIZES):
            source, store = folder / f"pieces-{size}", folder / f"store-{size}"
            runs = copy_with_fresh_ids(options, size, source)
            with _memory_of_children() as megabytes:
                first = _import(source, store, options.jobs)
            again = _import(source, store, options.jobs)
            run_bytes = sum(path.stat().st_size for path in store.rglob("*.parquet")) / runs
            costs = runs, first.seconds, first.cpu_seconds, runs / first.cpu_seconds, max(megabytes, default=nan)
            rows.append([*map(number, costs), number(first.megabytes), number(again.cpu_seconds)])
    heads = "Runs", "Seconds", "CPU-seconds", "Runs a CPU-second", "MB, all processes", "MB, the largest"
    yield Table([*heads, "CPU-seconds to import again"], rows)
    yield Figure("The whole dump, projected", PUBLIC_DUMP_RUNS / runs * first.cpu_seconds / 3600, "CPU-hours")
    yield Figure("Its store, projected", PUBLIC_DUMP_RUNS * run_bytes / 1e9, "GB")


def fresh_store(options: Options, runs: int, folder: Path) -> Path:
    """A store of at least so many runs, made in `folder`."""
    copy_with_fresh_ids(options, runs, source := folder / f"pieces-{runs}")
    _import(source, store := folder / f"store-{runs}", options.jobs)
    return store


def copy_with_fresh_ids(options: Options, runs: int, folder: Path) -> int:
    """Make a folder of whole pieces that hold at least so many runs, and count them."""
    folder.mkdir()
    made = 0
    for copy, piece in enumerate(cycle(_pieces(options))):
        first, *rest = igzip.decompress(piece.read_bytes()).replace(b'"play_id": "', _ID_FIELD).split(_ID_FIELD)
        if not rest:
            raise InputError(f"{piece}: holds no runs. Give a folder of the public dump with --runs.")
        (folder / f"{copy:05}.json.gz").write_bytes(igzip.compress((b"%s%d-" % (_ID_FIELD, copy)).join([first, *rest])))
        made += len(rest)
        if made >= runs:
            break
    return made


def _pieces(options: Options) -> list[Path]:
    dump = options.source("runs/dump")
    if pieces := sorted(dump.glob("*.json.gz")):
        return pieces
    raise InputError(f"{dump}: holds no .json.gz pieces. Give a folder of the public dump with --runs.")


def _import(source: Path, store: Path, jobs: int | None) -> Finished:
    return playproof("spire", "import", source, "-o", store, *(["--jobs", jobs] if jobs else []))


def _parsed_a_second(pieces: list[Path]) -> float:
    with Stopwatch() as watch:
        runs = sum(len(msgspec.json.decode(igzip.decompress(piece.read_bytes()))) for piece in pieces[:8])
    return runs / watch.cpu_seconds


@contextmanager
def _memory_of_children() -> Iterator[list[float]]:
    """Samples of the megabytes that all the processes started in here hold together. Only Linux gives any."""
    samples: list[float] = []
    done = threading.Event()

    def sample() -> None:
        while not done.wait(_SAMPLING_SECONDS):
            with suppress(OSError):  # a process has just ended
                if pages := sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in _below(os.getpid())):
                    samples.append(pages * os.sysconf("SC_PAGE_SIZE") / 2**20)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


def _below(pid: int) -> Iterator[int]:
    for child in map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
        yield child
        yield from _below(child)
