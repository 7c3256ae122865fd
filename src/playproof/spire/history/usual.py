"""A run whose offers, final deck and fights name only the usual ids, as nearly all do.

Decoding into these types checks those ids on the way and makes no new string for any, which an import's speed shows.
"""

from typing import Any, Literal

from msgspec import field

from playproof.spire.history.record import NO_CARD, CardChoice, DamageTaken, RunRecord
from playproof.spire.history.spelling import COMMON_SPELLINGS, ENCOUNTER_IDS

_Card: Any = Literal[tuple(COMMON_SPELLINGS)]
_Answer: Any = Literal[tuple(COMMON_SPELLINGS | NO_CARD)]
_Encounter: Any = Literal[tuple(ENCOUNTER_IDS)]


class _Choice(CardChoice, frozen=True):
    picked: _Answer
    not_picked: tuple[_Card, ...]
    before: None = None


class _Fight(DamageTaken, frozen=True):
    enemies: _Encounter | None = None


class UsualRecord(RunRecord, kw_only=True):
    master_deck: list[_Card]
    card_choices: list[_Choice]  # type: ignore[assignment]
    damage_taken: list[_Fight] = field(default_factory=list)  # type: ignore[assignment]
