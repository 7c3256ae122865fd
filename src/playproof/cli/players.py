"""The PLAYER arguments of the small games."""

from collections.abc import Iterable
from pathlib import Path

from playproof.base.files import expand, user_path
from playproof.base.plugins import is_plugin


def expand_players(specs: Iterable[str]) -> list[str]:
    """With `*.model` expanded, which Windows shells leave alone."""
    return [str(found) for spec in specs for found in (expand([spec]) if "*" in spec else [spec])]


def player_files(specs: Iterable[str]) -> list[Path]:
    """The files that they may name, which no output must replace."""
    return [user_path(spec.rpartition(":")[0] if is_plugin(spec) else spec) for spec in specs]
