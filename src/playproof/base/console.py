"""Terminal output. A name from a user's file reaches it as text, never as markup or an escape code."""

import errno
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from playproof.base.files import unwritable
from playproof.base.text import UNPRINTABLE, sanitised

if TYPE_CHECKING:
    from rich.console import Console


def say(*lines: str) -> None:
    """On stdout, for results."""
    with writing_stdout():
        print(*map(sanitised, lines), sep="\n", flush=True)


@contextmanager
def writing_stdout() -> Iterator[None]:
    """Name the cause when stdout cannot be written, as on a full disk. A reader that hangs up is no fault."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        with suppress(OSError):  # or Python tries again as it exits, and prints a traceback
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a pipe that has no reader
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
        raise unwritable("stdout", error) from error


def tell(*lines: str) -> None:
    """On stderr, for notes, warnings and errors."""
    print(*map(sanitised, lines), sep="\n", file=sys.stderr, flush=True)


def json_text(value: object) -> str:
    """Chinese stays readable. What is unprintable is escaped, so a program still gets the very name."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def plain_console(*, stderr: bool = False) -> "Console":
    """It reads no markup or emoji codes. Rich lets escape codes through, so users' text must still be `sanitised`."""
    from rich.console import Console

    return Console(stderr=stderr, highlight=False, markup=False, emoji=False)


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a progress bar while stderr is a terminal. Yields the function that advances it by an amount."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    console = plain_console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        row = bar.add_task(sanitised(description), total=total)
        yield lambda amount: bar.advance(row, amount)
