"""Users' tables, as spreadsheets, editors and people save them."""

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from playproof.base.errors import InputError
from playproof.base.files import read_text

MAX_LINE_LENGTH = 16_000_000  # Room for a few million spins on one line.
MAX_LINES = 25_000_000  # Each takes memory, even a blank one.
MAX_TITLE_ROWS = 20

_SEPARATORS = "\t;|,\N{FULLWIDTH SEMICOLON}\N{FULLWIDTH COMMA}"  # On a tie the first wins: commas also occur in cells.
_SAMPLE_ROWS = 200
_SAMPLE_LENGTH = 2_000
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"}

Row = tuple[int, list[str]]
"""The line on which a row starts, counted from 1, and its cells without surrounding spaces."""


@dataclass(frozen=True)
class Table:
    source: str
    separator: str
    title: list[Row]
    """The rows above the header."""
    header: list[str]
    """As written. Empty when the table has none."""
    first_line: int
    lines: list[str]

    def column(self, *names: str) -> int | None:
        """The index of the first of `names` that heads a column, whatever its case, spacing and punctuation."""
        folded = [fold(cell) for cell in self.header]
        return next((folded.index(name) for name in map(fold, names) if name in folded), None)

    def rows(self, *, blank: bool = False) -> Iterator[Row]:
        """The rows below the header, padded to its width. With `blank`, blank rows come too, with no cells."""
        width = len(self.header)
        for line, cells in _split(self.lines, self.separator, self.source, self.first_line):
            if not any(cells):
                if blank:
                    yield line, []
            elif cells != self.header:  # Files that were joined end to end repeat their header.
                yield line, cells if len(cells) >= width else cells + [""] * (width - len(cells))


def read_table(path: Path, columns: Collection[str]) -> Table:
    """The table in a file. Its header is the row near the top that names most of `columns`, if any does."""
    if path.suffix.lower() in _WORKBOOKS:
        raise InputError(f"{path}: {path.suffix} workbooks cannot be read. Save the sheet as CSV and give that file.")
    return parse_table(read_text(path), columns, source=str(path))


def parse_table(text: str, columns: Collection[str], *, source: str) -> Table:
    """Like `read_table`, for text that `read_text` returned. Messages call it `source`."""
    if "\0" in text or text.startswith("PK\3\4"):
        raise InputError(f"{source}: this is not a text file. If it is a workbook, save the sheet as CSV.")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{source}: more lines than the limit of {MAX_LINES:,}. Split it into smaller files.")
    lines = text.removesuffix("\n").split("\n")
    if "```" in text:  # Pasted from a chat or a README.
        lines = ["" if line.startswith("```") else line for line in lines]
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        line = next(number for number, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH)
        raise InputError(f"{source}, line {line}: longer than {MAX_LINE_LENGTH:,} characters. Break it into lines.")

    declared = re.match(r'"?sep=([^"])"?[,;\t ]*$', lines[0], re.IGNORECASE)
    start = 1 if declared else 0
    filled = (index for index in range(start, len(lines)) if lines[index].strip(_SEPARATORS + ' "'))
    sample = {index: lines[index][:_SAMPLE_LENGTH] for index in islice(filled, _SAMPLE_ROWS)}
    separator = declared[1] if declared else _commonest_separator(sample.values())

    candidates = [separator] if declared else [separator, *_SEPARATORS, " "]
    found = _find_header(dict(islice(sample.items(), MAX_TITLE_ROWS + 1)), candidates, columns)
    if found is None:
        return Table(source, separator, [], [], start + 1, lines[start:])
    at, separator = found
    title = [(index + 1, _cells(line, separator)) for index, line in sample.items() if index < at]
    body = lines[at + 1 :]
    if separator == "|" and body and re.fullmatch(r"[-|: ]+", body[0]):  # The rule under a Markdown header.
        at, body = at + 1, body[1:]
    return Table(source, separator, title, _cells(sample[found[0]], separator), at + 2, body)


def fold(name: str) -> str:
    """`Game ID`, `game_id` and `gameId` all become `gameid`."""
    return "".join(filter(str.isalnum, name.casefold()))


def _commonest_separator(lines: Collection[str]) -> str:
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines]
    counts = {separator: sum(separator in line for line in unquoted) for separator in _SEPARATORS}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ","


def _find_header(lines: dict[int, str], separators: list[str], columns: Collection[str]) -> tuple[int, str] | None:
    """The line and separator that yield most known names. Of two such lines, the upper is a title."""
    known = set(map(fold, columns)) - {""}
    best, found, seen = 1, None, set()
    for index, line in lines.items():
        if line in seen:
            continue
        seen.add(line)
        for separator in reversed(separators):
            names = [fold(cell) for cell in _cells(line, separator)]
            matches = len(known.intersection(names))
            # A title is words between spaces too, so those count only when most of them are column names.
            if matches >= best and (separator != " " or matches > max(1, len(names) / 2)):
                best, found = matches, (index, separator)
    return found


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))]


def _split(lines: list[str], separator: str, source: str, first_line: int) -> Iterator[Row]:
    if not any('"' in line for line in lines):  # Faster than the csv module, and free of its limit on a cell's size.
        between = None if separator == " " else separator
        for number, line in enumerate(lines, first_line):
            yield number, [*map(str.strip, line.split(between))]
        return
    # The extra line is swallowed only by a quotation that never ends.
    padded = (line.strip(" ") + "\n" for line in [*lines, ""])
    reader = csv.reader(padded, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if reader.line_num > len(lines):
                break
            yield first_line + start, [cell.strip() for cell in cells]
            start = reader.line_num
    except csv.Error:
        pass
    if start < len(lines):
        raise InputError(
            f'{source}, line {first_line + start}: a quotation mark (") is not closed. Close or remove it.'
        )
