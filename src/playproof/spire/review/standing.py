"""Whether an engine wins more often than the player, and so may call a habit a fault."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from playproof.spire.content.characters import Character
from playproof.spire.models.engine import Engine
from playproof.spire.review.chances import chances_after
from playproof.spire.review.goals import Goal
from playproof.spire.review.logs import RunLog
from playproof.spire.review.stats import Rate
from playproof.spire.run.run import Run

_OVERCONFIDENCE = 0.05  # the most by which a trained model's win chance should be off
_FEWEST_TRAINING_RUNS = 1_000  # of a character, for that to hold
_OPENINGS = 24


class Standing(NamedTuple):
    """The player's finished runs of a character, beside what an engine expects to win of the same games."""

    player: Rate
    engine: float | None = None  # from one that can tell

    @property
    def engine_wins_more(self) -> bool:
        return self.engine is not None and self.engine - _OVERCONFIDENCE > self.player.interval[1]

    @property
    def player_wins_more(self) -> bool:
        return self.engine is not None and self.player.share > self.engine


def standing_of(engine: Engine, runs: Sequence[RunLog], goals: Mapping[str, Goal]) -> Standing:
    """Abandoned runs would make one who restarts often look weak."""
    runs = [run for run in runs if not run.abandoned] or runs
    games = sorted((run.ascension, goals[run.id].acts) for run in runs)
    if not all(_has_learnt(engine, *game) for game in set(games)):
        return Standing(Rate.of(runs))
    chances = []
    for seed in range(_OPENINGS):
        ascension, acts = games[int((seed + 0.5) / _OPENINGS * len(games))]
        at_neow = Run(Character(runs[0].character), seed, ascension=ascension, acts=acts).view()
        chances.append(max(chances_after(engine, at_neow)))
    return Standing(Rate.of(runs), fmean(chances))


def _has_learnt(engine: Engine, ascension: int, acts: int) -> bool:
    """A model that only ever played at Ascension 0 expects to win as often at 20."""
    model = engine.run_model or engine.value_model
    if not model or model.summary.runs < _FEWEST_TRAINING_RUNS:
        return False
    for setting, value in (("ascension", ascension), ("acts", acts)):
        played = model.settings.get(setting)
        if not isinstance(played, list | tuple) or not min(played) <= value <= max(played):
            return False
    return True
