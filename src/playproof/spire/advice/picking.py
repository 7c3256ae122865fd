"""Scores from any pick engine. Such an engine is only ever asked about cards on offer."""

from collections import Counter
from dataclasses import replace

import numpy as np

from playproof.learn.dense import Array
from playproof.spire.advice.answer import strongest
from playproof.spire.advice.question import Candidate, Move, Question
from playproof.spire.advice.scores import NOT_LEARNT, Score, has_learnt, holdings
from playproof.spire.content.deck import DeckCard
from playproof.spire.picks.choosing import FARTHEST, checked_scores
from playproof.spire.picks.ranked import RankedList
from playproof.spire.situation import PickEngine, Situation

_LEAST_EFFECT = 0.1


def card_scores(engine: PickEngine, question: Question, *, explained: bool = False) -> dict[Candidate, Score]:
    """The cards on offer and passing, in the order in which the engine breaks ties."""
    offered = [one for one in question.candidates if one.move is Move.CARD]
    known = sorted((one for one in offered if has_learnt(engine, one)), key=lambda one: one.card)
    scores = {one: Score(None, remark=NOT_LEARNT) for one in offered if one not in known}
    if not known:
        return scores
    situation = replace(question.situation, cards=tuple(one.card for one in known))
    held = holdings(engine, situation) if explained else {}
    leads = _leads(engine, [situation, *(_without(situation, *holding) for holding in held.items())])
    listed = engine.card_scores() if isinstance(engine, RankedList) else None
    for column, one in enumerate(known):
        effects = zip(held, (leads[0, column] - leads[1:, column]).tolist(), strict=True)
        remark = "" if listed is None or one.id in listed else "not on the list"
        scores[one] = Score(float(leads[0, column]), strongest(effects, _LEAST_EFFECT), remark)
    return scores | {one: Score(0.0) for one in question.candidates if one.move is Move.PASS}


def _leads(engine: PickEngine, situations: list[Situation]) -> Array:
    """[situations, options]: each score less Skip's."""
    scores = np.clip(checked_scores(type(engine).__name__, engine.score(situations), situations), -FARTHEST, FARTHEST)
    return scores - scores[:, -1:]


def _without(situation: Situation, id_: str, cards: list[DeckCard]) -> Situation:
    deck = tuple((Counter(situation.deck) - Counter(cards)).elements())
    relics = tuple(relic for relic in situation.relics if relic != id_)
    return replace(situation, deck=deck or situation.deck, relics=relics)  # no engine expects an empty deck
