"""A choice that the player made, beside the engine's, and the judging of card picks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from playproof.base.text import listed
from playproof.spire.advice.answer import shares
from playproof.spire.content.cards import CARDS
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.history.runs import RecordedRun
from playproof.spire.models.engine import Unit
from playproof.spire.models.run_value.position import positions_after
from playproof.spire.models.vocabulary import Vocabulary
from playproof.spire.picks.choosing import option_scores
from playproof.spire.review.chances import known
from playproof.spire.review.names import item_name, option_name
from playproof.spire.review.reviewers import Reviewer
from playproof.spire.run.decisions import view_of
from playproof.spire.run.options import PickCard
from playproof.spire.run.state import Option
from playproof.spire.run.view import View
from playproof.spire.situation import Situation


class Kind(StrEnum):
    CARD = "card"
    BOSS_RELIC = "boss-relic"
    CAMPFIRE = "campfire"
    UPGRADE = "upgrade"
    REMOVAL = "removal"
    SHOP = "shop"
    ROUTE = "route"


class Verdict(StrEnum):
    AGREED = "agreed"
    CLOSE = "close"  # the engine chooses otherwise, by less than its margin
    COSTLY = "costly"
    DIFFERENT = "different"  # an engine that knows no win chance chooses otherwise
    NOT_JUDGED = "not-judged"


class ScoredOption(NamedTuple):
    option: Option
    score: float = 0.0  # points of win chance, the share of people, or the engine's own number

    @property
    def name(self) -> str:
        return option_name(self.option)


@dataclass(frozen=True, slots=True)
class Judgement:
    floor: int
    kind: Kind
    options: Sequence[ScoredOption]
    taken: ScoredOption
    reviewer: Reviewer
    win_chance: float = 0.0  # with an option that scores 0, from an engine that knows it
    why_not_judged: str = ""

    @property
    def best(self) -> ScoredOption:
        """The engine's choice. Of equals, it is the player's."""
        return self.taken if self.why_not_judged else max([self.taken, *self.options], key=attrgetter("score"))

    @property
    def cost(self) -> float:
        return 0.0 if self.best is self.taken else self.best.score - self.taken.score  # both may be infinite

    @property
    def in_words(self) -> str:
        return f"{self.taken.name} over {self.best.name} on floor {self.floor}"

    @property
    def margin(self) -> float:
        if self.reviewer.engine.run_model:  # passing may be far worse than every option
            return self.reviewer.margin_at((self.chance_after(self.taken) + self.chance_after(self.best)) / 2)
        return self.reviewer.margin_at(self.win_chance)

    def chance_after(self, option: ScoredOption) -> float:
        return min(max(self.win_chance + option.score / 100, 0.0), 1.0)

    @property
    def share_lost(self) -> float:
        """Of the win chance that was left. In points, nothing that is done in a run all but lost would count."""
        best = self.chance_after(self.best)
        return 1 - self.chance_after(self.taken) / best if best > 0 else 0.0

    @property
    def verdict(self) -> Verdict:
        if self.why_not_judged:
            return Verdict.NOT_JUDGED
        if (cost := self.cost) <= 0:
            return Verdict.AGREED
        if self.reviewer.unit is not Unit.WIN_POINTS:
            return Verdict.DIFFERENT
        return Verdict.CLOSE if cost < self.margin else Verdict.COSTLY


def widest_differences(choices: Sequence[Judgement], *, close: bool = False) -> list[Judgement]:
    """Those on which the engine clearly chooses otherwise, or only narrowly, with the widest gap first."""
    wanted = (Verdict.CLOSE,) if close else (Verdict.COSTLY, Verdict.DIFFERENT)
    found = [choice for choice in choices if choice.verdict in wanted]
    return sorted(found, key=lambda one: -(one.share_lost if one.reviewer.unit is Unit.WIN_POINTS else one.cost))


def judge_picks(
    run: RecordedRun, acts: int, reviewer: Reviewer, seen: Callable[[Situation], View] = view_of
) -> list[Judgement]:
    """Every card offer of the run, each judged from what the player held then. A run model is shown what is `seen`."""
    picks = [(replace(situation, acts=acts), taken) for situation, taken in run.picks()]
    whys = [why_unscorable(situation.cards, run.character, reviewer) for situation, _ in picks]
    fair = [situation for (situation, _), why in zip(picks, whys, strict=True) if not why]
    judged = iter(_scores(fair, reviewer, seen) if fair else ())
    choices = []
    for (situation, taken), why in zip(picks, whys, strict=True):
        scores, chance = ([0.0] * len(situation.options), 0.0) if why else next(judged)
        offered = [*map(PickCard, situation.cards), PickCard(None, situation.bowl)]
        options = list(map(ScoredOption, offered, shares(scores) if reviewer.unit is Unit.LOG_ODDS else scores))
        answer = options[situation.options.index(taken)]
        if not situation.can_skip:
            options.pop()
        choices.append(Judgement(situation.floor, Kind.CARD, options, answer, reviewer, chance, why))
    return choices


def _scores(
    situations: Sequence[Situation], reviewer: Reviewer, seen: Callable[[Situation], View]
) -> list[tuple[list[float], float]]:
    """Of each offer's options, and the win chance after skipping."""
    engine, chances = reviewer.engine, [0.0] * len(situations)
    if engine.run_model:
        rows = engine.run_model.chances_after([(known(view), view.options) for view in map(seen, situations)])
        return [([100 * (chance - row[-2]) for chance in row[:-1]], row[-2]) for row in rows]
    if engine.value_model:
        chances = list(map(float, engine.value_model.win_chances([positions_after(one)[-1] for one in situations])))
    return list(zip(option_scores(engine, situations), chances, strict=True))


def why_unscorable(cards: Sequence[DeckCard], character: Character, reviewer: Reviewer) -> str:
    """Why these cards cannot be scored, or nothing. Prismatic Shard and some events bring other characters' cards."""
    scorable = CARDS if reviewer.engine.run_model else _known_cards(character)
    names = [item_name(str(card)) for card in cards if card.id not in scorable]
    return f"The engine does not know {listed(names)} in this character's deck." if names else ""


@cache
def _known_cards(character: Character) -> frozenset[str]:
    return frozenset(Vocabulary.of(character).cards)
