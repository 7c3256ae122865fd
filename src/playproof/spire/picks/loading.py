"""From an ENGINE on the command line to the engine itself."""

from collections.abc import Sequence

from playproof.base.errors import InputError, unknown_name
from playproof.base.plugins import is_plugin, load_plugin, running_plugin
from playproof.spire.content.characters import Character
from playproof.spire.picks.baselines import AlwaysSkip, RandomPicks
from playproof.spire.picks.choosing import checked_scores
from playproof.spire.picks.published import BOTTLED, SPIRECOMM
from playproof.spire.situation import PickEngine, Situation

_SILENT_LISTS = {"bottled": BOTTLED, "spirecomm": SPIRECOMM}
BUILT_IN: dict[str, PickEngine] = {**_SILENT_LISTS, "random": RandomPicks(), "skip": AlwaysSkip()}


def load_engine(spec: str, character: Character | None = None) -> PickEngine:
    """The engine that `spec` names: a built-in name, a CSV list, a model file or `file.py:Name`.

    Given a `character`, it refuses an engine made for another.
    """
    name = spec.casefold()
    if name in _SILENT_LISTS and character not in (None, Character.SILENT):
        raise InputError(f"{spec} ranks the Silent's cards only. Use your own list or a trained model.")
    if name in BUILT_IN:
        return BUILT_IN[name]
    if is_plugin(spec):
        return OwnEngine(spec)
    raise unknown_name("engine", spec, BUILT_IN)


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
