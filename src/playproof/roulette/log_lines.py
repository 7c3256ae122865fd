"""Finding the spins in a file: past its title, apart from its counters, and in the right column."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from operator import itemgetter
from pathlib import Path

from playproof.base.errors import InputError, unknown_name
from playproof.base.files import read_text
from playproof.base.tables import MAX_TITLE_ROWS, Table, fold, parse_table
from playproof.base.words import shortened
from playproof.roulette.tokens import (
    MISSING,
    NUMBERS,
    count_spins,
    is_colour,
    is_comment,
    is_mark,
    is_void,
    split_counter,
    stamp,
)

Lines = Iterator[tuple[int, str]]

_NUMBER_COLUMNS = ("winning number", "extraction", "result", "outcome", "pocket", "number", "numbers", "spin", "spins")
_COLOUR_COLUMNS = ("colour", "color")
_SITTING_COLUMNS = ("dealer", "croupier", "table", "wheel", "session")  # a new name in one breaks the sequence
_TALLY_COLUMNS = ("count", "frequency", "hits", "times", "occurrences")
_OTHER_COLUMNS = (*_COLOUR_COLUMNS, *_SITTING_COLUMNS, "id", "index", "round", "game", "time", "date", "timestamp")
_SUMMARY_ROWS = {"total", "totals", "sum", "average", "mean", "median", "count", "min", "max"}
_SAMPLE_ROWS = 200
_SAMPLE_LENGTH = 200
_TOO_STEADY = 8  # a wheel keeps to two numbers for so many spins once in 20 million tries
_FAULTY_SPINS = re.compile(r"^(?:\W*(?:\d{1,3}\b|\d+\W*$|\d+[,;\t])|#)|(?:[,;\t|] *|(?:\b\d\d? +){2})\d\d?\W*$")


def spin_lines(path: Path, notes: list[str], *, column: str | None, newest_first: bool) -> Lines:
    """Each line's number, and the text of its spins and marks. What was assumed is added to `notes`."""
    text = read_text(path)
    table = parse_table(text, (*_NUMBER_COLUMNS, *_OTHER_COLUMNS, column or ""), source=str(path))
    if not table.header and (names := _unknown_header(table)):
        table = parse_table(text, names, source=str(path))
    _note_title(table, notes)
    if column or sum(map(bool, table.header)) > 1:
        lines, counter = _column_lines(table, column, newest_first, notes)
    else:
        lines, counter = _free_lines(table, notes)
    if not newest_first and (counter[-1] < counter[0] if counter else _runs_backwards(table)):
        order = "spins are numbered downwards" if counter else "times run backwards"
        notes.append(f"The {order}. If the newest spin is first, add --newest-first.")
    return lines


def _runs_backwards(table: Table) -> bool:
    stamps = filter(None, (stamp(line[:_SAMPLE_LENGTH]) for line in table.lines[:_SAMPLE_ROWS]))
    back = [after < before for before, after in pairwise(stamps) if after != before]
    return sum(back) >= max(2, 0.8 * len(back))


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
        if split_counter(line)[0] and not is_comment(line):
            return False
        if (spins := count_spins(line)) is not None:
            return spins == 0
        return not (_FAULTY_SPINS.search(line) or len(re.findall(r"\d+", line)) > 6)

    return len(list(takewhile(is_title, (line[:_SAMPLE_LENGTH] for line in table.lines[:MAX_TITLE_ROWS]))))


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
    if table.lines[:1] == [",0"] and "".join(table.lines[1:2]).startswith("0,"):  # the header of a pandas Series
        start = 1
    lines = table.lines[start:]
    written = [
        line[:_SAMPLE_LENGTH] for line in lines[:_SAMPLE_ROWS] if re.search(r"\d", line) and not is_comment(line)
    ]
    sample = list(map(split_counter, written))
    counted = [first for first, rest in sample if first and (re.search(r"\d", rest) or is_mark(rest))]
    counter = _counter(counted) if len(counted) > 0.7 * len(sample) else []
    if counter:
        if sum((count_spins(rest) or 0) > 1 for _, rest in sample) > len(sample) / 2:
            raise InputError(
                f"{table.source}: each line has a counter and more than one number after it. "
                "Add a header that names the winning column `number`, or remove the counter."
            )
        notes.append("The first number of each line counts the spins, so it was not read as one.")
    else:
        _refuse_steady_column(table, written)
    return enumerate(map(_uncounted, lines) if counter else lines, table.first_line + start), counter


def _uncounted(line: str) -> str:
    """A line that holds only its counter must not pass that off as a spin."""
    first, rest = ("", line) if is_comment(line) else split_counter(line)
    return MISSING if not first and re.fullmatch(r'[\s"#]*+\d++[^\w#]*+', line) else rest


def _refuse_steady_column(table: Table, lines: list[str]) -> None:
    """Such as a table's number, a flag for wins, or the zeros after a decimal comma."""
    rows = [[cell for cell in re.split(r'[\s,;|"]+', line) if cell.isdecimal()] for line in lines]
    if len(rows) >= _TOO_STEADY and min(map(len, rows)) > 1:
        for place, cells in enumerate(zip(*rows, strict=False), 1):
            if len(values := sorted(set(cells))) <= 2:
                raise InputError(
                    f"{table.source}: number {place} on each line is always {' or '.join(values)}, so it is no spin. "
                    "Remove it, or add a header that names the winning column `number`."
                )


def _column_lines(table: Table, chosen: str | None, newest_first: bool, notes: list[str]) -> tuple[Lines, list[int]]:
    rows = (cells for _, cells in islice(table.rows(), _SAMPLE_ROWS))
    sample = [cells for cells in rows if not is_comment(cells[0]) and not _is_summary(cells)]
    columns = [[cells[index] for cells in sample if cells[index]] for index in range(len(table.header))]
    number = _number_column(table, columns, chosen)
    notes.append(f"Spins were read from the column {table.header[number]!r}.")
    shade = table.column(*_COLOUR_COLUMNS)
    if shade is None:
        shade = next((index for index, cells in enumerate(columns) if cells and all(map(is_colour, cells))), None)
    numeric = [bool(cells) and all(cell[0].isdigit() for cell in cells) for cells in columns]
    worded = [index for index in range(len(columns)) if index != number and not numeric[index]]
    counter = next(filter(None, map(_counter, columns[:number] + columns[number + 1 :])), [])
    return _rows(table, number, shade, worded, newest_first, notes), counter


def _is_summary(cells: list[str]) -> bool:
    return cells[0][:1].isalpha() and fold(cells[0]) in _SUMMARY_ROWS


def _rows(
    table: Table, number: int, shade: int | None, worded: list[int], newest_first: bool, notes: list[str]
) -> Lines:
    """Each row as the line that a free-form log would have for it. A new dealer's first spin follows the break."""

    @lru_cache(maxsize=4096)
    def as_line(cells: tuple[str, ...]) -> str:
        text, written_colour, *remarks = cells
        text = _without_decimals(text)
        marks = list(filter(is_mark, remarks))
        if marks and (not text or is_void(marks[0])):
            return "break"
        if shade is not None and text[:1].isdigit() and written_colour.isalpha():
            text += " " + written_colour
        if marks:
            return f"{text} break" if newest_first else f"break {text}"
        return text or MISSING

    telling = itemgetter(number, number if shade is None else shade, *worded)
    sitting = {index: "" for name in _SITTING_COLUMNS if (index := table.column(name)) not in (None, number)}
    summaries: list[str] = []
    for line, cells in table.rows(blank=True):
        if not cells or is_comment(cells[0]):
            yield line, "".join(cells[:1])
            continue
        if _is_summary(cells):
            summaries.append(str(line))
            continue
        for index, last in sitting.items():
            if cells[index] and cells[index] != last:
                if last and _plain_name(last) != _plain_name(cells[index]):
                    yield line, "break"
                sitting[index] = cells[index]
        yield line, as_line(telling(cells) if cells[number] else ("", "", *cells))
    if summaries:
        notes.append(f"Read as totals, not as spins: line {shortened(', '.join(summaries), 60)}.")


def _without_decimals(cell: str) -> str:
    return re.sub(r"^(\d\d?),0+$", r"\1", cell)


def _plain_name(name: str) -> str:
    return fold(unicodedata.normalize("NFKC", name))


def _number_column(table: Table, columns: list[list[str]], chosen: str | None) -> int:
    if chosen:
        index = table.column(chosen)
        if index is None:
            cause = unknown_name("column", chosen, table.header) if table.header else f"no column is named {chosen!r}."
            raise InputError(f"{table.source}: {cause}")
        return index
    fitting = [index for index, cells in enumerate(columns) if _could_be_spins(cells)]
    # Columns such as `result` may say only whether a bet won.
    fitting = [index for index in fitting if not {"0", "1"}.issuperset(columns[index])] or fitting
    named = [index for name in _NUMBER_COLUMNS if (index := table.column(name)) is not None]
    if table.column(*_TALLY_COLUMNS) is not None and _is_tally(columns, named):
        raise InputError(
            f"{table.source}: this says how often each number came up, and not in what order. "
            "Give the spins themselves, or name their column with --column."
        )
    unnamed = [index for index in fitting if fold(table.header[index]) not in _OTHER_COLUMNS]
    # A column of faulty numbers is reported as such. Only one that counts, as `spin` may, gives way to another.
    faulty = [index for index in named if not _counter(columns[index])]
    if found := [index for index in named if index in fitting] or faulty or (unnamed if len(unnamed) == 1 else named):
        return found[0]
    raise InputError(
        f"{table.source}: cannot tell which of the columns {', '.join(map(repr, table.header[:12]))} holds the winning "
        "number. Name it with --column."
    )


def _could_be_spins(cells: list[str]) -> bool:
    spins = sum(count_spins(_without_decimals(cell)) == 1 for cell in cells)
    return 2 * spins >= len(cells) > 0 and not _counter(cells)


def _is_tally(columns: list[list[str]], named: list[int]) -> bool:
    """A tally lists each number once: in order, or more of them than a wheel would give without a repeat."""
    return bool(named) and all(
        len(set(cells)) == len(cells) <= len(NUMBERS) and (len(cells) > 25 or _counter(cells))
        for cells in map(columns.__getitem__, named)
    )


def _counter(cells: Sequence[str]) -> list[int]:
    """The cells as numbers if they count the spins, and otherwise nothing."""
    numbers = [int(cell) for cell in cells if re.fullmatch(r"\d{1,18}", cell)]
    steps = [after - before for before, after in pairwise(numbers)]
    if len(steps) < 2:
        return []
    steady = max(steps.count(1), steps.count(-1)) >= 0.8 * len(steps)
    return numbers if steady or (min(numbers) > 99 and (min(steps) > 0 or max(steps) < 0)) else []
