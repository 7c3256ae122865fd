"""What people tend to choose: cards by the `human` engine, and the rest by their habits."""

from playproof.spire.advice import habits
from playproof.spire.advice.answer import Topic, shares
from playproof.spire.advice.picking import card_scores
from playproof.spire.advice.question import Candidate, Move, Question
from playproof.spire.advice.scores import Score
from playproof.spire.picks.loading import HUMAN, load_engine

_WITH_HABITS = (Move.RELIC, Move.UPGRADE, Move.REMOVE)


def habit_scores(question: Question) -> dict[Candidate, Score]:
    """In log odds. Nothing, unless some option has been seen."""
    appeals = {
        one: habits.appeal(question.situation.character, one) for one in question.candidates if one.move in _WITH_HABITS
    }
    scores = {
        one: Score(None, remark="too seldom seen in people's runs") if appeal is None else Score(appeal)
        for one, appeal in appeals.items()
    }
    if all(appeal is None for appeal in appeals.values()):
        return scores
    return scores | {one: Score(0.0) for one in question.candidates if one.move is Move.PASS}


def option_shares(question: Question) -> dict[Candidate, float]:
    """Among the options that are known. There are none for a shop, whose shelves no run file records."""
    if question.topic is Topic.SHOP:
        return {}
    if question.topic is Topic.CARD:
        scores = card_scores(load_engine(HUMAN, question.situation.character), question)
    else:
        scores = habit_scores(question)
    log_odds = {one: score.value for one, score in scores.items() if score.value is not None}
    return dict(zip(log_odds, shares(list(log_odds.values())), strict=True))
