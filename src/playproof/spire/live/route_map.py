"""Where each room and path of the act lies in the page's drawing of the map."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from playproof.spire.advice.answer import MapRoom, Route
from playproof.spire.advice.routes import ROOM_NAMES
from playproof.spire.run.map import COLUMNS, Room

Place = tuple[int, int]  # a column and a row

_ACROSS, _UP = 40, 36  # between neighbours
_MARGIN, _FLOOR_LABELS = 20, 22


class Dot(NamedTuple):
    x: int
    y: int
    symbol: str
    kind: str
    name: str
    floor: int
    burning: bool
    state: str  # here, advised, ahead or behind, which is all that no path leads to any more


class Line(NamedTuple):
    start: Place
    end: Place
    state: str


class Drawing(NamedTuple):
    width: int
    height: int
    dots: list[Dot]
    lines: list[Line]
    floors: dict[int, int]  # the height of each
    in_words: str


def drawing(route: Route) -> Drawing:
    """From the player's row up to the boss."""
    rooms = {(room.x, room.y): room for room in route.rooms if room.y >= (route.here[1] if route.here else 0)}
    top = max(y for _, y in rooms)
    exits = {(x, y): [(to, y + 1) for to in room.exits if (to, y + 1) in rooms] for (x, y), room in rooms.items()}
    ahead = _reachable(exits, [route.here, *route.path[:1]] if route.here else [one for one in rooms if not one[1]])
    advised = list(pairwise([route.here, *route.path] if route.here else route.path))

    def point(place: Place) -> Place:
        return _FLOOR_LABELS + _MARGIN + _ACROSS * place[0], _MARGIN + _UP * (top - place[1])

    def state(place: Place) -> str:
        if place == route.here:
            return "here"
        return "advised" if place in route.path else "ahead" if place in ahead else "behind"

    dots = [
        Dot(
            *point(place),
            room.symbol,
            Room(room.symbol).name.lower(),
            _name(room),
            room.floor,
            room.burning,
            state(place),
        )
        for place, room in rooms.items()
    ]
    lines = [
        Line(point(start), point(end), "ahead" if start in ahead else "behind")
        for start, ends in exits.items()
        for end in ends
        if (start, end) not in advised
    ]
    lines += [Line(point(start), point(end), "advised") for start, end in advised]
    way = ", ".join(_name(rooms[place]) for place in route.path)
    return Drawing(
        width=_FLOOR_LABELS + 2 * _MARGIN + _ACROSS * (COLUMNS - 1),
        height=max(dot.y for dot in dots) + _MARGIN,
        dots=dots,
        lines=lines,
        floors={dot.floor: dot.y for dot in dots},
        in_words=f"The advised route: {way}." if way else "The map.",
    )


def _name(room: MapRoom) -> str:
    return ROOM_NAMES[Room(room.symbol)]


def _reachable(exits: dict[Place, list[Place]], starts: Sequence[Place]) -> set[Place]:
    found = set(starts)
    for place in sorted(exits, key=lambda place: place[1]):
        if place in found:
            found.update(exits[place])
    return found
