"""Which engine speaks for a character, where the player may have chosen any of the four."""

from collections.abc import Iterable

from playproof.base.errors import InputError
from playproof.spire.content.characters import Character
from playproof.spire.picks.loading import CHAMPION, HUMAN, covers, load_engine
from playproof.spire.situation import PickEngine


def default_engine(character: Character) -> str:
    return CHAMPION if covers(CHAMPION, character) else HUMAN


def engines_for(spec: str, characters: Iterable[Character]) -> dict[Character, PickEngine]:
    """An ENGINE, for each of the characters that it covers. Covering none is an error."""
    engines, refusals = {}, []
    for character in characters:
        try:
            engines[character] = load_engine(spec, character)
        except InputError as error:
            refusals.append(error)
    if not engines:
        raise refusals[0]
    return engines
