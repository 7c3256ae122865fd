"""A review as JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from playproof.spire.models.engine import Unit
from playproof.spire.review.habits import Habit
from playproof.spire.review.judgements import Judgement, Verdict
from playproof.spire.review.lessons import lessons
from playproof.spire.review.logs import RunLog
from playproof.spire.review.measures import MEASURES
from playproof.spire.review.review import Review
from playproof.spire.review.scope import Scope
from playproof.spire.review.stats import Rate, Streaks, grouped


def review_json(review: Review) -> dict[str, Any]:
    runs, latest = review.runs, review.latest
    run = latest.run
    rates = {
        "character": _rates(review.by_character),
        "ascension": _rates(grouped(runs, lambda run: run.ascension)),
        "month": _rates(grouped(runs, lambda run: run.month)),
    }
    return review.counts.as_json() | {
        "wins": Rate.of(runs).wins,
        "abandoned": review.abandoned,
        "win_rates": None if review.wins_only else rates,
        "streaks": None if review.wins_only or review.many_players else Streaks.of(runs)._asdict(),
        "killers": dict(Counter(run.killed_by for run in runs if run.killed_by).most_common()),
        "habits": [_habit_json(character, habit) for character, habits in review.habits.items() for habit in habits],
        "game": int(review.game.number),
        "lessons": [lesson._asdict() for lesson in lessons(Scope(review))],
        "gaps": [gap for character in review.by_character for gap in _gaps_json(Scope(review, character))],
        "latest": {
            "character": run.character,
            "ascension": run.ascension,
            "acts": latest.goal.acts,
            "timestamp": run.timestamp,
            "floor": run.floor,
            "victory": run.victory,
            "killed_by": run.killed_by,
            "deck_exact": run.deck_exact,
            "cause": latest.last_fight.cause.value if latest.last_fight else None,
            "engine": latest.reviewer.name,
            "choices": [_choice_json(choice) for choice in latest.choices],
        },
    }


def _rates(groups: Mapping[Any, Sequence[RunLog]]) -> dict[str, dict[str, Any]]:
    rates = {str(name): Rate.of(runs) for name, runs in groups.items()}
    return {name: {**rate._asdict(), "win_rate": rate.share, "interval": rate.interval} for name, rate in rates.items()}


def _gaps_json(scope: Scope) -> list[dict[str, Any]]:
    ledger = scope.review.ledger
    keys = [measure.key for measure in MEASURES]
    keys += [prefix + id_ for prefix in ("damage/", "fighting/", "deck/") for id_ in sorted(ledger.ids(prefix))]
    tallies = {key: tally for key in keys if (tally := scope.tally(key)).peers is not None}
    return [
        {"character": scope.character, "measure": key, "runs": one.runs}
        | {"mean": one.mean, "peers": one.peers, "interval": one.interval}
        for key, one in tallies.items()
    ]


def _habit_json(character: str, habit: Habit) -> dict[str, Any]:
    return {
        "character": character,
        "id": habit.id,
        "offers": habit.offers,
        "taken": habit.taken,
        "expected": habit.expected,
        "interval": habit.interval,
        "settled": habit.settled,
        "cost": None if habit.cost is None else habit.cost / 100,
    }


def _choice_json(choice: Judgement) -> dict[str, Any]:
    judged = choice.verdict is not Verdict.NOT_JUDGED
    return {
        "floor": choice.floor,
        "kind": choice.kind.value,
        "taken": choice.taken.name,
        "best": choice.best.name if judged else None,
        "verdict": choice.verdict.value,
        "cost": choice.cost / 100 if judged and choice.reviewer.unit is Unit.WIN_POINTS else None,
    }
