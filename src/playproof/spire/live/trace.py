"""A trace: one JSON object a line, holding every message from the game and every command sent to it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec import Struct

from playproof.base.errors import InputError
from playproof.spire.live.messages import Message

SCHEMA = 1


class Entry(Struct, frozen=True, omit_defaults=True):
    """A line. Its `type` is `action` with a command, `state` or `error` with a message, or else `metadata`."""

    type: str
    command: str | None = None
    message: Message | None = None
    schema: int | None = None


class Exchange(NamedTuple):
    line: int  # of the message, or of a command that got none
    command: str | None  # None when the game spoke unasked
    reply: Message | None


_DECODER = msgspec.json.Decoder(Entry)
_ENTRY_TYPE = re.compile(r'"type"\s*:\s*"(?:metadata|action|state|error)"')


def is_trace(text: str) -> bool:
    return _ENTRY_TYPE.search(text) is not None


def exchanges(text: str, source: str) -> Iterator[Exchange]:
    """Each command with the message that followed it. A last line that a kill cut short counts as never written."""
    waiting: Exchange | None = None
    for number, entry in _entries(text, source):
        if entry.command is not None:
            if waiting:
                yield waiting
            waiting = Exchange(number, entry.command, None)
        elif entry.message:
            yield Exchange(number, waiting.command if waiting else None, entry.message)
            waiting = None
    if waiting:
        yield waiting


def _entries(text: str, source: str) -> Iterator[tuple[int, Entry]]:
    lines = re.split(r"\r\n?|\n", text)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = _DECODER.decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            if number == len(lines) and "truncated" in str(error):
                return
            raise InputError(f"{source}, line {number}: not a line of a trace ({error}). Mend or remove it.") from error
        if (entry.schema or SCHEMA) > SCHEMA:
            raise InputError(f"{source}: a trace of version {entry.schema}, newer than {SCHEMA}. Upgrade playproof.")
        yield number, entry
