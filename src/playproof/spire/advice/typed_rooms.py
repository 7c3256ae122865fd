"""The options of a typed question that the game's rules supply: at a campfire, an event, Neow or the map."""

import re

from msgspec.structs import replace

from playproof.base.errors import InputError, unknown_name
from playproof.spire.advice.scratch import run_at
from playproof.spire.content.acts import ACT_FLOORS, LAST_ACT
from playproof.spire.content.typed_lists import MAX_NAME_LENGTH, split_list
from playproof.spire.protocol.rebuild import events
from playproof.spire.protocol.rebuild.blessings import typed_blessing
from playproof.spire.run.campfire import Campfire
from playproof.spire.run.climb import Crossroads
from playproof.spire.run.events import EVENTS, beyond, city, exordium
from playproof.spire.run.map import Room, generate_map
from playproof.spire.run.neow import Neow
from playproof.spire.run.options import Choice, Drink, PickCard
from playproof.spire.run.outcomes import LoseGold
from playproof.spire.run.potions import belt_options
from playproof.spire.run.state import Key, Option, Phase
from playproof.spire.run.view import View

ROLLED = "The game rolls what these buttons ask. Take the highest of those that you are offered."
_ROLLS = 80  # of an event, which is enough to see nearly every way that it can come
_EVENTS_BY_ACT = (exordium.EVENTS, city.EVENTS, beyond.EVENTS)


def event_named(name: str) -> str:
    """By its name, its id, or a part of them that fits one event."""
    wanted = _letters(name)
    spellings = {event: (_letters(event), _letters(declared.name)) for event, declared in EVENTS.items()}
    whole = [event for event, both in spellings.items() if wanted in both]
    meant = whole or [event for event, both in spellings.items() if wanted and any(wanted in one for one in both)]
    if len(meant) > 1:
        raise InputError(f"--event {name}: this could be {' or '.join(EVENTS[one].name for one in meant[:4])}.")
    if not meant:
        raise unknown_name("event", name[:MAX_NAME_LENGTH], [declared.name for declared in EVENTS.values()])
    return meant[0]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def act_of_event(event: str) -> int | None:
    return next((act for act, pool in enumerate(_EVENTS_BY_ACT, 1) if event in pool), None)


def event_options(view: View, event: str) -> tuple[list[Option], bool]:
    """Its first page, and whether that comes in several ways, which are then all listed."""
    if event == events.MATCH_AND_KEEP:
        return [PickCard(None)], False
    run, found, most = run_at(view), dict[object, Option](), 0
    for _ in range(_ROLLS):
        options = events.first_pages(event, run)[0].page.options(run)
        most = max(most, len(options))
        for option in options:
            assert isinstance(option, Choice)
            found.setdefault((option.name, *(one for one in option.outcomes if not isinstance(one, LoseGold))), option)
    return list(found.values()), len(found) > most


def campfire_options(view: View) -> list[Option]:
    """Recall is listed only on the way to the Heart."""
    return list(Campfire().options(run_at(view if view.acts == LAST_ACT else replace(view, keys=frozenset(Key)))))


def neow_options(view: View, text: str) -> list[Option]:
    blessings = []
    for item in split_list(text) or [""]:
        if not (blessing := typed_blessing(item[: 2 * MAX_NAME_LENGTH])):
            raise InputError(
                f"--neow: {item[:40]!r} is no blessing, or lacks its price."
                " Write them like 'remove a card, 100 gold, curse for a rare relic, boss swap'."
            )
        blessings.append(blessing)
    return list(Neow(tuple({one.bonus: one for one in blessings}.values())).options(run_at(view)))


def route_options(view: View) -> list[Option]:
    if not view.map.rows:
        raise InputError("--route needs the map. Give --seed, as the game shows it, with --floor and --room.")
    if view.node and view.node.room is Room.BOSS:
        raise InputError(f"The act's map ends before floor {view.floor + 1}. Correct --floor.")
    run = run_at(view)
    return [*Crossroads().options(run), *(one for one in belt_options(run, Phase.MAP) if isinstance(one, Drink))]


def on_the_map(view: View, seed: int, room: int | None) -> View:
    """`room` counts from the left. Without it, the run may be in any room of its kind on the floor."""
    act_map, _ = generate_map(seed, view.act, view.ascension, burning=Key.EMERALD not in view.keys)
    second_boss = view.act == LAST_ACT and view.ascension >= 20
    y = min(view.floor - 1 - ACT_FLOORS * (view.act - 1) - second_boss, len(act_map.rows) - 1)
    rooms = act_map.row(y) if y >= 0 else []
    if room is not None and room > len(rooms):
        raise InputError(f"--room {room}: floor {view.floor} of this seed has {len(rooms)} rooms on the map.")
    if room is None and len(rooms) > 1 and view.phase is Phase.MAP:
        listed = " ".join(node.room.value for node in rooms)
        raise InputError(f"Floor {view.floor} has the rooms {listed}. Say which is yours with --room, from the left.")
    if not rooms:
        return replace(view, map=act_map)
    rooms = [rooms[room - 1]] if room else [node for node in rooms if node.room is view.room] or rooms
    exits = tuple(sorted({x for node in rooms for x in node.exits}))
    return replace(view, map=act_map, node=rooms[0]._replace(exits=exits))
