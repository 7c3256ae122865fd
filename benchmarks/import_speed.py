"""Dump runs imported a CPU-second, against unpacking and parsing them alone, and the import's peak memory.

    python benchmarks/import_speed.py ../shared/spire/runs/dump [--runs 100000]

The pieces are copied with fresh ids until there are enough runs. The import has one process and one thread.
"""

import argparse
import os
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

os.environ["POLARS_MAX_THREADS"] = "1"

import msgspec
from isal import igzip

from playproof.spire.history.importing import import_runs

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
    start = time.process_time()
    runs = sum(len(msgspec.json.decode(igzip.decompress(piece.read_bytes()))) for piece in pieces)
    return runs / (time.process_time() - start)


def peak_memory() -> str:
    if sys.platform == "win32":
        return "not measured on Windows"
    import resource

    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == 'darwin' else 1e3):,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of .json.gz dump pieces")
    parser.add_argument("--runs", type=int, default=30_000)
    options = parser.parse_args()
    pieces = sorted(options.folder.glob("*.json.gz"))
    if not pieces:
        parser.error(f"{options.folder} holds no .json.gz pieces")

    with tempfile.TemporaryDirectory() as scratch:
        source, store = Path(scratch, "pieces"), Path(scratch, "store")
        source.mkdir()
        runs = copy_with_fresh_ids(pieces, options.runs, source)
        start = time.process_time()
        counts = import_runs([source], store, jobs=1)
        rate = runs / (time.process_time() - start)
        memory = peak_memory()
        run_bytes = sum(path.stat().st_size for path in store.rglob("*.parquet")) / counts.runs
    parsing = parsed_a_second(pieces)

    print(f"import          {rate:,.0f} runs a CPU-second ({counts.runs:,} runs, {counts.picks:,} picks)")
    print(f"parsing alone   {parsing:,.0f} runs a CPU-second; the import runs at {rate / parsing:.2f} of that")
    print(f"peak memory     {memory}")
    print(f"store           {run_bytes:,.0f} bytes a run")
    print(
        f"the whole dump  {PUBLIC_DUMP_RUNS / rate / 3600:.1f} CPU-hours, {PUBLIC_DUMP_RUNS * run_bytes / 1e9:.0f} GB"
    )


if __name__ == "__main__":
    main()
