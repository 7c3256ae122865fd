"""Finding the spins in a file: past its title, apart from its counters, and in the right column."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from operator import itemgetter
from pathlib import Path

from playproof.base.errors import InputError, unknown_name
from playproof.base.tables import MAX_TITLE_ROWS, Table, fold, read_table
from playproof.roulette.tokens import MISSING, count_spins, is_colour, is_comment, is_mark, is_void, split_counter

Lines = Iterator[tuple[int, str]]

_NUMBER_COLUMNS = ("winning number", "extraction", "result", "outcome", "pocket", "number", "numbers", "spin", "spins")
_COLOUR_COLUMNS = ("colour", "color")
_DEALER_COLUMNS = ("dealer", "croupier")
_OTHER_COLUMNS = (*_COLOUR_COLUMNS, *_DEALER_COLUMNS, "id", "index", "round", "game", "time", "date", "timestamp")
_SAMPLE_ROWS = 200


def spin_lines(path: Path, notes: list[str], *, column: str | None, newest_first: bool) -> Lines:
    """Each line's number, and the text of its spins and marks. What was assumed is added to `notes`."""
    table = read_table(path, (*_NUMBER_COLUMNS, *_OTHER_COLUMNS, column or ""))
    if not table.header and (names := _unknown_header(table)):
        table = read_table(path, names)
    _note_title(table, notes)
    if column or sum(map(bool, table.header)) > 1:
        lines, counter = _column_lines(table, column, newest_first, notes)
    else:
        lines, counter = _free_lines(table, notes)
    if counter and counter[-1] < counter[0] and not newest_first:
        notes.append("The spins are numbered downwards. If the newest is first, add --newest-first.")
    return lines


def _unknown_header(table: Table) -> list[str]:
    """The last line above the spins, if it has a name for each of several columns."""
    start = _title_length(table)
    if not 0 < start < len(table.lines) or is_comment(table.lines[start - 1]):
        return []
    names, cells = (
        [cell for cell in line.split(table.separator) if cell] for line in table.lines[start - 1 : start + 1]
    )
    return names if len(names) == len(cells) > 1 else []


def _title_length(table: Table) -> int:
    def is_title(line: str) -> bool:
        if (spins := count_spins(line)) is not None:
            return spins == 0
        faulty_spins = re.match(r"\W*(\d{1,3}\b|\d+\W*$|\d+[,;\t])|#", line) or len(re.findall(r"\d+", line)) > 6
        return not faulty_spins

    return len(list(takewhile(is_title, table.lines[:MAX_TITLE_ROWS])))


def _note_title(table: Table, notes: list[str]) -> None:
    for line, cells in table.title:
        if count_spins(" ".join(cells)):
            raise InputError(f"{table.source}, line {line}: spins stand above the header. Move the header to the top.")
    if table.title:
        notes.append(f"Read as a title, not as spins: line {', '.join(str(line) for line, _ in table.title)}.")


def _free_lines(table: Table, notes: list[str]) -> tuple[Lines, list[int]]:
    """A log whose every number is a spin, except for a counter at the start of each line."""
    start = _title_length(table)
    if skipped := [str(table.first_line + index) for index in range(start) if count_spins(table.lines[index]) is None]:
        notes.append(f"Read as a title, not as spins: line {', '.join(skipped)}.")
    lines = table.lines[start:]
    sample = [
        split_counter(line[:200]) for line in lines[:_SAMPLE_ROWS] if re.search(r"\d", line) and not is_comment(line)
    ]
    counted = [first for first, rest in sample if first and (re.search(r"\d", rest) or is_mark(rest))]
    counter = _counter(counted) if len(counted) > 0.9 * len(sample) else []
    if counter:
        if sum((count_spins(rest) or 0) > 1 for _, rest in sample) > len(sample) / 2:
            raise InputError(
                f"{table.source}: each line has a counter and more than one number after it. "
                "Add a header that names the winning column `number`, or remove the counter."
            )
        notes.append("The first number of each line counts the spins, so it was not read as one.")
        lines = [line if is_comment(line) else split_counter(line)[1] for line in lines]
    return enumerate(lines, table.first_line + start), counter


def _column_lines(table: Table, chosen: str | None, newest_first: bool, notes: list[str]) -> tuple[Lines, list[int]]:
    sample = [cells for _, cells in islice(table.rows(), _SAMPLE_ROWS) if not is_comment(cells[0])]
    columns = [[cells[index] for cells in sample if cells[index]] for index in range(len(table.header))]
    number = _number_column(table, columns, chosen)
    notes.append(f"Spins were read from the column {table.header[number]!r}.")
    shade = table.column(*_COLOUR_COLUMNS)
    if shade is None:
        shade = next((index for index, cells in enumerate(columns) if cells and all(map(is_colour, cells))), None)
    numeric = [bool(cells) and all(cell[0].isdigit() for cell in cells) for cells in columns]
    worded = [index for index in range(len(columns)) if index != number and not numeric[index]]
    counter = next(filter(None, map(_counter, columns[:number] + columns[number + 1 :])), [])
    return _rows(table, number, shade, worded, newest_first), counter


def _rows(table: Table, number: int, shade: int | None, worded: list[int], newest_first: bool) -> Lines:
    """Each row as the line that a free-form log would have for it. A new dealer's first spin follows the break."""

    @lru_cache(maxsize=4096)
    def as_line(cells: tuple[str, ...]) -> str:
        text, written_colour, *remarks = cells
        marks = list(filter(is_mark, remarks))
        if marks and (not text or is_void(marks[0])):
            return "break"
        if shade is not None and text[:1].isdigit() and written_colour.isalpha():
            text += " " + written_colour
        if marks:
            return f"{text} break" if newest_first else f"break {text}"
        return text or MISSING

    telling = itemgetter(number, number if shade is None else shade, *worded)
    dealer, on_duty = table.column(*_DEALER_COLUMNS), None
    for line, cells in table.rows(blank=True):
        if not cells or is_comment(cells[0]):
            yield line, "".join(cells[:1])
            continue
        if dealer is not None and cells[dealer]:
            if on_duty not in (None, cells[dealer]):
                yield line, "break"
            on_duty = cells[dealer]
        yield line, as_line(telling(cells) if cells[number] else ("", "", *cells))


def _number_column(table: Table, columns: list[list[str]], chosen: str | None) -> int:
    if chosen:
        index = table.column(chosen)
        if index is None:
            cause = unknown_name("column", chosen, table.header) if table.header else f"no column is named {chosen!r}."
            raise InputError(f"{table.source}: {cause}")
        return index
    fitting = [
        index
        for index, cells in enumerate(columns)
        if 2 * sum(count_spins(cell) == 1 for cell in cells) >= len(cells) > 0 and not _counter(cells)
    ]
    named = [index for name in _NUMBER_COLUMNS if (index := table.column(name)) is not None]
    unnamed = [index for index in fitting if fold(table.header[index]) not in _OTHER_COLUMNS]
    # A column of faulty numbers is reported as such. Only one that counts, as `spin` may, gives way to another.
    faulty = [index for index in named if not _counter(columns[index])]
    if found := [index for index in named if index in fitting] or faulty or (unnamed if len(unnamed) == 1 else named):
        return found[0]
    raise InputError(
        f"{table.source}: cannot tell which of the columns {', '.join(map(repr, table.header[:12]))} holds the winning "
        "number. Name it with --column."
    )


def _counter(cells: Sequence[str]) -> list[int]:
    """The cells as numbers if they count the spins, and otherwise nothing."""
    numbers = [int(cell) for cell in cells if re.fullmatch(r"[0-9]{1,18}", cell)]
    steps = [after - before for before, after in pairwise(numbers)]
    if len(steps) < 2:
        return []
    steady = max(steps.count(1), steps.count(-1)) >= 0.8 * len(steps)
    return numbers if steady or (min(numbers) > 99 and (min(steps) > 0 or max(steps) < 0)) else []
