"""Kills, full disks and caps on memory, for tests that nothing is lost and that bad input is refused cheaply."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from itertools import count
from pathlib import Path
from unittest import mock

from playproof.cli import main
from tests.conftest import Outcome

_POLL_SECONDS = 0.01
_WRITES = ("fsync", "rename", "replace")  # every safe write is a sync and then a rename


def start(*arguments, **options):
    """`playproof ARGUMENTS...` as a process of its own, with its output piped."""
    return _start_python("-m", "playproof", *arguments, **options)


def kill_when(condition, *arguments, **options):
    """Start a command, and kill it and its workers as soon as `condition()` holds, which must be before it ends."""
    with _reaped(start(*arguments, **options)) as process:
        while not condition():
            assert not _has_ended(process), f"it ended before it could be killed: {process.stderr.read()}"


def run_capped(commands, *, megabytes=600, cpu_seconds=60):
    """The outcomes of several commands, run in one new process that fails the test if it passes a cap.

    A traceback fails the test too. The caps hold on Linux, and leave out workers, so pass `--jobs 1`.
    """
    code = "import sys; from tests.faults import _run_each; _run_each(sys.stdin.read(), sys.argv[1])"
    with tempfile.TemporaryFile() as listing:  # it may be longer than a command line of Windows
        listing.write(json.dumps([list(map(str, command)) for command in commands]).encode())
        listing.seek(0)
        started = _start_python("-c", code, cpu_seconds, stdin=listing, cwd=Path(__file__).parents[1])
    with _reaped(started) as process:
        while True:
            assert _peak_megabytes(process.pid) <= megabytes, f"it took more than {megabytes} MB"
            with suppress(subprocess.TimeoutExpired):
                out, err = process.communicate(timeout=_POLL_SECONDS)
                break
    assert process.returncode == 0, err or f"it took more than {cpu_seconds} s"
    return [Outcome(*outcome) for outcome in json.loads(out)]


def killed_at_every_write(folder, action):
    """Run `action()` once. Then put `folder` back as a kill at each write or rename would have left it, and yield.

    No process is started: the folder is copied at each such moment, with the file being written cut in half.
    """
    with tempfile.TemporaryDirectory() as copies:
        moments = []

        def remember(name, target):
            moments.append(Path(copies, str(len(moments))))
            _copy(folder, moments[-1])
            for path in folder.rglob("*") if name == "fsync" else ():
                if path.is_file() and os.path.samestat(path.stat(), os.fstat(target)):
                    os.truncate(moments[-1] / path.relative_to(folder), path.stat().st_size // 2)

        with _before_each_write(remember):
            action()
        assert moments, "nothing was written"
        for number, moment in enumerate(moments):
            _copy(moment, folder)
            yield number


@contextmanager
def disk_full(after=0):
    """In this process, so many writes and renames succeed and the rest fail. Yields the list of those that failed."""
    calls, failed = count(), []

    def fail(name, _):
        if next(calls) >= after:
            failed.append(name)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with _before_each_write(fail):
        yield failed


def full_at_every_write(folder, action):
    """Yield what `action()` returns when the disk fills at its first write or rename, then at its second, and so on.

    Each try starts from `folder` as it is now, and the disk has room again in the body of the loop.
    """
    with tempfile.TemporaryDirectory() as copies:
        _copy(folder, Path(copies, "before"))
        for after in count():
            _copy(Path(copies, "before"), folder)
            with disk_full(after) as failed:
                result = action()
            if not failed:
                assert after, "nothing was written"
                return
            yield result


@contextmanager
def _before_each_write(hook):
    def hooked(name):
        call = getattr(os, name)

        def write(target, *more, **options):
            hook(name, target)
            return call(target, *more, **options)

        return mock.patch.object(os, name, write)

    with ExitStack() as patches:
        for name in _WRITES:
            patches.enter_context(hooked(name))
        yield


def _copy(source, target):
    shutil.rmtree(target, ignore_errors=True)
    if source.exists():
        shutil.copytree(source, target)


def _start_python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, encoding="utf-8", start_new_session=True, **pipes | options)


@contextmanager
def _reaped(process):
    with process:
        try:
            yield process
        finally:
            if sys.platform == "win32":
                process.kill()
            elif process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)


def _has_ended(process):
    with suppress(subprocess.TimeoutExpired):
        process.wait(_POLL_SECONDS)
    return process.returncode is not None


def _peak_megabytes(pid):
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return 0


def _run_each(commands, cpu_seconds):
    """The far side of `run_capped`."""
    with suppress(ImportError):
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (int(cpu_seconds), int(cpu_seconds)))
    outcomes = []
    for command in json.loads(commands):
        with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
            try:
                main(command)
            except SystemExit as stop:
                outcomes.append((stop.code or 0, out.getvalue(), err.getvalue()))
    print(json.dumps(outcomes))
