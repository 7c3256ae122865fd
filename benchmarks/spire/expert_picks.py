"""How well `expert` predicts strong players whose runs it never saw, beside `human`."""

import numpy as np

from benchmarks.options import Options
from benchmarks.results import Results, in_points
from playproof.base.errors import InputError
from playproof.report import Table
from playproof.spire.content.characters import Character
from playproof.spire.history.filters import Filters
from playproof.spire.history.loading import load_history
from playproof.spire.models.expert import Expert
from playproof.spire.models.habit_features import Habit, entry
from playproof.spire.picks import load_engine
from playproof.spire.sequel.scoring import lead_interval
from playproof.spire.training.expert_fitting import fit_expert
from playproof.spire.training.recorded_choices import recorded_choices
from playproof.spire.training.scoring import unseen_by

ENGINES = ("expert", "human")
FOLDS = 4
COLUMNS = ["Choices", "`expert`", "`human`", "Lead, in points", "Log loss, `expert`", "Log loss, `human`"]


def held_out(options: Options) -> Results:
    runs = load_history(options.sources("runs/players/streamers/set-3")).runs
    if any(len(unseen_by(load_engine("expert", who), runs)) < len(runs) for who in Character):
        raise InputError("expert or human has learnt from some of these runs. Give others.")
    picks = {
        who.label: _picks([load_engine(name, who) for name in ENGINES], [run for run in runs if run.character is who])
        for who in Character
    }
    picks["All"] = [pick for found in picks.values() for pick in found]
    yield Table(["Card picks", *COLUMNS], [_row(name, found) for name, found in picks.items() if found])

    others = {habit: [] for habit in Habit}
    for run, (view, chosen) in recorded_choices(runs):
        shares = [load_engine(name, run.character).shares(view, view.options) for name in ENGINES]
        if chosen in shares[0]:
            answers = (_answer(np.array([*one.values()]), [option == chosen for option in one]) for one in shares)
            others[entry(view, chosen).habit].append((run.id, *answers))
    rows = [_row(habit.capitalize(), found) for habit, found in others.items() if found]
    yield Table(["Other decisions", *COLUMNS], rows)

    if not options.runs:
        defects = load_history(options.sources("runs/players/streamers"), Filters(character=Character.DEFECT)).runs
        training = sorted((run for run in defects if "set-3" not in run.source), key=lambda run: run.id)
        yield Table(["Card picks", *COLUMNS], [_row("Defect, training runs", _cross_validated(training))])


def _cross_validated(runs):
    public, found = load_engine("human", runs[0].character), []
    for fold in range(FOLDS):
        fitted = fit_expert([public], [run for at, run in enumerate(runs) if at % FOLDS != fold])
        found += _picks([Expert(public, fitted), public], runs[fold::FOLDS])
    return found


def _picks(engines, runs):
    """For each pick, its run's id and each engine's answer."""
    theirs, found = [(run.id, pick) for run in runs for pick in run.picks()], []
    scores = [engine.score([pick.situation for _, pick in theirs]) for engine in engines]
    for (run_id, (situation, taken)), *rows in zip(theirs, *scores, strict=True):
        allowed = len(situation.cards) + situation.can_skip
        right = [option == taken for option in situation.options[:allowed]]
        found.append((run_id, *(_answer(np.exp(row[:allowed]), right) for row in rows)))
    return found


def _answer(weights, right):
    """Whether the likeliest option was chosen, and the log loss."""
    return right[weights.argmax()], -np.log(weights[right].sum() / weights.sum())


def _row(name, found):
    ids, *answers = map(np.array, zip(*found, strict=True))
    hits, losses = np.array(answers, float).transpose(2, 0, 1)
    leads, run_of = hits[0] - hits[1], np.unique(ids, return_inverse=True)[1]
    return [
        name,
        f"{len(found):,}",
        *(f"{one.mean():.1%}" for one in hits),
        in_points(leads.mean(), lead_interval(leads, run_of)),
        *(f"{one.mean():.3f}" for one in losses),
    ]
