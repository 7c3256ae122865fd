"""A trained model of Slay the Spire 2 picks, played with NumPy alone."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from playproof.base.errors import InputError
from playproof.base.files import user_path
from playproof.learn.model_file import Model, game_of, load_model
from playproof.spire.content.typed_lists import folded
from playproof.spire.history.sequel.situation import SequelRun, Situation, Start, shown
from playproof.spire.models.engines import GAME
from playproof.spire.models.kinds import ModelKind
from playproof.spire.models.shipped import SEQUEL_HUMAN, shipped_file
from playproof.spire.picks.loading import BUILT_IN, HUMAN
from playproof.spire.sequel.features import FEATURES_VERSION, SKIP, Encoded, Keys, Vocabulary
from playproof.spire.sequel.tiers import Tier, tier_list
from playproof.spire.series import SEQUEL_MODEL, character_id

KIND = ModelKind.SYNERGY
WHOLE = -1  # in place of a fold: the fit to all the runs
Z_95 = 1.96
_ENOUGH_RUNS = 300
_PRIOR_OFFERS = 4  # a pick rate starts as if one of so many offers had been taken


class Estimate(NamedTuple):
    value: float
    error: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.value - Z_95 * self.error, self.value + Z_95 * self.error


class Summary(msgspec.Struct, frozen=True):
    """What a model learnt from."""

    runs: int
    picks: int
    starts: list[Start]  # the usual one of each character and ascension, the most played first
    tiers: list[Tier] = []  # best first


def run_hash(run: SequelRun) -> int:
    return int(hashlib.sha256(run.id.encode()).hexdigest()[:15], 16)


class SequelModel:
    """Beside the fit to all its runs it keeps one without each fold of them, to score those runs honestly.

    `weights` is [fits, keys], and `counts` is [fits, rows, (offered, taken)]. The whole fit is the last.
    `errors` and `ties` are its uncertainty, as `Choices.uncertainty` gives it.
    A run whose fold is `WHOLE` is in every fit: so are `human`'s, and those of the start of an adapted model.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.vocabulary = msgspec.convert({**model.vocabulary, "version": model.rules_version}, Vocabulary)
        self.summary = msgspec.convert(model.data, Summary)
        self._keys = model.params["keys"].astype(np.int64, copy=False)
        self._weights, self._errors = (
            model.params[name].astype(np.float32, copy=False) for name in ("weights", "errors")
        )
        self._folds = dict(zip(model.params["runs"].tolist(), model.params["folds"].tolist(), strict=True))

    @property
    def parameters(self) -> int:
        return len(self._keys)

    @property
    def warnings(self) -> list[str]:
        if self.summary.runs >= _ENOUGH_RUNS:
            return []
        return [
            f"It learnt from only {self.summary.runs:,} runs. So few show rough favourites and how often the player"
            " skips. Where two intervals overlap, the order of the cards may be chance."
            f" With --start {HUMAN}, training also draws on other people's runs."
        ]

    def has_trained_on(self, run: SequelRun) -> bool:
        return run_hash(run) in self._folds

    def can_test_on(self, run: SequelRun) -> bool:
        return self._folds.get(run_hash(run)) != WHOLE

    def fit_without(self, run: SequelRun) -> int:
        """The fit that has not seen this run, if there is one."""
        return int(self._folds.get(run_hash(run), WHOLE))

    def score(self, situation: Situation, fit: int = WHOLE) -> NDArray[np.float64]:
        """The log odds of each option against Skip."""
        keys, values = self.vocabulary.encode(situation)
        places, found = self._find(keys)
        scores = (self._weights[fit][places] * found * values).sum(axis=1, dtype=np.float64)
        return np.asarray(scores - scores[-1])

    def pick_rates(self, situation: Situation, fit: int = WHOLE) -> NDArray[np.float64]:
        """The plain baseline: how often each option was taken when it was offered."""
        rows = [*(self.vocabulary.rows.get(card.id) for card in situation.cards), SKIP]
        counts = self.model.params["counts"][fit]
        offered, taken = np.array([(0, 0) if row is None else counts[row] for row in rows]).T
        return np.asarray((taken + 1) / (offered + _PRIOR_OFFERS))

    def lead(self, offers: Sequence[Encoded], option: int, over: int = -1) -> Estimate:
        """The mean lead of one option over another, by default Skip."""
        terms = [(keys[at], sign * values[at]) for keys, values in offers for at, sign in ((option, 1), (over, -1))]
        return self.total([(keys, values / len(offers)) for keys, values in terms])

    def total(self, terms: Sequence[tuple[Keys, NDArray[np.floating]]]) -> Estimate:
        """A sum of weights times values. A weight that no run informed is 0, and as uncertain as its prior."""
        all_keys, values = map(np.concatenate, zip(*terms, strict=True))
        keys, key_of = np.unique(all_keys, return_inverse=True)
        shares = np.bincount(key_of, values)
        places, found = self._find(keys)
        errors = np.where(found, self._errors[places], self.vocabulary.prior_spread(keys))
        tied = np.bincount(self.vocabulary.rows_of(keys), shares * self.model.params["ties"][places] * found)
        variance = max(((shares * errors) ** 2).sum() - tied @ tied, 0)
        return Estimate(float(shares @ (self._weights[WHOLE][places] * found)), float(np.sqrt(variance)))

    def character_named(self, name: str) -> str:
        for character in self.vocabulary.characters:
            if folded(character) == folded(character_id(name)):
                return character
        known = ", ".join(map(shown, self.vocabulary.characters))
        raise InputError(f"This model learnt from no run of a character {name!r}. Choose from {known}.")

    def tiers(self, character: str | None = None) -> list[Tier]:
        return tier_list(self.summary.tiers, character)

    def _find(self, keys: Keys) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return places, self._keys[places] == keys


def load_sequel_model(spec: str) -> SequelModel:
    """`human`, which comes with playproof, or a model's file."""
    if spec.casefold() == HUMAN:
        return _human()
    if spec.casefold() not in BUILT_IN and game_of(user_path(spec)) != GAME:
        return read_model(user_path(spec))  # which says what is wrong with any other file
    raise InputError(
        f"{spec} is no model of Slay the Spire 2."
        f" Use {HUMAN}, or make one with `playproof spire train SOURCE --game 2 -o FILE`."
    )


@cache
def _human() -> SequelModel:
    return read_model(shipped_file(HUMAN, SEQUEL_HUMAN))


def read_model(path: Path) -> SequelModel:
    model = load_model(path, SEQUEL_MODEL, rules_version=FEATURES_VERSION)
    if model.kind != KIND:
        raise InputError(f"{path}: a {model.kind!r} model is no pick engine that this playproof knows. Upgrade it.")
    try:
        engine = SequelModel(model)
        fits = int(model.params["folds"].max()) + 2
        shapes = [model.params[name].shape for name in ("weights", "errors", "ties", "counts")]
        rows = max(engine.vocabulary.rows.values()) + 1
        keys = engine.parameters
        if shapes != [(fits, keys), (keys,), (keys,), (fits, rows, 2)] or not engine.summary.starts:
            raise ValueError("the shapes differ")
    except (KeyError, TypeError, ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: its weights do not fit its description. Copy or train it again.") from error
    return engine
