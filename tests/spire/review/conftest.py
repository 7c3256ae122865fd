import json

import pytest

from playproof.spire.history.filters import Filters
from playproof.spire.review.reviewing import review_runs
from tests.spire.history.made_up import run_file


@pytest.fixture
def reviewed(tmp_path_factory):
    """Review made-up runs, each given by the fields that it changes. They end an hour apart, in this order."""

    def review(*runs, **options):
        folder = tmp_path_factory.mktemp("runs")
        for number, fields in enumerate(runs):
            run = run_file(**{"play_id": f"run-{-number}", "timestamp": 1_700_000_000 + 3600 * number} | fields)
            (folder / f"{len(runs) - number}.run").write_text(json.dumps(run))
        return review_runs([folder], Filters(), **options)

    return review
