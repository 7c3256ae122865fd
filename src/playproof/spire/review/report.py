"""A review as one page."""

from collections.abc import Sequence

import msgspec

from playproof.base.text import counted
from playproof.report import Block, Report, Table
from playproof.report.templates import template
from playproof.spire.models.engine import Unit
from playproof.spire.review.habits import FEWEST_OFFERS
from playproof.spire.review.history_page import history_sections, listed_runs
from playproof.spire.review.logs import FEWEST_RUNS, NO_DATE
from playproof.spire.review.peers_page import lessons_section, peers_section, refights_section
from playproof.spire.review.review import Review
from playproof.spire.review.reviewing import JUDGED_RUNS
from playproof.spire.review.run_page import latest_sections, listed_section
from playproof.spire.review.scope import Scope
from playproof.spire.review.tables import Tables
from playproof.spire.review.wording import (
    on_counts,
    verdict,
)
from playproof.spire.series import SpireGame


def review_report(review: Review, command: Sequence[object]) -> Report:
    title, tables = f"{review.game.title}: a review of {counted(len(review.runs), 'run')}", Tables(Scope(review))
    sections = [lessons_section(review), *latest_sections(review, headlined=len(review.runs) < FEWEST_RUNS)]
    if review.ledger.ids("lost/"):
        sections.append(peers_section(review, tables))
    if review.ledger.ids("you/") or review.ledger.ids("cause/"):
        sections.append(refights_section(review, tables))
    if len(review.runs) == 1:
        return Report(title, verdict(review), sections, _method(review), command)
    sections += history_sections(review, tables)
    runs = [listed_section(one) for one in listed_runs(review)]
    return Report(title, verdict(review), sections, _method(review), command, _script(review, tables), runs)


def _script(review: Review, tables: Tables) -> str:
    characters, runs = list(review.by_character), review.runs
    data = tables.for_script(characters) | {
        "runs": [
            [characters.index(run.character), run.ascension, "" if run.day == NO_DATE else run.day, int(run.victory)]
            for run in runs
        ],
        "likePeers": [int(run.is_like_peers) for run in runs],
        "fewestRuns": FEWEST_RUNS,
        "latest": runs.index(review.latest.run),
    }
    labels = [own[0].label for own in review.by_character.values()]
    levels = sorted({run.ascension for run in runs}, reverse=True)
    numbers = msgspec.json.encode(data).decode()
    return template("spire/review/page.html").render(data=numbers, labels=labels, levels=levels)


def _method(review: Review) -> list[Block]:
    game = review.game
    method: list[Block] = [
        f"{game.credit} The run is the sample in every interval. A gap is called unlikely to be chance or style only "
        "if it stands out among all the measures tried, at a false discovery rate of 5%, once it is allowed that "
        "strong players differ too. No gap is called so if you may win as often as they do. The three things are the "
        "widest such gaps, one of each topic, by how unusual they would be in one of their runs and by how many of "
        "yours they are in.",
        "Each choice is judged from what you held before it, and never by how the run went on.",
    ]
    if game.number is SpireGame.FIRST:
        method.append(
            "The final deck only fills in earlier changes that the game does not log. The maps come from the seed. "
            "Which potions you held is known only if the RunHistoryPlus mod logged them."
        )
    if review.latest.reviewer.unit is Unit.WIN_POINTS:
        method.append(
            "An option's number is the points of win chance that it adds to taking nothing. A choice's cost is the "
            "share of the win chance that it gives up, and one within the engine's usual error is too close to call. "
            "Costs are estimates, each from the run as it then stood, so they do not add up. A rest site sets resting "
            "against every upgrade. A shop sets all that you bought against the gold that it took, since the file has "
            "neither the other wares nor the prices. Neow and events' options are not judged."
        )
    if len(review.runs) > 1:
        inexact = sum(not run.deck_exact for run in review.runs)
        method += [
            f"Habits come from the card picks of up to the latest {JUDGED_RUNS} runs of each character, for cards "
            f"offered at least {FEWEST_OFFERS} times. A habit is called too often or too seldom only if its picks "
            "cost more than the engine's margin on average, and the engine expects to win clearly more often than you. "
            "The intervals are widened so that those of all a character's cards hold together 95% of the time. "
            "Streaks follow the times at which runs ended, among the runs reviewed. Dates are in UTC.",
            f"The deck could not be rebuilt exactly in {inexact:,} of the {len(review.runs):,} runs."
            if inexact
            else "",
        ]
    else:
        method += on_counts(review)
    counts = review.counts
    rows = [[reason, f"{count:,}", counts.examples.get(reason, "")] for reason, count in counts.skipped.most_common()]
    if counts.duplicates:
        rows.append(["duplicate", f"{counts.duplicates:,}", ""])
    return [*method, Table(["Reason", "Count", "The first"], rows, "What was left out")]
