"""The pipes to and from the game. Opening them imports nothing slow, so that the handshake comes first."""

import contextlib
import os
import queue
import sys
import threading
import time

from playproof.base.waiting import next_in

_LONGEST_LINE = 16 * 2**20  # past the limit of a message, so that one cut here is refused
_BACKLOG = 4096
_PARENT_POLL_SECONDS = 0.1


class Channel:
    """Takes over stdin and stdout for good. Whatever else is printed, even by compiled code, goes to stderr."""

    def __init__(self) -> None:
        sys.stdout.flush()
        self._commands = os.dup(1)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        # On Windows, a library that looks at stdin as it loads would hang behind the pending read.
        self._messages = os.fdopen(os.dup(0), "rb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._lines: queue.Queue[bytes] = queue.Queue(_BACKLOG)
        self._ended = self._closed = False
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._end_with_parent, args=(os.getppid(),), daemon=True).start()

    def send(self, line: str) -> None:
        with contextlib.suppress(OSError):  # the game has gone, which `receive` will report
            os.write(self._commands, line.encode("ascii") + b"\n")

    def receive(self, timeout: float | None = None) -> bytes | None:
        """The next line, or None if none comes in time. Raises `EOFError` once the game has closed."""
        try:
            line = b"" if self._closed else next_in(self._lines, timeout)
        except queue.Empty:
            return None
        if not line:
            self._closed = True
            raise EOFError
        return line

    def drain(self) -> None:
        """Discard messages until the game closes. The mod would spin a core on the pipe of a process that has ended."""
        with contextlib.suppress(EOFError):
            while True:
                self.receive()

    @property
    def has_backlog(self) -> bool:
        """Whether the game has moved on already. Input that has ended is a recording, in which nothing goes stale."""
        return not (self._ended or self._lines.empty())

    def _read(self) -> None:
        with contextlib.suppress(OSError):
            while line := self._messages.readline(_LONGEST_LINE):
                if line.strip():
                    self._lines.put(line)
                while len(line) == _LONGEST_LINE and not line.endswith(b"\n"):  # the rest of it would fill the memory
                    line = self._messages.readline(_LONGEST_LINE)
        self._ended = True
        self._lines.put(b"")

    def _end_with_parent(self, parent: int) -> None:
        """On Windows, the mod's Restart button ends only the launcher that started us, and leaves the pipes open."""
        _wait_for_end_of(parent)
        self._lines.put(b"")


if sys.platform == "win32":

    def _wait_for_end_of(parent: int) -> None:
        import _winapi

        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        except OSError:  # it cannot be watched
            threading.Event().wait()
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)

else:

    def _wait_for_end_of(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(_PARENT_POLL_SECONDS)
