"""Self-play in generations: rounds in which workers play while the trainer learns from the last, and then a gate."""

import hashlib
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from playproof.base.console import progress
from playproof.base.workers import Cluster, Workers
from playproof.judge import hashed_seed
from playproof.learn.dense import Params
from playproof.spire.agent.contestant import Contestant
from playproof.spire.arena.match import warm_up
from playproof.spire.arena.remote import packed_engine
from playproof.spire.content.characters import Character
from playproof.spire.models.engine import as_engine
from playproof.spire.models.run_model.engine import RunModel, Training, run_model_of
from playproof.spire.run.run import Start
from playproof.spire.selfplay import gate, learner
from playproof.spire.selfplay.actors import Actor, Block, Played, play_block
from playproof.spire.selfplay.archives import format_version
from playproof.spire.selfplay.calibrating import calibrate
from playproof.spire.selfplay.checkpoint import (
    Checkpoint,
    Generation,
    Job,
    Status,
    checkpoint_path,
    load_checkpoint,
    save_checkpoint,
)
from playproof.spire.selfplay.curriculum import Curriculum
from playproof.spire.selfplay.migration import migrate
from playproof.spire.selfplay.settings import DEFAULTS, Settings
from playproof.spire.selfplay.shards import Shard
from playproof.spire.selfplay.window import Window

Holding = Literal["champion", "start", "candidate"]
_Work = tuple[int, Block]  # with the number of the actor that plays it


@dataclass(frozen=True)
class Budget:
    """One of the two. Both count the work done before a resumption."""

    generations: int | None = None
    seconds: float | None = None

    def allows_another(self, status: Status, settings: Settings) -> bool:
        if self.seconds is None:
            return len(status.generations) < (self.generations or 0)
        return bool(status.rounds) or not status.generations or status.seconds < settings.last_start * self.seconds

    def runs_left(self, status: Status) -> float:
        """At the pace so far."""
        if not (self.seconds and status.seconds):
            return math.inf
        return (self.seconds - status.seconds) * status.runs / status.seconds


class SelfPlay:
    """Takes up the checkpoint beside `output`, if there is one. `starts` has a contestant for each character."""

    def __init__(
        self,
        starts: Mapping[Character, Contestant],
        curriculum: Curriculum,
        seed: int,
        output: Path,
        settings: Settings = DEFAULTS,
        positions: Mapping[Character, Sequence[Start]] | None = None,
    ) -> None:
        self._curriculum, self._output, self._settings, self._positions = curriculum, output, settings, positions or {}
        self._starts, first = {who: start.engine for who, start in starts.items()}, next(iter(starts.values()))
        self._start, self._window = as_engine(first.engine), Window(output, settings)
        job = Job(_identity(first), curriculum.characters, curriculum.ascension, curriculum.acts, seed)
        if format_version(path := checkpoint_path(output)) == 1:
            migrate(output, self._start, self._fresh(job))
        self._checkpoint = load_checkpoint(path, job) if path.exists() else self._fresh(job)
        self.status = self._checkpoint.status
        if inherited := self._checkpoint.inherited:
            self._starts = dict.fromkeys(starts, inherited)

    def _fresh(self, job: Job) -> Checkpoint:
        if model := self._start.run_model:
            state = learner.resumed_state(model.tables.params, model.training.steps)
            return Checkpoint(Status(job, model.training), state, {})
        state = learner.new_state(np.random.default_rng(job.seed))
        return Checkpoint(Status(job, Training(dict.fromkeys(job.characters, 0))), state, {})

    @property
    def promoted(self) -> int:
        return sum(generation.promoted for generation in self.status.generations)

    @property
    def candidate(self) -> RunModel:
        return self._engine(learner.playable(self._checkpoint.state), self.status.training)

    @property
    def holding(self) -> Holding:
        """What the output holds. It is always a model, which a list or the user's own code cannot become."""
        if self.promoted:
            return "champion"
        return "start" if self._start.trained and (self._start.run_model or len(self._starts) == 1) else "candidate"

    def run(self, budget: Budget, jobs: int | Cluster | None = None) -> Iterator[Generation]:
        """Yield each generation as it ends. The checkpoint is written after every round and gate."""
        status, settings = self.status, self._settings
        self._write_output()
        with Workers(jobs) as workers, ThreadPoolExecutor(1) as trainer:
            if budget.allows_another(status, settings):  # the budget is not for compiling
                workers.warm_up(warm_up, self._round_size())
            while budget.allows_another(status, settings):
                started, testing = time.monotonic(), self._gate_is_due(budget)
                if testing:
                    self._gate(workers)
                else:
                    self._round(workers, trainer)
                status.seconds += time.monotonic() - started
                save_checkpoint(self._checkpoint, checkpoint_path(self._output))
                self._window.tidy(status.trained_on)
                if testing:
                    self._write_output()
                    yield status.generations[-1]

    def _round_size(self) -> int:
        """In blocks."""
        settings = self._settings
        early = settings.round_share * sum(self.status.training.runs.values()) / settings.block_size
        late = settings.late_round_share * self.status.runs / settings.block_size
        filling = min(max(int(early / settings.first_round), 1) * settings.first_round, settings.shard_size)
        return max(filling, int(late / settings.shard_size) * settings.shard_size)

    def _gate_size(self) -> int:
        """In blocks, for each of the two."""
        least = self._settings.first_round
        return least * max(1, round(self._settings.gate_share * self.status.rounds * self._round_size() / least))

    def _gate_is_due(self, budget: Budget) -> bool:
        """Under a time budget, the last generation is cut short or drawn out so as to end with the time."""
        status, settings = self.status, self._settings
        if not status.rounds:
            return False
        rounds = min(settings.first_generation << len(status.generations), settings.largest_generation)
        rounds_left = (budget.runs_left(status) / settings.block_size - 2 * self._gate_size()) / self._round_size()
        return rounds_left < 1 or (status.rounds >= rounds and rounds_left > rounds)

    def _round(self, workers: Workers, trainer: ThreadPoolExecutor) -> None:
        status, settings = self.status, self._settings
        learnt = sum(status.training.runs.values())
        taught = learnt < settings.teacher_runs * len(self._starts) or not self._checkpoint.state.steps
        engines = self._starts if taught else dict.fromkeys(self._starts, self.candidate)
        explorer = Actor(engines, judges=True, exploration=settings.exploration, starts=self._positions)
        work = []
        for block in self._blocks(self._round_size()):
            dice = np.random.default_rng([status.job.seed, block.numbers.start])
            effort = "default" if dice.random() < settings.default_search_share else "fast"
            by_rules = not taught and dice.random() > learnt / settings.rules_runs
            work.append((int(by_rules), block._replace(effort=effort)))
        work.sort(key=lambda one: one[1].effort == "fast")  # the slowest first, so that no worker waits for them
        training = trainer.submit(self._trained, status.shards)
        played = self._play(workers, [explorer, replace(explorer, judges=False)], work, f"round {status.rounds + 1}")
        self._checkpoint.state, status.trained_on = training.result(), status.shards
        self._keep(played)
        status.rounds += 1

    def _gate(self, workers: Workers) -> None:
        checkpoint, status = self._checkpoint, self.status
        checkpoint.state, status.trained_on = self._trained(status.shards), status.shards
        status.training = msgspec.structs.replace(status.training, steps=checkpoint.state.steps)
        candidate, champions = self.candidate, self._starts
        if self.promoted and status.kept:
            champions = dict.fromkeys(champions, self._engine(checkpoint.kept, status.kept))
        actors = [Actor(dict.fromkeys(champions, candidate), judges=True), Actor(champions, judges=True)]
        played = self._play(
            workers, actors, [(seat, one) for one in self._blocks(self._gate_size()) for seat in (0, 1)], ""
        )
        new, old = ([result for part in played[seat::2] for result in part.results] for seat in (0, 1))
        generation = gate.verdict(new, old, status.runs)
        if generation.promoted or not self.promoted:
            checkpoint.kept = calibrate(candidate.tables.params, [part.shard for part in played[::2]], self._settings)
            status.kept = status.training
        self._keep(played[::2])  # the champion's runs would teach the candidate that it plays as the champion does
        status.runs += len(old)
        status.generations.append(generation)
        status.rounds = 0

    def _blocks(self, count: int) -> list[Block]:
        size, characters = self._settings.block_size, self._curriculum.characters
        firsts = range(self.status.runs, self.status.runs + count * size, size)
        return [
            Block(range(first, first + size), characters[first // size % len(characters)], "fast") for first in firsts
        ]

    def _play(self, workers: Workers, actors: list[Actor], work: list[_Work], doing: str) -> list[Played]:
        """With nothing named that it is `doing`, it plays the gate, whose seeds training never has."""
        if workers.remote:
            actors = [replace(one, engines={k: packed_engine(v) for k, v in one.engines.items()}) for one in actors]
        job, played = self.status.job, []
        # The seeds of a model that is taken further are not the ones that it learnt from.
        purpose = f"{'training' if doing else 'promotion'} {job.seed} after {job.start}"
        title = f"Generation {len(self.status.generations) + 1}: {doing or 'testing the candidate'}"
        with progress(title, len(work) * self._settings.block_size) as advance:
            for part in workers.run(partial(_play_one, actors, self._curriculum, purpose), work):
                played.append(part)
                advance(len(part.results))
        return played

    def _keep(self, played: Sequence[Played]) -> None:
        size = self._settings.shard_size
        for start in range(0, len(played), size):
            self._keep_shard(played[start : start + size])

    def _keep_shard(self, played: Sequence[Played]) -> None:
        status, results = self.status, [result for part in played for result in part.results]
        self._window.write(status.shards, Shard.joined([part.shard for part in played]))
        runs = dict(status.training.runs)
        for result in results:
            runs[result.character] = runs.get(result.character, 0) + 1
        picks = status.training.picks + sum(result.picks for result in results)
        status.training = Training(runs, picks, self._checkpoint.state.steps)
        status.shards, status.runs = status.shards + 1, status.runs + len(results)

    def _trained(self, shards: int) -> learner.State:
        """On all that is new. It changes nothing, so it can run beside the players."""
        state, settings, runs = self._checkpoint.state, self._settings, sum(self.status.training.runs.values())
        rng = np.random.default_rng(hashed_seed(f"trainer {self.status.job.seed}", shards) % 2**63)
        passes = 2 if runs < settings.second_pass_runs else 1
        for number in sorted(passes * list(range(self.status.trained_on, shards))):
            if shard := self._window.sample(number, runs, rng):
                state = learner.train(learner.grown(state, runs, settings, rng), shard, runs, settings, rng)
        return state

    def _engine(self, network: Params, training: Training) -> RunModel:
        settings = msgspec.to_builtins(self.status.job) | {
            "promoted": self.promoted,
            "self_play": asdict(self._settings),
        }
        if model := self._start.run_model:
            for name in ("ascension", "acts"):
                learnt = [*settings[name], *model.settings[name]]
                settings[name] = min(learnt), max(learnt)
        return RunModel(run_model_of(network, training, settings))

    def _write_output(self) -> None:
        checkpoint, kept = self._checkpoint, self.status.kept
        if kept and self.holding != "start":
            self._engine(checkpoint.kept, kept).save(self._output)
        elif self.status.generations and (champion := checkpoint.inherited or self._start.trained):
            champion.save(self._output)


def _play_one(actors: Sequence[Actor], curriculum: Curriculum, purpose: str, work: _Work) -> Played:
    seat, block = work
    return play_block(actors[seat], curriculum, purpose, block)


def _identity(start: Contestant) -> str:
    """The same wherever the engine's file is moved, and never a path."""
    engine = as_engine(start.engine)
    if not start.files and (model := engine.run_model or engine.value_model):  # another version may ship another
        return f"{start.name.casefold()} of {model.summary.picks} picks"
    if not start.files:
        return start.name.casefold()
    own_class = start.name.rpartition(".py:")[2] if start.files[0].suffix == ".py" else ""
    return hashlib.sha256(start.files[0].read_bytes() + own_class.encode()).hexdigest()[:16]
