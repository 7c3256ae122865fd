"""Files made to exhaust roulette and tic-tac-toe are refused with their cause, under caps on memory and time."""

import gzip
from pathlib import Path

import polars as pl

from tests import faults

TESTS = Path(__file__).parents[1]
ROULETTE_MODEL, TICTACTOE_MODEL = TESTS / "roulette/counts-v1.safetensors", TESTS / "tictactoe/raw-v1.model"
NAN = b"\xff" * 8


def test_each_is_refused(tmp_path):
    def file(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    archive = file("log.csv.gz", gzip.compress(bytes(2**20)) * 5000)
    nested, line = file("nested.toml", b"[" * 10**6), file("line.txt", b"17 " * 6 * 10**6)
    rows = pl.select(first=pl.repeat("X", 3 * 10**6)).with_columns(moves=pl.lit("a1"), result=pl.lit(""))
    rows.write_parquet(tmp_path / "rows.parquet", metadata={"playproof.tictactoe.format_version": "1"})

    def player(path):
        return "roulette", "compare", path, "--wheel", "fair", "--spins", 9, "--jobs", 1

    def games(path):
        return "tictactoe", "import", path, "-o", tmp_path / "store"

    causes = {
        ("roulette", "audit", archive): "not a text file",
        ("roulette", "audit", line): "longer than 16,000,000 characters",
        ("roulette", "audit", nested): "holds no spins",
        ("roulette", "audit", file("words.txt", b"17\n" + b"word\n" * 10**6)): "line 2: 'word'",
        ("roulette", "audit", file("dashes.txt", b"1 - " * 10**5 + b"?")): "line 1: '?'",
        ("roulette", "audit", file("quote.csv", b'id,number\n1,"4\n' + b"2,5\n" * 10**5)): "is not closed",
        player(nested): "longer than the limit",
        player(TICTACTOE_MODEL): "for tictactoe, not roulette",
        player(file("cut", ROULETTE_MODEL.read_bytes()[:-9])): "cut short",
        player(file("nan", ROULETTE_MODEL.read_bytes()[:-8] + NAN)): "NaN",
        games(archive): "not a text file",
        games(line): "longer than 16,000,000 characters",
        games(nested): "nested more than 20 deep",
        games(file("rows.txt", b"0\n" * 10**7)): "2,000,000 rows",
        games(file("lists.json", b"[]" * 10**7)): "2,000,000 rows",
        games(tmp_path / "rows.parquet"): "2,000,000 rows",
        games(file("moves.txt", b"0 8 " * 10**6)): "already taken",
        games(file("cut.json", b"[[0, 8], [4")): "cut short",
        ("tictactoe", "score", ROULETTE_MODEL): "for roulette, not tictactoe",
        ("tictactoe", "score", file("cut.model", TICTACTOE_MODEL.read_bytes()[:-9])): "cut short",
        ("tictactoe", "score", file("nan.model", TICTACTOE_MODEL.read_bytes()[:-8] + NAN)): "NaN",
    }
    outcomes = faults.run_capped(causes, megabytes=400, cpu_seconds=30)
    for (command, cause), outcome in zip(causes.items(), outcomes, strict=True):
        assert (outcome.status, cause in outcome.err) == (2, True), (command, outcome.err)
