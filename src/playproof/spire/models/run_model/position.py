"""A run about to enter its next floor, written in tokens. It is all that the run model ever judges."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from playproof.base.errors import unknown_name
from playproof.learn.dense import Array
from playproof.spire.content.acts import ACT_3_BOSS_FLOOR, ACT_FLOORS, LAST_ACT, TOP_ASCENSION
from playproof.spire.content.cards import CARDS
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.models.run_model import foes, tokens
from playproof.spire.models.run_model.routes import KEY_BITS
from playproof.spire.run.dungeon import ACTS, THE_ENDING
from playproof.spire.run.hidden import POTION_CHANCE, RARITY_OFFSET
from playproof.spire.run.map import THE_ENDING as LAST_MAP
from playproof.spire.run.map import Node
from playproof.spire.run.state import Key, Phase
from playproof.spire.run.view import View

# Steps are floors as Ascension 20 numbers them, with a second boss on floor 51.
FIRST_STEPS = (1, 18, 35, 53)
BOSS_STEPS = (16, 33, 50, 56)
SECOND_BOSS_STEP = 51
STAGE_ENDS = np.array([15, 16, 32, 33, 49, 50, 51, 55, 56])
"""A run is nine stages, each of which it may fail: the way to each boss, and each boss."""
STAGE_ACTS = np.array([1, 1, 2, 2, 3, 3, 3, 4, 4])
KEYED_STAGE = 7  # the first that needs the keys

EFFORTS = {"fast": 0.0, "default": 1.0, "strong": 1.5}
_PARTIAL_HEAL_FROM = 5  # the ascension
_GROWTH_SCALE = 20
_MAX_UPGRADES = 10  # counted, of a Searing Blow


class Deck(NamedTuple):
    tokens: dict[int, float]
    copies: Counter[str]


class Position(NamedTuple):
    deck: Deck
    tokens: dict[int, float]  # all but the deck's
    step: int  # of the floor ahead
    acts: int  # the goal
    missing_keys: int  # as `KEY_BITS`
    heals: bool  # a new act's heal comes first
    boss: int  # as a foe, if one that is ahead is known


def stages_ahead(step: Array, ascension: Array, acts: Array) -> Array:
    """[positions, stages]: whether each lies between the position and its goal."""
    fought = (STAGE_ENDS != SECOND_BOSS_STEP) | (ascension[:, None] >= TOP_ASCENSION)
    return (step[:, None] <= STAGE_ENDS) & (acts[:, None] >= STAGE_ACTS) & fought


def next_step(view: View) -> int:
    """Of the floor that the run will enter when it has finished with this one."""
    on_map = FIRST_STEPS[view.act - 1] + (view.node.y + 1 if view.node else 0)
    if view.phase is Phase.MAP and view.map.rows:  # the Secret Portal skips floors, so the map knows best
        return on_map
    no_second_boss = view.floor >= ACT_3_BOSS_FLOOR and view.ascension < TOP_ASCENSION
    step = max(view.floor + (2 if no_second_boss else 1), on_map)
    if view.act == LAST_ACT:
        return min(step, BOSS_STEPS[-1])
    last_boss = SECOND_BOSS_STEP if view.ascension >= TOP_ASCENSION else BOSS_STEPS[2]
    return FIRST_STEPS[3] if step > last_boss else min(step, FIRST_STEPS[view.act])


def exits(view: View, step: int) -> list[Node]:
    """The rooms that the paths lead to, or none where no map shows them."""
    if not view.map.rows or step > BOSS_STEPS[view.act - 1]:
        return LAST_MAP.after(None) if view.map.rows and step == FIRST_STEPS[3] else []
    return view.map.after(view.node)


def position_of(view: View, effort: str, step: int | None = None) -> Position:
    """A view without a map is taken to lack the other details too, and one without potion slots to hide the belt."""
    step = step or next_step(view)
    act = bisect_right(FIRST_STEPS, step)
    acts = view.acts if act <= view.acts else LAST_ACT  # a run that is past its goal still has better and worse choices
    row = step - FIRST_STEPS[act - 1]
    found = dict(_game(view.character, view.ascension, effort, acts == LAST_ACT))
    found[tokens.ACT[act]] = found[tokens.ROW[row]] = found[tokens.STEP[step]] = 1
    found[tokens.HEIGHT] = row / 8 - 1

    boss = THE_ENDING.boss if act == LAST_ACT else view.boss
    is_ahead = step <= BOSS_STEPS[view.act - 1] or (step == SECOND_BOSS_STEP and view.floor >= step)
    foe = foes.UNKNOWN
    if boss in tokens.BOSS and (is_ahead or act == LAST_ACT):
        found[tokens.BOSS[boss]], foe = 1, tokens.ENCOUNTER[boss]
    for relic in view.relics:
        if relic in tokens.RELIC:  # a retired one does nothing
            found[tokens.RELIC[relic]] = 1
    if not view.potions:
        found[tokens.NO_BELT] = 1
    for potion in view.potions:
        token = tokens.POTION.get(potion, tokens.FREE_SLOT) if potion else tokens.FREE_SLOT
        found[token] = found.get(token, 0) + 1

    missing = [key for key in KEY_BITS if key not in view.keys] if view.map.rows and acts == LAST_ACT else []
    if view.map.rows:
        found |= _details(view, missing, in_this_act=step <= BOSS_STEPS[view.act - 1])
    else:
        found[tokens.NO_DETAILS] = 1
    heals = act > view.act or step in (ACT_FLOORS, 2 * ACT_FLOORS)
    return Position(_deck(view.deck), found, step, acts, sum(KEY_BITS[key] for key in missing), heals, foe)


def healed(hp: int, max_hp: int, view: View) -> int:
    """At the start of the next act."""
    if "Mark of the Bloom" in view.relics:
        return hp
    return max_hp - (max_hp - hp + 1) // 4 if view.ascension >= _PARTIAL_HEAL_FROM else max_hp


def counter_weight(relic: str, counter: int) -> float:
    usual, span = tokens.COUNTERS[relic]
    return (min(max(counter, 0), 20) - usual) / span


def removal_weight(price: int) -> float:
    return min(price / 100 - 1, 2)


def card_tokens(card: DeckCard) -> dict[int, float]:
    """Those of one copy, without `FIRST`."""
    if card.id not in tokens.CARD:
        raise unknown_name("card", card.id, CARDS)
    found = {tokens.CARD[card.id]: 1.0}
    if card.upgrades:
        found[tokens.UPGRADE[card.id]] = min(card.upgrades, _MAX_UPGRADES)
    if card.bottled:
        found[tokens.BOTTLED[card.id]] = 1
    if card.misc and card.id in tokens.GROWTH:
        found[tokens.GROWTH[card.id]] = min(card.misc / _GROWTH_SCALE, 5)
    return found


def cards_of(found: Mapping[int, float]) -> list[DeckCard]:
    """A deck that has these tokens. They do not say which copy is upgraded, bottled or grown, so the first ones are."""
    deck = []
    for card, token in tokens.CARD.items():
        copies = round(found.get(token, 0))
        for copy in range(copies):
            upgrades = (round(found.get(tokens.UPGRADE[card], 0)) + copies - 1 - copy) // copies
            grown = round(found.get(tokens.GROWTH.get(card, -1), 0) * _GROWTH_SCALE / copies)
            deck.append(DeckCard(card, upgrades, grown, bottled=not copy and tokens.BOTTLED[card] in found))
    return deck


def relics_of(found: Mapping[int, float]) -> dict[str, int]:
    """With their counters."""
    relics = {relic: 0 for relic, token in tokens.RELIC.items() if token in found}
    for relic in relics.keys() & tokens.COUNTERS:
        usual, span = tokens.COUNTERS[relic]
        relics[relic] = round(usual + span * found.get(tokens.COUNTER[relic], 0))
    return relics


_cached_card_tokens = lru_cache(4096)(card_tokens)


@lru_cache(1024)
def _deck(deck: tuple[DeckCard, ...]) -> Deck:
    found: dict[int, float] = {}
    for card in deck:
        for token, weight in _cached_card_tokens(card).items():
            found[token] = found.get(token, 0) + weight
    copies = Counter([card.id for card in deck])
    return Deck(found | dict.fromkeys(map(tokens.FIRST.__getitem__, copies), 1), copies)


@lru_cache(256)
def _game(character: Character, ascension: int, effort: str, for_the_heart: bool) -> dict[int, float]:
    found = {tokens.CHARACTER[character]: 1, tokens.ASCENSION: ascension / 10 - 1, tokens.EFFORT: EFFORTS[effort]}
    found |= {token: 0.5 for level, token in tokens.FROM_ASCENSION.items() if ascension >= level}
    return found | {tokens.FOR_THE_HEART: for_the_heart}


def _details(view: View, missing_keys: list[Key], *, in_this_act: bool) -> dict[int, float]:
    found: dict[int, float] = {tokens.MISSING_KEY[key]: 1 for key in missing_keys}
    for relic, counter in view.relics.items():
        if relic in tokens.COUNTER:
            found[tokens.COUNTER[relic]] = counter_weight(relic, counter)
    found[tokens.RARE_CHANCE] = (RARITY_OFFSET - view.rarity_offset) / 10
    found[tokens.REMOVAL_PRICE] = removal_weight(view.removal_price)
    if in_this_act and view.act < LAST_ACT:
        for encounter in view.monsters_met[-2:] + view.elites_met[-1:]:
            found[tokens.MET[encounter]] = 0.5
        found[tokens.EASY_FIGHTS] = max(ACTS[view.act - 1].weak_fights - len(view.monsters_met), 0) / 2
        found[tokens.POTION_CHANCE] = (view.potion_chance - POTION_CHANCE) / 30
        found |= {token: 4 * odds for token, odds in zip(tokens.SURPRISE.values(), view.unknown_room_odds, strict=True)}
    return found
