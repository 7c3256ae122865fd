"""The pieces that a report is made of. All their text is plain text, never markup."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

_NUMBER = re.compile(r"[-+<>~]? ?\.?\d[\d,.e+-]*[%x]?( ?(to|of|/|±|\() ?.*| points)?|-?")


@dataclass(frozen=True)
class Table:
    """Cells are shown as `str` shows them, so format numbers first. A `folded` table opens on a click."""

    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""
    folded: bool = field(default=False, kw_only=True)

    @property
    def numeric(self) -> list[bool]:
        """Which columns hold only numbers, and so align to the right."""
        return [all(_NUMBER.fullmatch(str(row[i])) for row in self.rows) for i in range(len(self.columns))]


@dataclass(frozen=True)
class Chart:
    """Made by the functions of `playproof.report.charts`."""

    title: str
    svg: str
    caption: str = ""


Block = str | Table | Chart  # a string is a paragraph


@dataclass(frozen=True)
class Section:
    """Neighbouring charts sit side by side where the screen is wide enough."""

    title: str
    blocks: Sequence[Block]
