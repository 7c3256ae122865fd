"""Waiting so that Ctrl-C is heard. On Windows it interrupts no wait for a lock or a process, so these are short."""

import math
import queue
import time
from multiprocessing.process import BaseProcess
from typing import TypeVar

Item = TypeVar("Item")

_SECONDS_AT_A_TIME = 0.2


def next_in(items: queue.Queue[Item], seconds: float | None = None) -> Item:
    """Raises `queue.Empty` if none comes in time."""
    deadline = math.inf if seconds is None else time.monotonic() + seconds
    while True:
        try:
            return items.get(timeout=max(0, min(deadline - time.monotonic(), _SECONDS_AT_A_TIME)))
        except queue.Empty:
            if time.monotonic() >= deadline:
                raise


def wait_for_exit(process: BaseProcess) -> None:
    while process.is_alive():
        process.join(_SECONDS_AT_A_TIME)
