"""Runs as tables, the same in memory and in a store, and the task that makes them from files."""

import gc
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np
import numpy.typing as npt
import polars as pl

from playproof.base.errors import InputError
from playproof.spire.history.accounts import printable
from playproof.spire.history.bosses import BOSSES, bosses_by_act
from playproof.spire.history.decoding import SequelRunError, read_record, texts_of_runs
from playproof.spire.history.filters import Filters
from playproof.spire.history.finding import RunFile
from playproof.spire.history.rebuilding import rebuild
from playproof.spire.history.record import RunRecord
from playproof.spire.history.skips import REMEDIES, SkipError
from playproof.spire.sequel import record as sequel_record
from playproof.spire.sequel import tables as sequel_tables
from playproof.spire.series import SpireGame

_SMALLEST_PIECE = 2**17


class Outcome(NamedTuple):
    """The columns of the runs table that come straight from the file."""

    id: str
    source: str
    character: str
    ascension: int
    victory: bool
    heart_kill: bool
    floor: int
    killed_by: str | None
    timestamp: int
    build: str
    seed: int | None


RUN_COLUMNS = pl.Schema(
    {
        "id": pl.String(),
        "source": pl.String(),
        "character": pl.String(),
        "ascension": pl.Int8(),
        "victory": pl.Boolean(),
        "heart_kill": pl.Boolean(),
        "floor": pl.Int8(),
        "killed_by": pl.String(),
        "timestamp": pl.Int64(),
        "build": pl.String(),
        "seed": pl.Int64(),
        "deck_exact": pl.Boolean(),
        "deck_exact_from_log": pl.Boolean(),
        "picks": pl.Int32(),
        "record": pl.Binary(),
    }
)
REBUILT_COLUMNS = pl.Schema(
    {
        "floor": pl.Int8(),
        "act": pl.Int8(),
        "offer_source": pl.String(),
        "cards": pl.String(),
        "bowl": pl.Boolean(),
        "taken": pl.String(),
        "hp": pl.Int64(),
        "max_hp": pl.Int64(),
        "gold": pl.Int64(),
        "relics": pl.String(),
        "deck": pl.String(),
        "deck_from_log": pl.String(),
    }
)
PICK_COLUMNS = pl.Schema({"run": pl.String(), **REBUILT_COLUMNS, "boss": pl.String()})
SKIPPED_COLUMNS = pl.Schema(dict.fromkeys(("id", "source", "file", "reason", "detail"), pl.String()))
# What each dump piece held, so that an import that starts again need not read it again.
PIECE_COLUMNS = pl.Schema(
    {"id": pl.String(), "runs": pl.Int32(), "skipped": pl.List(pl.String()), "filtered": pl.Int32()}
)


@dataclass(frozen=True)
class Batch:
    """Some runs of one game, their picks in the same order, and what was skipped among them."""

    runs: pl.DataFrame
    picks: pl.DataFrame
    skipped: pl.DataFrame
    pieces: pl.DataFrame
    filtered: int = 0
    game: SpireGame = SpireGame.FIRST
    unwanted: int = 0  # runs of this game, left out because the other was asked for

    @classmethod
    def of_sequel(cls, runs: pl.DataFrame, picks: pl.DataFrame) -> Self:
        """A file that is skipped need not show its game, so all are listed with the first's."""
        return cls(runs, picks, SKIPPED_COLUMNS.to_frame(), PIECE_COLUMNS.to_frame(), game=SpireGame.SECOND)

    @classmethod
    def joined(cls, batches: Sequence[Self]) -> Self:
        return cls(
            pl.concat([batch.runs for batch in batches]),
            pl.concat([batch.picks for batch in batches]),
            pl.concat([batch.skipped for batch in batches]),
            pl.concat([batch.pieces for batch in batches]),
            sum(batch.filtered for batch in batches),
            batches[0].game,
            sum(batch.unwanted for batch in batches),
        )

    def keeping(self, wanted: npt.NDArray[np.bool_]) -> "Batch":
        """With only the runs that are `wanted`, and their picks."""
        if wanted.all():
            return self
        picks = self.picks.filter(np.repeat(wanted, self.runs["picks"].to_numpy()))
        return replace(self, runs=self.runs.filter(wanted), picks=picks)

    def filtered_to(self, wanted: npt.NDArray[np.bool_]) -> "Batch":
        """The same, counting the others as filtered."""
        kept = self.keeping(wanted)
        return replace(kept, filtered=self.filtered + len(self.runs) - len(kept.runs))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows are many and hold no cycles, so looking for garbage among them only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def read_files(files: Sequence[RunFile], *, filters: Filters, strict: bool) -> list[Batch]:
    """Decode and replay some files, into a batch for each game. Workers run this, and it touches no disk."""
    rows = _Rows(filters, strict)
    with _collector_paused():
        for file in files:
            rows.add_file(file)
        runs, picks = _frame(rows.runs, RUN_COLUMNS), _frame(rows.picks, REBUILT_COLUMNS)
        rows.picks.clear()
    run_of_pick = np.repeat(np.arange(len(runs)), runs["picks"].to_numpy())
    bosses = bosses_by_act(runs["seed"].fill_null(0).to_list())[run_of_pick, picks["act"].to_numpy() - 1]
    picks = picks.with_columns(
        run=runs["id"].gather(run_of_pick),
        boss=pl.when(runs["seed"].is_not_null().gather(run_of_pick)).then(pl.Series(BOSSES).gather(bosses)),
    )
    skipped, pieces = _frame(rows.skipped, SKIPPED_COLUMNS), _frame(rows.pieces, PIECE_COLUMNS)
    picks = picks.select(PICK_COLUMNS.names())
    batches = [Batch(runs, picks, skipped, pieces, rows.filtered, unwanted=rows.unwanted[SpireGame.FIRST])]
    if rows.sequels_met:
        runs = _frame(rows.sequel_runs, sequel_tables.RUN_COLUMNS)
        sequel = Batch.of_sequel(runs, _frame(rows.sequel_picks, sequel_tables.PICK_COLUMNS))
        batches.append(replace(sequel, unwanted=rows.unwanted[SpireGame.SECOND]))
    return batches


def piece_id(file: RunFile, filters: Filters) -> str | None:
    """None for a file so small that reading it again costs less than remembering it."""
    if isinstance(file.content, SkipError) or len(file.content) < _SMALLEST_PIECE or filters.last:
        return None
    return digest(f"{digest(file.content)} {filters} {file.source if filters.sources else ''}".encode(errors="replace"))


class _Rows:
    def __init__(self, filters: Filters, strict: bool) -> None:
        self._filters, self._strict = filters, strict
        self.runs: list[tuple[Any, ...]] = []
        self.picks: list[tuple[Any, ...]] = []
        self.skipped: list[tuple[str, ...]] = []
        self.pieces: list[tuple[Any, ...]] = []
        self.filtered = 0
        self.sequel_runs: list[tuple[Any, ...]] = []
        self.sequel_picks: list[tuple[Any, ...]] = []
        self.sequels_met = 0
        self.unwanted = dict.fromkeys(SpireGame, 0)

    def add_file(self, file: RunFile) -> None:
        runs, skipped, filtered = len(self.runs), len(self.skipped), self.filtered
        sequels_met = self.sequels_met
        self._add_runs(file)
        if self.sequels_met > sequels_met:  # their runs are stored apart, so a piece could outlive them
            return
        reasons = [reason for *_, reason, _ in self.skipped[skipped:]]
        if (piece := piece_id(file, self._filters)) and (len(self.runs) > runs or self.filtered > filtered):
            self.pieces.append((piece, len(self.runs) - runs, reasons, self.filtered - filtered))

    def _add_runs(self, file: RunFile) -> None:
        if isinstance(file.content, SkipError):
            self._skip(file, file.content, f"{file.source}/{PurePath(file.path).name}".encode(errors="replace"))
            return
        try:
            for number, text in enumerate(texts_of_runs(file.content), 1):
                try:
                    self._add_text(text, file.source)
                except SkipError as error:
                    self._skip(file, error, text, number)
        except SkipError as error:
            self._skip(file, error, file.content)

    def _add_text(self, text: bytes, source: str) -> None:
        try:
            record = read_record(text)
        except SequelRunError as sequel:
            self.sequels_met += 1
            if self._filters.game is SpireGame.FIRST:
                self.unwanted[SpireGame.SECOND] += 1
            else:
                self._add_sequel_run(sequel_record.read_record(sequel.run), source)
            return
        if self._filters.game is SpireGame.SECOND:
            self.unwanted[SpireGame.FIRST] += 1
        else:
            self._add_run(record, source)

    def _add_sequel_run(self, record: sequel_record.Record, source: str) -> None:
        outcome = sequel_tables.outcome_of(record, source)
        if not self._filters.accepts_sequel(outcome):
            self.filtered += 1
            return
        run, picks = sequel_tables.rows_of(record, outcome)
        self.sequel_runs.append(run)
        self.sequel_picks += picks

    def _add_run(self, record: RunRecord, source: str) -> None:
        encoded = msgspec.msgpack.encode(record)
        fights = record.damage_taken
        outcome = Outcome(
            record.play_id or digest(encoded),
            source,
            record.character_chosen,
            record.ascension_level,
            record.victory,
            record.victory and bool(fights) and fights[-1].enemies == "The Heart",
            record.floor_reached,
            None if record.victory else record.killed_by or None,
            record.timestamp,
            record.build_version,
            record.seed,
        )
        if not self._filters.accepts(outcome):
            self.filtered += 1
            return
        picks, exact, exact_from_log = rebuild(record)
        self.runs.append((*outcome, exact, exact_from_log, len(picks), encoded))
        self.picks += picks

    def _skip(self, file: RunFile, error: SkipError, content: bytes, number: int = 1) -> None:
        place = f", run {number}" if number > 1 else ""
        if self._strict and error.reason in REMEDIES:
            raise InputError(f"{file.path}{place}: {error.detail}. {REMEDIES[error.reason]}")
        name = printable(PurePath(file.path).name) + place
        self.skipped.append((digest(content), file.source, name, error.reason.value, error.detail))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _frame(rows: Sequence[tuple[Any, ...]], schema: pl.Schema) -> pl.DataFrame:
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    return pl.DataFrame(
        [pl.Series(name, cells, kind) for (name, kind), cells in zip(schema.items(), columns, strict=True)]
    )
