"""A child process that is spoken to in lines, can never make us wait for ever, and never outlives us."""

import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Self

from playproof.base.waiting import next_in

MAX_LINE_BYTES = 10_000  # the longest real command has under 100
_LINES_AHEAD = 100
_STDERR_BYTES = 4096
_CHUNK_BYTES = 2**16
_MOMENT = 0.2  # seconds


class LineTooLongError(Exception):
    pass


class Child:
    """Leaving the `with` block ends the process and all that it started. So does our own death, even by a kill."""

    def __init__(self, words: Sequence[str], folder: Path) -> None:
        with ExitStack() as stack:
            self._process = _start(words, folder, stack)
            self._cleanup = stack.pop_all()
        self._closed = threading.Event()
        self._lines: queue.Queue[bytes | type[Exception]] = queue.Queue(_LINES_AHEAD)
        self._unsent: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._stderr = b""
        _serve(self._write, self._process.stdin)
        _serve(self._read, self._process.stdout)
        self._stderr_reader = _serve(self._read_stderr, self._process.stderr)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._unsent.put(None)
        self._cleanup.close()
        self._process.kill()
        self._process.wait()
        self._stderr_reader.join(_MOMENT)
        with suppress(queue.Empty):  # the reader may be waiting for room
            self._lines.get_nowait()

    def send(self, line: bytes) -> None:
        self._unsent.put(line + b"\n")

    def receive(self, seconds: float) -> bytes:
        """The next line that is not empty. Raises `TimeoutError`, `EOFError` or `LineTooLongError`."""
        try:
            line = next_in(self._lines, seconds)
        except queue.Empty:
            raise TimeoutError from None
        if not isinstance(line, bytes):
            raise line
        return line

    def hang_up(self, seconds: float) -> None:
        """Close its input, and give it the time to finish its own work, such as writing a log."""
        self._unsent.put(None)
        with suppress(TimeoutError, EOFError, LineTooLongError):
            self.receive(seconds)
        self.exit_status()

    def exit_status(self) -> int | None:
        """None if it is still running after a moment."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_MOMENT)
        return None

    @property
    def stderr(self) -> bytes:
        """The end of it. It is complete only after the `with` block."""
        return self._stderr

    def _write(self, pipe: IO[bytes]) -> None:
        while data := self._unsent.get():
            while data:
                data = data[pipe.write(data) :]

    def _read(self, pipe: IO[bytes]) -> None:
        rest = b""
        while chunk := pipe.read(_CHUNK_BYTES):
            *lines, rest = (rest + chunk).split(b"\n")
            for line in filter(None, [*lines, rest] if len(rest) > MAX_LINE_BYTES else lines):
                if self._closed.is_set():
                    return
                self._lines.put(line if len(line) <= MAX_LINE_BYTES else LineTooLongError)
            if len(rest) > MAX_LINE_BYTES:
                return
        if not self._closed.is_set():
            self._lines.put(EOFError)

    def _read_stderr(self, pipe: IO[bytes]) -> None:
        while chunk := pipe.read(_CHUNK_BYTES):
            self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]


def _serve(work: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
    """Each pipe has a thread, because Windows cannot wait on a pipe with a timeout."""

    def serve() -> None:
        assert pipe is not None
        with suppress(OSError), pipe:
            work(pipe)

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    return thread


if sys.platform == "win32":

    def _start(words: Sequence[str], folder: Path, cleanup: ExitStack) -> subprocess.Popen[bytes]:
        """In a job, whose processes Windows ends when the last handle to it closes."""
        import ctypes
        from ctypes import wintypes

        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        cleanup.callback(kernel.CloseHandle, job)
        extended_limits, kill_on_close, quota_and_terminate = 9, 0x2000, 0x0101
        limits = (wintypes.DWORD * (36 if sys.maxsize > 2**32 else 28))()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        limits[4] = kill_on_close  # LimitFlags
        kernel.SetInformationJobObject(job, extended_limits, limits, ctypes.sizeof(limits))

        pipe, flags = subprocess.PIPE, subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(words, 0, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe, creationflags=flags)
        kernel.OpenProcess.restype = wintypes.HANDLE
        handle = wintypes.HANDLE(kernel.OpenProcess(quota_and_terminate, False, process.pid))
        kernel.AssignProcessToJobObject(job, handle)
        kernel.CloseHandle(handle)
        return process

else:

    def _start(words: Sequence[str], folder: Path, cleanup: ExitStack) -> subprocess.Popen[bytes]:
        """In a process group whose leader ends the whole group once its pipe from us closes."""
        pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
        guard = ["/bin/sh", "-c", "read _; kill -s KILL 0"]
        leader = cleanup.enter_context(
            subprocess.Popen(guard, stdin=pipe, stdout=nothing, stderr=nothing, process_group=0)
        )
        cleanup.callback(_end_group, leader.pid)
        return subprocess.Popen(words, 0, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe, process_group=leader.pid)

    def _end_group(group: int) -> None:
        with suppress(OSError):  # it has ended itself
            os.killpg(group, signal.SIGKILL)
