"""Scores from a run model, which judges any option by the win chance that it leads to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from playproof.base.text import listed
from playproof.spire.advice import routes
from playproof.spire.advice.answer import Topic
from playproof.spire.advice.baskets import Basket, baskets
from playproof.spire.advice.blend import Blend, is_lost
from playproof.spire.advice.card_scores import NOT_LEARNT, Score
from playproof.spire.advice.forecasts import Danger, act_ahead, fight_reasons
from playproof.spire.advice.goals import LAST_CHANCES
from playproof.spire.advice.question import Question, card_of
from playproof.spire.advice.synergies import synergies
from playproof.spire.content.acts import LAST_ACT
from playproof.spire.content.cards import OF_CHARACTER
from playproof.spire.content.pools import pools
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.relics import RELICS, Tier
from playproof.spire.models.run_model.engine import RunModel
from playproof.spire.models.run_model.lookahead import LOST, chance_of, log_odds_of
from playproof.spire.protocol.rebuild.memory import selections as tasks_in
from playproof.spire.run.decisions import item_of, outcomes_of, selections
from playproof.spire.run.deck import LoseCard, RemoveCards
from playproof.spire.run.options import Buy, Choice, Drink, PickCard, Select, Travel, Unrecognised, card_name
from playproof.spire.run.outcomes import Choose, GainCard, GainKey, GainPotion, LosePotion
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.state import Key, Option, Phase
from playproof.spire.run.view import View

_NEVER_BOUGHT = "PrismaticShard"  # in the simulator


class Outlook(NamedTuple):
    scores: dict[Option, Score]
    win_chance: float | None = None  # after passing, or by the best room
    act: int | None = None  # that each score's `act_chance` is for
    baskets: Sequence[Basket] = ()
    drinks: Sequence[str] = ()  # the potions that are worth drinking first
    is_blended: bool = False  # the experts had a say in the scores
    dangers: Mapping[Option, Danger] = {}


class _Plan(NamedTuple):
    """An option, with the further choices that it leaves made as well as they can be."""

    judged: Option
    remark: str = ""
    removes: Select | None = None


def outlook(blend: Blend, question: Question) -> Outlook:
    view, model = question.view, blend.model
    if question.topic is Topic.ROUTE:
        return _on_the_map(model, view)
    refused = {one: score for one in question.options if (score := _beyond_the_model(view, one))}
    plans = {one: _plan(blend, view, one) for one in question.options if one not in refused}
    judged = {one: plan.judged for one, plan in plans.items()}
    act = act_ahead(view)
    chances, act_chances = model.chances_after([(at, [*judged.values()]) for at in (view, replace(view, acts=act))])
    after = dict(zip(plans, chances, strict=False))
    passing = after.get(PickCard(None, bowl=True), chances[-1])
    if key := next((one for one in plans if _is_last_chance(view, one)), None):
        passing = chance_of(LOST)
        after = dict.fromkeys(after, passing) | {key: after[key]}
    corrections = _corrections(blend, view, after)
    blended = {one: chance_of(log_odds_of(after[one]) + by) if by else after[one] for one, by in corrections.items()}
    gains = {one: chance - passing for one, chance in blended.items()}
    from_holdings = synergies(blend, view, gains)
    hindered = [one for one, held in from_holdings.items() if any(reason.effect < 0 for reason in held)]
    from_fights = fight_reasons(model, view, judged, gains, hindered)

    scores = {}
    for (one, plan), act_chance in zip(plans.items(), act_chances, strict=False):
        held, log_odds = from_holdings.get(one, []), log_odds_of(blended[one])
        is_fatal = view.phase is Phase.EVENT and is_lost(log_odds)
        scores[one] = Score(
            100 * gains[one],
            tuple((reason.held, 100 * (blended[one] - chance_of(log_odds - reason.effect))) for reason in held),
            "; ".join(filter(None, (plan.remark, _foreign(view, one)))),
            plan.removes,
            why=("it kills you",) if is_fatal else (*(reason.words for reason in held), *from_fights.why[one]),
            win_chance=after[one],
            act_chance=act_chance,
        )
    best_first = sorted(gains, key=gains.__getitem__, reverse=True)
    wares = {one: judged[one] for one in best_first if isinstance(one, Buy) and not question.obstacle(one, swaps=True)}
    bought = baskets(model, view, wares, corrections) if wares else ()
    return Outlook(
        scores | refused, passing, act, bought, is_blended=any(corrections.values()), dangers=from_fights.dangers
    )


def _corrections(blend: Blend, view: View, after: Mapping[Option, float]) -> dict[Option, float]:
    """What the experts add to the log odds of each option. Of a shop they know only the cards, as if free."""
    if view.phase is not Phase.SHOP:
        own = {one: log_odds_of(chance) for one, chance in after.items()}
        return {one: log_odds - own[one] for one, log_odds in blend.log_odds(view, own).items()}
    cards = {one: item for one in after if blend.expert and isinstance(item := item_of(one), GainCard)}
    gains = blend.gains([(view, card) for card in cards.values()])
    return dict.fromkeys(after, 0.0) | {one: gain.blended - gain.own for one, gain in zip(cards, gains, strict=True)}


def _on_the_map(model: RunModel, view: View) -> Outlook:
    travels, act = [one for one in view.options if isinstance(one, Travel)], act_ahead(view)
    chances, act_chances = (routes.chances_on_entering(model, at, travels) for at in (view, replace(view, acts=act)))
    scores: dict[Option, Score] = {}
    for travel, chance, act_chance in zip(travels, chances, act_chances, strict=True):
        path = routes.path_through(model, view, travel.node)
        scores[travel] = Score(
            100 * (chance - max(chances)),
            remark="for a charge of Wing Boots" if travel.flying else "",
            why=tuple(routes.path_reasons(model, view, path)),
            act_chance=act_chance,
            path=tuple((node.x, node.y) for node in path),
        )
    drinks = [one for one in view.options if isinstance(one, Drink)]
    ((*drunk, kept),) = model.chances_after([(view, drinks)])
    wanted = [POTIONS[drink.potion].name for drink, chance in zip(drinks, drunk, strict=True) if chance > kept]
    return Outlook(scores, max(chances), act, drinks=list(dict.fromkeys(wanted)))


def _beyond_the_model(view: View, option: Option) -> Score | None:
    match item_of(option):
        case Unrecognised():
            return Score(None)
        case GainRelic(relic) if relic == _NEVER_BOUGHT:
            return NOT_LEARNT
        case GainKey() if view.acts == LAST_ACT and not view.map.rows and not _is_last_chance(view, option):
            return Score(None, remark="what a key is worth depends on the map")
    return None


def _is_last_chance(view: View, option: Option) -> bool:
    """Of a key that the goal needs, where no map tells the model so. One who lists no key may hold the Ruby."""
    if not isinstance(item := item_of(option), GainKey) or view.map.rows or view.acts < LAST_ACT:
        return False
    return view.floor >= LAST_CHANCES[item.key] and (bool(view.keys) or item.key is not Key.RUBY)


def _foreign(view: View, option: Option) -> str:
    """The model knows another character's things only from that character's runs."""
    card, item = card_of(option), item_of(option)
    owners = [character for character, cards in OF_CHARACTER.items() if card and card.id in cards]
    is_foreign = bool(owners) and view.character not in owners
    if isinstance(item, GainRelic) and (tier := RELICS[item.relic].tier) is not Tier.SPECIAL:
        is_foreign = item.relic not in pools(view.character).relics.get(tier, ())
    return f"a guess, since the {view.character.label} seldom holds it" if is_foreign else ""


def _plan(blend: Blend, view: View, option: Option) -> _Plan:
    model, effects = blend.model, outcomes_of(option)
    if isinstance(item_of(option), GainPotion) and view.potions and all(view.potions) and "Sozu" not in view.relics:
        losses = [LosePotion(slot, potion) for slot, potion in enumerate(view.potions) if potion]
        swaps = [Choice(POTIONS[loss.potion].name, (*effects[:-1], loss, effects[-1])) for loss in losses]
        swap = swaps[_order(model, view, swaps)[0]]
        return _Plan(swap, f"in place of {swap.name}")
    if effects and isinstance(page := effects[-1], Choose) and page.choices:
        onward = [Choice(choice.name, (*effects[:-1], *choice.outcomes)) for choice in page.choices]
        return _Plan(option, f"then choose {onward[_order(model, view, onward)[0]].name}")
    task = next((one for one in tasks_in(effects) if one in effects or isinstance(item_of(option), GainRelic)), None)
    if not task or not (best := blend.best_first(view, selections(task, view.deck))[: task.count]):
        return _Plan(option)
    if task == RemoveCards() == item_of(option) and isinstance(option, Buy):
        return _Plan(Choice("", (effects[0], LoseCard(best[0].card))), removes=best[0])
    copies = Counter(card_name(select.card) for select in best)
    names = [f"{count}x {name}" if count > 1 else name for name, count in copies.items()]
    return _Plan(option, f"best on {listed(names)}")


def _order(model: RunModel, view: View, options: Sequence[Option]) -> list[int]:
    (chances,) = model.chances_after([(view, options)])
    return sorted(range(len(options)), key=lambda place: -chances[place])
