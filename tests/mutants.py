"""Seeded damage to JSON values, for fuzzing all that lies behind a parser."""

import json
from collections import defaultdict

_ODD_NUMBERS = (-(2**31), -1, 0, 1, 2, 5, 17, 51, 57, 300, 40_000, 2**31 - 1, 10**400)
_ODD_TEXTS = ("", " ", "+", "{}", "\x1b[2J", "卡" * 300)


def mutant(value, rng, changes=3):
    """A copy with a few values changed. Most changes keep the type, so that they get past the parser."""
    value = json.loads(json.dumps(value))
    by_key = defaultdict(list)  # so that a field which occurs once is hit as often as a card's
    for name, parent, key in _places(value, ""):
        by_key[name].append((parent, key))
    for _ in range(changes):
        places = by_key[rng.choice(list(by_key))]
        (parent, key), (other, other_key) = rng.choice(places), rng.choice(places)
        parent[key] = _changed(parent[key], other[other_key], rng)
    return value


def _places(value, name):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        own = key if isinstance(key, str) else f"{name}[]"
        yield own, value, key
        yield from _places(item, own)


def _changed(value, relative, rng):
    match value:
        case bool():
            return not value
        case int() | float():
            return rng.choice(_ODD_NUMBERS)
        case str():
            return rng.choice([rng.choice(_ODD_TEXTS), str(relative)])
        case list():
            return rng.choice([[], value[1:], value[:-1], value[::-1], value * 3])
        case dict():
            dropped = rng.choice([None, *value])
            return {key: item for key, item in value.items() if key != dropped}
    return value
