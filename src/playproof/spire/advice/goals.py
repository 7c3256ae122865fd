"""What counts as a win: the Act 3 boss, or the Heart."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from playproof.spire.advice.routes import rooms_ahead
from playproof.spire.content.acts import LAST_ACT, TOP_ASCENSION
from playproof.spire.run.decisions import item_of
from playproof.spire.run.map import Room
from playproof.spire.run.outcomes import GainKey
from playproof.spire.run.state import Key
from playproof.spire.run.view import View

ACT_3 = LAST_ACT - 1
LAST_CHANCES = {Key.SAPPHIRE: 43, Key.EMERALD: 48, Key.RUBY: 49}  # the floors of the last chest, elite and rest site


class Goal(NamedTuple):
    acts: int
    why: str = ""

    @property
    def name(self) -> str:
        return "the Heart" if self.acts == LAST_ACT else f"the Act {self.acts} boss"

    def __str__(self) -> str:
        return f"{self.name} as the goal ({self.why})" if self.why else f"{self.name} as the goal"


def goal_by_keys(keys: Collection[Key]) -> Goal:
    """Of a player who has named none."""
    return Goal(LAST_ACT, "a key is held") if keys else Goal(ACT_3)


def usual_goal(ascension: int, keys: Collection[Key] = (), *, knows_the_heart: bool) -> Goal:
    """The same, for a save or a run file. `knows_the_heart` is of the engine that advises."""
    if ascension == TOP_ASCENSION and knows_the_heart and not keys:
        return Goal(LAST_ACT, f"as is usual at Ascension {TOP_ASCENSION}")
    return goal_by_keys(keys)


def keys_out_of_reach(view: View) -> list[Key]:
    """Those that are not held, and that neither the present room nor any after it can give."""
    if view.act < ACT_3:
        return []
    lost = {key for key, floor in LAST_CHANCES.items() if view.floor > floor}
    if view.room is Room.TREASURE:  # a ? room can hold a chest
        lost.discard(Key.SAPPHIRE)
    if view.map.rows and not any(room and room.burning for room in (view.node, *rooms_ahead(view))):
        lost.add(Key.EMERALD)
    return [key for key in Key if key in lost - view.keys]


def with_the_other_keys(view: View) -> View:
    """Where the keys are not known. A run that is still for the Heart in Act 3 has seen to those not on offer."""
    on_offer = {item.key for item in map(item_of, view.options) if isinstance(item, GainKey)}
    return replace(view, keys=frozenset(Key) - on_offer)
