"""The one error that users are meant to see."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the file, the place, the cause and the remedy, in a line or two."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with its nearest matches."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = [by_folded[match] for match in difflib.get_close_matches(name.casefold(), by_folded, n=3, cutoff=0.5)]
    if nearest:
        return InputError(f"Unknown {kind} {name!r}. Did you mean {' or '.join(map(repr, nearest))}?")
    if len(by_folded) <= 16:
        return InputError(f"Unknown {kind} {name!r}. Choose from {', '.join(by_folded.values())}.")
    return InputError(f"Unknown {kind} {name!r}, and no known {kind} is close to it. Check the spelling.")
