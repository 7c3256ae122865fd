"""From scores to the options in order, with the pick and those too close to it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from playproof.spire.advice import habits, naming
from playproof.spire.advice.answer import Ranked, Reason, odds_ratio
from playproof.spire.advice.blend import FINER, as_rivals
from playproof.spire.advice.card_scores import Score
from playproof.spire.advice.model_scores import Outlook
from playproof.spire.advice.question import Question, card_of
from playproof.spire.models.engine import Engine
from playproof.spire.run.decisions import is_pass, item_of
from playproof.spire.run.options import Buy, Leave, Unrecognised
from playproof.spire.run.state import Option

BEYOND = "beyond this engine"


class Ranking(NamedTuple):
    options: tuple[Ranked, ...]  # best first, then those not available, then those not scored
    close: Sequence[Ranked] = ()  # the pick, and those too close to it
    basket: Sequence[Ranked] = ()  # what to buy, which heads the options
    experts: Ranked | None = None  # their likeliest choice
    backing: Mapping[Ranked, float] = {}  # the experts' share, where the likeliest upgrade has all of Smith's


def ranking(question: Question, outlook: Outlook, engine: Engine, expert: Engine) -> Ranking:
    scores = outlook.scores
    if all(is_pass(one) or score.value is None for one, score in scores.items()):
        scores = {one: score for one, score in scores.items() if score.value is None}  # passing beats nothing
    people, experts = habits.option_shares(question), habits.option_shares(question, expert)
    ranked = {}
    for option in dict.fromkeys((*scores, *question.options)):
        score, obstacle = scores.get(option, _unscored(option)), question.obstacle(option, swaps=bool(engine.run_model))
        ranked[option] = _ranked(question, option, score, outlook.win_chance, obstacle, (people, experts))
    basket = [ranked[ware] for ware in outlook.baskets[0].wares] if outlook.baskets else []
    others = [one for one in ranked.values() if one not in basket]
    scored = sorted(
        (one for one in others if one.score is not None), key=lambda one: (not one.available, -(one.score or 0))
    )
    unscored = sorted((one for one in others if one.score is None), key=lambda one: -(one.people or 0))
    close = _close_baskets(outlook, ranked, engine) if outlook.baskets else _close(outlook, scored, engine)
    options = dict.fromkeys([*basket, *close[:1], *scored, *unscored])
    backing = {ranked[one]: share for one, share in as_rivals(question.view, experts).items()}
    return Ranking(tuple(options), close, basket, max(backing, key=backing.__getitem__, default=None), backing)


def _margin(outlook: Outlook, engine: Engine, win_chance: float) -> float:
    return engine.margin_at(win_chance) * (FINER if outlook.is_blended else 1)


def _close(outlook: Outlook, scored: Sequence[Ranked], engine: Engine) -> list[Ranked]:
    if not (contenders := [one for one in scored if one.available]):
        return []
    best = contenders[0]
    chance = 0.0 if outlook.win_chance is None else outlook.win_chance + (best.score or 0) / 100  # as it was scored
    margin = _margin(outlook, engine, min(max(chance, 0), 1))
    return [one for one in contenders if (best.score or 0) - (one.score or 0) <= margin]


def _close_baskets(outlook: Outlook, ranked: Mapping[Option, Ranked], engine: Engine) -> list[Ranked]:
    """The best basket's first ware, and what takes its place in a basket that is as good without it."""
    best, *others = outlook.baskets
    first: Option = best.wares[0] if best.wares else Leave()
    close, margin = [first], _margin(outlook, engine, best.blended)
    for basket in others:
        if first not in basket.wares and 100 * (best.blended - basket.blended) <= margin:
            close.append(next((ware for ware in basket.wares if ware not in best.wares), Leave()))
    return [ranked[option] for option in dict.fromkeys(close)]


def _unscored(option: Option) -> Score:
    return Score(None, remark="" if isinstance(item_of(option), Unrecognised) or is_pass(option) else BEYOND)


def _ranked(
    question: Question,
    option: Option,
    score: Score,
    win_chance: float | None,
    obstacle: str,
    shares: tuple[Mapping[Option, float], Mapping[Option, float]],
) -> Ranked:
    card, after, ratio = card_of(option), None, None
    if win_chance is not None and score.value is not None:
        after = min(max(win_chance + score.value / 100, 0), 1) if score.win_chance is None else score.win_chance
        ratio = odds_ratio(after, win_chance)
    return Ranked(
        id=question.id_of(option),
        name=naming.option_name(question, score.removes or option),
        upgrades=card.upgrades if card else 0,
        score=score.value,
        win_chance=after,
        odds_ratio=ratio,
        act_chance=score.act_chance,
        people=shares[0].get(option),
        experts=shares[1].get(option),
        price=option.price if isinstance(option, Buy) else None,
        available=not obstacle,
        reasons=tuple(Reason(id_, question.name(id_), effect) for id_, effect in score.effects),
        why=score.why,
        path=score.path,
        remark="; ".join(filter(None, (obstacle, naming.remark(question, option), score.remark))),
    )
