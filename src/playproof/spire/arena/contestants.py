"""A contestant: a pick engine, and perhaps a combat player or a policy of its own."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TypeVar

import playproof
from playproof.base.errors import InputError, unknown_name
from playproof.base.files import user_path
from playproof.base.plugins import is_plugin, load_plugin
from playproof.judge.comparison import told_apart
from playproof.report import public_path
from playproof.spire.content.characters import Character
from playproof.spire.host.bots import TIMEOUT, Bot, is_bot, load_bot
from playproof.spire.picks import load_engine
from playproof.spire.situation import PickEngine

EFFORTS = ("fast", "default", "strong")
_PARTS = ("combat", "policy")
_PART = re.compile(r"\+([A-Za-z]+)=")


@dataclass(frozen=True)
class Contestant:
    """What is left as None is the same for everyone in the match."""

    name: str
    engine: PickEngine
    combat: str | None = None  # one of `EFFORTS`, or file.py:Name
    policy: str | None = None  # file.py:Name
    files: tuple[Path, ...] = ()  # that it was loaded from


Entrant = Contestant | Bot
_Named = TypeVar("_Named", Contestant, Entrant)


def fingerprint(entrant: Entrant) -> str:
    """Changes whenever its play could, so that saved results are never stale."""
    digest = hashlib.sha256(_code_digest())
    if isinstance(entrant, Bot):
        digest.update(repr((entrant.words, entrant.folder, entrant.timeout)).encode())
    for path in entrant.files:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def load_contestants(specs: Sequence[str], character: Character) -> list[Contestant]:
    """From `ENGINE[+combat=PLAYER][+policy=POLICY]`. One that is given twice gets a number after its name."""
    return _told_apart([_load(spec, character) for spec in specs])


def load_entrants(specs: Sequence[str], character: Character, bot_timeout: float = TIMEOUT) -> list[Entrant]:
    """As `load_contestants`, and also from `bot:COMMAND[+folder=DIR]`."""
    entrants = [load_bot(spec, bot_timeout) if is_bot(spec) else _load(spec, character) for spec in specs]
    return _told_apart(entrants)


def _load(spec: str, character: Character) -> Contestant:
    engine, parts = _split(spec)
    name = "+".join([public_path(engine), *(f"{part}={public_path(text)}" for part, text in parts.items())])
    files = tuple(path for text in (engine, *parts.values()) if (path := _file_of(text)).is_file())
    return Contestant(name, load_engine(engine, character), parts.get("combat"), parts.get("policy"), files)


def _told_apart(entrants: list[_Named]) -> list[_Named]:
    names = told_apart(entrant.name for entrant in entrants)
    return [replace(entrant, name=name) for entrant, name in zip(entrants, names, strict=True)]


def _split(spec: str) -> tuple[str, dict[str, str]]:
    engine, *rest = [spec] if user_path(spec).is_file() else _PART.split(spec)
    if not engine:
        raise InputError(f"{spec!r}: names no pick engine. Start with one, as in bottled{spec}.")
    parts: dict[str, str] = {}
    for part, text in zip(map(str.lower, rest[::2]), rest[1::2], strict=True):
        if part not in _PARTS:
            raise InputError(f"{spec}: {unknown_name('part', part, _PARTS)}")
        if part in parts:
            raise InputError(f"{spec}: has two of {part}=. Keep one.")
        parts[part] = _checked(part, text)
    return engine, parts


def _checked(part: str, text: str) -> str:
    if is_plugin(text):
        if not callable(getattr(load_plugin(text), "choose", None)):
            raise InputError(f"{text}: has no choose() method, so it cannot be a {part}=. See docs/spire-compare.md.")
        return text
    if part == "combat" and text.lower() in EFFORTS:
        return text.lower()
    choices = f"{', '.join(EFFORTS)} or " * (part == "combat")
    raise InputError(f"{part}={text}: not known. Give {choices}your own code as file.py:Name.")


def _file_of(text: str) -> Path:
    return user_path(text.rpartition(":")[0] if is_plugin(text) else text)


@cache
def _code_digest() -> bytes:
    package = Path(playproof.__file__).parent
    sources = sorted(path for folder in ("spire", "learn") for path in (package / folder).rglob("*.*"))
    sources = [path for path in sources if path.suffix in (".py", ".safetensors", ".model")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()
