"""Spin logs, as people keep them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from playproof.base.errors import InputError, unknown_name
from playproof.base.files import write_text
from playproof.base.tables import Table, fold, read_table
from playproof.roulette.layouts import AMERICAN, EUROPEAN, Layout, colour
from playproof.roulette.spins import Spins
from playproof.roulette.tokens import (
    BLANK,
    BREAK,
    MISSING,
    NUMBERS,
    Entries,
    LineError,
    is_mark,
    read_entries,
    split_counter,
)

MOST_SPINS = 20_000_000

_NUMBER_COLUMNS = ("winning number", "extraction", "result", "outcome", "pocket", "number", "numbers", "spin", "spins")
_COLOUR_COLUMNS = ("colour", "color")
_DEALER_COLUMNS = ("dealer", "croupier")
_OTHER_COLUMNS = ("id", "index", "round", "game", "time", "date", "timestamp")
_SAMPLE_ROWS = 200
_FAULTS_SHOWN = 3


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a log."""

    newest_first: bool = False
    blank_breaks: bool = False
    skip_bad: bool = False  # a bad line becomes a break, and is counted
    column: str | None = None


@dataclass(frozen=True)
class Log:
    spins: Spins
    notes: list[str] = field(default_factory=list)  # everything that was assumed or left out


def read_log(path: Path, layout: Layout | None = None, reading: Reading | None = None) -> Log:
    """Without a `layout`, a log that holds 00 is American and any other is European."""
    reading = reading or Reading()
    columns = (*_NUMBER_COLUMNS, *_COLOUR_COLUMNS, *_DEALER_COLUMNS, *_OTHER_COLUMNS, reading.column or "")
    table = read_table(path, columns)
    notes: list[str] = []
    in_columns = reading.column or sum(map(bool, table.header)) > 1
    lines = _column_lines(table, reading, notes) if in_columns else _free_lines(table, reading, notes)
    entries = _entries(lines, table.source, layout, reading, notes)
    spins = _spins(entries[::-1] if reading.newest_first else entries, table.source, layout, reading, notes)
    return Log(spins, notes + _doubts(spins))


def write_log(spins: Spins, path: Path) -> None:
    lines = np.array(spins.layout.numbers, dtype=object)[spins.pockets]
    lines[1:][spins.breaks[1:]] = "dealer change\n" + lines[1:][spins.breaks[1:]]
    write_text(path, "\n".join(lines) + "\n")


def _free_lines(table: Table, reading: Reading, notes: list[str]) -> Iterator[tuple[int, str]]:
    """The lines of a log whose every number is a spin, less any title and any counter at the start of each line."""
    start = sum(1 for _ in _titles(table.lines))
    if skipped := [line for line, _ in table.title] + [
        table.first_line + index for index in range(start) if table.lines[index].strip()
    ]:
        _note_title(table, skipped, notes)
    lines = table.lines[start:]
    sample = [split_counter(line) for line in lines[:_SAMPLE_ROWS] if re.search(r"\d", line.partition("#")[0])]
    counted = [counter for counter, _ in sample if counter]
    if len(counted) > 0.9 * len(sample) and _is_counter(counted):
        notes.append("The first number of each line counts the spins, so it was not read as one.")
        _note_order(counted, reading, notes)
        lines = [split_counter(line)[1] for line in lines]
    return enumerate(lines, table.first_line + start)


def _titles(lines: Sequence[str]) -> Iterator[str]:
    for line in lines[:20]:
        try:
            if any(entry < BREAK for entry in read_entries(line)):
                return
        except LineError:
            if re.match(r"\W*(\d{1,3}\b|\d+\W*$)", line) or len(re.findall(r"\d+", line)) > 6:
                return  # a faulty line of spins
        yield line


def _note_title(table: Table, lines: list[int], notes: list[str]) -> None:
    for line, cells in table.title:
        if re.fullmatch(r"[0-9]{1,2}", cells[0]):
            raise InputError(f"{table.source}, line {line}: spins stand above the header. Move the header to the top.")
    notes.append(f"Read as a title or header, not as spins: line {', '.join(map(str, lines))}.")


def _column_lines(table: Table, reading: Reading, notes: list[str]) -> Iterator[tuple[int, str]]:
    """Each row of a table with a header, as the line that a free-form log would have for it."""
    if table.title:
        _note_title(table, [line for line, _ in table.title], notes)
    sample = [cells for _, cells in islice(table.rows(), _SAMPLE_ROWS)]
    columns = [[cells[index] for cells in sample if cells[index]] for index in range(len(table.header))]
    number = _number_column(table, columns, reading.column)
    notes.append(f"Spins were read from the column {table.header[number]!r}.")
    _note_order(next(filter(_is_counter, columns), []), reading, notes)
    shade, dealer = table.column(*_COLOUR_COLUMNS), table.column(*_DEALER_COLUMNS)
    others = [index for index, column in enumerate(columns) if index != number and not _is_counter(column)]
    on_duty = None
    for line, cells in table.rows(blank=True):
        if not cells or cells[0].startswith("#"):
            yield line, "".join(cells[:1])
            continue
        text = cells[number]
        if dealer is not None and cells[dealer]:
            if on_duty not in (None, cells[dealer]):
                yield line, "dealer change"
            on_duty = cells[dealer]
        marks = [cells[index] for index in (others if text else range(len(cells))) if is_mark(cells[index])]
        if marks and (not text or re.search("void|no.?spin", marks[0], re.IGNORECASE)):
            yield line, "void"
            continue
        if shade is not None and text[:1].isdigit() and cells[shade].isalpha():
            text += " " + cells[shade]
        if marks:
            text = f"{text} break" if reading.newest_first else f"break {text}"
        yield line, text or MISSING


def _number_column(table: Table, columns: list[list[str]], chosen: str | None) -> int:
    if chosen:
        index = table.column(chosen)
        if index is None:
            cause = unknown_name("column", chosen, table.header) if table.header else f"no column is named {chosen!r}."
            raise InputError(f"{table.source}: {cause}")
        return index
    fitting = [index for index, column in enumerate(columns) if _holds_numbers(column) and not _is_counter(column)]
    named = [index for name in _NUMBER_COLUMNS if (index := table.column(name)) is not None]
    known = set(map(fold, (*_COLOUR_COLUMNS, *_DEALER_COLUMNS, *_OTHER_COLUMNS)))
    unnamed = [index for index in fitting if fold(table.header[index]) not in known]
    if found := [index for index in named if index in fitting] or (unnamed if len(unnamed) == 1 else named):
        return found[0]
    raise InputError(
        f"{table.source}: cannot tell which of the columns {', '.join(table.header[:12])} holds the winning number. "
        "Name it with --column."
    )


def _holds_numbers(cells: list[str]) -> bool:
    def is_spin(cell: str) -> bool:
        try:
            return sum(entry < BREAK for entry in read_entries(cell)) == 1
        except LineError:
            return False

    return sum(map(is_spin, cells)) > len(cells) / 2


def _is_counter(cells: Sequence[str]) -> bool:
    numbers = [int(cell) for cell in cells if re.fullmatch(r"[0-9]{1,18}", cell)]
    steps = [after - before for before, after in pairwise(numbers)]
    if len(steps) < 2:
        return False
    steady = max(steps.count(1), steps.count(-1)) >= 0.8 * len(steps)
    return steady or (max(numbers) > 99 and (min(steps) > 0 or max(steps) < 0))


def _note_order(counter: Sequence[str], reading: Reading, notes: list[str]) -> None:
    numbers = [int(cell) for cell in counter if re.fullmatch(r"[0-9]{1,18}", cell)]
    if numbers and numbers[-1] < numbers[0] and not reading.newest_first:
        notes.append("The spins are numbered downwards. If the newest is first, add --newest-first.")


def _entries(
    lines: Iterator[tuple[int, str]], source: str, layout: Layout | None, reading: Reading, notes: list[str]
) -> bytearray:
    @lru_cache(maxsize=4096)
    def read(text: str) -> Entries:
        found = read_entries(text)
        if layout == EUROPEAN and NUMBERS.index("00") in found:
            raise LineError("00 is not on the European wheel")
        return found

    entries, faults, bad_lines = bytearray(), list[str](), 0
    for line, text in lines:
        try:
            entries += read(text)
        except LineError as fault:
            entries.append(BREAK)
            bad_lines += 1
            if bad_lines <= _FAULTS_SHOWN:
                faults.append(f"line {line}: {fault}")
            elif bad_lines >= 1000 and not reading.skip_bad:
                break
    if len(entries) > MOST_SPINS:
        raise InputError(f"{source}: more than the limit of {MOST_SPINS:,} spins. Split the log.")
    listed = "; ".join(faults) + (f"; at least {bad_lines - len(faults):,} more" if bad_lines > len(faults) else "")
    if faults and not reading.skip_bad:
        raise InputError(f"{source}, {listed}. Correct the log, or add --skip-bad to read such lines as breaks.")
    if faults:
        notes.append(f"Bad lines read as breaks: {bad_lines:,} ({listed}).")
    return entries


def _spins(entries: bytearray, source: str, layout: Layout | None, reading: Reading, notes: list[str]) -> Spins:
    codes = np.frombuffer(entries, np.uint8)
    at = np.flatnonzero(codes < BREAK)
    if not at.size:
        raise InputError(f"{source}: holds no spins. Give the winning numbers, one a line or separated by commas.")
    if blanks := int((codes[at[0] : at[-1]] == BLANK).sum()):
        how = "read as breaks" if reading.blank_breaks else "ignored (--blank-breaks reads them as breaks)"
        notes.append(f"{blanks:,} blank {'line was' if blanks == 1 else 'lines were'} {how}.")
    marks = np.cumsum(codes >= BREAK if reading.blank_breaks else codes == BREAK)[at]
    breaks = np.diff(marks, prepend=-1) > 0
    if breaks.sum() > 1:
        notes.append(f"Breaks in the sequence: {breaks.sum() - 1:,}. No offset or streak is counted across one.")
    layout = layout or (AMERICAN if NUMBERS.index("00") in entries else EUROPEAN)
    pockets = np.array([layout.pockets.get(number, -1) for number in NUMBERS])[codes[at]]
    return Spins(layout, pockets, breaks)


def _doubts(spins: Spins) -> list[str]:
    """Signs that a spreadsheet or a fixed-width format has confused 0 with 00."""
    greens = {n: int((spins.pockets == p).sum()) for n, p in spins.layout.pockets.items() if colour(n) == "green"}
    usual = len(spins) / spins.layout.size
    if not greens.get("00") and greens["0"] > max(1.5 * usual, usual + 3.5 * usual**0.5):
        return ["0 came up far too often. If this wheel is American, a spreadsheet may have turned each 00 into 0."]
    if greens.get("00") and not greens["0"] and usual > 5:
        return ["The log has 00 but never 0, and was read as American. If 00 means a single zero here, write it as 0."]
    return []
