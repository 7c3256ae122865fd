"""The odds that an attentive player keeps count of."""

from typing import NamedTuple

from msgspec.structs import replace

from playproof.spire.advice.forecasts import elites_ahead
from playproof.spire.advice.routes import rooms_ahead
from playproof.spire.content.acts import LAST_ACT
from playproof.spire.run.dungeon import ACTS
from playproof.spire.run.hidden import POTION_CHANCE
from playproof.spire.run.map import Room
from playproof.spire.run.state import Phase
from playproof.spire.run.view import View

_RARE_AND_UNCOMMON = {Room.MONSTER: (3, 37), Room.ELITE: (10, 40)}  # in percent
_LOWEST_OFFSET = -40


class Count(NamedTuple):
    what: str
    figure: str


def counts(view: View) -> list[Count]:
    """Of the next fight or room, where a fight in progress is the next."""
    if view.node and view.node.room is Room.BOSS and view.phase is not Phase.FIGHT:
        view = replace(view, potion_chance=POTION_CHANCE)  # as each act begins
    found = [
        Count("Potion after a fight", f"{potion_chance(view):.0%}"),
        Count("Rare card after a fight", f"{rare_chance(view, Room.MONSTER):.0%}"),
        Count("Rare card after an elite", f"{rare_chance(view, Room.ELITE):.0%}"),
        Count("Next removal", f"{view.removal_price} gold"),
    ]
    ahead = {node.room for node in rooms_ahead(view)} if view.act < LAST_ACT else set()
    if Room.UNKNOWN in ahead:
        rooms = (f"{name} {chance:.0%}" for name, chance in unknown_room_chances(view).items() if chance)
        found.append(Count("Next ? room", ", ".join(rooms)))
    if Room.ELITE in ahead:
        found.append(Count("Next elite is one of", ", ".join(elites_ahead(view))))
    if Room.MONSTER in ahead and (easy := ACTS[view.act - 1].weak_fights - len(view.monsters_met)) > 0:
        found.append(Count("Easy fights left", str(easy)))
    return found


def potion_chance(view: View) -> float:
    return 1.0 if "White Beast Statue" in view.relics else min(max(view.potion_chance, 0), 100) / 100


def rare_chance(view: View, room: Room) -> float:
    """That the rewards of a fight hold a rare card. Each common in them makes the next card likelier to be one."""
    rare, uncommon = _RARE_AND_UNCOMMON[room]
    rare *= 3 if "Nloth's Gift" in view.relics else 1
    cards = 3 + ("Question Card" in view.relics) - 2 * ("Busted Crown" in view.relics)
    cards *= 2 if room is Room.MONSTER and "Prayer Wheel" in view.relics else 1

    def without_rare(offset: int, left: int) -> float:
        if not left:
            return 1.0
        below_rare, below_common = (min(max(bound - offset, 0), 100) / 100 for bound in (rare, rare + uncommon))
        after_common = without_rare(max(offset - 1, _LOWEST_OFFSET), left - 1)
        return (below_common - below_rare) * without_rare(offset, left - 1) + (1 - below_common) * after_common

    return 1 - without_rare(view.rarity_offset, cards)


def unknown_room_chances(view: View) -> dict[str, float]:
    """The game fills a hundred places with fights, shops and chests in turn, and the rest with events."""
    if view.relics.get("Tiny Chest") == 3:
        return {"chest": 1.0}
    fight, shop, chest = (round(100 * odds) for odds in view.unknown_room_odds)
    places, left = {}, 100
    for name, wanted in (("fight", fight), ("shop", 0 if view.room is Room.SHOP else shop), ("chest", chest)):
        places[name] = min(wanted, left)
        left -= places[name]
    if "Juzu Bracelet" in view.relics:
        left += places.pop("fight")
    return {name: count / 100 for name, count in ({"event": left} | places).items()}
