"""Ways to damage a model file that leave it valid safetensors, so that they reach each game's own checks."""

import json

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

JUNK = [None, -1, 0, 10**12, 1e308, "", "?", [], [[]], ["?"], [10**9, 10**9], {}]
ARRAY_CHANGES = {
    "left out": lambda array: None,
    "one number": lambda array: np.ones((), array.dtype),
    "one row": lambda array: np.atleast_1d(array)[:1],
    "no row": lambda array: np.atleast_1d(array)[:0],
    "a row short": lambda array: np.atleast_1d(array)[:-1],
    "a column short": lambda array: np.atleast_1d(array)[..., :-1],
    "another axis": lambda array: array[None],
    "transposed": np.transpose,
    "flags": lambda array: array > 0,
    "negative whole numbers": lambda array: np.full(array.shape, -9, np.int8),
    "fractions": lambda array: np.full(array.shape, 0.5),
    "complex": lambda array: array.astype(np.complex64),
    "vast": lambda array: np.full(array.shape, 3e38, np.float32),
}


def parts_of(path):
    with safe_open(path, framework="numpy") as file:
        return json.loads(file.metadata()["playproof"]), {name: file.get_tensor(name) for name in sorted(file.keys())}


def model_bytes(description, arrays):
    text = description if isinstance(description, str) else json.dumps(description)
    return save(
        {name: np.array(one, order="C") for name, one in arrays.items() if one is not None}, {"playproof": text}
    )


def damages(path):
    """Each as its name, its description and its arrays."""
    description, arrays = parts_of(path)
    for name, array in arrays.items():
        for how, change in ARRAY_CHANGES.items():
            yield f"{name}: {how}", description, arrays | {name: change(array)}
    for place, changed in _changed(description):
        yield place, changed, arrays


def _changed(value):
    for junk in JUNK:
        yield f"= {junk!r}", junk
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"without {key}", {other: one for other, one in value.items() if other != key}
            yield from ((f"{key} {place}", value | {key: changed}) for place, changed in _changed(inner))
    elif isinstance(value, list) and value:
        yield "without its first", value[1:]
        yield "with its first twice", [value[0], *value[:-1]]
        yield from ((f"0 {place}", [changed, *value[1:]]) for place, changed in _changed(value[0]))
