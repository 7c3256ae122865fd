"""Self-play that costs little: episodes whose fights are made up, and jobs of a few runs."""

import random
import zipfile
from dataclasses import replace

import msgspec

from playproof.spire.agent.model_policy import ModelPolicy
from playproof.spire.arena.contestants import load_contestants
from playproof.spire.combat.setup import Ending, FightResult
from playproof.spire.content.characters import Character
from playproof.spire.game import advance
from playproof.spire.run.state import Phase
from playproof.spire.selfplay import gate
from playproof.spire.selfplay.curriculum import Curriculum
from playproof.spire.selfplay.episodes import Episode, shard_of
from playproof.spire.selfplay.generations import SelfPlay
from playproof.spire.selfplay.settings import DEFAULTS, NO_EXPLORATION
from tests.spire.models.run_model.made_up import noisy
from tests.spire.run.playing import cards, new_run

SILENT = Character.SILENT
TINY = replace(
    DEFAULTS,
    block_size=1,
    first_round=2,
    shard_size=2,
    late_round_share=0,
    first_generation=2,
    largest_generation=2,
    gate_share=0,
    default_search_share=0,
    teacher_runs=1,
    rules_runs=1,
    second_pass_runs=0,
    batch_size=64,
    outlook_runs=0,
    trunk_blocks=(0,),
    value_blocks=(0, 0),
    fight_blocks=(0,),
)
"""A generation is two rounds of two runs, and a gate of two seeds, which can promote nothing.
Every test trains a network of `noisy`'s shapes in batches of this size, so that JAX compiles once."""


def self_play(output, start="skip", settings=TINY, ascension=0):
    (contestant,) = load_contestants([str(start)], SILENT)
    return SelfPlay({SILENT: contestant}, Curriculum((SILENT,), (ascension, ascension), (1, 1)), 0, output, settings)


def rig_gate(monkeypatch, *promotions):
    """The gates to come are played, and then decided so."""
    verdict, due = gate.verdict, iter(promotions)
    monkeypatch.setattr(gate, "verdict", lambda *given: msgspec.structs.replace(verdict(*given), promoted=next(due)))


def rewritten(source, target, changes):
    """A copy of an archive, in which each member of `changes` is passed through its function, or left out for None."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", old.infolist()[0].compress_type) as new:
        for name in old.namelist():
            if change := changes.get(name, bytes):
                new.writestr(name, change(old.read(name)))
    return target


def described(change):
    """For `rewritten`: `change` edits the description in place."""

    def edited(text):
        change(description := msgspec.json.decode(text))
        return msgspec.json.encode(description)

    return {"checkpoint.json": edited}


def episode_of(run, exploration=NO_EXPLORATION, seed=0):
    return Episode(run, "fast", exploration, seed)


def result(run, ending=Ending.WON, **changes):
    setup = run.fight()
    same = {name: getattr(setup, name) for name in ("hp", "max_hp", "gold", "deck", "relics", "potions", "streams")}
    return FightResult(ending=ending, **same | changes)


def moves(episode, dies_on=None):
    """Play to the end with `noisy`, yielding each view and move before the move is taken."""
    run, dice = episode.run, random.Random(0)
    while advance([episode]):
        if run.phase is not Phase.FIGHT:
            move = ModelPolicy(noisy().tables, "fast").choose(episode.sight.run)
        elif run.floor == dies_on:
            move = result(run, Ending.DIED, hp=0)
        else:
            move = result(run, hp=dice.randint(run.max_hp // 2, run.max_hp))
        yield episode.sight.run, move
        episode.apply(move)


def played(episode, dies_on=None):
    list(moves(episode, dies_on))
    return episode


def holding(*added, **start):
    return new_run(deck=SILENT.starting_deck() + cards(*added), **start)


def first_floor(run, **ending):
    """A shard of the one position before the run's first fight."""
    episode = episode_of(run)
    episode.apply(run.options()[0])
    episode.apply(result(run, **ending))
    return shard_of([episode])
