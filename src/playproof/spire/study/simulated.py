"""Runs to learn from where there are no real ones."""

from pathlib import Path
from tempfile import TemporaryDirectory

from playproof.spire.arena.contestants import Contestant
from playproof.spire.arena.match import Rules, play_match
from playproof.spire.content.characters import Character
from playproof.spire.history.loading import History, load_history
from playproof.spire.picks.loading import RULE_OF_THUMB, load_engine

BASELINES = ("random", "skip")
_RUNS = 400  # in all


def ready_made(character: Character) -> list[Contestant]:
    """The built-in lists that stand for this character, and then the baselines."""
    lists = ("bottled", "spirecomm") if character is Character.SILENT else (RULE_OF_THUMB,)
    return [Contestant(name, load_engine(name, character)) for name in (*lists, *BASELINES)]


def simulated_history(character: Character, ascension: int, acts: int, jobs: int | None) -> History:
    """Runs of the built-in engines, written as run files and imported like any others."""
    players = [one for one in ready_made(character) if one.name not in BASELINES]
    rules = Rules(character=character, ascension=ascension, acts=acts, search="fast", purpose="training")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "simulated")
        play_match(players, range(_RUNS // len(players)), rules, jobs=jobs, record=folder)
        return load_history([folder])
