"""The report: one offline HTML page."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from playproof import __version__
from playproof.base.files import write_text
from playproof.report.blocks import Block, Section
from playproof.report.terminal import CONTROL_CHARACTERS

_ACCOUNT_ID = re.compile(r"\d{17}|(?<=userdata/)\d+")  # a Steam id, and the short form that names Steam's own folders


@dataclass(frozen=True)
class Report:
    title: str
    verdict: str
    sections: Sequence[Section]
    method: Sequence[Block]
    command: Sequence[object]  # the words after `playproof`

    def html(self) -> str:
        import jinja2

        environment = jinja2.Environment(
            autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        template = environment.from_string((files(__package__) / "page.html").read_text(encoding="utf-8"))
        page = template.render(report=self, runs=_runs, command=_command_line(self.command), version=__version__)
        return CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", page)

    def write(self, path: Path) -> Path:
        write_text(path, self.html())
        return path


def public_path(path: str | Path) -> str:
    """A path as a report or model may hold it: without the home folder or an account id."""
    path = Path(path)
    if path.is_absolute():
        if path.is_relative_to(Path.cwd()) and not Path.home().is_relative_to(Path.cwd()):
            path = path.relative_to(Path.cwd())
        elif path.is_relative_to(Path.home()):
            path = "~" / path.relative_to(Path.home())
        else:
            path = Path(path.name)
    elif ".." in path.parts and Path.home().name in path.parts:
        return public_path(path.resolve())
    return _ACCOUNT_ID.sub("ACCOUNT", path.as_posix())


def _command_line(words: Sequence[object]) -> str:
    def shown(word: object) -> str:
        parts = Path(str(word)).parts
        is_path = isinstance(word, Path) or Path(str(word)).is_absolute() or ".." in parts or _names_account(parts)
        text = public_path(str(word)) if is_path else str(word).replace(str(Path.home() / "_")[:-1], "~/")
        return "~/" + shlex.quote(text[2:]) if text.startswith("~/") else shlex.quote(text)

    return " ".join(["playproof", *map(shown, words)])


def _names_account(parts: Sequence[str]) -> bool:
    """A number that stands alone is a seed or a count."""
    return len(parts) > 1 and _ACCOUNT_ID.search("/".join(parts)) is not None


def _runs(blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    """Neighbouring blocks of one kind, with the kind's name."""
    by_kind = groupby(blocks, lambda block: "prose" if isinstance(block, str) else type(block).__name__)
    return [(kind, list(run)) for kind, run in by_kind]
