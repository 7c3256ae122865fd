"""Advice in a fight, by the built-in search. Importing this loads the compiler."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from playproof.base.text import capitalised
from playproof.spire.advice import lethal
from playproof.spire.advice.answer import Advice, Ranked, Topic, Unit, odds_in_words
from playproof.spire.advice.lethal import Line
from playproof.spire.advice.moves import id_of, in_one_breath, move_of, moves_of
from playproof.spire.agent.fights import analyse
from playproof.spire.agent.model_policy import ModelPolicy
from playproof.spire.combat.players import SearchPlayer
from playproof.spire.combat.prices import IN_LAST_FIGHT, Prices, prices_for
from playproof.spire.combat.setup import Ending, Stakes
from playproof.spire.combat.view import Action, FightView
from playproof.spire.content.acts import ACT_3_BOSS_FLOOR, TOP_ASCENSION
from playproof.spire.models.run_model.engine import RunModel
from playproof.spire.run.map import Room
from playproof.spire.run.view import View

SEARCH = "search"  # as the advice names its engine
_SAME = 0.05  # in the search's units, where a first move leads into the best line
_CLOSE_HP, _CLOSE_SHARE = 0.5, 0.005
_TURNS = 8  # imagined, to tell what a line costs


class _Turn(NamedTuple):
    kills: bool
    hp_lost: int


class _Plan(NamedTuple):
    values: Mapping[Action, float]  # of each first move, with the line's own first
    line: Line
    passed_over: str = ""  # a sure kill, and why it is not the line


def fight_advice(run: View, fight: FightView, model: RunModel | None, assumed: Sequence[str] = ()) -> Advice:
    """`run` is as the fight began. A model prices its HP and potions, as it does for the agent."""
    prices = _prices(run, fight, model)
    values, line = analyse(fight, prices=prices)
    if not line:
        return Advice(verdict="Nothing to advise: the fight is over.")
    plan = _with_any_kill(_Plan(values, line), fight, prices)
    turns = _turns(fight, plan.line, prices)
    is_lethal = all(turn.kills for turn in turns)
    in_hp = fight.imagine(0).setup.stakes is not Stakes.BOSS  # the HP that is left after a boss counts for little
    options = list(_options(plan, fight, prices.hp if in_hp else None))
    rival = next((one for one in options[1:] if not one.remark), None)
    if is_lethal and rival and _is_close(rival):  # a kill leaves nothing to weigh
        rival = None

    if is_lethal or max(plan.values.values()) > 0:
        warnings = [_outcome(turns, plan.passed_over), *([_next_best(rival, fight.hp)] if rival else [])]
    else:
        warnings = ["Every line that the search tried loses the fight."]
    if plan.line[-1].kind != "pass" and not fight.picking and not lethal.after(fight, plan.line, 0).ending:
        warnings.append("Ask again after these moves, for the rest of the turn.")
    moves = list(moves_of(plan.line, fight))
    return Advice(
        verdict=f"Lethal: {in_one_breath(moves)}." if is_lethal else f"{capitalised(in_one_breath(moves))}.",
        topic=Topic.FIGHT,
        pick=options[0].id,
        options=tuple(options),
        too_close=rival is not None and _is_close(rival),
        engine=SEARCH,
        unit=Unit.HP if in_hp else Unit.ENGINE,
        line=tuple(capitalised(str(move)) for move in moves),
        lethal=fmean(turn.kills for turn in turns),
        warnings=tuple(warnings),
        assumed=tuple(assumed),
        notes=("Each move is followed by the search's best play. Potions and the risk of death count at their price.",),
    )


def _prices(run: View, fight: FightView, model: RunModel | None) -> Prices:
    has_another_boss = run.act == 3 and run.ascension >= TOP_ASCENSION and run.floor <= ACT_3_BOSS_FLOOR
    is_last = run.room is Room.BOSS and run.act == run.acts and not has_another_boss
    if model and run.encounter and not is_last:
        (own,) = ModelPolicy(model.tables).answer([run])
        if isinstance(own, Prices):
            return own
    return prices_for(fight.imagine(0).setup, last_fight=is_last)


def _with_any_kill(plan: _Plan, fight: FightView, prices: Prices) -> _Plan:
    """A sure kill becomes the line, unless the search prefers its own for a reason that can be named."""
    best = plan.values[plan.line[0]]
    if lethal.is_sure(fight, plan.line):
        return _following(lethal.trimmed(fight, plan.line), best, plan.values)
    if not (kill := lethal.sure_kill(fight)):
        return plan
    worth = analyse(lethal.after(fight, kill[:-1], 0).view(), prices=prices).values[kill[-1]]
    is_dear = worth < best - _CLOSE_HP * prices.hp and prices is not IN_LAST_FIGHT
    if is_dear and (drawback := lethal.drawback(fight, kill, plan.line, prices)):
        return plan._replace(passed_over=f"{drawback}: {in_one_breath(list(moves_of(kill, fight)))}")
    return _following(kill, max(best, worth), plan.values)


def _following(line: Line, worth: float, values: Mapping[Action, float]) -> _Plan:
    return _Plan({line[0]: worth} | {action: value for action, value in values.items() if action != line[0]}, line)


def _turns(view: FightView, line: Line, prices: Prices) -> list[_Turn]:
    """The line, and the search's play after it, up to the next turn. While it always kills, more are imagined."""
    turns: list[_Turn] = []
    for seed in range(lethal.TRIALS):
        if seed >= _TURNS and not all(turn.kills for turn in turns):
            break
        fight = lethal.after(view, line, seed)
        actions = SearchPlayer(prices=prices).actions(fight)
        while not fight.ending and fight.turn == view.turn:
            fight.force(next(actions))
        turns.append(_Turn(fight.ending is Ending.WON, view.hp - fight.view().hp))
    return turns


def _options(plan: _Plan, fight: FightView, hp_price: float | None) -> Iterator[Ranked]:
    """Each first move, in HP if that has a price, and else in odds of a win. Like cards are one move."""
    best, names = plan.values[plan.line[0]], set()
    for action, value in plan.values.items():
        if (name := capitalised(str(move_of(action, fight)))) in names:
            continue
        names.add(name)
        comes_later = action in plan.line[1:] and action != plan.line[0] and best - value <= _SAME
        yield Ranked(
            id=id_of(action, fight),
            name=name,
            upgrades=action.card.upgrades if action.card else 0,
            score=max((value - best) / hp_price, -fight.hp) if hp_price else value - best,
            odds_ratio=max(value, 0) / best if best > 0 and not hp_price else None,
            remark="part of the best line" if comes_later else "",
        )


def _outcome(turns: Sequence[_Turn], passed_over: str) -> str:
    kills, lost = sum(turn.kills for turn in turns), round(fmean(turn.hp_lost for turn in turns))
    is_sure = len({turn.hp_lost for turn in turns}) == 1
    cost = f"This turn costs {'' if is_sure else 'about '}{lost} HP." if lost > 0 else "This turn costs no HP."
    if kills == len(turns):
        return cost
    if passed_over:
        return f"{cost} There is lethal, but {passed_over}."
    if kills:
        return f"Lethal takes luck: it came in {kills} of {len(turns)} tries. {cost}"
    return f"No lethal found. {cost}"


def _is_close(rival: Ranked) -> bool:
    return -(rival.score or 0) < _CLOSE_HP if rival.odds_ratio is None else rival.odds_ratio > 1 - _CLOSE_SHARE


def _next_best(rival: Ranked, hp: int) -> str:
    move = rival.name[0].lower() + rival.name[1:]
    if _is_close(rival):
        return f"The next best, to {move}, is as good."
    if rival.odds_ratio is not None:
        return f"The next best, to {move}, changes the odds of a win by {odds_in_words(rival.odds_ratio)}."
    if rival.score == -hp:
        return f"The next best, to {move}, may lose the fight."
    return f"The next best, to {move}, costs about {max(-(rival.score or 0), 1):.0f} HP more."
