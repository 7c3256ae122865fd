"""A run model as an engine, and its file, which can serve several characters."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np

from playproof.learn.dense import Params
from playproof.learn.model_file import Model
from playproof.spire.content.characters import Character
from playproof.spire.models.engine import Unit
from playproof.spire.models.engines import FEATURES_VERSION, GAME, Summary, TrainedEngine, first_offer
from playproof.spire.models.run_model import calibration, network, routes, tokens
from playproof.spire.models.run_model.batch import Batch, judge
from playproof.spire.models.run_model.lookahead import Lookahead, chance_of
from playproof.spire.models.run_model.tables import Tables
from playproof.spire.run.decisions import view_of
from playproof.spire.run.state import Option, Phase
from playproof.spire.run.view import View
from playproof.spire.situation import Situation

KIND = "run-model"
ROW_NAMES = {
    "holdings": tokens.NAMES[: tokens.HOLDINGS],
    "context": tokens.NAMES[tokens.HOLDINGS :],
    "encounters": list(tokens.ENCOUNTER),
    "routes": routes.NAMES,
}
"""The arrays that have a row for each of some names."""
MARGIN = 0.03
"""In log odds: options that are no farther apart are too close to call. It is a guess, and not measured."""
_BLOCK = 256  # decisions in one pass
_MAX_BLOCKS, _MAX_NAMES = 32, 20_000  # in a file: residual blocks in each part, and rows of a table


class Training(msgspec.Struct, frozen=True):
    """What a run model learnt from."""

    runs: dict[Character, int]
    picks: int = 0
    steps: int = 0  # of the optimiser


class RunModel(TrainedEngine):
    """Scores a card by the points of win chance that it adds to Skip's, as learnt by self-play."""

    unit = Unit.WIN_POINTS
    phases = frozenset(Phase) - {Phase.FIGHT, Phase.OVER}

    def __init__(self, model: Model, character: Character | None = None) -> None:
        self.model, self.kind, self.settings = model, model.kind, model.settings
        self.training = msgspec.convert(model.data, Training, str_keys=True)
        own = Character.SILENT if Character.SILENT in self.training.runs else next(iter(self.training.runs))
        self.character = character if character in self.training.runs else own
        self.summary = Summary(self.character, self.training.runs[self.character], self.training.picks, [])
        self.tables = Tables(realigned(model.params, model.vocabulary))

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return RunModel, (self.model, self.character)

    @property
    def run_model(self) -> "RunModel":
        return self

    def margin_at(self, win_chance: float) -> float:
        return 100 * MARGIN * win_chance * (1 - win_chance)

    def can_score(self, card: str) -> bool:
        return card in tokens.CARD

    def has_trained_on(self, run_hash: int) -> bool:
        return False

    def win_chances(self, views: Sequence[View], effort: str = "default") -> list[float]:
        """Of each run, if it leaves its room as it stands."""
        return [chances[-1] for chances in self.chances_after([(view, ()) for view in views], effort)]

    def chances_after(
        self, decisions: Sequence[tuple[View, Sequence[Option]]], effort: str = "default"
    ) -> list[list[float]]:
        """For each view, the win chance after each of its options, and last that after passing."""
        found = []
        for start in range(0, len(decisions), _BLOCK):
            block = [(Lookahead(Batch(self.tables, view, effort)), ways) for view, ways in decisions[start:][:_BLOCK]]
            prospects = [[*map(ahead.of, options), ahead.passing] for ahead, options in block]
            judge([ahead.batch for ahead, _ in block])
            found += [[chance_of(prospect()) for prospect in row] for row in prospects]
        return found

    def score(self, situations: Sequence[Situation]) -> list[list[float]]:
        chances = self.chances_after([(view, view.options) for view in map(view_of, situations)])
        return [[100 * (chance - row[-2]) for chance in row[:-1]] for row in chances]


def run_model_of(params: Params, training: Training, settings: dict[str, Any]) -> Model:
    data = msgspec.to_builtins(training, str_keys=True)
    return Model(
        game=GAME,
        kind=KIND,
        params=params,
        rules_version=FEATURES_VERSION,
        vocabulary=ROW_NAMES,
        settings=settings,
        data=data,
    )


def checked(model: Model, character: Character | None) -> RunModel:
    """Of a user's file. Weights that do not make this network raise `ValueError` or `LookupError`."""
    if max(map(len, model.vocabulary.values())) > _MAX_NAMES:
        raise ValueError("too many names")
    check_shapes(realigned(model.params, model.vocabulary))
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        engine = RunModel(model, character)
        engine.score([first_offer(engine.character, ["Madness"])])
    return engine


def check_shapes(params: Params) -> None:
    rng = np.random.default_rng(0)
    fresh = network.init_params(rng)
    if "value.outlook" in params:
        fresh |= network.new_outlook()
    if calibration.NAME in params:
        fresh[calibration.NAME] = calibration.IDENTITY
    for part in network.PARTS:
        for number in range(min(network.block_count(params, part), _MAX_BLOCKS)):
            fresh |= network.new_block(part, number, rng)
    if {name: array.shape for name, array in params.items()} != {name: array.shape for name, array in fresh.items()}:
        raise ValueError("wrong shapes")


def realigned(params: Params, names: Mapping[str, Sequence[str]]) -> Params:
    """With today's rows. A name that the weights do not know, such as a new card's, gets a row of zeros."""
    moved = {}
    for table, today in ROW_NAMES.items():
        if list(names[table]) != today:
            rows = dict(zip(names[table], params[table], strict=True))
            moved[table] = np.array([rows.get(name, np.zeros_like(params[table][0])) for name in today])
    return params | moved
