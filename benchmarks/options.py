"""What the command line tells the parts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from playproof.base.errors import InputError

SHARED = Path(__file__).resolve().parents[2] / "shared" / "spire"


@dataclass(frozen=True, kw_only=True)
class Options:
    """`python -m benchmarks --help` explains each."""

    peers: dict[str, str] = field(default_factory=dict)
    """By flag: the program or the interpreter that was given."""
    runs: Sequence[Path] = ()
    scale: float = 1.0
    rounds: int | None = None
    jobs: int | None = None
    save: Path | None = None
    first: int = 0
    model: Path | None = None

    def sized(self, usual: int, least: int = 1) -> int:
        return max(least, round(usual * self.scale))

    def sources(self, usual: str) -> list[Path]:
        """The recorded runs to read: those given, or else this folder of the shared data."""
        paths = list(self.runs or [SHARED / usual])
        for path in paths:
            if not path.exists():
                raise InputError(f"{path}: does not exist. Give recorded runs with --runs.")
        return paths

    def source(self, usual: str) -> Path:
        """As `sources`, for a part that reads one folder."""
        folder, *others = self.sources(usual)
        if others or not folder.is_dir():
            raise InputError("This part reads one folder. Give --runs just that.")
        return folder
