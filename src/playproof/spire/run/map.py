"""An act's map: six paths up a grid of 7 by 15, and the rooms along them."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from playproof.spire.combat.setup import Burning
from playproof.spire.rng import Stream, round_half_up, times

COLUMNS, ROWS, PATHS = 7, 15, 6
BOSS_COLUMN = 3
CHEST_ROW = 8
_SEED_OFFSETS = {1: 1, 2: 200, 3: 600}


class Room(StrEnum):
    """The values are the symbols of `path_per_floor` in run files."""

    MONSTER = "M"
    ELITE = "E"
    UNKNOWN = "?"
    REST = "R"
    SHOP = "$"
    TREASURE = "T"
    BOSS = "B"


class Node(NamedTuple):
    x: int
    y: int
    room: Room
    exits: tuple[int, ...]  # columns of the row above
    burning: bool = False


class Map(NamedTuple):
    """`rows[y][x]` is a node, or None off the paths. The last row holds only the boss."""

    rows: tuple[tuple[Node | None, ...], ...]

    def row(self, y: int) -> list[Node]:
        return [node for node in self.rows[y] if node]

    def nodes(self) -> Iterator[Node]:
        return (node for row in self.rows for node in row if node)

    def after(self, node: Node | None) -> list[Node]:
        """Where the paths lead from `node`, or from the foot of the map."""
        if node is None:
            return self.row(0)
        return [above for x in node.exits if (above := self.rows[node.y + 1][x])]


def _lone(y: int, room: Room) -> tuple[Node | None, ...]:
    node = Node(BOSS_COLUMN, y, room, () if room is Room.BOSS else (BOSS_COLUMN,))
    return tuple(node if x == BOSS_COLUMN else None for x in range(COLUMNS))


THE_ENDING = Map(tuple(_lone(y, room) for y, room in enumerate([Room.REST, Room.SHOP, Room.ELITE, Room.BOSS])))

_Cell = tuple[int, int]
_Links = dict[_Cell, list[int]]


def generate_map(seed: int, act: int, ascension: int, *, burning: bool = False) -> tuple[Map, Burning]:
    """The act's map, and the buff of its burning elite, which the player learns only by fighting it."""
    if act == 4:
        return THE_ENDING, Burning.NONE
    stream = Stream(seed + _SEED_OFFSETS[act])
    exits, parents = _walk_paths(stream)
    rooms = _deal_rooms(stream, exits, parents, ascension)
    elites = [cell for cell, room in rooms.items() if room is Room.ELITE]
    alight, buff = (stream.pick(elites), Burning(stream.below(4))) if burning and elites else (None, Burning.NONE)
    grid: list[list[Node | None]] = [[None] * COLUMNS for _ in range(ROWS)]
    for (y, x), room in rooms.items():
        grid[y][x] = Node(x, y, room, tuple(exits[y, x]), (y, x) == alight)
    return Map((*map(tuple, grid), _lone(ROWS, Room.BOSS))), buff


def _walk_paths(stream: Stream) -> tuple[_Links, _Links]:
    """Each cell's exits, and the column of every path into it, repeats included."""
    exits: _Links = {}
    parents: _Links = {}
    starts: list[int] = []
    while len(starts) < PATHS:
        x = stream.below(COLUMNS)
        if starts == [x]:
            continue
        starts.append(x)
        for y in range(ROWS - 1):
            target = _step(stream, y, x, exits, parents)
            exits[y, x] = sorted({*exits.get((y, x), ()), target})
            parents.setdefault((y + 1, target), []).append(x)
            x = target
        exits[ROWS - 1, x] = [BOSS_COLUMN]
    # No two starting rooms lead to the same second room.
    taken: set[int] = set()
    for x in sorted(set(starts)):
        exits[0, x] = [target for target in exits[0, x] if target not in taken]
        taken.update(exits[0, x])
    return exits, parents


def _step(stream: Stream, y: int, x: int, exits: _Links, parents: _Links) -> int:
    last = COLUMNS - 1
    target = stream.between(max(x - 1, 0), min(x + 1, last))
    # Paths that have only just parted are nudged away from meeting again.
    for other in parents.get((y + 1, target), ()) if y else ():
        # The game compares a column with the row here, so "left" is often not on the left.
        left, right = (other, x) if other < y else (x, other)
        if other == x or max(parents[y, left]) != min(parents[y, right]):
            continue
        if target == x:
            target = x + stream.between(-1, 1)
            target = target if 0 <= target <= last else 2 * x - target
        else:
            target = min(max(x + (stream.between(-1, 0) if target > x else stream.between(0, 1)), 0), last)
    # Paths never cross.
    if neighbour := exits.get((y, x - 1)):
        target = max(target, neighbour[-1])
    if neighbour := exits.get((y, x + 1)):
        target = min(target, neighbour[0])
    return target


_FIXED_ROWS = {0: Room.MONSTER, CHEST_ROW: Room.TREASURE, ROWS - 1: Room.REST}
_NEVER_TWICE_RUNNING = frozenset({Room.REST, Room.SHOP, Room.ELITE})


def _deal_rooms(stream: Stream, exits: _Links, parents: _Links, ascension: int) -> dict[_Cell, Room]:
    """A room for each cell on a path, row by row."""
    cells = sorted(cell for cell, targets in exits.items() if targets)
    counted = sum(y != ROWS - 2 for y, _ in cells)
    quotas = {
        Room.SHOP: times(counted, 0.05),
        Room.REST: times(counted, 0.12),
        Room.ELITE: times(times(counted, 0.08), 1.6 if ascension else 1),
        Room.UNKNOWN: times(counted, 0.22),
    }
    bag = [room for room, quota in quotas.items() for _ in range(round_half_up(quota))]
    bag += [Room.MONSTER] * (sum(y not in _FIXED_ROWS for y, _ in cells) - len(bag))
    for count in range(len(bag), 1, -1):
        index = stream.below(count)
        bag[count - 1], bag[index] = bag[index], bag[count - 1]

    rooms: dict[_Cell, Room] = {}
    for y, x in cells:
        if y in _FIXED_ROWS:
            rooms[y, x] = _FIXED_ROWS[y]
            continue
        barred: list[Room | None] = [Room.REST, Room.ELITE] if y <= 4 else [Room.REST] if y >= ROWS - 2 else []
        for parent in parents[y, x]:
            if (below := rooms.get((y - 1, parent))) in _NEVER_TWICE_RUNNING:
                barred.append(below)
            barred += [rooms.get((y, sibling)) for sibling in exits[y - 1, parent]]
        for room in bag:
            if room not in barred:
                bag.remove(room)
                rooms[y, x] = room
                break
    return {cell: rooms.get(cell, Room.MONSTER) for cell in cells}
