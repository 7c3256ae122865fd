"""From an ENGINE on the command line to the engine itself."""

import os
from collections.abc import Sequence
from pathlib import Path

from playproof.base.errors import InputError, unknown_name
from playproof.base.files import user_path
from playproof.base.plugins import is_plugin, load_plugin, running_plugin
from playproof.spire.content.characters import SIMULATED, Character
from playproof.spire.picks.baselines import AlwaysSkip, RandomPicks
from playproof.spire.picks.choosing import checked_scores
from playproof.spire.picks.kinds import ModelKind
from playproof.spire.picks.published import BOTTLED, SPIRECOMM
from playproof.spire.picks.rule_of_thumb import rule_of_thumb
from playproof.spire.situation import PickEngine, Situation

_SILENT_LISTS = {"bottled": BOTTLED, "spirecomm": SPIRECOMM}
RULE_OF_THUMB = "rule-of-thumb"
_FIXED: dict[str, PickEngine] = {**_SILENT_LISTS, "random": RandomPicks(), "skip": AlwaysSkip()}
BUILT_IN = (*_FIXED, RULE_OF_THUMB)
_FORMS = f"{', '.join(BUILT_IN)}, a CSV list, a model file or file.py:Name"


def load_engine(spec: str, character: Character | None = None) -> PickEngine:
    """The engine that `spec` names: a built-in name, a CSV list, a model file or `file.py:Name`.

    Given a `character`, it refuses an engine made for another.
    """
    name = spec.casefold()
    if name in _SILENT_LISTS and character not in (None, Character.SILENT):
        raise InputError(f"{spec} ranks the Silent's cards only. Use {RULE_OF_THUMB}, your own list or a model.")
    if name in _FIXED:
        return _FIXED[name]
    if name == RULE_OF_THUMB:
        if character not in (None, *SIMULATED):
            raise InputError(f"{spec} ranks the Silent's and the Ironclad's cards only. Use your own list or a model.")
        return rule_of_thumb(character or Character.SILENT)
    if is_plugin(spec):
        return OwnEngine(spec)
    path = user_path(spec)
    if os.path.isdir(path):  # noqa: PTH112 (unlike Path's, it never raises)
        raise InputError(f"{spec}: this is a folder. An ENGINE is {_FORMS}.")
    if os.path.exists(path):  # noqa: PTH110
        return _read_engine(path, character)
    if path.suffix or path.name != spec:
        raise InputError(f"{spec}: no such file. An ENGINE is {_FORMS}.")
    if name in list(ModelKind):
        raise InputError(
            f"{spec} is a kind of model, which has to be trained first."
            f" Run `playproof spire train SOURCE --model {name} -o FILE`, and give that FILE."
        )
    raise unknown_name("engine", spec, BUILT_IN)


def _read_engine(path: Path, character: Character | None) -> PickEngine:
    from playproof.spire.picks.list_file import read_list
    from playproof.spire.picks.models import read_model

    if path.suffix.lower() in (".run", ".gz", ".zip", ".parquet"):
        raise InputError(f"{path}: this looks like runs, and the ENGINE comes before them. It is {_FORMS}.")
    if not _is_model(path):
        return read_list(path, character)
    engine = read_model(path)
    if character not in (None, engine.character):
        name = engine.character.name
        raise InputError(f"{path}: this model is for the {name.title()}. Add --character {name.lower()}.")
    return engine


def _is_model(path: Path) -> bool:
    """By its name, or by its start: eight bytes that give the length of a JSON header, and then that header."""
    try:
        with path.open("rb") as file:
            start = file.read(9)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Give a readable file.") from error
    return start[4:] == b"\0\0\0\0{" or path.suffix.lower() in (".model", ".safetensors")


class OwnEngine:
    """The user's `file.py:Name`. It pickles as that name, so a spawned worker loads the file for itself."""

    def __init__(self, spec: str) -> None:
        self.spec = spec
        engine = load_plugin(spec)
        if not isinstance(engine, PickEngine):
            raise InputError(f"{spec}: has no score(situations) method. See examples/own_engine.py.")
        self._engine = engine

    def __reduce__(self) -> tuple[type["OwnEngine"], tuple[str]]:
        return OwnEngine, (self.spec,)

    def score(self, situations: Sequence[Situation]) -> list[list[float]]:
        with running_plugin(self.spec):
            return checked_scores(self.spec, self._engine.score(situations), situations)
