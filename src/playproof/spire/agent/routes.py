"""Planning over the whole visible map: the prospects in every room, at every level of HP, if the best route follows."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from playproof.spire.agent.prospects import Prospects, fighting, healing
from playproof.spire.agent.ratings import strength, upgrade_rating
from playproof.spire.agent.settings import PolicySettings
from playproof.spire.combat.setup import Stakes
from playproof.spire.content.deck import DeckCard
from playproof.spire.run.deck import can_upgrade
from playproof.spire.run.map import ROWS, Map, Node, Room
from playproof.spire.run.state import Key
from playproof.spire.run.view import View

LAST_CHANCE = 20_000  # the worth of a key without which the run cannot be won

_HEALING_AFTER_FIGHTS = {"Burning Blood": 6, "Black Blood": 12, "Blood Vial": 2, "Meat on the Bone": 4}
_ROUTE_RELICS = frozenset({
    *_HEALING_AFTER_FIGHTS, "Black Star", "Coffee Dripper", "Ectoplasm", "Eternal Feather", "Fusion Hammer",
    "Mark of the Bloom", "MealTicket", "Pantograph", "PreservedInsect", "Regal Pillow",
})  # fmt: skip
_FIGHT_IN_UNKNOWN_ROOM = 0.2
_GOLD_STEP, _UPGRADE_STEP, _STRENGTH_STEP = 60, 30, 250  # coarse, so that one plan serves for several floors


class Outlook(NamedTuple):
    """All that a plan depends on."""

    map: Map
    act: int
    ascension: int
    max_hp: int
    gold_at_foot: int  # the gold held, less the usual income since the foot of the map
    upgrade: float  # the worth of the next few upgrades
    harder: float  # how many times the usual damage fights will deal
    life: float  # gains of this much multiply the chance of winning by e
    relics: frozenset[str]
    needs_emerald: bool
    before_boss: tuple[float, ...] = ()  # prospects at the boss's door, by HP, in place of a guess from its damage


def plan_for(view: View, settings: PolicySettings) -> "Plan":
    return _plan(outlook_of(view, settings), settings)


def outlook_of(view: View, settings: PolicySettings) -> Outlook:
    climbed = view.node.y + 1 if view.node else 0
    usual = settings.usual_strength[0] + settings.usual_strength[1] * view.floor
    lead = round((strength(view.deck, view.relics) - usual) / _STRENGTH_STEP) * _STRENGTH_STEP
    harder = 1 + settings.damage_per_ascension * view.ascension
    return Outlook(
        view.map,
        view.act,
        view.ascension,
        view.max_hp,
        round((view.gold - settings.income * climbed) / _GOLD_STEP) * _GOLD_STEP,
        round(_next_upgrades(view.deck) / _UPGRADE_STEP) * _UPGRADE_STEP * settings.upgrade,
        harder * 0.5 ** max(-1, min(lead / settings.strength_to_halve, 1)),
        settings.last_life if view.act == view.acts else settings.life,
        _ROUTE_RELICS.intersection(view.relics),
        view.acts == 4 and Key.EMERALD not in view.keys,
    )


@lru_cache(maxsize=256)
def _next_upgrades(deck: tuple[DeckCard, ...]) -> float:
    """The mean rating of the three best."""
    return sum(sorted(map(upgrade_rating, filter(can_upgrade, deck)))[-3:]) / 3


def easy_fights_left(view: View) -> int:
    return max(0, (3 if view.act == 1 else 2) - len(view.monsters_met))


class _Future(NamedTuple):
    """What lies from a room up to the boss, which tells a plan what it need not work out twice."""

    kind: int  # the same for rooms that are alike and lead to like rooms
    exits: list[Node]  # one of each kind
    monsters: int  # the most on any route
    has_shop: bool


@lru_cache(maxsize=256)
def _futures(act_map: Map) -> dict[Node | None, _Future]:
    futures: dict[Node | None, _Future] = {}
    kinds: dict[object, int] = {}
    for node in [*reversed(list(act_map.nodes())), None]:
        exits = {futures[above].kind: above for above in act_map.after(node)}
        onward, room = [futures[above] for above in exits.values()], node and node.room
        futures[node] = _Future(
            kinds.setdefault((room, node and node.burning, frozenset(exits)), len(kinds)),
            list(exits.values()),
            (room is Room.MONSTER) + max((future.monsters for future in onward), default=0),
            room is Room.SHOP or any(future.has_shop for future in onward),
        )
    return futures


class Plan:
    """Dynamic programming from the boss down, over rooms, HP, easy fights left and whether the gold is spent."""

    def __init__(self, outlook: Outlook, settings: PolicySettings) -> None:
        self._outlook, self._settings, self._act = outlook, settings, outlook.act - 1
        self._known: dict[tuple[int, int, bool], Prospects] = {}
        self._futures = _futures(outlook.map)
        self.life = outlook.life
        self._recovery = sum(hp for relic, hp in _HEALING_AFTER_FIGHTS.items() if relic in outlook.relics)

    def leaving(self, node: Node | None, easy: int, spent: bool = False) -> Prospects:
        """The prospects on leaving a room by its best exit."""
        best = None
        for above in self._futures[node].exits:
            prospects = self.entering(above, easy, spent)
            best = prospects if best is None else np.maximum(best, prospects)
        return self._after_boss() if best is None else best

    def entering(self, node: Node, easy: int, spent: bool = False) -> Prospects:
        future = self._futures[node]
        key = future.kind, min(easy, future.monsters), spent and future.has_shop
        if (known := self._known.get(key)) is None:
            known = self._known[key] = self._room(node, easy, spent)
        return known

    def at_boss_door(self) -> Prospects:
        outlook = self._outlook
        if outlook.before_boss:
            return np.array(outlook.before_boss)
        two = outlook.act == 3 and outlook.ascension >= 20
        before = self.fight(self._after_boss(), Stakes.BOSS, self._settings.second_boss if two else 1)
        return self.heal(before, 25 * ("Pantograph" in outlook.relics))

    def fight(self, after: Prospects, stakes: Stakes, scale: float = 1.0) -> Prospects:
        """The prospects before one of this act's fights, or before one that is `scale` times as hard."""
        settings = self._settings
        damage = (settings.monster_damage, settings.elite_damage, settings.boss_damage)[stakes][self._act]
        spread = settings.boss_spread if stakes is Stakes.BOSS else settings.fight_spread
        return fighting(self.heal(after, self._recovery), damage * scale * self._outlook.harder, spread)

    def gain(self, after: Prospects, worth: float) -> Prospects:
        """Gains multiply the chance of winning, so they count for little to a run that is about to die."""
        return after * math.exp(worth / self.life)

    def heal(self, after: Prospects, amount: int) -> Prospects:
        return after if not amount or "Mark of the Bloom" in self._outlook.relics else healing(after, amount)

    def _after_boss(self) -> Prospects:
        hp = np.arange(self._outlook.max_hp + 1.0)
        return (hp > 0) * (1 + hp * self._settings.hp / self.life)

    def _room(self, node: Node, easy: int, spent: bool) -> Prospects:
        settings, act, relics = self._settings, self._act, self._outlook.relics
        if node.room is Room.MONSTER:
            after = self.gain(self.leaving(node, max(0, easy - 1), spent), settings.monster_room[act])
            scale = settings.easy_damage[act] / settings.monster_damage[act] if easy else 1
            return self.fight(after, Stakes.NORMAL, scale)
        if node.room is Room.SHOP:
            after = self.gain(self.leaving(node, easy, spent=True), 0 if spent else self._shop_profit(node))
            return self.heal(after, 15 * ("MealTicket" in relics))
        after = self.leaving(node, easy, spent)
        match node.room:
            case Room.UNKNOWN:
                return self.fight(self.gain(after, settings.unknown_room[act]), Stakes.NORMAL, _FIGHT_IN_UNKNOWN_ROOM)
            case Room.ELITE:
                return self._elite(node, after)
            case Room.REST:
                return self._rest_site(after)
            case Room.BOSS:
                return self.at_boss_door()
        return after  # every route has its chest

    def _shop_profit(self, node: Node) -> float:
        settings = self._settings
        gold = self._outlook.gold_at_foot + settings.income * node.y
        return settings.shop_profit * max(0, min(gold, settings.most_gold) - settings.shop_entry)

    def _elite(self, node: Node, after: Prospects) -> Prospects:
        settings, outlook = self._settings, self._outlook
        prize = settings.elite_room[self._act] + settings.random_relic * ("Black Star" in outlook.relics)
        scale = 0.8 if "PreservedInsect" in outlook.relics else 1.0
        if outlook.act == 1:
            scale *= 1 + settings.early_elite * (ROWS * 2 // 3 - node.y)
        if node.burning:
            scale *= settings.burning_elite
            if outlook.needs_emerald:
                prize += LAST_CHANCE if outlook.act == 3 else 2 * settings.key[1]
        return self.fight(self.gain(after, prize), Stakes.ELITE, scale)

    def _rest_site(self, after: Prospects) -> Prospects:
        outlook = self._outlook
        best = self.gain(after, 0 if "Fusion Hammer" in outlook.relics else outlook.upgrade)
        if "Coffee Dripper" not in outlook.relics:
            rest = int(0.3 * outlook.max_hp) + 15 * ("Regal Pillow" in outlook.relics)
            best = np.maximum(best, self.heal(after, rest))
        return self.heal(best, 12 * ("Eternal Feather" in outlook.relics))


_plan = lru_cache(maxsize=256)(Plan)
