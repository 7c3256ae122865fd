"""A review in the terminal."""

from collections.abc import Sequence

from playproof.base.text import capitalised
from playproof.report import Block, Table
from playproof.spire.models.engine import Unit
from playproof.spire.review.judgements import Judgement, ScoredOption, Verdict, widest_differences
from playproof.spire.review.lessons import lessons
from playproof.spire.review.logs import FEWEST_RUNS
from playproof.spire.review.losses import on_last_fight
from playproof.spire.review.review import Review
from playproof.spire.review.scope import Scope
from playproof.spire.review.wording import (
    MAX_CHOICES,
    on_counts,
    on_engine,
    on_habits,
    on_latest,
    on_record,
    on_scope,
    on_survival,
    score_of,
    verdict,
)


def summary(review: Review) -> list[Block]:
    """For the terminal."""
    latest, scope = review.latest, Scope(review)
    blocks: list[Block] = [review.newer, verdict(review), *on_survival(scope)[1:]]
    if found := lessons(scope):
        blocks += [" ", f"To work on. {on_scope(scope)}"]
        blocks += [f"{place}. {one.title}. {one.evidence} {one.uncertainty}" for place, one in enumerate(found, 1)]
        blocks.append(" ")
    if len(review.runs) >= FEWEST_RUNS:
        blocks.append(on_latest(review))
    if latest.last_fight and not any(one.evidence == on_last_fight(latest.last_fight) for one in found):
        blocks.append(on_last_fight(latest.last_fight))
    blocks += [_differences_table(latest.choices), on_engine(latest), *latest.caveats]
    if len(review.runs) > 1:
        settled = [one for one in review.by_character if any(habit.settled for habit in review.habits[one])]
        blocks += [on_record(review), *(on_habits(review, one) for one in settled or [latest.run.character])]
    return [block for block in [*blocks, *on_counts(review)] if block]


def _differences_table(choices: Sequence[Judgement]) -> Table:
    def shown(choice: Judgement, option: ScoredOption) -> str:
        share = f" ({score_of(choice, option)})" if choice.reviewer.unit is Unit.LOG_ODDS else ""
        return capitalised(option.name) + share

    widest = widest_differences(choices)[:MAX_CHOICES]
    columns = ["Floor", "You", "The engine"]
    rows = [[one.floor, shown(one, one.taken), shown(one, one.best)] for one in widest]
    if any(choice.verdict is Verdict.COSTLY for choice in widest):
        columns.append("Share of chance lost")
        rows = [[*row, f"{one.share_lost:.0%}"] for row, one in zip(rows, widest, strict=True)]
    return Table(columns, rows)
