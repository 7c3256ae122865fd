"""Playing every contestant on the same seeds, and the results file that lets the work be reused and resumed."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from playproof.base.errors import InputError
from playproof.base.files import read_text, written_aside
from playproof.base.workers import Workers, cut, progress

FORMAT = "playproof-results"
VERSION = 1

Value = bool | int | float | str | None
Play = Callable[[str, range], Mapping[str, Sequence[Value]]]


@dataclass
class Results:
    """What each player did on each seed, as columns such as `won` and `floor`."""

    seeds: range
    players: dict[str, dict[str, list[Any]]]
    reused: int = 0  # runs that came from the results file

    def column(self, name: str) -> dict[str, list[Any]]:
        """One column for every player, as `compare` takes it."""
        return {player: columns[name] for player, columns in self.players.items()}

    def differed(self, name: str) -> list[int]:
        """The seeds on which the players were not all alike in this column."""
        rows = zip(self.seeds, *self.column(name).values(), strict=True)
        return [seed for seed, *values in rows if len(set(values)) > 1]


def play_seeds(
    play: Play,
    players: Mapping[str, str],
    seeds: range,
    *,
    block_size: int,
    jobs: int | Workers | None = None,
    until: Callable[[Results], bool] | None = None,
    save: Path | None = None,
    settings: Mapping[str, Value] | None = None,
) -> Results:
    """Call `play(name, block)` for every player and block of seeds. It returns columns with one plain value a seed.

    `players` maps each name to a fingerprint that changes whenever its play could, and `settings` holds all else that
    results depend on: `save` reuses a block only when both match. Play stops early once `until` is true of the results.
    """
    store = _Store(save, dict(settings or {}))
    blocks = cut(seeds, block_size)
    missing = [(name, block) for block in blocks for name in players if not store.get(name, players[name], block)]
    results = Results(seeds[:0], {name: {} for name in players})
    next_look = 0.0
    with ExitStack() as stack:
        stack.callback(store.write, results)
        workers = jobs if isinstance(jobs, Workers) else stack.enter_context(Workers(jobs))
        played = stack.enter_context(closing(workers.run(partial(_play_one, play), missing)))
        advance = stack.enter_context(progress("Playing", len(seeds) * len(players)))
        for block in blocks:
            finished = {}
            for name, fingerprint in players.items():
                if saved := store.get(name, fingerprint, block):
                    results.reused += len(block)
                finished[name] = saved or store.add(_Block(name, fingerprint, block.start, len(block), next(played)))
                advance(len(block))
            for name, part in finished.items():
                for column, values in part.columns.items():
                    results.players[name].setdefault(column, []).extend(values)
            results.seeds = range(seeds.start, block.stop)
            store.write_if_due(results)
            if until and len(results.seeds) >= next_look:
                next_look = 1.05 * len(results.seeds)  # a look reads every result, so their number must grow slowly
                if until(results):
                    break
    return results


def _play_one(play: Play, work: tuple[str, range]) -> dict[str, list[Value]]:
    return {column: list(values) for column, values in play(*work).items()}


class _Block(msgspec.Struct):
    player: str
    fingerprint: str
    first_seed: int
    seeds: int
    columns: dict[str, list[Value]]

    def __post_init__(self) -> None:
        if any(len(values) != self.seeds for values in self.columns.values()):
            raise ValueError("a column does not have one value a seed")


class _Header(msgspec.Struct):
    format: str
    version: int


class _File(_Header):
    settings: dict[str, Value]
    differed: dict[str, list[int]]
    blocks: list[_Block]


class _Store:
    """The results file. Blocks of other players and seeds stay in it."""

    def __init__(self, path: Path | None, settings: dict[str, Value]) -> None:
        self.path, self.settings = path, settings
        self.blocks: dict[tuple[str, str, int, int], _Block] = {}
        self.due = 0.0
        for block in _read(path, settings) if path and path.exists() else []:
            self.add(block)

    def get(self, player: str, fingerprint: str, seeds: range) -> _Block | None:
        return self.blocks.get((player, fingerprint, seeds.start, len(seeds)))

    def add(self, block: _Block) -> _Block:
        self.blocks[block.player, block.fingerprint, block.first_seed, block.seeds] = block
        return block

    def write_if_due(self, results: Results) -> None:
        started = time.monotonic()
        if started >= self.due:
            self.write(results)
            self.due = started + 20 * (time.monotonic() - started)  # saving takes a twentieth of the time at most

    def write(self, results: Results) -> None:
        if self.path and self.blocks:
            differed = {column: results.differed(column) for column in next(iter(results.players.values()))}
            content = _File(FORMAT, VERSION, self.settings, differed, list(self.blocks.values()))
            with written_aside(self.path) as scratch:
                scratch.write_bytes(msgspec.json.encode(content))


def _read(path: Path, settings: dict[str, Value]) -> list[_Block]:
    text = read_text(path)
    try:
        header = msgspec.json.decode(text, type=_Header)
        if header.format != FORMAT:
            raise msgspec.ValidationError(f"its format is {header.format!r}")
        if header.version > VERSION:
            raise InputError(f"{path}: results format {header.version} is newer than {VERSION}. Upgrade playproof.")
        content = msgspec.json.decode(text, type=_File)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: not a results file, or a damaged one ({error}). Save to another file.") from error
    for key in sorted(settings.keys() | content.settings.keys()):
        if settings.get(key) != content.settings.get(key):
            raise InputError(
                f"{path}: these results were played with {key} {content.settings.get(key)}, not {settings.get(key)}. "
                "Save to another file."
            )
    return content.blocks
