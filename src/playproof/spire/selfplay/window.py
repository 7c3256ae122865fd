"""The folder of shards, in which players and trainer meet. Only the latest are kept, and few are ever in memory."""

import math
from pathlib import Path

import numpy as np

from playproof.spire.selfplay.settings import Settings
from playproof.spire.selfplay.shards import Shard, load_shard, save_shard


class Window:
    def __init__(self, output: Path, settings: Settings) -> None:
        self._folder, self._settings = output.with_name(f"{output.name}.shards"), settings

    def write(self, number: int, shard: Shard) -> None:
        save_shard(shard, self._path(number))

    def sample(self, newest: int, runs: int, rng: np.random.Generator) -> Shard | None:
        """That shard and some before it, for a model of so many `runs`. Any that have been deleted are done without."""
        settings = self._settings
        replayed = settings.replayed_shards if runs < settings.late_replay_runs else settings.late_replayed_shards
        older = [number for number in self._numbers(newest) if number < newest and self._path(number).exists()]
        drawn = rng.permutation(older)[:replayed].tolist()
        paths = [path for path in map(self._path, [newest, *drawn]) if path.exists()]
        return Shard.joined([load_shard(path) for path in paths]) if paths else None

    def tidy(self, newest: int) -> None:
        for number in range(self._numbers(newest).start):
            self._path(number).unlink(missing_ok=True)

    def _numbers(self, newest: int) -> range:
        size = max(self._settings.smallest_window, math.ceil(self._settings.window_share * newest))
        return range(max(0, newest - size), newest + 1)

    def _path(self, number: int) -> Path:
        return self._folder / f"{number:06}.shard"
