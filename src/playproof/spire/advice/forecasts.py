"""Reasons from the run model's forecasts: what the fights ahead cost with an option, and without it."""

from bisect import bisect_left
from collections.abc import Container, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from playproof.base.text import capitalised
from playproof.spire.advice import scratch
from playproof.spire.advice.answer import percent
from playproof.spire.advice.effects import encounter_name, possible
from playproof.spire.content.acts import LAST_ACT
from playproof.spire.content.relics import RELICS
from playproof.spire.models.run_model.batch import Batch, Forecast, judge
from playproof.spire.models.run_model.engine import RunModel
from playproof.spire.models.run_model.position import BOSS_STEPS, STAGE_ACTS, STAGE_ENDS, next_step
from playproof.spire.run.decisions import outcomes_of
from playproof.spire.run.dungeon import ACTS, THE_ENDING
from playproof.spire.run.fights import StartFight
from playproof.spire.run.options import Buy
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.state import Option, Outcome
from playproof.spire.run.view import View

LEAST_RISK, _LEAST_HP = 0.03, 1.5  # that are worth a mention
_MOSTLY = 0.5  # a risk of death beside which the HP lost means nothing


class Danger(NamedTuple):
    """Of an elite, if it came right after an option, or else of the boss, after any rest on the way."""

    who: str
    hp: int
    death: float


class FightReasons(NamedTuple):
    why: dict[Option, list[str]]
    dangers: dict[Option, Danger]  # of each option that can be lived through, where the act goes on


def act_ahead(view: View) -> int:
    """The act of the next floor that has a fight."""
    return int(STAGE_ACTS[min(bisect_left(STAGE_ENDS.tolist(), next_step(view)), len(STAGE_ACTS) - 1)])


def elites_ahead(view: View) -> list[str]:
    """The last one that was met cannot come next."""
    if (act := act_ahead(view)) == LAST_ACT:
        return list(THE_ENDING.elites[:1])
    return [elite for elite in ACTS[act - 1].elites.weights if elite not in view.elites_met[-1:]]


def threats(view: View) -> tuple[list[str], list[str]]:
    """The elites that the act may still hold, and its boss, or all that it may have."""
    act, step = act_ahead(view), next_step(view)
    bosses = THE_ENDING.bosses[:1] if act == LAST_ACT else ACTS[act - 1].bosses
    last_elite = BOSS_STEPS[act - 1] - (1 if act == LAST_ACT else 2)
    is_shown = view.boss in bosses and (step <= BOSS_STEPS[act - 1] or view.floor >= step)
    return elites_ahead(view) if step <= last_elite else [], [view.boss] if is_shown else list(bosses)


def forecasts(
    model: RunModel, views: Sequence[View], encounters: Sequence[str], *, burning: bool = False
) -> list[dict[str, Forecast]]:
    """For each view, how each fight would go if it began now."""
    batches = [Batch(model.tables, view, "default") for view in views]
    for batch in batches:
        for encounter in encounters:
            batch.forecast(encounter, burning=burning)
    judge(batches)
    return [
        {
            encounter: forecast._replace(hp_lost=min(forecast.hp_lost, batch.view.hp))
            for encounter, forecast in zip(encounters, batch.forecasts, strict=True)
        }
        for batch in batches
    ]


def cost_in_words(who: str, fights: Sequence[Forecast]) -> str:
    """Of a fight that is any one of these."""
    death, lost = fmean(one.death for one in fights), fmean(one.hp_lost for one in fights)
    if death >= _MOSTLY:
        return kills_in_words(who, death)
    cost = f"{_doing(who, 'cost')} {f'about {lost:.0f}' if lost >= _LEAST_HP else 'next to no'} HP"
    return f"{cost}, with a {percent(death)} risk of death" if death >= LEAST_RISK else cost


def kills_in_words(who: str, death: float) -> str:
    return f"{_doing(who, 'kill')} about {percent(death)} of the time"


def _doing(who: str, verb: str) -> str:
    name = encounter_name(who)
    is_plural = " and " in name or name[0].isdigit() or (name.endswith("s") and not name.endswith(("is", "ss")))
    return f"{name} {verb}" if is_plural else f"{name} {verb}s"


def coming_fight(model: RunModel, view: View, encounter: str) -> str:
    (found,) = forecasts(model, [view], [encounter], burning=bool(view.node and view.node.burning))
    return f"{capitalised(cost_in_words(encounter, [found[encounter]]))}."


def fight_reasons(
    model: RunModel,
    view: View,
    plans: Mapping[Option, Option],
    gains: Mapping[Option, float],
    hindered: Container[Option],
) -> FightReasons:
    """`plans` spells out each option, and `gains` says whether it is better than passing.

    The best case is not told of an option that is `hindered` by what is held.
    """
    why = {option: _own_fights(model, view, outcomes_of(plan)) for option, plan in plans.items()}
    afters = {option: scratch.after(view, outcomes_of(plan)) for option, plan in plans.items()}
    alive = {option: after.view for option, after in afters.items() if after.view.hp}
    elites, bosses = threats(view)
    is_rest_next = not elites and next_step(view) < BOSS_STEPS[act_ahead(view) - 1]
    pairs = (
        (scratch.rested(one) if is_rest_next else one, replace(one, hp=view.max_hp, max_hp=view.max_hp))
        for one in (view, *alive.values())
    )
    now, fresh, *others = forecasts(model, [one for pair in pairs for one in pair], [*elites, *bosses])
    dangers = {}
    for (option, later), then, then_fresh in zip(alive.items(), others[::2], others[1::2], strict=True):
        if act_ahead(view) == view.act:
            dangers[option] = _danger(later.hp, then, elites, bosses)
            why[option] += _risk(_danger(view.hp, now, elites, bosses), dangers[option])
        is_least_bad = gains[option] == max(gains.values()) <= 0
        if afters[option].is_whole and _bears_on_fights(plans[option]) and option not in hindered and not is_least_bad:
            saved = _hp_saved(fresh, then_fresh)
            why[option] += _saving(saved, gains[option], is_priced=isinstance(option, Buy))
    return FightReasons(why, dangers)


def _bears_on_fights(option: Option) -> bool:
    """Of a relic that does nothing in an elite's fight or a boss's, a forecast can differ only by its error."""
    relics = [RELICS[one.relic] for one in outcomes_of(option) if isinstance(one, GainRelic)]
    return all((relic.triggers or relic.perks) and relic.id != "NeowsBlessing" for relic in relics)


def _own_fights(model: RunModel, view: View, effects: Sequence[Outcome]) -> list[str]:
    if not (fights := [one.encounter for one in possible(effects) if isinstance(one, StartFight)]):
        return []
    (found,) = forecasts(model, [view], fights)
    return [cost_in_words(fights[0] if len(fights) == 1 else "the fight", list(found.values()))]


def _danger(hp: int, found: Mapping[str, Forecast], elites: Sequence[str], bosses: Sequence[str]) -> Danger:
    fights = elites or bosses
    who = fights[0] if len(fights) == 1 else "an elite" if elites else "the boss"
    return Danger(who, hp, fmean(found[fight].death for fight in fights))


def _risk(before: Danger, later: Danger) -> list[str]:
    """Only a change of HP is told so, and only where the risk moves against it."""
    change = later.death - before.death
    if abs(change) < LEAST_RISK or change * (later.hp - before.hp) >= 0:
        return []
    way = "rises" if change > 0 else "falls"
    who = encounter_name(later.who)
    return [f"the risk of dying to {who} {way} from {percent(before.death)} to {percent(later.death)}"]


def _hp_saved(before: Mapping[str, Forecast], later: Mapping[str, Forecast]) -> dict[str, float]:
    """A fight that is lost either way costs all the HP either way."""
    fights = (fight for fight in before if min(before[fight].death, later[fight].death) < _MOSTLY)
    return {fight: before[fight].hp_lost - later[fight].hp_lost for fight in fights}


def _saving(saved: Mapping[str, float], gain: float, *, is_priced: bool) -> list[str]:
    """The fight that best shows why the option ranks as it does. At full HP, death seldom cuts it short.

    The fights must agree on the whole, or else the one that is named would be the luckiest error.
    """
    if not saved:
        return []
    too_dear = is_priced and gain <= 0 and fmean(saved.values()) > 0
    sign = 1 if gain > 0 or too_dear else -1
    fight = max(saved, key=lambda one: sign * saved[one])
    if sign * saved[fight] < _LEAST_HP or sign * fmean(saved.values()) < _LEAST_HP / 2:
        return []
    words = f"{_doing(fight, 'cost')} about {abs(saved[fight]):.0f} HP {'less' if sign > 0 else 'more'}"
    return [f"{words}, but the gold is worth more" if too_dear else words]
