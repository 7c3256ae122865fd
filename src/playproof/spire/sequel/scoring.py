"""How well a model predicts picks that it has not seen, beside guessing and a table of pick rates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from playproof.base.errors import InputError
from playproof.judge import Interval, Verdict
from playproof.judge.comparison import verdict_of
from playproof.learn.choice import accuracy_interval, choice_loss, rescaled_log_loss
from playproof.spire.history.sequel.situation import SequelRun, shown
from playproof.spire.sequel.model import WHOLE, SequelModel
from playproof.spire.training.scoring import Agreement

_MIN_RUNS_FOR_VERDICT = 5


@dataclass(frozen=True)
class Baseline:
    accuracy: float
    interval: Interval
    log_loss: float
    lead: float  # the model's accuracy less this one, on the same picks
    lead_interval: Interval
    verdict: Verdict  # on the model


@dataclass(frozen=True)
class Scorecard:
    overall: Agreement
    baselines: dict[str, Baseline]
    by_character: dict[str, Agreement]  # the largest first
    by_source: dict[str, Agreement]
    cross_validated_runs: int  # training runs, each scored by the fit that left it out
    training_runs_left_out: int  # since every fit has learnt from them
    other_characters_picks: int  # left out
    unknown_cards: list[str]  # offered here and never in training, so scored as an average card


def score_model(model: SequelModel, runs: Sequence[SequelRun], start: SequelModel | None = None) -> Scorecard:
    """`start`, the model that this one was adapted from, is one more baseline."""
    all_runs, runs = len(runs), [run for run in runs if model.can_test_on(run)]
    if (left_out := all_runs - len(runs)) and not any(run.picks for run in runs):
        raise InputError(f"The model was trained on all {left_out:,} of these runs. Give runs that it has not seen.")
    known, given = model.vocabulary.characters, sum(len(run.picks) for run in runs)
    runs = [run._replace(picks=[pick for pick in run.picks if pick.situation.character in known]) for run in runs]
    if not (runs := [run for run in runs if run.picks]):
        raise InputError(
            f"These runs hold no card pick of the model's characters ({', '.join(map(shown, known))})."
            " Give more runs, or loosen the filters."
        )
    picks = [pick for run in runs for pick in run.picks]
    run_of = np.repeat(np.arange(len(runs)), [len(run.picks) for run in runs])
    fits = [model.fit_without(run) for run in runs]
    scores, rates, unadapted = np.full((3, len(picks), max(len(pick.situation.options) for pick in picks)), -np.inf)
    right = np.zeros(scores.shape, bool)  # a reward can hold a card twice
    for at, (situation, taken) in enumerate(picks):
        options = slice(len(situation.options))
        scores[at, options] = model.score(situation, fits[run_of[at]])
        rates[at, options] = np.log(model.pick_rates(situation, fits[run_of[at]]))
        if start:
            unadapted[at, options] = start.score(situation)
        right[at, options] = [option == taken for option in situation.options]
    allowed, chosen = np.isfinite(scores), right.argmax(axis=1)
    hits, losses = _hits(scores, right), choice_loss(scores, allowed, chosen)

    def agreement(rows: NDArray[np.bool_] | slice) -> Agreement:
        groups = run_of[rows]
        interval = accuracy_interval(hits[rows], groups)
        return Agreement(len(set(groups)), len(groups), float(hits[rows].mean()), interval, float(losses[rows].mean()))

    def split_by(names: list[str]) -> dict[str, Agreement]:
        return {name: agreement(np.array(names) == name) for name, _ in Counter(names).most_common()}

    def baseline(its_scores: NDArray[np.float64]) -> Baseline:
        its_hits = _hits(its_scores, right)
        low, high = lead_interval(hits - its_hits, run_of)
        return Baseline(
            accuracy=float(its_hits.mean()),
            interval=accuracy_interval(its_hits, run_of),
            log_loss=rescaled_log_loss(its_scores, allowed, chosen),
            lead=float((hits - its_hits).mean()),
            lead_interval=(low, high),
            verdict=verdict_of(low, high),
        )

    baselines = {"guessing": baseline(np.where(allowed, 0.0, -np.inf)), "pick-rate": baseline(rates)}
    if start:
        baselines["start"] = replace(
            baseline(unadapted), log_loss=float(choice_loss(unadapted, allowed, chosen).mean())
        )
    return Scorecard(
        overall=agreement(slice(None)),
        baselines=baselines,
        by_character=split_by([pick.situation.character for pick in picks]),
        by_source=split_by([run.source for run in runs for _ in run.picks]),
        cross_validated_runs=sum(fit != WHOLE for fit in fits),
        training_runs_left_out=left_out,
        other_characters_picks=given - len(picks),
        unknown_cards=sorted({card.id for pick in picks for card in pick.situation.cards} - {*model.vocabulary.cards}),
    )


def _hits(scores: NDArray[np.float64], right: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Options that tie for the best share the hit, so that their order counts for nothing."""
    best = scores == scores.max(axis=1, keepdims=True)
    return np.asarray((best & right).sum(axis=1) / best.sum(axis=1))


def lead_interval(leads: NDArray[np.float64], run_of: NDArray[np.intp]) -> Interval:
    """Student's interval over whole runs. One more won pick and one more lost keep it open when all picks tie."""
    from scipy.special import stdtrit

    sizes, mean = np.bincount(run_of), float(leads.mean())
    if (runs := len(sizes)) < _MIN_RUNS_FOR_VERDICT:
        return -1.0, 1.0
    squares = float(((np.bincount(run_of, leads) - mean * sizes) ** 2).sum()) + 2
    margin = float(stdtrit(runs - 1, 0.975) * np.sqrt(squares * runs / (runs - 1)) / len(leads))
    return max(mean - margin, -1.0), min(mean + margin, 1.0)
