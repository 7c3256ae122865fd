"""The way up the map: each room on offer as the run model judges it, and where it would go from there."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from playproof.base.text import counted, listed
from playproof.spire.advice import forecasts, scratch
from playproof.spire.advice.answer import MapRoom, Route
from playproof.spire.models.run_model.batch import Batch, judge
from playproof.spire.models.run_model.engine import RunModel
from playproof.spire.models.run_model.lookahead import chance_of
from playproof.spire.run.map import Node, Room
from playproof.spire.run.options import Travel
from playproof.spire.run.state import Key
from playproof.spire.run.view import View

ROOM_NAMES = {
    Room.MONSTER: "monster",
    Room.ELITE: "elite",
    Room.UNKNOWN: "? room",
    Room.REST: "rest site",
    Room.SHOP: "shop",
    Room.TREASURE: "chest",
    Room.BOSS: "boss",
}
_COUNTED = (Room.ELITE, Room.REST, Room.SHOP)
_BEFORE = {Room.MONSTER: "fight", Room.SHOP: "shop", Room.REST: "rest site"}
_WINGS = "WingedGreaves"


def chances_on_entering(model: RunModel, view: View, travels: Sequence[Travel]) -> list[float]:
    """A flight spends a charge of Wing Boots."""
    batch = Batch(model.tables, view, "default", [travel.node for travel in travels])
    flown = batch.add_change(model.tables.relic(_WINGS, 0) - model.tables.relic(_WINGS, 1))
    judge([batch])
    rows = (way + (flown * len(travels) if travel.flying else 0) for way, travel in enumerate(travels))
    return [chance_of(batch.by_exit[row]) for row in rows]


def path_through(model: RunModel, view: View, room: Node) -> list[Node]:
    """To the boss, choosing at each fork as the run would if it got there as it is now, but for rests and keys."""
    path = [room]
    while ways := view.map.after(path[-1]):
        view = _past(view, path[-1])
        chances = chances_on_entering(model, view, list(map(Travel, ways))) if len(ways) > 1 else [1.0]
        path.append(ways[chances.index(max(chances))])
    return path


def _past(view: View, room: Node) -> View:
    if room.room is Room.REST:
        view = scratch.rested(view)
    found = {Room.TREASURE: Key.SAPPHIRE, Room.REST: Key.RUBY}.get(room.room, Key.EMERALD if room.burning else None)
    return replace(view, node=room, floor=view.floor + 1, keys=view.keys | {found} if found else view.keys)


def path_reasons(model: RunModel, view: View, path: Sequence[Node]) -> list[str]:
    reasons, rooms = [], Counter(node.room for node in path)
    if (first := path[0]).room is Room.ELITE:
        (found,) = forecasts.forecasts(model, [view], forecasts.elites_ahead(view), burning=burns(view, first))
        reasons.append(forecasts.cost_in_words("this elite", list(found.values())))
    elif first.room is Room.BOSS and view.boss:
        (found,) = forecasts.forecasts(model, [view], [view.boss])
        reasons.append(forecasts.cost_in_words(view.boss, list(found.values())))
    if len(path) > 1:
        counts = [counted(rooms[one], ROOM_NAMES[one]) if rooms[one] else f"no {ROOM_NAMES[one]}" for one in _COUNTED]
        reasons.append(f"its path has {listed(counts)}")
    return reasons + _first_elite(view, path)


def _first_elite(view: View, path: Sequence[Node]) -> list[str]:
    """Paths that hold the same rooms differ most in how ready the run is for its first elite."""
    rooms = [node.room for node in path]
    if Room.ELITE not in rooms[1:] or rooms[0] is Room.ELITE:
        return []
    before = rooms[: rooms.index(Room.ELITE)]
    met = [counted(before.count(one), _BEFORE[one]) for one in _BEFORE if one in before]
    return [f"the first elite is on floor {view.floor + len(before) + 1}" + (f", after {listed(met)}" if met else "")]


def rooms_ahead(view: View) -> set[Node]:
    """All that a path still leads to. With a charge of Wing Boots, that is every room above."""
    if not view.map.rows:
        return set()
    if view.node and view.relics.get(_WINGS):
        return {node for node in view.map.nodes() if node.y > view.node.y}
    found, row = set[Node](), set(view.map.after(view.node))
    while row:
        found |= row
        row = {above for node in row for above in view.map.after(node)}
    return found


def burns(view: View, node: Node) -> bool:
    """Where it is not known which elite burns, the view marks them all."""
    return node.burning and sum(other.burning for other in view.map.nodes()) == 1


def route_of(view: View, path: Sequence[tuple[int, int]]) -> Route:
    first_floor = view.floor - (view.node.y if view.node else -1)
    rooms = (
        MapRoom(node.x, node.y, first_floor + node.y, node.room.value, node.exits, burns(view, node))
        for node in view.map.nodes()
    )
    return Route(tuple(rooms), (view.node.x, view.node.y) if view.node else None, tuple(path))
