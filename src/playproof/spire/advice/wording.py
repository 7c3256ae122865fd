"""The sentences of a piece of advice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playproof.base.text import capitalised, listed
from playproof.spire.advice import naming
from playproof.spire.advice.answer import SKIP, Advice, Ranked, Topic, odds_ratio, percent
from playproof.spire.advice.forecasts import LEAST_RISK, kills_in_words
from playproof.spire.advice.goals import LAST_CHANCES, Goal
from playproof.spire.advice.model_scores import Outlook
from playproof.spire.advice.question import LEAVE, REMOVAL, Question
from playproof.spire.advice.ranking import BEYOND, Ranking
from playproof.spire.models.engine import Engine, Unit
from playproof.spire.models.run_model.engine import MARGIN
from playproof.spire.picks.loading import CHAMPION, EXPERT, HUMAN
from playproof.spire.run.options import Select
from playproof.spire.run.state import Key

_VERBS = {Topic.CARD: "Take", Topic.RELIC: "Take", Topic.REWARD: "Take", Topic.SHOP: "Buy"}
_PASSING = (SKIP, LEAVE)
_RECALL = "Recall"
_MAX_NAMED = 2
_SHORT = 80  # characters of a headline
_GRAVE = 0.1  # a risk of death
_HOPELESS = 0.001  # a win chance
_LEAST_LEAD, _FAR = 1.005, 20  # times the odds
_DISAGREEMENT = 0.1  # by which the experts' share must pass that of the pick


class _Lead(NamedTuple):
    words: str
    preposition: str

    def over(self, rival: str) -> str:
        return f"{self.words} {self.preposition} {rival}"


def verdict(question: Question, advice: Advice, ranking: Ranking, outlook: Outlook, engine: Engine) -> str:
    """One sentence: the action, with the fullest reason that keeps it short."""
    if not ranking.close:
        return _no_pick(question, advice, engine)
    best = ranking.close[0]
    if best.id == LEAVE and not any(one.available for one in advice.options if one is not best):
        return "Leave: nothing here can be bought." if question.topic is Topic.SHOP else "Leave: nothing can be taken."
    action = _purchase(ranking.basket, outlook.baskets[0].price) if ranking.basket else _action(question, best)
    if advice.too_close:
        rivals = _listed([_mention(question, one) for one in ranking.close[1:]])
        named = f"{action}, though it is too close to call against {rivals}."
        return named if len(named) <= _SHORT else f"{action}, though it is too close to call."
    sentences = (f"{action}{ending}." for ending in _endings(question, advice, ranking, outlook))
    return next((one for one in sentences if len(one) <= _SHORT), f"{action}.")


def _endings(question: Question, advice: Advice, ranking: Ranking, outlook: Outlook) -> Iterator[str]:
    best = ranking.close[0]
    if ranking.basket and advice.win_chance is not None:
        if lead := _lead(outlook.baskets[0].win_chance, advice.win_chance):
            yield f": {lead.over('leaving')}"
    elif advice.unit is Unit.WIN_POINTS:
        yield from _endings_by_odds(question, advice, ranking)
    elif advice.engine == EXPERT and best.experts is not None:
        yield f": {_share(best.experts)} of strong players would"
    elif advice.engine == HUMAN and best.people is not None:
        yield f": {_share(best.people)} of people would"
    else:
        yield f": the engine {advice.engine} ranks it first{' among the cards' if question.topic is Topic.SHOP else ''}"
        yield f": the engine ranks it first{' among the cards' if question.topic is Topic.SHOP else ''}"


def _endings_by_odds(question: Question, advice: Advice, ranking: Ranking) -> Iterator[str]:
    """Where the experts have outvoted the model, or it sees little in it, theirs is the reason."""
    best = ranking.close[0]
    rivals = [
        one for one in advice.options if one.available and one.score is not None and _can_vie(question, one, best)
    ]
    if not rivals:
        yield ", which is the only way" if question.topic is Topic.ROUTE else ""
        return
    is_outvoted = any((one.win_chance or 0) > (best.win_chance or 0) for one in rivals)
    lead = _lead(best.win_chance or 0, rivals[0].win_chance or 0)
    by_experts = best == ranking.experts and best.experts is not None
    is_slight = odds_ratio(best.win_chance or 0, rivals[0].win_chance or 0) < 1 + MARGIN
    if lead and not (by_experts and (is_outvoted or is_slight)):
        yield f": {lead.over(_mention(question, rivals[0]))}"
        yield f": {lead.over('the next best')}"
    if by_experts:
        yield f": {_share(best.experts or 0)} of strong players would"
    if is_outvoted:
        yield ", as the best balance of the odds and strong players' choices"


def _can_vie(question: Question, option: Ranked, best: Ranked) -> bool:
    """The ways in which the game may roll one button of an event are never on offer together."""
    if question.topic is Topic.EVENT:
        return option.name.partition(" (")[0] != best.name.partition(" (")[0]
    return option is not best


def _action(question: Question, best: Ranked) -> str:
    if question.topic is Topic.ROUTE:
        return f"Go to {_mention(question, best)}"
    if question.topic is Topic.NEOW or (question.topic is Topic.EVENT and best.id != LEAVE):
        return f"Choose {_mention(question, best)}"
    select = next((option for option in question.view.options if isinstance(option, Select)), None)
    verb = select.purpose.capitalize() if select else _VERBS.get(question.topic, "")
    action = best.name if best.id in (*_PASSING, REMOVAL) else f"{verb} {best.name}".strip()
    return action if best.price is None else f"{action} for {best.price} gold"


def _purchase(basket: Sequence[Ranked], price: int) -> str:
    bought = [one.name for one in basket if one.id != REMOVAL]
    steps = [f"buy {listed(bought)}"] if bought else []
    steps += [_lowered(one.name) for one in basket if one.id == REMOVAL]
    return f"{capitalised(', and '.join(steps))}{',' if len(steps) > 1 else ''} for {price} gold"


def _mention(question: Question, option: Ranked) -> str:
    if _is_smithing(question, option):
        return option.name.replace("Upgrade", "upgrading", 1)
    if question.topic is Topic.NEOW:
        return f"'{_lowered(option.name)}'"
    if question.topic is Topic.EVENT:
        return f"'{option.name}'"
    return f"the {_lowered(option.name)}" if question.topic is Topic.ROUTE else option.name


def _share(share: float) -> str:
    return f"about {percent(share)}"


def _lead(chance: float, other: float) -> _Lead | None:
    """None, unless it can be seen."""
    if (ratio := odds_ratio(chance, other)) < _LEAST_LEAD:
        return None
    if ratio >= _FAR:
        return _Lead("far better odds", "than")
    if ratio < 2:
        return _Lead(f"about {ratio - 1:.0%} better odds", "than")
    return _Lead("about twice the odds" if round(ratio) == 2 else f"about {ratio:.0f} times the odds", "of")


def _no_pick(question: Question, advice: Advice, engine: Engine) -> str:
    if not question.options:
        return f"No card of this deck can be {'upgraded' if question.topic is Topic.UPGRADE else 'removed'}."
    if engine.run_model or not any(BEYOND in one.remark for one in advice.options):
        return "No advice: none of the options could be scored."
    limit = "does not judge such a choice" if len(engine.phases) > 1 else "ranks only cards on offer"
    return f"No advice: the engine {advice.engine} {limit}, while {CHAMPION} scores any option."


def warnings(question: Question, ranking: Ranking, outlook: Outlook, engine: Engine) -> Iterator[str]:
    if not ranking.close:
        return
    if outlook.drinks:
        yield f"First drink {listed(outlook.drinks)}."
    yield from _risk_of_the_pick(question, ranking, outlook)
    yield from _dissent_of_the_model(question, ranking, outlook, engine)
    best, theirs, backing = ranking.close[0], ranking.experts, ranking.backing
    if theirs and best in backing and backing[theirs] - backing[best] >= _DISAGREEMENT:
        if _is_smithing(question, theirs) and not _is_smithing(question, best):
            yield f"Strong players disagree: {_share(backing[theirs])} would smith."
        else:
            yield f"Strong players disagree: {_share(theirs.experts or 0)} would {_lowered(_action(question, theirs))}."
    unscored = [one for one in ranking.options if one.score is None and one.available]
    if left_out := [one.name for one in unscored if one.id != _RECALL]:
        yield f"{_listed(left_out)} could not be scored, and may be better."
    if len(left_out) < len(unscored) and question.view.floor >= LAST_CHANCES[Key.RUBY]:
        yield "This is the last chance to Recall, if you lack the Ruby Key."


def _risk_of_the_pick(question: Question, ranking: Ranking, outlook: Outlook) -> Iterator[str]:
    """Of one that pays HP, or passes up a heal."""
    if question.topic not in (Topic.CAMPFIRE, Topic.EVENT):
        return
    dangers = {one: danger for one in ranking.options if (danger := outlook.dangers.get(question.option_of(one)))}
    if not (taken := dangers.get(ranking.close[0])):
        return
    other, safer = max(dangers.items(), key=lambda item: item[1].hp)
    if taken.death >= _GRAVE and taken.hp < safer.hp:
        risk = f"Risky: it leaves {taken.hp} HP, and {kills_in_words(taken.who, taken.death)}"
        if taken.death - safer.death >= LEAST_RISK:
            yield f"{risk}, against {percent(safer.death)} after {_mention(question, other)}."
        else:
            yield f"{risk}."


def _dissent_of_the_model(question: Question, ranking: Ranking, outlook: Outlook, engine: Engine) -> Iterator[str]:
    """The experts can have outvoted it."""
    chance = ranking.close[0].win_chance
    if chance is None:
        return
    if outlook.baskets:
        chance, own = outlook.baskets[0].win_chance, max(outlook.baskets, key=lambda basket: basket.win_chance)
        wares = listed([naming.option_name(question, ware) for ware in own.wares]) if own.wares else ""
        better, name = own.win_chance, wares.replace("Remove a card", "a removal") or "leaving"
    else:
        favourite = max((one for one in ranking.options if one.available), key=lambda one: one.win_chance or 0)
        better, name = favourite.win_chance or 0, _mention(question, favourite)
    if 100 * (better - chance) > engine.margin_at(better) and (lead := _lead(better, chance)):
        yield f"The champion disagrees: it gives {name} {lead.words}."


def _is_smithing(question: Question, option: Ranked) -> bool:
    return question.topic is Topic.CAMPFIRE and option.name.startswith("Upgrade ")


def caveats(question: Question, options: Sequence[Ranked], outlook: Outlook, engine: Engine) -> Iterator[str]:
    view = question.view
    if not any(one.score is not None for one in options):
        return
    if outlook.win_chance is not None:
        is_hopeless = max(one.win_chance or 0 for one in options) < _HOPELESS
        yield (
            f"Chances are the built-in agent's in the simulator, not a person's,"
            f" at Ascension {view.ascension} with {Goal(view.acts)}."
            + (" It almost never wins from here, so its ranking is weak evidence." if is_hopeless else "")
        )
    if outlook.is_blended:
        yield "The order weighs the champion's odds together with what strong players choose."
    if question.topic is Topic.ROUTE:
        yield "A path is planned for your present deck and HP. Ask again on each floor."
    elif question.topic is Topic.SHOP and engine.run_model:
        yield "Each row is that ware alone, with its price paid."
    elif question.topic is Topic.SHOP and engine.unit is Unit.WIN_POINTS:
        yield "Each ware is judged alone, with its price paid. Ask again after a purchase."
    elif question.topic is Topic.SHOP:
        yield "This engine ranks the cards as if they were a reward, and does not weigh their prices."
    if question.unknown:
        yield "Unknown names are left out, and the rest is judged without them."
    if engine.unit is Unit.WIN_POINTS:
        for setting, given in {"ascension": view.ascension, "acts": view.acts}.items():
            played = engine.settings.get(setting)
            if isinstance(played, list | tuple) and not min(played) <= given <= max(played):
                yield f"The model never played with --{setting} {given}, so its figures are a guess."
    if strangers := {card.id for card in view.deck if not engine.can_score(card.id)}:
        names = _listed(sorted(map(question.name, strangers)))
        yield f"The deck holds {names}. The model has not learnt such cards, and takes them all to be alike."


def _lowered(name: str) -> str:
    return name[:1].lower() + name[1:]


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MAX_NAMED:
        names = [*names[: _MAX_NAMED - 1], f"{len(names) - _MAX_NAMED + 1} more"]
    return listed(names)
