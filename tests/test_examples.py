"""The examples that are run as scripts. Those named on the command line are tested with their commands."""

import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def printed_by(example):
    done = subprocess.run([sys.executable, EXAMPLES / example], check=False, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_an_engine_of_twenty_lines_beats_taking_no_cards():
    assert len((EXAMPLES / "own_engine.py").read_text(encoding="utf-8").splitlines()) <= 20
    (verdict,) = printed_by("own_engine.py")
    assert verdict.startswith("poisoner is better than no cards")


def test_the_paired_comparison_finds_the_real_difference_and_no_other():
    first, second, alike = printed_by("paired_comparison.py")
    assert first.startswith("largest first is better than as they come")
    assert second.startswith("largest first is better than last first")
    assert "not settled" in alike
