"""Games in tables: a row a move, or a row a game."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from playproof.base.errors import InputError
from playproof.base.tables import Row, Table
from playproof.tictactoe.notation import MARKS, split_marks
from playproof.tictactoe.records import columns
from playproof.tictactoe.records.replay import Shown, Transcript, is_padding, is_result, split_moves


def from_table(table: Table) -> list[Transcript]:
    rows = list(table.rows())
    if table.column(*columns.MOVES, *columns.NUMBERED_MOVES[1]) is not None:
        return list(_row_a_game(table, rows))
    if table.column(*columns.MOVE, *columns.AFTER, *columns.BOARD) is not None and (
        table.column(*columns.GAME, *columns.TURN, *columns.BEFORE) is not None
    ):
        return list(_row_a_move(table, rows))
    if 2 * sum(_shows_board(cells) for _, cells in rows) > len(rows):
        raise InputError(
            f"{table.source}: it holds single boards and no moves, so there is no play to learn from. "
            "Give whole games: sequences of boards, a row a move, or a row a game."
        )
    if table.header:
        raise InputError(f"{table.source}: no column holds moves. Name one 'moves', or two 'game' and 'move'.")
    return list(_bare_rows(rows))


def _row_a_game(table: Table, rows: list[Row]) -> Iterator[Transcript]:
    numbered = [column for names in columns.NUMBERED_MOVES if (column := table.column(*names)) is not None]
    listed = table.column(*columns.MOVES) or 0
    game, first, result = (table.column(*names) for names in (columns.GAME, columns.FIRST, columns.RESULT))
    for number, (line, cells) in enumerate(rows, 1):
        if numbered:
            moves = [cells[column] for column in numbered]
        else:  # A list typed without quotation marks spills into the cells to its right.
            end = listed + 1 + len(cells) - len(table.header)
            moves = split_moves(" ".join(cells[listed:end]))
            cells[listed:end] = [""]
        place = f"game {_at(cells, game) or number} (line {line})"
        yield Transcript(place, moves, _at(cells, first), _at(cells, result))


def _bare_rows(rows: list[Row]) -> Iterator[Transcript]:
    """Without a header, a row is moves, perhaps after the game's number and before its result."""
    counted = len(rows) > 9 and all(cells[0] == str(number) for number, (_, cells) in enumerate(rows, 1))
    bodies = [cells[counted:] or [""] for _, cells in rows]
    # A result such as 1 looks like a move. It shows by standing after padding, nine moves or a whole list.
    apart = any(
        cells[-1].isdigit() and (is_padding(cells[-2]) or len(cells) == 10 or len(split_moves(cells[-2])) > 2)
        for cells in bodies
        if len(cells) > 1
    )
    has_results = apart and all(is_result(cells[-1]) for cells in bodies)
    for number, ((line, _), cells) in enumerate(zip(rows, bodies, strict=True), 1):
        result = cells.pop() if has_results else ""
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > 1 and not result and _is_result_word(cells[-1]):
            result = cells.pop()
        moves = split_moves(cells[0]) if len(cells) == 1 else cells
        if moves and not result and _is_result_word(moves[-1]):
            result = moves.pop()
        yield Transcript(f"game {number} (line {line})", moves, result=result)


def _row_a_move(table: Table, rows: list[Row]) -> Iterator[Transcript]:
    column = cache(table.column)
    move, before, after = column(*columns.MOVE), column(*columns.BEFORE), column(*columns.AFTER)
    if (board := column(*columns.BOARD)) is not None and rows:
        starts_empty = not any(MARKS.get(mark) for mark in split_marks(rows[0][1][board]))
        before, after = (board, after) if starts_empty and before is None else (before, board)
    for name, game in _grouped(table, rows):
        steps: list[Shown | str] = []
        for _, cells in game:
            mover = _at(cells, column(*columns.MOVER)).lower()
            played = [(mover if mover in ("x", "o") else "") + cells[move]] if move is not None and cells[move] else []
            steps += [*_shown(_at(cells, before), played), *played, *_shown(_at(cells, after), played)]
        (line, opening), (_, closing) = game[0], game[-1]
        first, result = _at(opening, column(*columns.FIRST)), _at(closing, column(*columns.RESULT))
        yield Transcript(f"game {name} (line {line})", steps, first, result)


def _grouped(table: Table, rows: list[Row]) -> Iterator[tuple[str, list[Row]]]:
    """Each game's rows in order. A turn that comes again begins another game, as when two logs are joined."""
    game, turn, before = (table.column(*names) for names in (columns.GAME, columns.TURN, columns.BEFORE))
    if not all(_at(cells, turn).isdecimal() and len(_at(cells, turn)) < 10 for _, cells in rows):
        turn = None
    games: defaultdict[tuple[str, int], list[Row]] = defaultdict(list)
    seen: Counter[tuple[str, int]] = Counter()
    name, starts, last_turn = "", 0, 0
    for line, cells in rows:
        now = int(_at(cells, turn) or 0)
        if game is None:
            starts += now <= last_turn if turn is not None else _at(cells, before) == _at(rows[0][1], before)
            name, last_turn = str(starts), now
        name = _at(cells, game) or name  # A spreadsheet may name a game on its first row only.
        games[name, seen[name, now]].append((line, cells))
        seen[name, now] += turn is not None
    for (name, _), played in games.items():
        yield name, sorted(played, key=lambda row: int(_at(row[1], turn) or 0))


def _shown(board: str, played: list[str]) -> list[Shown]:
    """A board whose empty cells are spaces loses those at its ends in a table. Then the moves alone must do."""
    trimmed = len(split_marks(board)) < 9 and not board.lower().strip("xo ")
    return [] if not board or (trimmed and played) else [Shown(board)]


def _shows_board(cells: list[str]) -> bool:
    boards = (cells[:9], *map(split_marks, cells[:2]))
    return any(
        len(marks) == 9 and all(mark.lower() in MARKS for mark in marks) and all(marks) and "?" not in marks
        for marks in boards
    )


def _is_result_word(text: str) -> bool:
    return is_result(text) and not is_padding(text) and not text.isdigit()


def _at(cells: list[str], column: int | None) -> str:
    return "" if column is None else cells[column]
