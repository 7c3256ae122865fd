import json
import os
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from playproof import InputError
from playproof.tictactoe import parse_games, read_games
from playproof.tictactoe.records import store
from playproof.tictactoe.rules import DRAW, Game, O, X
from tests.mangling import mangled

WON = Game(X, (4, 8, 0, 2, 5, 1, 3), X)
OPEN = Game(X, (0, 8), None)
STEPS = ["_________", "____X___O", "X_O_X___O", "XOO_XX__O", "XOOXXX__O"]
BOARDS = [STEPS, ["_________", "X________", "X_______O"]]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "棋 谱.txt"

    def read(text, encoding="utf-8", **options):
        path.write_text(text, encoding=encoding, newline="\r\n")
        return read_games(path, **options)

    return read


def boards(write):
    return [[write(board) for board in game] for game in BOARDS]


def row_a_move(header, row):
    moves = [(name, turn, *move) for name, game in enumerate([WON, OPEN]) for turn, move in enumerate(game.moves())]
    return "\n".join([header, *(row(*move) for move in moves)])


def drawn(board, empty="-"):
    return "".join([empty, "x", "o"][mark] for mark in board)


LAYOUTS = {
    "pasted": f"# games\nraw_data = {str(boards(list))[:-1]}, ...]  # it's a comment [",
    "json": json.dumps({"note": "mine", "games": [{"boards": game} for game in BOARDS]}, indent=1),
    "json lines": "\n".join(map(json.dumps, BOARDS)),
    "no empty board": json.dumps([game[1:] for game in BOARDS]),
    "rows": str(boards(lambda board: (board[:3], board[3:6], board[6:]))),
    "numbers": str(
        boards(lambda board: [[{"_": 0, "X": 1, "O": -1}[mark] for mark in board][i : i + 3] for i in (0, 3, 6)])
    ),
    "nulls": json.dumps(boards(lambda board: [None if mark == "_" else mark.lower() for mark in board])),
    "spaces": json.dumps(boards(lambda board: board.replace("_", " "))),
    "numbered cells": str(boards(lambda board: [n if mark == "_" else mark for n, mark in enumerate(board, 1)])),
    "move lists": "[[4, 8, 0, 2, 5, 1, 3], [0, 8]]",
    "move dicts": '[{"moves": "5 9 1 3 6 2 4", "winner": "X"}, {"moves": [1, 9], "winner": null}]',
    "padded": "MOVE1,MOVE2,MOVE3,MOVE4,MOVE5,MOVE6,MOVE7,CLASS\n4,8,0,2,5,1,3,win\n0,8,?,?,?,?,?,?",
    "titled": "My games\n\nGame;Moves;Result\n1;5-9-1-3-6-2-4;X wins\n;;\n2;1-9;",
    "unquoted list": "moves,winner\n4,8,0,2,5,1,3,x\n0,8,",
    "named cells": "B2 C3 A1 C1 C2 B1 A2 X\na1 c3",
    "marked": "moves\nX4 O8 X0 O2 X5 O1 X3\nX0 O8",
    "wide digits": "4,8,\N{FULLWIDTH DIGIT ZERO},2,5,1,3.0\n0,8",
    "savetxt": "\n".join(" ".join(f"{cell:.18e}" for cell in game.cells) for game in (WON, OPEN)),
    "two decimals": "4.00,8.00,0.00,2.00,5.00,1.00,3.00\n0.00,8.00",
    "chess result": "4 8 0 2 5 1 3 1-0\n0 8",
    "digits": "4802513\n08",
    "bare": "5,9,1,3,6,2,4,,,1\n1,9,,,,,,,,?",
    "game and move": row_a_move("Game,Player,Cell", lambda g, t, board, mover, cell: f"{g},{'_XO'[mover]},{cell + 1}"),
    "board and move": row_a_move("game\tboard\tmove", lambda g, t, board, mover, cell: f"{g}\t{drawn(board)}\t{cell}"),
    "spaces in a table": row_a_move("game,state,move", lambda g, t, b, mover, cell: f"{g},{drawn(b, ' ')},{cell}"),
    "turns only": row_a_move("ply,move", lambda g, turn, board, mover, cell: f"{turn},{cell}"),
    "numbered lines": "# mine\n1) 5 9 1 3 6 2 4 (X wins)\nGame 2: 1 -> 9 # adjourned",
    "numbered rows": "7,4 8 0 2 5 1 3\n9,0 8",
    "numbered moves": "1. b2 c3 2. a1 c1 3. c2 b1 4. a2\n1. a1 c3",
    "spaced marks": "X 4, O 8, X 0, O 2, X 5, O 1, X 3\nX: 0 - O: 8",
    "data frame": "first,moves,result\n1.0,4 8 0 2 5 1 3,1.0\n1.0,0 8,nan",
    "pairs": str([[divmod(cell, 3) for cell in game.cells] for game in (WON, OPEN)]),
    "pairs from one": 'moves\n"(2,2) (3,3) (1,1) (1,3) (2,3) (1,2) (2,1)"\n"(1, 1), (3, 3)"',
    "a dict a move": json.dumps(
        [[{"player": "_XO"[move.mover], "cell": move.cell} for move in game.moves()] for game in (WON, OPEN)]
    ),
    "row and column": row_a_move("game,row,col", lambda g, t, board, mover, cell: f"{g},{cell // 3},{cell % 3}"),
    "move is a number": row_a_move("game,move,position", lambda g, turn, b, mover, cell: f"{g},{turn + 1},{cell + 1}"),
    "a turn is two moves": row_a_move("game,turn,cell", lambda g, turn, b, mover, cell: f"{g},{turn // 2}.0,{cell}"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_every_layout_gives_the_same_games(read, layout, encoding):
    assert read(LAYOUTS[layout], encoding, strict=True).games == [WON, OPEN]


def test_a_step_of_two_marks_gives_both_moves_to_their_sides():
    (game,) = parse_games([[list("_________"), list("____X___O")], ...])
    assert [(move.mover, move.cell) for move in game.moves()] == [(X, 4), (O, 8)]


def test_arrays_are_read_like_lists():
    assert parse_games(np.array([[[0] * 9, [1] + [0] * 7 + [-1]]])) == [OPEN]


def test_o_may_start(read):
    assert parse_games([["____O____", "X___O___O"]]) == [Game(O, (4, 0, 8), None)]
    assert read("first,moves,result\nO,4 8 0 2 5 1 3,win").games == [Game(O, WON.cells, O)]


def test_a_stated_result_stands_for_an_unfinished_game(read):
    assert [game.result for game in read("0,8,?,loss\n0,4,?,draw").games] == [O, DRAW]


def test_rows_may_be_shuffled_and_logs_joined(read):
    text = "game,ply,move\n1,2,8\n2,1,4\n1,1,0\ngame,ply,move\n1,1,3"
    assert [game.cells for game in read(text).games] == [(0, 8), (4,), (3,)]


@pytest.mark.parametrize("lost", ["", "2,2,\n"])
def test_a_lost_move_is_reported_and_never_shifts_the_sides(read, lost):
    records = read(f"game,ply,move\n1,1,0\n1,2,8\n2,1,4\n{lost}2,3,0")
    assert records.games == [OPEN]
    assert "game 2 (line 4), move 2: it is missing" in records.problems[0]


def test_two_short_games_are_not_rows_and_columns(read):
    assert [game.cells for game in read("[[0, 1], [2, 3]]").games] == [(0, 1), (2, 3)]
    assert [game.cells for game in read("[[0, 1], [2, 2], [1, 1]]").games] == [(1, 8, 4)]


def test_a_last_move_with_a_decimal_point_is_no_result(read):
    assert read("5.0,9.0,1.0").games == [Game(X, (4, 8, 0), None)]


@pytest.mark.parametrize("numbers", [range(10), range(10, 0, -1), range(1, 20, 2), range(101, 111)])
def test_a_first_column_that_counts_is_never_a_move(read, numbers):
    assert read("".join(f"{number},0,8\n" for number in numbers)).games == [OPEN] * 10


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("1,4,0,8\n2,0,4,8\n5,0,4,8", "may number the games"),
        ("game,moves\n1,4 0 8\n2,0 1 2\nTotal,2", "a move or two: 1, first game Total (line 4)"),
        ("4\n0\n8\n\n0\n1", "a move or two: 5"),
        ("1,4\n1,0\n1,8\n2,0", "add columns named 'game' and 'move'"),
    ],
)
def test_rows_that_may_not_be_games_are_queried(read, text, doubt):
    assert doubt in read(text).notes[0]


def test_a_typographic_minus_is_a_win_for_o_and_a_stray_one_is_no_result(read):
    records = read("moves,result\n0 8,\N{MINUS SIGN}1\n0 8,1-")
    assert ([game.result for game in records.games], records.skipped) == ([O], {"unreadable-result": 1})


def test_a_spreadsheet_that_dropped_leading_zeros_is_suspected(read):
    assert "turned games like 04812 into 4812" in read("4802513\n" * 30 + "4812").notes[0]
    assert not read("4802513\n" * 30 + "04812").notes


def test_the_real_log_is_read_whole(shared):
    records = read_games(shared / "tictactoe/ten-players.csv", strict=True)
    assert (len(records.games), records.moves) == (220, 1511)
    assert records.games[0] == Game(X, (7, 0, 6, 1, 2, 3, 4), X)


def test_final_boards_are_not_games(shared):
    with pytest.raises(InputError, match="no moves"):
        read_games(shared / "tictactoe/uci-endgames.csv")


@pytest.mark.parametrize(
    ("game", "reason", "message"),
    [
        ([0, 4, 4], "cell-taken", "move 3: b2 is already taken"),
        ([0, 3, 1, 4, 2, 5], "move-after-the-end", "move 6: the game is already over"),
        ([0, 12], "cell-off-the-board", "move 2: 12 is not among the cells 0-8"),
        ([0, "?", 4], "unreadable-move", "move 2: it is missing"),
        ([0, "b", 4], "unreadable-move", "move 2: 'b' is not a cell"),
        (["X________", "XX_______"], "move-out-of-turn", "move 2: X moves out of turn"),
        (["XO_______", "XX_O_____"], "mark-changed", "move 3: a mark of XO_______ is gone"),
        (["X________", "XOXO_____"], "moves-missing", "move 2: 3 marks appear"),
        (["X________", "XO______"], "unreadable-board", "'XO______' is not a board of 9 cells"),
        ({"moves": [0, 3, 1, 4, 2], "winner": "O"}, "wrong-result", "move 5: it ends in a win for X"),
        (["_________"], "no-moves", "it has no moves"),
    ],
)
def test_an_impossible_game_is_reported_and_the_rest_are_kept(read, game, reason, message):
    text = json.dumps([[0, 8], game])
    records = read(text)
    assert (records.games, records.skipped) == ([OPEN], {reason: 1})
    assert f"game 2, {message}" in records.problems[0]
    with pytest.raises(InputError, match="game 2"):
        read(text, strict=True)


def test_ambiguous_numbering_names_the_flag_that_settles_it(read):
    for text in ("1,2,3", "0,1\n9,1"):
        with pytest.raises(InputError, match=r"ambiguous.*--cells 0-8 or --cells 1-9"):
            read(text)
    assert read("1,2,3", cells="1-9").games[0].cells == (0, 1, 2)
    assert read("game,pre_state,move,post_state\n1,---------,5,----x----").games[0].cells == (4,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("data = [\n__import__('os').getcwd()]", "line 2: '__import__' is not data"),
        ("[" * 1_000_000, "nested more than 20 deep"),
        (json.dumps(BOARDS)[:-1], "cut short"),
        ("My games\nraw_data = [[0, 4]]", "line 1: 'My' is not data"),
        ("", "no games"),
        ("game,move,game,move\n1,4,2,0\n1,0,2,8", "several columns are named 'game'"),
        ("game,winner\n1,X", "no column holds moves"),
        ("1,5,9\n2,5,9\n3,5,9", "may number the games or hold their first moves"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_mangled_file_gives_legal_games_or_a_message(read):
    for text in mangled(list(LAYOUTS.values()), "[]{}(),;:'\"\n\\ #=.-_?xor0139²٣", count=1000):
        with suppress(InputError):
            for game in read(text).games:
                assert game.cells
                assert all(move.board[move.cell] == 0 for move in game.moves())


def test_a_store_gains_each_file_once(read, tmp_path):
    for text in ("0 8", "4 8 0 2 5 1 3", "0 8"):
        read(text).save(tmp_path)
    assert sorted(read_games(tmp_path).games) == [OPEN, WON]


def test_a_store_of_version_1_opens_and_a_newer_or_cut_one_is_refused(tmp_path, monkeypatch):
    part = Path(__file__).with_name("version-1.parquet")
    assert read_games(part).games == [WON, OPEN]
    (tmp_path / "cut.parquet").write_bytes(part.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        read_games(tmp_path)
    monkeypatch.setattr(store, "FORMAT_VERSION", 0)
    with pytest.raises(InputError, match="store format version 1"):
        read_games(part)


@pytest.mark.skipif(os.name != "posix" or not Path("/dev/fd").is_dir(), reason="needs pipes that have a path")
def test_a_pipe_is_read_once():
    out, into = os.pipe()
    os.write(into, b"0 8\n")
    os.close(into)
    with os.fdopen(out):
        assert read_games(f"/dev/fd/{out}").games == [OPEN]
