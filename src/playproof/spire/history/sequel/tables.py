"""Runs of Slay the Spire 2 as two tables, the same in memory and in a store. No column holds an account id."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import polars as pl

from playproof.base.privacy import redacted
from playproof.spire.history.sequel.log import SeatLog, decode_logs, encoded_logs
from playproof.spire.history.sequel.offers import NoPick
from playproof.spire.history.sequel.record import SequelRecord, bare_id
from playproof.spire.history.sequel.replay import replay
from playproof.spire.history.sequel.situation import Card, PastOffer, Pick, SequelRun, Situation, Start

Row = tuple[Any, ...]


class SequelSummary(NamedTuple):
    """The columns of the runs table that come straight from the file."""

    id: str
    source: str
    characters: str  # one for each player
    ascension: int
    victory: bool
    floor: int
    timestamp: int
    build: str
    schema: int
    co_op: bool
    abandoned: bool


class LoggedRun(NamedTuple):
    """A run with the floors of one of its players, and their picks."""

    summary: SequelSummary
    log: SeatLog  # empty, from a store that was made before the logs were kept
    run: SequelRun
    deck_exact: bool


NO_PICK_COLUMNS = {f"offers_{reason}": reason.value for reason in NoPick}
RUN_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(("id", "source", "characters"), pl.String()),
        "ascension": pl.Int8(),
        "victory": pl.Boolean(),
        "floor": pl.Int16(),
        "timestamp": pl.Int64(),
        "build": pl.String(),
        "schema": pl.Int32(),
        **dict.fromkeys(("co_op", "abandoned"), pl.Boolean()),
        **dict.fromkeys(("starting_decks", "starting_relics"), pl.List(pl.String())),
        "deck_exact": pl.Boolean(),
        "picks": pl.Int32(),
        **dict.fromkeys(NO_PICK_COLUMNS, pl.Int32()),
        "logs": pl.Binary(),
    }
)
# What stands for the columns that the first stores lack.
LATER_COLUMNS = {
    "co_op": pl.col("characters").str.contains(","),
    "abandoned": pl.lit(value=False),
    "logs": pl.lit(None, pl.Binary()),
}
PICK_COLUMNS = pl.Schema(
    {
        "run": pl.String(),
        "seat": pl.Int8(),
        "character": pl.String(),
        "floor": pl.Int16(),
        **dict.fromkeys(("room", "cards", "taken"), pl.String()),
        **dict.fromkeys(("hp", "max_hp"), pl.Int64()),
        **dict.fromkeys(("relics", "deck"), pl.String()),
    }
)


def summary_of(record: SequelRecord, source: str) -> SequelSummary:
    """The players of a co-op run each have a file of it, and those agree in seed and starting time."""
    return SequelSummary(
        hashlib.sha256(f"{record.seed} {record.start_time}".encode(errors="replace")).hexdigest()[:32],
        source,
        ",".join(bare_id(player.character) for player in record.players),
        record.ascension,
        record.win,
        len(record.points),
        record.start_time + record.run_time,
        redacted(record.build_id[:100]),
        record.schema_version,
        record.co_op,
        record.was_abandoned,
    )


def rows_of(record: SequelRecord, summary: SequelSummary, seats: Collection[int]) -> tuple[Row, list[Row]]:
    """The run's row, and those of the picks made in these seats."""
    left_out: Counter[str] = Counter()
    replays = [replay(record, seat, left_out if seat in seats else Counter()) for seat in range(len(record.players))]
    picks = [(summary.id, seat, *_cells(pick)) for seat in seats for pick in replays[seat].picks]
    decks, relics = [",".join(one.start.deck) for one in replays], [",".join(one.start.relics) for one in replays]
    exact = all(one.exact for one in replays)
    logs = encoded_logs(record, {seat: len(replays[seat].start.deck) for seat in seats})
    return (*summary, decks, relics, exact, len(picks), *(left_out[reason] for reason in NoPick), logs), picks


def runs_of(runs: pl.DataFrame, picks: pl.DataFrame, character: str | None) -> Iterator[SequelRun]:
    """With only that character's picks, if one is given."""
    rows = picks.iter_rows(named=True)
    for run in runs.iter_rows(named=True):
        answered: dict[int, list[tuple[int, PastOffer]]] = {}
        made = []
        for row in islice(rows, run["picks"]):
            if character in (None, row["character"]):
                before = answered.setdefault(row["seat"], [])
                pick = _pick(run, row, tuple(offer for floor, offer in before if floor < row["floor"]))
                before.append((row["floor"], PastOffer(pick.situation.cards, pick.taken)))
                made.append(pick)
        seats = zip(run["characters"].split(","), run["starting_decks"], run["starting_relics"], strict=True)
        starts = [Start(who, run["ascension"], _ids(deck), _ids(relics)) for who, deck, relics in seats]
        yield SequelRun(run["id"], run["source"], [one for one in starts if character in (None, one.character)], made)


def logged_runs_of(runs: pl.DataFrame, picks: pl.DataFrame, character: str | None) -> Iterator[LoggedRun]:
    """Of a co-op run, the first player who may own the file and is that character."""
    seats = (pick["seat"] for pick in picks.iter_rows(named=True))
    for row, run in zip(runs.iter_rows(named=True), runs_of(runs, picks, None), strict=True):
        seated = list(zip(run.picks, seats, strict=False))
        logs = decode_logs(row["logs"]) if row["logs"] else []
        known = [*(log.character for log in logs), *(pick.situation.character for pick in run.picks)]
        whose = character or [*known, run.starts[0].character][0]
        log = next((log for log in logs if log.character == whose), SeatLog(whose, "", [], [], []))
        first = next((seat for pick, seat in seated if pick.situation.character == whose), None)
        own = [pick for pick, seat in seated if seat == first]
        summary = SequelSummary._make(row[name] for name in SequelSummary._fields)
        yield LoggedRun(summary, log, run._replace(picks=own), row["deck_exact"])


def _cells(pick: Pick) -> Row:
    seen, taken = pick
    cards, relics, deck = (",".join(map(str, items)) for items in (seen.cards, seen.relics, seen.deck))
    return seen.character, seen.floor, seen.room, cards, taken and str(taken), seen.hp, seen.max_hp, relics, deck


def _pick(run: dict[str, Any], row: dict[str, Any], earlier: tuple[PastOffer, ...]) -> Pick:
    situation = Situation(
        character=row["character"],
        ascension=run["ascension"],
        co_op=run["co_op"],
        floor=row["floor"],
        room=row["room"],
        hp=row["hp"],
        max_hp=row["max_hp"],
        deck=tuple(map(_card, _ids(row["deck"]))),
        relics=_ids(row["relics"]),
        cards=tuple(map(_card, _ids(row["cards"]))),
        earlier=earlier,
    )
    return Pick(situation, _card(row["taken"]) if row["taken"] else None)


def _ids(cell: str) -> tuple[str, ...]:
    return tuple(cell.split(",")) if cell else ()


_card = cache(Card.parse)
