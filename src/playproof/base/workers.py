"""Running a task over fixed blocks of work in other processes, with the same results whatever their number."""

import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, Self, TypeVar

from playproof.base.errors import InputError

Block = TypeVar("Block")
Result = TypeVar("Result")

_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_BLOCKS_AHEAD = 4  # for each worker; bounds the results that wait in memory behind a slow block


@dataclass(frozen=True)
class Cluster:
    """A Ray cluster, given wherever a number of jobs is. Its workers share no disk with this process."""

    address: str
    jobs: int | None = None  # blocks at work at once; one for each of the cluster's CPUs if None


def cut(numbers: range, size: int) -> list[range]:
    """Consecutive blocks of `size` numbers. The last may be shorter."""
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_blocks(
    task: Callable[[Block], Result], blocks: Iterable[Block], *, jobs: int | Cluster | None = None
) -> Generator[Result, None, None]:
    """Yield `task(block)` for each block, in order. Closing the generator early stops the workers.

    The task, the blocks and the results must pickle. With one job, everything runs in this process.
    """
    with Workers(jobs) as workers:
        yield from workers.run(task, blocks)


class Workers:
    """Processes that stay warm from one `run` to the next. They start only when there is work for them."""

    def __init__(self, jobs: int | Cluster | None = None) -> None:
        self.jobs = (jobs.jobs if isinstance(jobs, Cluster) else jobs) or core_count()
        self._idle: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._idle:
            self._idle.pop().stop()

    def run(self, task: Callable[[Block], Result], blocks: Iterable[Block]) -> Generator[Result, None, None]:
        """As `run_blocks`, on these workers."""
        if self.jobs == 1:
            yield from map(task, blocks)
            return
        pickled_task = pickle.dumps(task)
        waiting = enumerate(blocks)
        busy: dict[Any, tuple[int, _Worker]] = {}
        finished: dict[int, Any] = {}
        due = 0
        try:
            while True:
                room = min(self.jobs, self.jobs * _BLOCKS_AHEAD - len(finished)) - len(busy)
                starting = [numbered for _, numbered in zip(range(room), waiting, strict=False)]
                # All start before any is sent its task, which may be too large to send without waiting.
                self._idle += [_Worker() for _ in range(len(starting) - len(self._idle))]
                for index, block in starting:
                    worker = self._idle.pop()
                    busy[worker.pipe] = index, worker
                    worker.send(pickled_task, block)
                if due in finished:
                    result, error = finished.pop(due)
                    if error:
                        raise error
                    yield result
                    due += 1
                elif not busy:
                    return
                for pipe in wait(list(busy), timeout=0 if due in finished or not busy else None):
                    index, worker = busy[pipe]
                    finished[index] = worker.receive()
                    self._idle.append(busy.pop(pipe)[1])
        finally:
            for _, worker in busy.values():
                worker.stop()


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self._task = b""
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        with _worker_inheritance():
            self._process.start()
        far_end.close()

    def send(self, task: bytes, block: object) -> None:
        with suppress(OSError):  # `receive` reports the death
            self.pipe.send((None if task is self._task else task, block))
        self._task = task

    def receive(self) -> Any:
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            self._process.join(5)
            raise InputError(
                f"A worker process died (exit status {self._process.exitcode}), perhaps for want of memory. "
                "Run again with fewer --jobs; --jobs 1 shows the cause."
            ) from None

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


@contextmanager
def _worker_inheritance() -> Iterator[None]:
    """A process started in here has one BLAS thread and, even while it imports, leaves Ctrl-C to its parent."""
    before = {name: os.environ.get(name) for name in _THREAD_COUNTS}
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"))
    on_main_thread = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if on_main_thread else None
    try:
        yield
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            pickled_task, block = pipe.recv()
            try:
                if pickled_task:
                    task = pickle.loads(pickled_task)
                reply = pickle.dumps((task(block), None))
            except Exception as error:
                reply = _pickled_failure(error)
            pipe.send_bytes(reply)


def _pickled_failure(error: Exception) -> bytes:
    trace = "In a worker process:\n" + "".join(traceback.format_exception(error))
    error.add_note(trace)
    try:
        reply = pickle.dumps((None, error))
        pickle.loads(reply)
    except Exception:  # not every exception survives pickling
        return pickle.dumps((None, RuntimeError(trace)))
    return reply


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a progress bar while stderr is a terminal. Yields the function that advances it by an amount."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        row = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(row, amount)
