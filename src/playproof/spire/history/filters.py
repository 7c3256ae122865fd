"""Choosing which runs to use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from playproof.spire.content.characters import Character

if TYPE_CHECKING:  # the command line imports this module before it knows that it needs Polars
    from playproof.spire.history.tables import Outcome

_EPOCH = date(1970, 1, 1).toordinal()
_DAY_SECONDS = 86_400


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A run must pass every filter that is set."""

    character: Character | None = None
    ascension: range | None = None
    wins_only: bool = False
    sources: Sequence[str] = ()  # any of these folders, such as "dump" or "players/a"; wildcards work
    since: date | None = None  # by the day on which the run ended, in UTC
    until: date | None = None  # included
    build: str | None = None  # the start of a build's name, or a range of them: "2020-07", "2020-07-30..", "2019..2020"
    last: int | None = None  # the latest so many of the runs that pass the other filters

    def accepts(self, run: "Outcome") -> bool:
        day = _EPOCH + run.timestamp // _DAY_SECONDS
        return (
            (self.character is None or run.character == self.character)
            and (self.ascension is None or run.ascension in self.ascension)
            and (run.victory or not self.wins_only)
            and (self.since is None or day >= self.since.toordinal())
            and (self.until is None or day <= self.until.toordinal())
            and (self.build is None or _is_build(run.build, self.build))
            and (not self.sources or any(_is_in_folder(run.source, folder) for folder in self.sources))
        )


def _is_build(build: str, wanted: str) -> bool:
    first, is_range, last = wanted.partition("..")
    if not is_range:
        return build.startswith(wanted)
    return re.match(r"\d{4}-", build) is not None and first <= build and build[: len(last)] <= last


def _is_in_folder(source: str, folder: str) -> bool:
    source, folder = f"/{source.casefold()}/", "/" + folder.replace("\\", "/").strip("/").casefold() + "/"
    return folder in source or fnmatchcase(source, f"*{folder}*")
