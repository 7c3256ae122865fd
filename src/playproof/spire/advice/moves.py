"""The moves of a fight in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from playproof.base.text import listed
from playproof.spire.combat.view import Action, FightView
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.potions import POTIONS
from playproof.spire.run.options import card_name

_VERBS = {"play": "play", "drink": "use", "discard": "discard"}


class Move(NamedTuple):
    verb: str
    thing: str
    target: str = ""  # named only where there are several

    def __str__(self) -> str:
        return f"{self.verb} {self.thing} on {self.target}" if self.target else f"{self.verb} {self.thing}"


def id_of(action: Action, view: FightView) -> str:
    if action.card:
        return action.card.id
    return "Pass" if action.potion is None else view.potions[action.potion] or ""


def move_of(action: Action, view: FightView) -> Move:
    if action.card:
        thing = card_name(DeckCard(action.card.id, action.card.upgrades))
        if len({card.cost for card in view.hand if card[:2] == action.card[:2]}) > 1:
            thing += f" (cost {action.card.cost})"
    elif action.potion is not None:
        thing = POTIONS[id_of(action, view)].name
    else:
        return Move("pick", "no more") if view.picking else Move("end", "the turn")
    verb = _VERBS.get(action.kind) or ("discard" if view.picking in ("discard", "scry") else "pick")
    names = {monster.slot: monster.name for monster in view.monsters}
    if action.target not in names or len(names) == 1:
        return Move(verb, thing)
    name = names[action.target]
    twins = [slot for slot in names if names[slot] == name]
    return Move(verb, thing, f"{name} {twins.index(action.target) + 1}" if len(twins) > 1 else name)


def moves_of(line: Sequence[Action], view: FightView) -> Iterator[Move]:
    fight = view.imagine(0)
    for action in line:
        yield move_of(action, fight.view())
        fight.force(action)


def in_one_breath(moves: Sequence[Move]) -> str:
    """Such as `play Bash and 2x Strike on Cultist, then end the turn`."""
    steps = []
    for (verb, target), alike in groupby(moves, lambda move: (move.verb, move.target)):
        runs = [(thing, len(list(copies))) for thing, copies in groupby(move.thing for move in alike)]
        things = [f"{count}x {thing}" if count > 1 else thing for thing, count in runs]
        steps.append(str(Move(verb, listed(things), target)))
    return ", then ".join(steps)
