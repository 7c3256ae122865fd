"""Positions that wait to be judged, and the one pass of the network that judges those of many decisions."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from playproof.learn.dense import Array
from playproof.spire.models.run_model import foes, network, tokens
from playproof.spire.models.run_model.calibration import calibrated
from playproof.spire.models.run_model.position import (
    BOSS_STEPS,
    FIRST_STEPS,
    exits,
    healed,
    position_of,
    stages_ahead,
)
from playproof.spire.models.run_model.routes import KEY_BITS
from playproof.spire.models.run_model.tables import Exit, Tables
from playproof.spire.run.map import THE_ENDING, Node
from playproof.spire.run.view import View

_SUREST = 1e-13
_ALL_KEYS = sum(KEY_BITS.values())


class State(Struct, frozen=True, gc=False):
    """What some outcomes would make of a position."""

    change: Array
    hp: int
    max_hp: int
    gold: float
    deck_size: int
    free_slots: int
    missing_keys: int


class Forecast(NamedTuple):
    """Of a fight that began now."""

    death: float
    hp_lost: float  # less what is healed as it ends
    potions_used: float


class Batch:
    """The states of one decision. `add` and `forecast` say where `judge` will put their results."""

    def __init__(self, tables: Tables, view: View, effort: str, rooms: Sequence[Node] | None = None) -> None:
        """Each state is judged on entering each of the `rooms`, which are by default those that the paths lead to."""
        self.tables, self.view, self._effort = tables, view, effort
        self.position = position = position_of(view, effort)
        free = view.potions.count(None) if view.potions else 1
        self.now = State(tables.nothing, view.hp, view.max_hp, view.gold, len(view.deck), free, position.missing_keys)
        self.exits = self._exits(exits(view, position.step) if rooms is None else rooms)
        self.changes: list[Array] = []
        self.vitals: list[tuple[float, ...]] = []
        self.fights: list[tuple[int, bool]] = []
        self.log_odds: list[float] = []  # of a win from each state, by its best exit
        self.by_exit: list[float] = []  # state after state
        self.forecasts: list[Forecast] = []
        self.branches: list[Batch] = []
        self.add(self.now)

    def add(self, state: State) -> int:
        hp = healed(state.hp, state.max_hp, self.view) if self.position.heals else state.hp
        self.changes.append(state.change)
        self.vitals.append((hp, state.max_hp, state.gold, state.deck_size, state.missing_keys))
        return len(self.changes) - 1

    def add_change(self, change: Array, cards: int = 0) -> int:
        """Quicker than `add`, for a change to the tokens and the size of the deck alone."""
        hp, max_hp, gold, deck_size, keys = self.vitals[0]
        self.changes.append(change)
        self.vitals.append((hp, max_hp, gold, deck_size + cards, keys))
        return len(self.changes) - 1

    def forecast(self, encounter: str, *, burning: bool = False) -> int:
        self.fights.append((tokens.ENCOUNTER[encounter], burning))
        return len(self.fights) - 1

    def branch(self, view: View) -> "Batch":
        """For the states of another place on the map, which are judged along with these."""
        self.branches.append(Batch(self.tables, view, self._effort))
        return self.branches[-1]

    def _exits(self, rooms: Sequence[Node]) -> list[Exit]:
        step = self.position.step
        if not rooms:
            return [Exit(self.tables.no_route, _ALL_KEYS if step < BOSS_STEPS[2] else 0)]
        found = self.tables.exits(THE_ENDING if step >= FIRST_STEPS[3] else self.view.map, rooms)
        return found if step >= FIRST_STEPS[2] else [Exit(one.route, _ALL_KEYS) for one in found]


def judge(batches: Sequence[Batch]) -> None:
    """Fill in the results of batches that share their tables."""
    if not batches:
        return
    batches = [*batches, *(branch for batch in batches for branch in batch.branches)]
    tables, sizes = batches[0].tables, [len(batch.changes) for batch in batches]
    params, owners = tables.params, np.repeat(np.arange(len(batches)), sizes)
    sums = np.array([tables.of(batch.position) for batch in batches])[owners]
    sums += np.array(list(chain.from_iterable(batch.changes for batch in batches)))
    vitals = np.array(list(chain.from_iterable(batch.vitals for batch in batches)), np.float32)
    holdings, context = sums[:, : network.HOLDING], sums[:, network.HOLDING :]
    strength = network.strengths(params, holdings, vitals)

    # Each state is paired with each exit of its batch.
    ways = np.array([len(batch.exits) for batch in batches])
    ends = np.cumsum(ways[owners])
    firsts, states = ends - ways[owners], np.repeat(np.arange(len(owners)), ways[owners])
    taken = (np.cumsum(ways) - ways)[owners][states] + np.arange(len(states)) - firsts[states]
    routes, keys_ahead = map(np.array, zip(*chain.from_iterable(batch.exits for batch in batches), strict=True))
    inputs = network.before_route(params, strength, holdings, context, vitals)[states] + routes[taken]
    locked_out = (vitals[states, -1].astype(int) & ~keys_ahead[taken]) > 0

    games = [(one.position.step, one.view.ascension, one.position.acts, one.position.boss) for one in batches]
    step, ascension, acts, boss = np.array(games).T
    outlook = network.outlook(params, strength, context, vitals, foes.ahead(step, boss)[owners])[states]
    ahead, steps = stages_ahead(step, ascension, acts)[owners[states]], step[owners[states]]
    logits = network.stage_logits(params, inputs, outlook, steps, locked_out)
    failing = np.exp(-np.clip(logits, -30, 30)).astype(float)
    log_odds = calibrated(params, -np.log((1 + failing * ahead).prod(axis=1) - 1 + _SUREST), steps)
    best, by_exit = np.maximum.reduceat(log_odds, firsts).tolist(), log_odds.tolist()
    starts = list(accumulate(sizes, initial=0))
    bounds = [*firsts[starts[:-1]].tolist(), len(by_exit)]
    for number, batch in enumerate(batches):
        batch.log_odds = best[starts[number] : starts[number + 1]]
        batch.by_exit = by_exit[bounds[number] : bounds[number + 1]]

    if asked := [start for start, batch in zip(starts, batches, strict=False) for _ in batch.fights]:
        vitals[starts[:-1], network.HP] = [batch.view.hp for batch in batches]  # a fight comes before any heal
        encounters, burning = map(np.array, zip(*chain.from_iterable(one.fights for one in batches), strict=True))
        outputs = network.fight_outputs(params, strength[asked], context[asked], vitals[asked], encounters, burning)
        _hand_out(batches, np.exp(np.minimum(outputs, 20)).tolist())


def _hand_out(batches: Sequence[Batch], outputs: list[list[float]]) -> None:
    rows = iter(outputs)
    for batch in batches:
        batch.forecasts = [
            Forecast(odds / (1 + odds), network.LOSS_OFFSET * (lost - 1), potions)
            for _, (odds, lost, potions, *_) in zip(batch.fights, rows, strict=False)
        ]
