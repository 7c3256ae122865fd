"""What the command line says when its output, or a user's code, goes wrong."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from playproof.base import files
from playproof.cli import main
from playproof.report import Report, page

PLAYER = "import os\nclass Player:\n    def bet(self, numbers, bankroll):\n        {}\n        return {{}}\n"
COMPARE = ("roulette", "compare", "--wheel", "fair", "--spins", 1000, "--control", 100, "--json")


def run(*words, **options):
    command = [sys.executable, "-m", "playproof", *map(str, words)]
    return subprocess.run(
        command, **{"stdout": subprocess.PIPE} | options, stderr=subprocess.PIPE, text=True, check=False
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("form", [(), ("--json",)])
def test_a_full_stdout_is_told_in_one_line(form):
    with Path("/dev/full").open("w") as full:
        result = run("tictactoe", "advise", "perfect", "X________", *form, stdout=full)
    assert result.returncode == 2
    assert result.stderr.startswith("Error: stdout: cannot be written (No space left on device).")
    assert result.stderr.count("\n") == 1


def test_a_reader_that_hangs_up_is_no_fault():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert run("--version", stdout=pipe).stderr == ""


def test_a_plugin_that_writes_past_python_leaves_the_json_whole(tmp_path):
    (tmp_path / "mine.py").write_text(PLAYER.format("os.write(1, b'.')"))
    result = run(*COMPARE, f"{tmp_path / 'mine.py'}:Player", "--jobs", 1)
    assert len(json.loads(result.stdout)["players"]) == 1


def test_a_report_that_cannot_be_written_costs_neither_the_verdict_nor_the_play(cli, tmp_path, monkeypatch):
    def full(path, _):
        raise files.unwritable(path, OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)))

    monkeypatch.setattr("playproof.judge.results_file.cache_root", lambda: tmp_path)
    words = "spire", "compare", "random", "skip", "--seeds", 2, "--acts", 1, "--search", "fast", "--jobs", 1
    with monkeypatch.context() as patch:
        patch.setattr(page, "write_text", full)
        failed = cli(*words, "-o", tmp_path)
    assert (failed.status, "Mean floor" in failed.out, "No space left" in failed.err) == (2, True, True)
    assert "4 runs were reused" in cli(*words, "-o", tmp_path).out
    assert list((tmp_path / "unfinished").iterdir()) == []


def test_a_store_in_a_read_only_folder_is_blamed_by_its_own_name(cli, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(files.os, "open", refuse)
    assert (
        "store: cannot be written (Permission denied)" in cli("spire", "import", tmp_path, "-o", tmp_path / "store").err
    )


def test_a_terminal_that_lacks_chinese_does_not_end_the_command(tmp_path, monkeypatch):
    """As Windows presents NUL."""
    with (tmp_path / "screen").open("w", encoding="cp1252") as stream:
        monkeypatch.setattr(stream, "isatty", lambda: True)
        monkeypatch.setattr(sys, "stdout", stream)
        monkeypatch.chdir(tmp_path)
        with pytest.raises(SystemExit, match="0"):
            main(["roulette", "simulate", "--spins", "5", "-o", "轮盘.txt"])
    assert "??.txt" in (tmp_path / "screen").read_text(encoding="cp1252")


@pytest.mark.parametrize(("platform", "shown"), [("win32", '"a b" "$c"'), ("linux", "\"a b\" '$c'")])
def test_a_reports_command_is_quoted_for_this_systems_shell(monkeypatch, platform, shown):
    report = Report("", "", [], [], ["a b", "$c"])
    monkeypatch.setattr(sys, "platform", platform)
    assert page._command_line(report.command) == f"playproof {shown}"
