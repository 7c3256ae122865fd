"""Model files: weights and their description in one safetensors file, whose loading runs no code."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from playproof.base.errors import InputError
from playproof.base.files import written_aside
from playproof.learn.dense import Params

FORMAT_VERSION = 1
MAX_MODEL_BYTES = 256 * 2**20
_KEY = "playproof"


@dataclass(frozen=True, kw_only=True)
class Model:
    game: str
    kind: str
    params: Params = field(repr=False)
    rules_version: int = 1
    """Of the game's rules and features when the model was made."""
    vocabulary: dict[str, list[str]] = field(default_factory=dict)
    """What the rows of the weights stand for, such as {"cards": [...]}."""
    settings: dict[str, Any] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    """A summary of what it learnt from: counts and scores, never paths."""


def save_model(model: Model, path: Path) -> None:
    description = {item.name: getattr(model, item.name) for item in fields(model) if item.name != "params"}
    text = msgspec.json.encode({"format_version": FORMAT_VERSION, **description}, enc_hook=_plain).decode()
    arrays = {name: np.asarray(array, order="C") for name, array in model.params.items()}
    _refuse_non_finite(arrays, path)
    with written_aside(path) as scratch:
        scratch.write_bytes(save(arrays, {_KEY: text}))


def load_model(path: Path, game: str, *, rules_version: int | None = None) -> Model:
    """The model in `path`, which must be for `game`, and for rules no newer than `rules_version` if that is given."""
    try:
        if path.stat().st_size > MAX_MODEL_BYTES:
            raise InputError(
                f"{path}: larger than the limit of {MAX_MODEL_BYTES >> 20} MiB for a model. Check the path."
            )
        with safe_open(path, framework="numpy") as file:
            description = msgspec.json.decode((file.metadata() or {})[_KEY])
            _refuse_newer("model format", description["format_version"], FORMAT_VERSION, path)
            model = msgspec.convert({**description, "params": {}}, Model)
            model.params.update({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else error.strerror or error
        raise InputError(f"{path}: cannot be read ({cause}). Give a model file.") from error
    except (SafetensorError, msgspec.MsgspecError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: not a playproof model, or damaged or cut short. Copy or train it again.") from error
    if model.game != game:
        raise InputError(f"{path}: this model is for {model.game}, not {game}. Give a {game} model.")
    if rules_version is not None:
        _refuse_newer("rules", model.rules_version, rules_version, path)
    _refuse_non_finite(model.params, path)
    return model


def _refuse_newer(what: str, version: int, known: int, path: Path) -> None:
    if version > known:
        raise InputError(f"{path}: has {what} version {version}, and this playproof knows {known}. Upgrade playproof.")


def _refuse_non_finite(params: Params, path: Path) -> None:
    for name, array in params.items():
        if not np.isfinite(array).all():
            raise InputError(f"{path}: the weights {name!r} hold NaN or infinity. Train the model again.")


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise NotImplementedError(f"A model's description cannot hold a {type(value).__name__}.")
