"""Looking for a sure kill this turn. The search can pass one by, since it asks only what a line is worth."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

from playproof.base.text import listed
from playproof.spire.combat.fight import Fight
from playproof.spire.combat.players import SearchPlayer
from playproof.spire.combat.prices import Prices
from playproof.spire.combat.setup import Ending, FightResult
from playproof.spire.combat.view import Action, FightView
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.vocabulary import Power

TRIALS = 32  # imagined fights, in all of which a sure kill must come
_NARROW, _WIDE = 2, 30  # beams
_WORTH_WIDENING = 1 / 3  # of the monsters' HP, that the narrow beam must take
_LONGEST = 15
_PLAY_OUTS = 4  # of a line that puts the kill off

Line = tuple[Action, ...]


def sure_kill(view: FightView) -> Line:
    """With no potion if it can be done. Empty if none is found."""
    has_potions = any(action.kind == "drink" for action in view.actions)
    line, share_dealt = _beam_search(view, _NARROW, potions=has_potions)
    if not line and share_dealt >= _WORTH_WIDENING:
        line, _ = _beam_search(view, _WIDE, potions=has_potions)
    if any(action.kind == "drink" for action in line):
        return _beam_search(view, _WIDE, potions=False)[0] or line
    return line


def is_sure(view: FightView, line: Line) -> bool:
    return all(after(view, line, seed).ending is Ending.WON for seed in range(TRIALS))


def trimmed(view: FightView, kill: Line) -> Line:
    """Without the moves that change nothing of how the fight ends."""
    ending = after(view, kill, 0).result()
    for place in reversed(range(len(kill))):
        shorter = (*kill[:place], *kill[place + 1 :])
        result = after(view, shorter, 0).result()
        if replace(result, streams=ending.streams) == ending and is_sure(view, shorter):
            kill = shorter
    return kill


def after(view: FightView, line: Line, seed: int) -> Fight:
    """An imagined fight, with as much of the line played as its draws allow."""
    fight = view.imagine(seed)
    for action in line:
        if fight.ending or action not in fight.options():
            break
        fight.force(action)
    return fight


def drawback(view: FightView, kill: Line, other: Line, prices: Prices) -> str:
    """What the kill gives up beside the other line, played to the end. Nothing is worth a risk of losing."""
    now, later = after(view, kill, 0).result(), []
    for seed in range(_PLAY_OUTS):
        fight = after(view, other, seed)
        if not fight.ending:
            SearchPlayer(prices=prices).play_out(fight)
        later.append(fight.result())
    if any(result.ending is Ending.DIED for result in later):
        return ""

    def lead(measure: Callable[[FightResult], int]) -> int:
        return round(fmean(map(measure, later)) - measure(now))

    hp = lead(lambda result: result.hp + result.repairs)
    spared = Counter(potion for result in later for potion in Counter(result.potions) - Counter(now.potions))
    if kept := [potion for potion in view.potions if potion and 2 * spared[potion] > len(later)]:
        spent = listed([POTIONS[potion].name for potion in dict.fromkeys(kept)])
        return f"it spends {spent} to save about {-hp} HP" if hp < 0 else f"it spends {spent} and saves no HP"
    gains = {
        "max HP": lead(lambda result: result.max_hp),
        "HP": hp,
        "gold": lead(lambda result: result.gold + result.gold_recovered),
    }
    for what, amount in gains.items():
        if amount > 0:
            return f"this line ends the fight with about {amount} more {what}"
    if lead(lambda result: sum(card.upgrades + card.misc for card in result.deck)) > 0:
        return "this line improves a card for good"
    return "this line gains a potion" if lead(lambda result: sum(map(bool, result.potions))) > 0 else ""


def _beam_search(view: FightView, width: int, *, potions: bool) -> tuple[Line, float]:
    """A kill, and the most that any line took of the monsters' HP."""
    start = view.imagine(0)
    beam: list[tuple[Fight, Line]] = [(start, ())]
    whole = least = _hp_left(start)
    for _ in range(_LONGEST):
        reached: dict[object, tuple[Fight, Line]] = {}
        for before, line in beam:
            for action in before.options():
                if action.kind == "discard" or (action.kind == "drink" and not potions):
                    continue
                fight, longer = before.copy(), (*line, action)
                fight.force(action)
                if fight.ending is Ending.WON and is_sure(view, longer):
                    return longer, 1
                if not fight.ending and fight.turn == view.turn:
                    reached.setdefault((frozenset(longer), _hp_left(fight), fight.energy), (fight, longer))
        beam = sorted(reached.values(), key=lambda one: (_hp_left(one[0]), -one[0].energy))[:width]
        least = min([least, *(_hp_left(fight) for fight, _ in beam[:1])])
    return (), 1 - least / max(whole, 1)


def _hp_left(fight: Fight) -> int:
    """Poison counts as dealt, since it strikes before the monsters do."""
    return sum(max(monster.hp - monster.amount(Power.POISON), 0) + monster.block for monster in fight.standing())
