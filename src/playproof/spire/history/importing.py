"""Adding runs to a store."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from playproof.base.files import expand, refuse_overwrite
from playproof.base.workers import progress
from playproof.spire.history.filters import Filters
from playproof.spire.history.finding import RunFile, find, size_on_disk
from playproof.spire.history.reading import Seen, new_runs, read_batches
from playproof.spire.history.skips import REMEDIES, Counts, Reason, nothing_usable
from playproof.spire.history.store import Store, opened_to_write
from playproof.spire.history.tables import Batch, piece_id
from playproof.spire.series import SpireGame

PART_RUNS = 10_000
_RUNS_A_PIECE_COUNTS_FOR = 100


def import_runs(
    sources: Sequence[str | Path],
    folder: Path,
    filters: Filters | None = None,
    *,
    jobs: int | None = 1,
    strict: bool = False,
    on_wait: Callable[[], None] = lambda: None,
) -> Counts:
    """Add the runs in `sources` that the store in `folder` lacks, and count them and all the rest."""
    filters, counts = filters or Filters(), Counts()
    paths = expand(sources)
    refuse_overwrite(folder, paths)
    with opened_to_write(folder, on_wait) as store, progress("Importing", size_on_disk(paths)) as advance:
        stored, stored_skips = Seen(), Seen()
        for part in store.parts():
            stored.add(store.table(part, "runs", "id")["id"])
            stored_skips.add(store.table(part, "skipped", "id")["id"])
        for part in store.parts(SpireGame.SECOND):
            stored.add(store.table(part, "runs", "id")["id"])

        found = _not_yet_read(find(paths, advance), store, None if strict else filters, counts)
        by_game: dict[SpireGame, list[Batch]] = {}
        for batch in new_runs(
            read_batches(found, filters, jobs, strict, both_games=True), filters.last, counts, stored
        ):
            pending = by_game.setdefault(batch.game, [])
            news = replace(batch, skipped=batch.skipped.filter(stored_skips.add(batch.skipped["id"])))
            if _size(news):
                pending.append(news)
            if sum(map(_size, pending)) >= PART_RUNS:
                store.append(Batch.joined(pending))
                pending.clear()
        if not counts.runs and not counts.duplicates and counts.skipped.keys() <= {*REMEDIES, Reason.OTHER_FILE}:
            raise nothing_usable(sources, counts)
        for pending in filter(None, by_game.values()):
            store.append(Batch.joined(pending))
    return counts


def _size(batch: Batch) -> int:
    """Pieces count as runs do, so that an import that keeps few of its runs still saves its progress."""
    return len(batch.runs) + len(batch.skipped) + _RUNS_A_PIECE_COUNTS_FOR * len(batch.pieces)


def _not_yet_read(
    found: Iterable[RunFile | Path], store: Store, filters: Filters | None, counts: Counts
) -> Iterator[RunFile | Path]:
    """Pass over the store itself and, counting what they held, the pieces that it took in with the same filters."""
    pieces = {piece: held for part in store.parts() for piece, *held in store.table(part, "pieces").iter_rows()}
    for item in found:
        if isinstance(item, Path):
            if not item.samefile(store.folder):
                yield item
        elif pieces and filters and (piece := piece_id(item, filters)) in pieces:
            runs, reasons, filtered = pieces[piece]
            counts.duplicates += runs
            counts.skipped.update(reasons + [Reason.FILTERED.value] * filtered)
        else:
            yield item
