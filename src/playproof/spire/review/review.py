"""All that a review has found, for either game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from playproof.spire.history.skips import Counts
from playproof.spire.review.goals import Goal
from playproof.spire.review.habits import Habit, habits
from playproof.spire.review.judgements import Judgement, Kind
from playproof.spire.review.ledger import Ledger
from playproof.spire.review.logs import FloorNote, Game, RunLog
from playproof.spire.review.measures import Topic, compared_counts, record_counts
from playproof.spire.review.peers import shipped_figures
from playproof.spire.review.refights import LastFight, Refought, refight_counts
from playproof.spire.review.reviewers import Reviewer
from playproof.spire.review.standing import Standing
from playproof.spire.review.stats import grouped


class Lesson(NamedTuple):
    """A thing to work on."""

    topic: Topic
    title: str
    evidence: str
    uncertainty: str
    settled: bool = False  # it is unlikely to be chance or style


@dataclass(frozen=True, kw_only=True)
class RunReview:
    run: RunLog
    goal: Goal
    reviewer: Reviewer
    choices: Sequence[Judgement] = ()  # in the order of floors
    win_chances: Mapping[int, float] = field(default_factory=dict)  # by floor, from an engine that knows them
    last_fight: LastFight | None = None
    notes: Mapping[int, FloorNote] = field(default_factory=dict)  # by floor, for a run that is shown in full
    about: Mapping[str, str] = field(default_factory=dict)  # by label
    caveats: Sequence[str] = ()

    @property
    def picks(self) -> list[Judgement]:
        return [choice for choice in self.choices if choice.kind is Kind.CARD]


@dataclass(frozen=True, kw_only=True)
class Review:
    reviews: Sequence[RunReview]  # in time order
    latest: RunReview
    judged: frozenset[str]  # the ids of the runs whose picks were judged
    counts: Counts
    standings: Mapping[str, Standing]  # by character
    refought: Mapping[str, Refought] = field(default_factory=dict)  # by run id
    newer: str = ""  # why the newest file is not the latest run
    many_players: bool = False
    wins_only: bool = False

    @property
    def game(self) -> Game:
        return self.latest.run.game

    @cached_property
    def runs(self) -> list[RunLog]:
        return [one.run for one in self.reviews]

    @cached_property
    def by_character(self) -> dict[str, list[RunLog]]:
        """The most played first."""
        groups = grouped(self.runs, lambda run: run.character)
        return dict(sorted(groups.items(), key=lambda item: -len(item[1])))

    @cached_property
    def reviewers(self) -> dict[str, Reviewer]:
        return {one.run.character: one.reviewer for one in self.reviews}

    @property
    def abandoned(self) -> int:
        return sum(run.abandoned for run in self.runs)

    @cached_property
    def habits(self) -> dict[str, list[Habit]]:
        found = {}
        for character in self.by_character:
            picks = (pick for one in self.reviews if one.run.character == character for pick in one.picks)
            stronger = self.standings[character].engine_wins_more
            found[character] = habits(picks, self.reviewers[character], self.game.item_name, from_stronger=stronger)
        return found

    @cached_property
    def ledger(self) -> Ledger:
        """Its runs are numbered as `runs` are."""
        ledger = Ledger(shipped_figures(self.game.number))
        for run in self.runs:
            again = refight_counts(self.refought.get(run.id, Refought()), run.character, run.ascension, ledger.figures)
            ledger.add(run.character, [*compared_counts(run), *record_counts(run), *again])
        return ledger
