"""Tables of a ledger's tallies. Each notes what its cells show, so that `page.js` can fill them in for fewer runs."""

import math
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from playproof.report import Table
from playproof.spire.review.ledger import Tally, figure_of
from playproof.spire.review.scope import Scope
from playproof.spire.review.stats import Rate


class Form(StrEnum):
    MEAN = "mean"
    PEERS = "peers"
    GAP = "gap"  # from the peers, with its 95% margin
    INTERVAL = "interval"  # of a share of runs
    COUNT = "count"  # such as 3 of 40
    AMOUNT = "amount"
    OUT_OF = "outOf"
    RUNS = "runs"


class Column(NamedTuple):
    heading: str
    form: Form
    prefix: str = ""  # of a cell's key, which the row ends
    is_share: bool = False
    minor: bool = False  # a phone leaves it out


class Row(NamedTuple):
    label: str
    key: str
    is_share: bool = False


class Tables:
    def __init__(self, scope: Scope) -> None:
        self._ledger = scope.review.ledger
        self.tally, self._scoped_tally = cache(self._ledger.tally), cache(scope.tally)
        self._numbers: dict[str, int] = {}  # of the keys that are shown
        self._cells: dict[str, list[list[tuple[int, Form, int]]]] = {}
        self._scoped: list[str] = []

    def table(
        self,
        noun: str,
        columns: Sequence[Column],
        rows: Sequence[Row],
        title: str = "",
        *,
        folded: bool = False,
        scoped: bool = False,
    ) -> Table:
        """Without the rows that no run has. A `scoped` table counts only the runs that are like the peers'."""
        name, texts, tally = str(len(self._cells)), [], self._scoped_tally if scoped else self.tally
        self._cells[name] = []
        if scoped:
            self._scoped.append(name)
        for row in rows:
            cells = [(column.prefix + row.key, column.form, row.is_share or column.is_share) for column in columns]
            if any(self.tally(key).runs for key, _, _ in cells):
                texts.append([row.label, *(cell_text(tally(key), form, share) for key, form, share in cells)])
                self._cells[name].append([(self._number(key), form, int(share)) for key, form, share in cells])
        minor = [column.heading for column in columns if column.minor]
        return Table(
            [noun, *(column.heading for column in columns)], texts, title, folded=folded, minor=minor, name=name
        )

    def _number(self, key: str) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def for_script(self, characters: Sequence[str]) -> dict[str, Any]:
        """Keys and characters are numbers there, so that no text of a user's gets into the script."""
        ledger = self._ledger
        figures = [[figure_of(ledger.figures, who, key) for who in characters] for key in self._numbers]
        return {
            "cells": self._cells,
            "scoped": self._scoped,
            "entries": [ledger.entries.get(key, []) for key in self._numbers],
            "figures": [row if all(row) else 0 for row in figures],
        }


def cell_text(tally: Tally, form: Form, is_share: bool) -> str:
    if not tally.runs or (form in (Form.PEERS, Form.GAP) and tally.peers is None):
        return ""
    match form:
        case Form.MEAN:
            return _number(tally.mean, is_share)
        case Form.PEERS:
            return _number(tally.peers or 0, is_share)
        case Form.GAP:
            return f"{_number(tally.gap, is_share, '+')} ± {_number(tally.margin(), is_share)}"
        case Form.INTERVAL:
            return " to ".join(_number(end, True) for end in Rate(int(tally.amount), tally.runs).interval)
        case Form.COUNT:
            return f"{tally.amount:,.0f} of {tally.out_of:,.0f}"
    counts = {Form.AMOUNT: tally.amount, Form.OUT_OF: tally.out_of, Form.RUNS: tally.runs}
    return f"{counts[form]:,.0f}"


def _number(value: float, is_share: bool, sign: str = "") -> str:
    """Halves round up, as in the script."""
    if is_share:
        return f"{math.floor(100 * value + 0.500001):{sign}d}%"
    return f"{math.floor(10 * value + 0.500001) / 10:{sign}.1f}"
