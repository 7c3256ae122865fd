"""Fitting `deck-score`, and what its weights can and cannot show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import accumulate
from operator import itemgetter
from statistics import NormalDist, fmean
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playproof.base.errors import InputError
from playproof.learn.dense import Params
from playproof.learn.logistic import (
    CalibrationBin,
    Logistic,
    auc,
    auc_interval,
    calibration,
    fit_logistic,
    sigmoid,
)
from playproof.spire.content.cards import CARDS
from playproof.spire.content.cards.card import Rarity
from playproof.spire.content.characters import Character
from playproof.spire.history.runs import Run
from playproof.spire.picks.kinds import Label
from playproof.spire.picks.models import Tier
from playproof.spire.picks.vocabulary import OFFERED_RARITIES, Vocabulary, reward_cards

FEWEST_WINS = 5
ACT_1_BOSS_FLOOR = 16
ALL_OTHERS = "all other sources"

_CARD_PRIOR = 0.25  # the log odds that one copy of a card is expected to be worth, either way
_WIDE_PRIOR = 5.0
_ADJUSTMENTS = 6  # the columns that `Decks.inputs` adds
_Z = NormalDist().inv_cdf(0.975)


class TooFewWinsError(InputError):
    """Or too few losses. A study reports it and goes on without `deck-score`."""


class Outcome(NamedTuple):
    source: str
    ascension: int
    won: bool


@dataclass(frozen=True)
class Decks:
    """Every floor's deck of some runs, each labelled by its run's outcome."""

    character: Character
    vocabulary: Vocabulary
    label: Label
    runs: Sequence[Outcome]
    run: NDArray[np.intp]  # each deck's place in `runs`
    floor: NDArray[np.intp]
    counts: NDArray[np.uint8]  # [decks, cards and the column of other cards]

    @classmethod
    def of(cls, runs: Sequence[Run], character: Character, label: Label) -> Self:
        vocabulary = Vocabulary.of(character)
        counts = [vocabulary.counts([floor.deck for floor in run.floors()])[:, :-1] for run in runs]
        run = np.repeat(np.arange(len(runs)), [len(decks) for decks in counts])
        floor = np.concatenate([np.arange(1, len(decks) + 1) for decks in counts])
        outcomes = [Outcome(one.source, one.ascension, _won(one, label)) for one in runs]
        return cls(character, vocabulary, label, outcomes, run, floor, np.concatenate(counts))

    @staticmethod
    def joined(parts: Sequence["Decks"]) -> "Decks":
        starts = accumulate((len(part.runs) for part in parts), initial=0)
        return replace(
            parts[0],
            runs=[run for part in parts for run in part.runs],
            run=np.concatenate([part.run + start for part, start in zip(parts, starts, strict=False)]),
            floor=np.concatenate([part.floor for part in parts]),
            counts=np.concatenate([part.counts for part in parts]),
        )

    @property
    def won(self) -> NDArray[np.bool_]:
        return np.array([run.won for run in self.runs], bool)[self.run]

    def outcomes(self) -> tuple[int, int]:
        """The runs won and the runs lost."""
        won = self.won
        return len(np.unique(self.run[won])), len(np.unique(self.run[~won]))

    def only(self, runs: Sequence[bool]) -> "Decks":
        kept = np.array(runs)[self.run]
        return replace(self, run=self.run[kept], floor=self.floor[kept], counts=self.counts[kept])

    def inputs(self, *, adjusted: bool) -> NDArray[np.float32]:
        """The counts and a constant. Adjusted, also a line in the floor that bends at each act, and the ascension."""
        others = [np.ones(len(self.run))]
        if adjusted:
            ascension = np.array([run.ascension for run in self.runs])[self.run]
            others += [np.clip(self.floor - start, 0, 17) / 17 for start in (0, 17, 34, 51)]
            others += [ascension / 20, np.sign(ascension)]
        return np.column_stack([self.counts, np.array(others, np.float32).T])

    def prior(self, *, adjusted: bool, mean: ArrayLike = 0) -> Logistic:
        """A card's weight stays near `mean` as long as the decks say little about it."""
        others = 1 + _ADJUSTMENTS * adjusted
        return Logistic.prior([_CARD_PRIOR] * self.counts.shape[1] + [_WIDE_PRIOR] * others, mean)

    def fit(self, prior: Logistic, *, adjusted: bool) -> Logistic:
        return fit_logistic(self.inputs(adjusted=adjusted), self.won, self.run, prior) if len(self.run) else prior


@dataclass
class DeckTally:
    """The plain fit and the adjusted one, to the chunks of decks so far."""

    plain: Logistic
    adjusted: Logistic
    held: NDArray[np.intp]  # the runs that held each card
    outcomes: NDArray[np.intp]  # the runs won and the runs lost
    chunks: int = 0

    @classmethod
    def before(cls, decks: Decks) -> Self:
        held, outcomes = np.zeros(decks.counts.shape[1], np.intp), np.zeros(2, np.intp)
        return cls(decks.prior(adjusted=False), decks.prior(adjusted=True), held, outcomes)

    def add(self, decks: Decks) -> None:
        self.plain, self.adjusted = decks.fit(self.plain, adjusted=False), decks.fit(self.adjusted, adjusted=True)
        self.held = self.held + np.array([len(np.unique(decks.run[copies > 0])) for copies in decks.counts.T], np.intp)
        self.outcomes = self.outcomes + decks.outcomes()
        self.chunks += 1

    def arrays(self) -> Params:
        fits = {f"{fit} {name}": one for fit in ("plain", "adjusted") for name, one in vars(getattr(self, fit)).items()}
        return fits | {"held": self.held, "outcomes": self.outcomes, "chunks": self.chunks}

    @classmethod
    def from_arrays(cls, arrays: Params) -> Self:
        plain, adjusted = (
            Logistic(*(arrays[f"{fit} {item.name}"] for item in fields(Logistic))) for fit in ("plain", "adjusted")
        )
        return cls(plain, adjusted, arrays["held"], arrays["outcomes"], int(arrays["chunks"]))


@dataclass(frozen=True)
class DeckFit:
    decks: Decks  # that it learnt from, or a sample of them
    tally: DeckTally
    adjusted: bool

    def __post_init__(self) -> None:
        wins, losses = self.tally.outcomes.tolist()
        _refuse_too_few(wins, losses, self.decks.label)

    @property
    def logistic(self) -> Logistic:
        """Its weights are of the cards, of other cards, and then of the constant and any adjustments."""
        return self.tally.adjusted if self.adjusted else self.tally.plain

    def tiers(self) -> list[Tier]:
        """Each card's weight in log odds, best first, with a 95% interval clustered by run."""
        figures = (array.tolist() for array in (self.logistic.weights, self.logistic.errors, self.tally.held))
        columns = zip(self.decks.vocabulary.cards, *figures, strict=False)
        tiers = [Tier(card, weight, _around(weight, error), runs) for card, weight, error, runs in columns]
        return sorted(tiers, key=lambda tier: -tier.score)


def _refuse_too_few(wins: int, losses: int, label: Label) -> None:
    if min(wins, losses) >= FEWEST_WINS:
        return
    heart = label is Label.HEART
    if wins >= FEWEST_WINS:
        remedy = "Add lost runs, and leave out --wins-only"
    else:
        remedy = "Count every victory with --label victory" if heart else "Add runs, or train synergy instead"
    raise TooFewWinsError(
        f"Too few {'wins' if wins < FEWEST_WINS else 'losses'} to fit deck-score: it learns by setting won runs"
        f" against lost ones and needs {FEWEST_WINS} of each, but {wins:,} of the {wins + losses:,} training runs"
        f" {'killed the Heart' if heart else 'won'}. {remedy}."
    )


def _won(run: Run, label: Label) -> bool:
    return run.heart_kill if label is Label.HEART else run.victory


@dataclass(frozen=True)
class Forecast:
    """How well a fit foretells the outcome of unseen runs. An AUC is None unless there are wins and losses."""

    runs: int
    wins: int
    auc: float | None
    auc_interval: tuple[float, float]
    auc_of_floor: float | None  # of the floor number alone: a late deck has already survived
    auc_at_act_1_boss: float | None  # among the decks of one floor, where only the cards can tell
    log_loss: float | None
    calibration: list[CalibrationBin]


def forecast(fit: DeckFit, unseen: Decks) -> Forecast:
    odds, won = unseen.inputs(adjusted=fit.adjusted) @ fit.logistic.weights, unseen.won
    at_boss = unseen.floor == ACT_1_BOSS_FLOOR
    losses = np.logaddexp(0, np.where(won, -odds, odds))
    return Forecast(
        runs=sum(unseen.outcomes()),
        wins=unseen.outcomes()[0],
        auc=auc(odds, won),
        auc_interval=auc_interval(odds, won, unseen.run),
        auc_of_floor=auc(unseen.floor, won),
        auc_at_act_1_boss=auc(odds[at_boss], won[at_boss]),
        log_loss=float(losses.mean()) if losses.size else None,
        calibration=calibration(sigmoid(odds), won),
    )


@dataclass(frozen=True)
class RankShift:
    card: str
    plain: int  # ranks, from 1
    adjusted: int


@dataclass(frozen=True)
class Adjustment:
    """How far allowing for floor and ascension changes the ranking of the character's reward cards."""

    correlation: float  # Spearman's
    shifts: list[RankShift]  # every card, the largest move first
    above_skip: tuple[int, int]  # the cards that it would take: plain, then adjusted
    mean_weight: dict[str, tuple[float, float]]  # by rarity: plain, then adjusted


def adjustment(plain: DeckFit, adjusted: DeckFit) -> Adjustment:
    cards = reward_cards(plain.decks.character)
    before, after = ({tier.id: tier.score for tier in fit.tiers() if tier.id in cards} for fit in (plain, adjusted))
    shifts = [RankShift(card, list(before).index(card) + 1, list(after).index(card) + 1) for card in cards]

    def mean_weight(weights: dict[str, float], rarity: Rarity) -> float:
        return fmean(weight for card, weight in weights.items() if CARDS[card].rarity is rarity)

    return Adjustment(
        correlation=float(np.corrcoef([(shift.plain, shift.adjusted) for shift in shifts], rowvar=False)[0, 1]),
        shifts=sorted(shifts, key=lambda shift: -abs(shift.plain - shift.adjusted)),
        above_skip=(sum(weight > 0 for weight in before.values()), sum(weight > 0 for weight in after.values())),
        mean_weight={one.lower(): (mean_weight(before, one), mean_weight(after, one)) for one in OFFERED_RARITIES},
    )


@dataclass(frozen=True)
class SourceDifference:
    card: str
    source: str
    weight: float
    weight_in_largest: float
    interval: tuple[float, float]  # of the difference, uncorrected
    clear: bool  # even after Bonferroni's correction for every card and source tried


@dataclass(frozen=True)
class SourceComparison:
    """The adjusted weights in the largest source, set against those in each other source."""

    largest: str
    compared: list[str]
    too_few_wins: list[str]  # or losses
    differences: list[SourceDifference]  # the surest first


def compare_sources(decks: Decks) -> SourceComparison | None:
    """None when all runs have one source."""
    sources = [source for source, _ in Counter(run.source for run in decks.runs).most_common()]
    if len(sources) < 2:
        return None
    parts = {source: decks.only([run.source == source for run in decks.runs]) for source in sources}
    too_few = [source for source, part in parts.items() if min(part.outcomes()) < FEWEST_WINS]
    largest = next((source for source in sources if source not in too_few), None)
    if largest is None:
        return SourceComparison(sources[0], [], too_few, [])
    reference = parts.pop(largest).fit(decks.prior(adjusted=True), adjusted=True)
    if len(parts) > 1:
        parts = {ALL_OTHERS: decks.only([run.source != largest for run in decks.runs]), **parts}
    parts = {source: part for source, part in parts.items() if min(part.outcomes()) >= FEWEST_WINS}
    columns = {card: decks.vocabulary.cards.index(card) for card in reward_cards(decks.character)}
    threshold = NormalDist().inv_cdf(1 - 0.025 / max(len(parts) * len(columns), 1))
    found = []
    prior = decks.prior(adjusted=True, mean=reference.weights)  # or a small source would differ by merely shrinking
    for source, part in parts.items():
        fit = part.fit(prior, adjusted=True)
        errors = np.hypot(fit.errors, reference.errors)
        for card, column in columns.items():
            here, there = float(fit.weights[column]), float(reference.weights[column])
            error = float(errors[column])
            sureness = abs(here - there) / error
            difference = SourceDifference(card, source, here, there, _around(here - there, error), sureness > threshold)
            found.append((-sureness, difference))
    return SourceComparison(largest, list(parts), too_few, [one for _, one in sorted(found, key=itemgetter(0))])


def _around(value: float, error: float) -> tuple[float, float]:
    return value - _Z * error, value + _Z * error
