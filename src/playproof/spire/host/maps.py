"""The map, and the score of a climb, as the mod writes them."""

from collections.abc import Sequence
from functools import lru_cache

from playproof.spire.content.acts import ACT_FLOORS
from playproof.spire.host.pages import Json
from playproof.spire.run.map import ROWS, Map, Node, Room
from playproof.spire.run.state import RunState

_BOSS_ROW = ROWS + 1  # the game leaves a row empty below the boss
_FLOOR_POINTS, _MONSTER_POINTS, _ELITE_POINTS, _BOSS_POINTS = 5, 2, 10, 50


@lru_cache(maxsize=4)
def map_json(act_map: Map) -> list[Json]:
    def children(node: Node) -> list[Json]:
        return [{"x": x, "y": _BOSS_ROW if node.y == ROWS - 1 else node.y + 1} for x in sorted(node.exits)]

    rooms = (node for node in act_map.nodes() if node.room is not Room.BOSS)
    return [_node(node) | {"children": children(node), "parents": []} for node in rooms]


def map_state(here: Node | None, ways: Sequence[Node]) -> Json:
    to_boss = ways[0].room is Room.BOSS
    return {
        "current_node": _node(here) if here else {"x": 0, "y": -1},
        "next_nodes": [] if to_boss else [_node(node) for node in ways],
        "first_node_chosen": here is not None,
        "boss_available": to_boss,
    }


def _node(node: Node) -> Json:
    return {"x": node.x, "y": node.y, "symbol": node.room.value}


def score(run: RunState) -> int:
    """The game's points for floors, fights and bosses, without its bonuses."""
    rooms = [(fact.floor, fact.value[1]) for fact in run.log if fact.field == "room" and fact.floor < run.floor]
    bosses = sum(room is Room.BOSS for _, room in rooms)
    return (
        _FLOOR_POINTS * run.floor
        + _MONSTER_POINTS * sum(room is Room.MONSTER for _, room in rooms)
        + _ELITE_POINTS * sum(floor // ACT_FLOORS + 1 for floor, room in rooms if room is Room.ELITE)
        + _BOSS_POINTS * bosses * (bosses + 1) // 2
    )
