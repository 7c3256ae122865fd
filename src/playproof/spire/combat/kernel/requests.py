"""The one way in from Python. A second entry point would compile all the rules a second time."""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from playproof.spire.combat.kernel import (
    actions,
    beliefs,
    chance,
    creatures,
    evaluation,
    monsters,
    piles,
    readings,
    search,
    turns,
)
from playproof.spire.combat.kernel.actions import Actions
from playproof.spire.combat.kernel.blocks import copy_record
from playproof.spire.combat.kernel.evaluation import Features, Network
from playproof.spire.combat.kernel.jit import F32, I8, I16, I64, Struct, entry, rule
from playproof.spire.combat.kernel.search import Search
from playproof.spire.combat.kernel.state import MAX_CARDS, PLAYER, SLOTS, TURNS_A_FIGHT, Fight, Stream, copy_fight
from playproof.spire.combat.kernel.tables import Rules
from playproof.spire.combat.setup import Ending


class Request(IntEnum):
    BEGIN = 0  # spawn the recruits, and deal the first hand
    LIST = 1  # fill `Desk.legal`, `Desk.costs`, `Desk.damage` and `Desk.hits`
    TAKE = 2  # the action given
    IMAGINE = 3  # with the seed given
    PLAN = 4  # return the action that search takes next
    PLAY_OUT = 5  # by search; given 1, also describe each turn's opening in `Desk.turns`
    PLAY_RANDOMLY = 6  # begin and play so many copies, each with its own seed
    APPRAISE = 7


class Turn(Struct):
    features: Features
    survival: F32
    keeping: F32


class Desk(Struct):
    """What a request takes and gives, beyond the fight itself."""

    search: Search
    legal: Actions
    costs: Annotated[list[I8], MAX_CARDS]
    damage: Annotated[list[I16], SLOTS]
    hits: Annotated[list[I16], SLOTS]
    stream: Stream
    trial: Fight
    actions_taken: I64
    wins: I64
    hp_lost: I64
    turn_count: I16
    turns: Annotated[list[Turn], TURNS_A_FIGHT + 1]


@rule
def _begin(fight: Fight, rules: Rules, desk: Desk) -> None:
    for index in range(fight.recruit_count):
        recruit = fight.recruits[index]
        if recruit.slot:
            monsters.spawn(fight, rules, recruit.kind, recruit.slot, 0)
            fight.facing = max(fight.facing, recruit.slot)
        else:
            monsters.roll_stats(fight, rules, desk.search.leaf.creatures[1], recruit.kind)
    monsters.muster(fight, rules)
    turns.settle(fight, rules)


@rule
def _list(fight: Fight, rules: Rules, desk: Desk) -> None:
    desk.legal.count = 0
    if not fight.ending:
        actions.list_legal(fight, rules, desk.legal, False)
    for index in range(fight.card_count):
        desk.costs[index] = piles.cost_of(fight, rules, fight.cards[index])
    for slot in range(1, SLOTS):
        standing = creatures.alive(fight, slot)
        desk.damage[slot] = readings.shown_damage(fight, rules, slot) if standing else 0
        desk.hits[slot] = readings.shown_hits(fight, rules, slot) if standing else 0


@rule
def _appraise(fight: Fight, rules: Rules, network: Network, desk: Desk) -> None:
    work, turn = desk.search.work, desk.turns[desk.turn_count]
    evaluation.describe(fight, rules, network, work.features)
    evaluation.forward(network, work)
    copy_record(turn.features, work.features)
    turn.survival, turn.keeping = work.survival, work.keeping
    desk.turn_count += 1


@rule
def _play_out(fight: Fight, rules: Rules, network: Network, desk: Desk, recording: bool) -> None:
    line = desk.search.best
    while not fight.ending:
        search.plan(fight, rules, network, desk.search)
        turn, surprises = fight.turn, fight.surprises
        for position in range(line.sure):
            if recording:  # what the search would have judged, had this action turned out to close the turn
                copy_fight(desk.trial, fight)
                desk.trial.stops_before_draw = True
                actions.take(desk.trial, rules, line.actions[position])
                if desk.trial.turn > turn and not desk.trial.ending:
                    _appraise(desk.trial, rules, network, desk)
            actions.take(fight, rules, line.actions[position])
            desk.actions_taken += 1
            if fight.ending or fight.turn != turn or fight.surprises != surprises:
                break


@rule
def _play_randomly(start: Fight, rules: Rules, desk: Desk, count: int) -> None:
    fight, legal = desk.trial, desk.legal
    for _ in range(count):
        copy_fight(fight, start)
        beliefs.reseed(fight, int(np.int64(chance.word(desk.stream))))
        _begin(fight, rules, desk)
        while not fight.ending:
            actions.list_legal(fight, rules, legal, False)
            desk.actions_taken += fight.picks_left == 0
            actions.take(fight, rules, legal.items[chance.uniform(desk.stream, legal.count)])
        desk.wins += fight.ending == Ending.WON
        desk.hp_lost += start.creatures[PLAYER].hp - fight.creatures[PLAYER].hp


@entry
def serve(fights: Any, rulebooks: Any, networks: Any, desks: Any, request: int, argument: int) -> int:
    """Each of the first four arguments is an array of one record."""
    fight, rules, network, desk = fights[0], rulebooks[0], networks[0], desks[0]
    desk.turn_count = 0
    if request == Request.BEGIN:
        _begin(fight, rules, desk)
    elif request == Request.LIST:
        _list(fight, rules, desk)
    elif request == Request.TAKE:
        actions.take(fight, rules, argument)
    elif request == Request.IMAGINE:
        beliefs.imagine(fight, rules, argument)
    elif request == Request.PLAN:
        search.plan(fight, rules, network, desk.search)
        return int(desk.search.best.actions[0])
    elif request == Request.PLAY_OUT:
        _play_out(fight, rules, network, desk, argument == 1)
    elif request == Request.PLAY_RANDOMLY:
        _play_randomly(fight, rules, desk, argument)
    elif request == Request.APPRAISE:
        _appraise(fight, rules, network, desk)
    return 0
