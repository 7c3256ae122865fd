"""What people choose where no pick engine is asked: boss relics, upgrades and removals.

Each option has one weight for each character, and is chosen in proportion to it. `habit_fitting` makes the table.
"""

import json
from functools import cache
from pathlib import Path

from playproof.spire.advice.answer import SKIP
from playproof.spire.advice.question import Candidate, Move
from playproof.spire.content.characters import Character

TABLE = Path(__file__).with_name("habits.json")


def key(candidate: Candidate) -> str:
    return candidate.id + "+" * (candidate.move is Move.REMOVE and candidate.upgrades > 0)


def appeal(character: Character, candidate: Candidate) -> float | None:
    """Log odds against Skip for a boss relic, and against a middling card otherwise. None where none was seen."""
    weights = _table()[character].get(candidate.move.name, {})
    if (weight := weights.get(key(candidate))) is None:
        return None
    return weight - weights.get(SKIP, 0)


@cache
def _table() -> dict[str, dict[str, dict[str, float]]]:
    table: dict[str, dict[str, dict[str, float]]] = json.loads(TABLE.read_text(encoding="utf-8"))
    return table
