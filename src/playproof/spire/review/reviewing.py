"""From run files to a review."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from playproof.base.console import progress
from playproof.base.errors import InputError
from playproof.base.files import expand
from playproof.spire.history.authorship import has_many_players
from playproof.spire.history.filters import Filters
from playproof.spire.history.loading import load_history, load_sequel_logs, stream_runs
from playproof.spire.history.runs import RecordedRun
from playproof.spire.history.skips import Counts
from playproof.spire.history.views import RunViews
from playproof.spire.review import first_game, second_game
from playproof.spire.review.choice_judge import ChoiceJudge
from playproof.spire.review.goals import Goal, goals
from playproof.spire.review.judgements import judge_picks
from playproof.spire.review.logs import RunLog, like_peers
from playproof.spire.review.refights import Refought, refight
from playproof.spire.review.review import Review, RunReview
from playproof.spire.review.reviewers import Reviewer, choose_reviewers
from playproof.spire.review.standing import Standing, standing_of
from playproof.spire.review.stats import Rate, grouped

JUDGED_RUNS = 300  # of each character: enough to settle a habit, and recent enough that it is still one
FULL_RUNS = 30  # the latest, of which every choice is judged and every floor is told
REFOUGHT_RUNS = 100
_SEQUEL_GOAL = Goal(3, "")


def review_runs(
    sources: Sequence[str | Path],
    filters: Filters,
    *,
    engine: str | None = None,
    acts: int | None = None,
    refights: int = REFOUGHT_RUNS,
    jobs: int | None = 1,
    strict: bool = False,
) -> Review:
    history = load_history(sources, filters, jobs=jobs, strict=strict)
    runs = sorted(history.runs, key=lambda run: (run.timestamp, run.id))
    reviewers = choose_reviewers(engine, sorted({run.character for run in runs}))
    goal_of, logs = goals(runs, acts), list(map(first_game.log_of, runs))
    judged, full = _judged(logs), _in_full(logs)
    again = _to_refight(logs, refights)
    refought = refight([run for run in runs if run.id in again], jobs)

    reviews = []
    with progress("Judging choices", len(runs)) as advance:
        for run, log in zip(runs, logs, strict=True):
            goal, reviewer = goal_of[run.id], reviewers[run.character]
            last = refought.get(run.id, Refought()).last
            one = RunReview(run=log, goal=goal, reviewer=reviewer, last_fight=last, caveats=first_game.caveats(run))
            if run.id in full:
                one = _in_detail(one, run)
            elif run.id in judged:
                one = replace(one, choices=judge_picks(run, goal.acts, reviewer))
            reviews.append(one)
            advance(1)

    own_goals = goal_of if acts is None else goals(runs)  # the player's wins are of their own goal
    recent = grouped((log for log in logs if log.id in judged), lambda log: log.character)
    standings = {who.value: standing_of(one.engine, recent[who.value], own_goals) for who, one in reviewers.items()}
    return Review(
        reviews=reviews,
        latest=_latest(reviews),
        judged=judged,
        counts=history.counts,
        standings=standings,
        refought=refought,
        newer=_newer_file(sources, runs[-1]),
        many_players=has_many_players(runs),
        wins_only=filters.wins_only,
    )


def review_sequel_runs(
    sources: Sequence[str | Path],
    filters: Filters,
    engine: str,
    score: second_game.PickScorer,
    *,
    jobs: int | None = 1,
    strict: bool = False,
) -> Review:
    """Of Slay the Spire 2. `engine` is the name of the model that `score` asks."""
    loaded, counts = load_sequel_logs(sources, filters, jobs=jobs, strict=strict)
    runs = sorted(loaded, key=lambda one: (one.summary.timestamp, one.summary.id))
    logs, reviewer = list(map(second_game.log_of, runs)), Reviewer(engine, second_game.PickModel())
    judged, full = _judged(logs), _in_full(logs)
    reviews = [
        RunReview(
            run=log,
            goal=_SEQUEL_GOAL,
            reviewer=reviewer,
            choices=second_game.judge_picks(one.run, score, reviewer) if log.id in judged else (),
            notes=second_game.floor_notes(one) if log.id in full else {},
            caveats=second_game.caveats(one),
        )
        for one, log in zip(runs, logs, strict=True)
    ]
    return Review(
        reviews=reviews,
        latest=_latest(reviews),
        judged=judged,
        counts=counts,
        standings={who: Standing(Rate.of(own)) for who, own in grouped(logs, lambda log: log.character).items()},
        wins_only=filters.wins_only,
    )


def _judged(logs: Sequence[RunLog]) -> frozenset[str]:
    by_character = grouped(logs, lambda log: log.character)
    return frozenset(log.id for own in by_character.values() for log in own[-JUDGED_RUNS:])


def _in_full(logs: Sequence[RunLog]) -> set[str]:
    return {log.id for log in _begun(logs)[-FULL_RUNS:]}


def _to_refight(logs: Sequence[RunLog], count: int) -> set[str]:
    """The latest run, and before it the latest of those that can be set beside the experts'."""
    *earlier, latest = _begun(logs)
    return {log.id for log in [*like_peers(earlier), latest][::-1][:count]}


def _begun(logs: Sequence[RunLog]) -> Sequence[RunLog]:
    """A restart at Neow has nothing to review."""
    return [log for log in logs if log.floor] or logs


def _latest(reviews: Sequence[RunReview]) -> RunReview:
    return next((one for one in reversed(reviews) if one.run.floor), reviews[-1])


def _in_detail(review: RunReview, run: RecordedRun) -> RunReview:
    acts, reviewer = review.goal.acts, review.reviewer
    review = replace(review, notes=first_game.floor_notes(run), about=first_game.about(run))
    if not (reviewer.engine.run_model or reviewer.engine.value_model):
        return replace(review, choices=judge_picks(run, acts, reviewer))
    views = RunViews(run, acts)
    judge = ChoiceJudge(views, reviewer)
    choices = sorted(judge.choices() + judge_picks(run, acts, reviewer, views.at_offer), key=lambda one: one.floor)
    return replace(review, choices=choices, win_chances=judge.win_chances())


def _newer_file(sources: Sequence[str | Path], latest: RecordedRun) -> str:
    """A player who has just lost a daily climb must not take an older run's review for it.

    The game names a file by the time at which its run ended.
    """
    files = [file for path in expand(sources) for file in (path.rglob("*.run") if path.is_dir() else [path])]
    dated = [file for file in files if file.stem.isdecimal() and int(file.stem) > latest.timestamp]
    if not dated:
        return ""
    newest = max(dated, key=lambda file: int(file.stem))
    counts = Counts()
    with suppress(InputError):
        list(stream_runs([newest], counts=counts))
    if counts.runs or not counts.examples:
        return ""
    reason, example = next(iter(counts.examples.items()))
    return f"The newest file is not the run reviewed here. It was left out as {reason} ({example})."
