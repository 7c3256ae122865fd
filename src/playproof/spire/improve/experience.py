"""Playing runs, and keeping what can be learnt from them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from playproof.judge import Measure
from playproof.learn.dense import Array
from playproof.spire.arena.contestants import Contestant
from playproof.spire.arena.match import Rules
from playproof.spire.arena.playing import Agent
from playproof.spire.combat.network import potion_worth
from playproof.spire.combat.setup import Ending, FightResult
from playproof.spire.content.potions import POTIONS
from playproof.spire.picks.choosing import option_scores
from playproof.spire.picks.run_value import Position, encode
from playproof.spire.picks.vocabulary import Vocabulary
from playproof.spire.run.run import Run
from playproof.spire.run.state import Option
from playproof.spire.situation import PickEngine, Situation

RUN_SCORE = Measure("run score", 0, 1, percent=True)
"""Half for a win and half for the share of floors climbed, so that it tells players apart where wins are rare."""

NO_FIGHT = -1


@dataclass(frozen=True)
class Experience:
    floors: dict[str, Array]
    """A row for each floor left, run after run: its position, and the next floor's `encounter`, `cost` and `died`."""
    runs: dict[str, Array]
    """A row for each run: its `length` in rows of `floors`, its `picks`, whether it `won`, and its `score`."""

    def __len__(self) -> int:
        return len(self.runs["length"])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            {name: np.concatenate([part.floors[name] for part in parts]) for name in parts[0].floors},
            {name: np.concatenate([part.runs[name] for part in parts]) for name in parts[0].runs},
        )

    def latest(self, count: int) -> Self:
        rows = int(self.runs["length"][-count:].sum())
        return type(self)(
            {name: array[-rows:] for name, array in self.floors.items()},
            {name: array[-count:] for name, array in self.runs.items()},
        )


class WatchedRun(Run):
    """A run that notes its position on leaving each floor, and what the next floor's first fight cost it."""

    def __init__(self, rules: Rules, number: int) -> None:
        super().__init__(rules.character, rules.game_seed(number), ascension=rules.ascension, acts=rules.acts)
        self.positions: list[Position] = []
        self.fights: dict[int, tuple[str, float, bool]] = {}  # by the index of the position before

    def step(self, option: Option) -> None:
        before = Position(
            self.deck, tuple(self.relics), self.floor, self.hp, self.max_hp, self.gold, self.boss, self.ascension
        )
        super().step(option)
        if self.floor != before.floor:
            self.positions.append(before)

    def finish_fight(self, result: FightResult) -> None:
        setup = self.fight()
        if result.ending is not Ending.SMOKED and not setup.relics.get("NeowsBlessing", 0) > 0:
            cost = max(0, _wealth(setup.hp, setup.potions) - _wealth(result.hp, result.potions))
            self.fights.setdefault(len(self.positions) - 1, (setup.encounter, cost, result.ending is Ending.DIED))
        super().finish_fight(result)


class Exploring:
    """An engine that makes a share of its picks at random, so that cards it dislikes are tried too."""

    def __init__(self, engine: PickEngine, share: float, seed: int) -> None:
        self._engine, self._share, self._rng = engine, share, random.Random(seed)

    def score(self, situations: Sequence[Situation]) -> list[list[float]]:
        return [
            [self._rng.random() for _ in row] if self._rng.random() < self._share else row
            for row in option_scores(self._engine, situations)
        ]


def play_block(
    engine: PickEngine, rules: Rules, vocabulary: Vocabulary, exploration: float, numbers: range
) -> Experience:
    runs = [WatchedRun(rules, number) for number in numbers]
    explorer = Exploring(engine, exploration, rules.game_seed(-1 - numbers.start))
    Agent(Contestant("explorer", explorer), rules.search).play(runs)

    rows = {encounter: row for row, encounter in enumerate(vocabulary.encounters)}
    fights = [run.fights.get(index, ("", 0, False)) for run in runs for index in range(len(run.positions))]
    encounters, costs, deaths = zip(*fights, strict=True)
    return Experience(
        floors={
            **encode([position for run in runs for position in run.positions], vocabulary),
            "encounter": np.array([rows.get(encounter, NO_FIGHT) for encounter in encounters], np.int32),
            "cost": np.array(costs, np.float32),
            "died": np.array(deaths, bool),
        },
        runs={
            "length": np.array([len(run.positions) for run in runs], np.int32),
            "picks": np.array([len(run.earlier) for run in runs], np.int32),
            "won": np.array([run.won for run in runs], bool),
            "score": np.array([run_score(run.won, run.floor, rules) for run in runs], np.float32),
        },
    )


def run_score(won: bool, floor: int, rules: Rules) -> float:
    return 1.0 if won else min(floor / rules.last_floor, 1) / 2


def _wealth(hp: int, potions: Sequence[str | None]) -> float:
    return hp + sum(potion_worth(POTIONS[potion]) for potion in potions if potion)
