"""Why a file or a run is left out, and the counts of an import."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from playproof.base.errors import InputError


class Reason(StrEnum):
    DAILY = "daily"
    CUSTOM = "custom"
    ENDLESS = "endless"
    SEEDED = "seeded"
    MODDED = "modded"
    EARLY_ACCESS = "early-access"
    SECOND_GAME = "slay-the-spire-2"
    FILTERED = "filtered"
    OTHER_FILE = "other-file"
    NOT_A_RUN = "not-a-run"
    DAMAGED = "damaged"
    TOO_LARGE = "too-large"
    UNREADABLE = "unreadable"


# The reasons that mean bad input, which --strict stops at, each with its remedy.
REMEDIES = {
    Reason.NOT_A_RUN: "Give .run files, dump pieces, zips of them or a store.",
    Reason.DAMAGED: "Restore the file from another copy, or leave it out.",
    Reason.TOO_LARGE: "Unpack or split it into smaller files.",
    Reason.UNREADABLE: "Check its permissions, or unpack it yourself.",
}


class SkipError(Exception):
    """Raised by a reader to have a file or a run counted under a reason."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail[:200].encode(errors="replace").decode()


@dataclass
class Counts:
    runs: int = 0
    picks: int = 0
    duplicates: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)  # by reason: the first file skipped, and the cause

    def as_json(self) -> dict[str, Any]:
        skipped = dict(self.skipped.most_common())
        return {"runs": self.runs, "picks": self.picks, "duplicates": self.duplicates, "skipped": skipped}


def nothing_usable(sources: Sequence[str | Path], counts: Counts) -> InputError:
    """The error for sources that gave no run at all."""
    where = f"{sources[0]}" + (f" and {len(sources) - 1} more" if len(sources) > 1 else "")
    if not counts.skipped:
        return InputError(f"{where}: no run files here. {REMEDIES[Reason.NOT_A_RUN]}")
    tally = ", ".join(f"{count:,} {reason}" for reason, count in counts.skipped.most_common())
    if Reason.FILTERED in counts.skipped:
        return InputError(f"{where}: no run passes the filters (skipped: {tally}). Loosen them.")
    reason = Reason(counts.skipped.most_common(1)[0][0])
    remedy = REMEDIES.get(reason, "Give ordinary runs of Slay the Spire 1.")
    return InputError(f"{where}: no usable run (skipped: {tally}).\n{counts.examples[reason]}. {remedy}")
