"""How well an engine predicts the picks of runs that it has not seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof.base.errors import InputError
from playproof.learn.choice import accuracy_interval, choice_loss, rescaled_log_loss
from playproof.spire.history.runs import Run
from playproof.spire.picks.choosing import option_scores
from playproof.spire.picks.dataset import picks_of, run_hash
from playproof.spire.picks.features import BLOCK
from playproof.spire.picks.models import ChoiceModel, TrainedEngine
from playproof.spire.situation import Pick, PickEngine


@dataclass(frozen=True)
class Agreement:
    runs: int
    picks: int
    accuracy: float
    interval: tuple[float, float]  # 95%, clustered by run
    log_loss: float


@dataclass(frozen=True)
class Scorecard:
    overall: Agreement
    without_final_deck: Agreement  # on the same picks, with decks rebuilt from the log and the seed alone
    by_source: dict[str, Agreement]  # the largest first
    guessing: float  # the accuracy of a uniform guess
    training_runs_left_out: int
    log_loss_rescaled: bool  # the engine only ranks, so its scores were scaled to suit these picks


class _Answers(NamedTuple):
    scores: NDArray[np.float64]
    allowed: NDArray[np.bool_]
    chosen: NDArray[np.intp]
    hits: NDArray[np.bool_]


def unseen_by(engine: PickEngine, runs: Sequence[Run]) -> list[Run]:
    seen = set(engine.seen_runs.tolist()) if isinstance(engine, TrainedEngine) else set()
    return [run for run in runs if run_hash(run) not in seen]


def score_if_unseen(engine: PickEngine, runs: Sequence[Run]) -> Scorecard | None:
    """None where the engine has learnt from every pick of `runs`, as one that comes trained may have."""
    return score_engine(engine, runs) if any(run.pick_count for run in unseen_by(engine, runs)) else None


def score_engine(engine: PickEngine, runs: Sequence[Run]) -> Scorecard:
    """Runs that a model was trained on are left out and counted."""
    unseen = unseen_by(engine, runs)
    if runs and not unseen:
        raise InputError(f"The model was trained on all {len(runs):,} of these runs. Give runs that it has not seen.")
    run_of = np.repeat(np.arange(len(unseen)), [run.pick_count for run in unseen])
    if not run_of.size:
        raise InputError("These runs hold no unseen card pick to score. Give more runs, or loosen the filters.")
    rescaled = not isinstance(engine, ChoiceModel)

    def agreement(answers: _Answers, rows: NDArray[np.bool_] | slice = slice(None)) -> Agreement:
        scores, allowed, chosen, hits = (array[rows] for array in answers)
        loss = rescaled_log_loss(scores, allowed, chosen) if rescaled else choice_loss(scores, allowed, chosen).mean()
        groups = run_of[rows]
        return Agreement(len(set(groups)), len(hits), float(hits.mean()), accuracy_interval(hits, groups), float(loss))

    answers = _answers(engine, picks_of(unseen))
    source_of = np.array([run.source for run in unseen])[run_of]
    sources = [source for source, _ in Counter(source_of.tolist()).most_common()]
    return Scorecard(
        overall=agreement(answers),
        without_final_deck=agreement(_answers(engine, picks_of(unseen, final_deck=False))),
        by_source={source: agreement(answers, source_of == source) for source in sources},
        guessing=float((1 / answers.allowed.sum(axis=1)).mean()),
        training_runs_left_out=len(runs) - len(unseen),
        log_loss_rescaled=rescaled,
    )


def _answers(engine: PickEngine, picks: Sequence[Pick]) -> _Answers:
    situations = [pick.situation for pick in picks]
    scores = np.full((len(picks), max(len(situation.options) for situation in situations)), -np.inf)
    for start in range(0, len(picks), BLOCK):
        for row, scored in enumerate(option_scores(engine, situations[start : start + BLOCK]), start):
            scores[row, : len(scored)] = scored
    sizes = np.array([len(situation.cards) + situation.can_skip for situation in situations])
    chosen = np.array([situation.options.index(taken) for situation, taken in picks])
    hits = [situation.options[best] == taken for (situation, taken), best in zip(picks, scores.argmax(1), strict=True)]
    return _Answers(scores, np.arange(scores.shape[1]) < sizes[:, None], chosen, np.array(hits))
