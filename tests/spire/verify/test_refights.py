from collections import Counter

import pytest

from playproof.spire.history.loading import load_history
from playproof.spire.verify.refight_report import outliers, verdict
from playproof.spire.verify.refights import Refights, Row, Toll, sample


@pytest.fixture(scope="module")
def source(shared):
    return min((shared / "spire/runs/dump").iterdir())


def refights(*pairs, fights=10):
    rows = [Row(f"E{index}", fights, Toll(x, x, 0), Toll(y, -x, 0), 0) for index, (x, y) in enumerate(pairs)]
    return Refights(rows, Counter())


def test_correlation_and_outliers_by_arithmetic():
    assert refights((1, 1), (2, 3), (3, 2)).correlation("hp_lost") == pytest.approx(0.5)
    assert refights((1, 1), (2, 3), (3, 2)).correlation("turns") == pytest.approx(-1)
    assert outliers(refights((1, 2), (2, 4), (3, 9), (4, 8), (5, 10)), "hp_lost")[0].encounter == "E2"
    assert "too few" in verdict(refights((1, 1), (2, 3), (3, 2), fights=9))


def test_the_sample_does_not_depend_on_the_order_of_the_runs(source):
    runs = load_history([source]).runs[:200]
    chosen = sample(runs, 3, Counter())
    assert chosen == sample(reversed(runs), 3, Counter())
    assert max(Counter(one.setup.encounter for one in chosen).values()) == 3


def test_refights_track_the_real_fights(source, cli, tmp_path):
    result = cli("spire", "refight", source, "--fights", 10, "--jobs", 1, "-o", tmp_path, "--json").json
    assert result["correlation"]["hp_lost"] > 0.8
    assert result["correlation"]["turns"] > 0.8
    assert "Gremlin Nob" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_runs_of_other_characters_are_refused(source, cli):
    outcome = cli("spire", "refight", source, "--character", "defect", "--last", 5, "--jobs", 1)
    assert outcome.status == 2
    assert "only the Silent and the Ironclad" in outcome.err
