"""The loop that trains the search's networks: threads play the next round while the learners study the last."""

import collections
import random
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from playproof.learn.dense import Params
from playproof.spire.combat import network
from playproof.spire.combat.fight import Fight
from playproof.spire.combat.players import Effort, SearchPlayer
from playproof.spire.combat.recording import Experience, joined, record
from playproof.spire.combat.setup import FightSetup
from playproof.spire.combat.surveys import Contests, survey
from playproof.spire.selfplay.fights import model, ranker
from playproof.spire.selfplay.fights.learner import Learner
from playproof.spire.selfplay.fights.ranker import RankerLearner
from playproof.spire.selfplay.fights.sampler import Sources, draw, rematch
from playproof.spire.selfplay.fights.settings import Settings

_SHARD = 250  # fights


class Round(NamedTuple):
    params: Params  # to be saved
    played: Experience
    surveyed: Contests


class _Shard(NamedTuple):
    experience: Experience
    upsets: list[FightSetup]


def init_params(rng: np.random.Generator) -> Params:
    return model.init_params(rng) | ranker.init_params(rng)


def train(params: Params, sources: Sources, settings: Settings, seed: int, jobs: int) -> Iterator[Round]:
    """Yields each round as it ends. `jobs` changes no result."""
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    learner, ranking = Learner(params, settings), RankerLearner(params, settings)
    replay: collections.deque[tuple[Experience, Contests]] = collections.deque(maxlen=settings.replay_rounds)

    def play(player: SearchPlayer, count: int, upsets: Sequence[FightSetup], seed: int) -> _Shard:
        dice = random.Random(seed)
        fresh = [draw(sources, settings, dice) for _ in range(count - len(upsets))]
        rematches = [rematch(setup, settings, dice) for setup in upsets]
        experience, hopes = record([*fresh, *rematches], player, settings.exploring, (seed, 1))
        return _Shard(
            experience, [setup for setup, hope in zip(fresh, hopes, strict=False) if hope > settings.safe_from]
        )

    def search_widely(player: SearchPlayer, seed: int) -> Contests:
        dice, surveyor = random.Random(seed), SearchPlayer(Effort(0, 0, settings.survey_width), player.weights)
        fights = [Fight(draw(sources, settings, dice)) for _ in range(settings.surveyed_fights)]
        return survey(fights, player, surveyor, np.random.default_rng(seed))

    with ThreadPoolExecutor(jobs) as threads:

        def start_round(params: Params, upsets: list[FightSetup]) -> tuple[list[Future[_Shard]], Future[Contests]]:
            player = SearchPlayer(Effort(0, 0, settings.beam_width), network.as_record(params))
            counts = [min(_SHARD, left) for left in range(settings.fights, 0, -_SHARD)]
            upsets = upsets * settings.rematches
            upsets = rng.sample(upsets, min(len(upsets), int(settings.rematch_share * settings.fights)))
            shards = [
                threads.submit(play, player, count, upsets[shard :: len(counts)], rng.getrandbits(63))
                for shard, count in enumerate(counts)
            ]
            return shards, threads.submit(search_widely, player, rng.getrandbits(63))

        upsets: list[FightSetup] = []
        start, playing = params, start_round(params, upsets)
        for done in range(1, settings.rounds + 1):
            shards, surveyed = playing
            if done < settings.rounds:
                playing = start_round(params, upsets)
            played = [shard.result() for shard in shards]
            upsets = [setup for shard in played for setup in shard.upsets]
            latest = joined([shard.experience for shard in played]), surveyed.result()
            studied = [latest, *rng.sample(replay, min(len(replay), settings.replayed_rounds))]
            replay.append(latest)
            learner.train(joined([experience for experience, _ in studied]), done / settings.rounds, numbers)
            ranking.train([contests for _, contests in studied], done / settings.rounds, numbers)
            params = learner.optimizer.params | ranking.optimizer.params
            saved = {name: array + settings.start_share * (start[name] - array) for name, array in params.items()}
            yield Round(saved, *latest)
