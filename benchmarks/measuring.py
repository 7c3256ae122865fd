"""Timing code and commands, so that every part does it in the same way."""

import json
import multiprocessing
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from math import nan
from pathlib import Path
from typing import Any, Self, TypeVar

from playproof.base.errors import InputError

Result = TypeVar("Result")

ROUNDS = 3
PLAYPROOF = (sys.executable, "-m", "playproof")
_RSS_A_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class Stopwatch:
    """Times a `with` block. `cpu_seconds` counts every thread of this process, and no other process."""

    seconds = cpu_seconds = 0.0

    def __enter__(self) -> Self:
        self._began = time.perf_counter(), time.process_time()
        return self

    def __exit__(self, *_: object) -> None:
        self.seconds, self.cpu_seconds = time.perf_counter() - self._began[0], time.process_time() - self._began[1]


@dataclass(frozen=True)
class Finished:
    """A command's output and cost. Windows tells neither its CPU time nor its memory, which are then NaN."""

    output: str
    seconds: float
    cpu_seconds: float
    """With that of its workers."""
    megabytes: float
    """The peak of its largest process. On Linux it is never below the caller's own, so call from a small one."""

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def run(*command: object, environment: Mapping[str, str] | None = None) -> Finished:
    words, cpu_seconds, megabytes = [*map(str, command)], nan, nan
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        with Stopwatch() as watch:
            try:
                process = subprocess.Popen(
                    words, stdout=output, stderr=errors, env={**os.environ, **(environment or {})}
                )
            except OSError as error:
                raise InputError(f"{words[0]}: cannot be started ({error.strerror}). Check its path.") from None
            if hasattr(os, "wait4"):
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
                cpu_seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _RSS_A_MEGABYTE
            process.wait()
        if process.returncode:
            last_lines = "\n".join(_text(errors).splitlines()[-5:])
            raise InputError(f"{shlex.join(words)} ended with status {process.returncode}.\n{last_lines}".strip())
        return Finished(_text(output), watch.seconds, cpu_seconds, megabytes)


def _text(file: Any) -> str:
    file.seek(0)
    return file.read().decode("utf-8", "replace")


def playproof(*words: object, environment: Mapping[str, str] | None = None) -> Finished:
    """One whole command with `--json`, start-up included."""
    return run(*PLAYPROOF, *words, "--json", environment=environment)


def in_fresh_process(function: Callable[..., Result], *arguments: object) -> Result:
    """Call a function where nothing has yet been imported, compiled or allocated."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def interleaved(*sides: Callable[[], Result] | None, rounds: int | None = None) -> list[list[Result]]:
    """Each side's results. They take turns, so that a busy spell slows them all. A side that is None has none."""
    results: list[list[Result]] = [[] for _ in sides]
    for _ in range(rounds or ROUNDS):
        for side, found in zip(sides, results, strict=True):
            if side:
                found.append(side())
    return results


@contextmanager
def one_core() -> Iterator[None]:
    """Keep the processes started in here on one and the same core. Only Linux can."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def peak_megabytes() -> float:
    """Of this process so far, or NaN on Windows."""
    if sys.platform == "win32":
        return nan
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _RSS_A_MEGABYTE


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="playproof-benchmark-") as folder:
        yield Path(folder)
