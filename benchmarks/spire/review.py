"""What `spire review` finds in real histories."""

import time
from pathlib import PurePosixPath

from benchmarks.options import Options
from benchmarks.results import Figure, Results, with_interval
from playproof.report import Table
from playproof.spire.history.filters import Filters
from playproof.spire.review.lessons import lessons
from playproof.spire.review.report import review_report
from playproof.spire.review.reviewing import review_runs
from playproof.spire.review.scope import Scope
from playproof.spire.review.shipping import HELD_OUT

PLAYERS = ("a", "b", "c", "d", f"streamers/{HELD_OUT}")
_A20 = Filters(ascension=range(20, 21))


def findings(options: Options) -> Results:
    rows, folder = [], options.source("runs/players")
    for player in PLAYERS:
        began = time.process_time()
        review = review_runs([folder / player], _A20, refights=options.sized(100), jobs=1)
        scope = Scope(review)
        first_act, found = scope.tally("lost/1"), lessons(scope)
        parts = [scope.tally(f"{part}/all") for part in ("fighting", "deck")]
        rows.append(
            [
                f"`{PurePosixPath(player).name}`",
                f"{len(scope.runs):,}",
                f"{scope.tally('won').mean:.0%}",
                f"{first_act.mean:.0%}; {first_act.peers:.0%}",
                *(with_interval(part.gap, part.interval, "+z.1f") for part in parts),
                "; ".join(lesson.title for lesson in found if lesson.settled) or "none",
            ]
        )
        if player == "a":
            size = len(review_report(review, []).html().encode())
            seconds = time.process_time() - began
    columns = ["Player", "A20 runs", "Won", "Lost in Act 1; experts", "HP a fight from fighting", "From the deck"]
    yield Table([*columns, "Settled things to work on"], rows)
    yield Figure("Reviewing player `a`, with the page", seconds, "CPU-seconds")
    yield Figure("The size of that page", size / 1e6, "MB")
