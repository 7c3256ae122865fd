"""Dense layers, written once: trained with `jax.numpy` and played with NumPy."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any
"""A NumPy or JAX array, whichever `xp` makes."""

Params: TypeAlias = dict[str, Array]


def initial(sizes: Sequence[int], rng: np.random.Generator, prefix: str = "") -> Params:
    """He-uniform weights and zero biases for layers of `sizes`, inputs first. Prefixes keep several networks apart."""
    params = {}
    for layer, (inputs, outputs) in enumerate(pairwise(sizes)):
        limit = np.sqrt(6 / inputs)
        params[f"{prefix}weight{layer}"] = rng.uniform(-limit, limit, (inputs, outputs)).astype(np.float32)
        params[f"{prefix}bias{layer}"] = np.zeros(outputs, np.float32)
    return params


def forward(params: Mapping[str, Array], inputs: Array, xp: ModuleType = np, prefix: str = "") -> Array:
    """[..., inputs] to [..., outputs], with ReLU between layers and linear outputs."""
    layer = 0
    while f"{prefix}weight{layer}" in params:
        if layer:
            inputs = xp.where(inputs > 0, inputs, 0)
        inputs = inputs @ params[f"{prefix}weight{layer}"] + params[f"{prefix}bias{layer}"]
        layer += 1
    return inputs


def layer_sizes(params: Mapping[str, Array], prefix: str = "") -> list[int]:
    """The `sizes` that `initial` was given, or nothing if the arrays do not make a network."""
    sizes: list[int] = []
    layer = 0
    while (weight := params.get(f"{prefix}weight{layer}")) is not None:
        bias = params.get(f"{prefix}bias{layer}")
        if weight.ndim != 2 or bias is None or bias.shape != weight.shape[1:]:
            return []
        if sizes and sizes.pop() != weight.shape[0]:
            return []
        sizes += weight.shape
        layer += 1
    return sizes


def count_parameters(params: Mapping[str, Array]) -> int:
    return sum(int(array.size) for array in params.values())
