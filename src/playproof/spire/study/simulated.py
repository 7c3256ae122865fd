"""Runs to learn from where there are no real ones."""

from pathlib import Path
from tempfile import TemporaryDirectory

from playproof.base.errors import InputError
from playproof.spire.agent import ratings
from playproof.spire.arena.contestants import Contestant
from playproof.spire.arena.match import Rules, play_match
from playproof.spire.content.cards import COLORLESS, OF_CHARACTER
from playproof.spire.content.characters import Character
from playproof.spire.history.loading import History, load_history
from playproof.spire.picks.loading import BUILT_IN, load_engine
from playproof.spire.picks.ranked import Rank, RankedList

BASELINES = ("random", "skip")
_RUNS = 400  # in all
_WORTH_TAKING, _WORTH_TWO = 40, 75


def ready_made(character: Character) -> list[Contestant]:
    """The built-in engines that play this character, with the baselines last."""
    contestants = []
    for name in BUILT_IN:
        try:
            contestants.append(Contestant(name, load_engine(name, character)))
        except InputError:  # it is for another character
            continue
    if not any(isinstance(one.engine, RankedList) for one in contestants):
        contestants.append(Contestant("rule-of-thumb", rule_of_thumb(character)))
    return sorted(contestants, key=lambda one: one.name in BASELINES)


def rule_of_thumb(character: Character) -> RankedList:
    """The policy's own card ratings as a list, for a character that no public bot has ranked."""
    own = {*OF_CHARACTER[character], *COLORLESS}
    rated = sorted(ratings.CARD.items(), key=lambda item: -item[1])
    return RankedList(
        [Rank(card, 1 + (worth >= _WORTH_TWO)) for card, worth in rated if card in own and worth >= _WORTH_TAKING]
    )


def simulated_history(character: Character, ascension: int, acts: int, jobs: int | None) -> History:
    """Runs of the built-in engines, written as run files and imported like any others."""
    players = [one for one in ready_made(character) if one.name not in BASELINES]
    rules = Rules(character=character, ascension=ascension, acts=acts, search="fast", purpose="training")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "simulated")
        play_match(players, range(_RUNS // len(players)), rules, jobs=jobs, record=folder)
        return load_history([folder])
