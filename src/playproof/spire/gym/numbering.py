"""The numbers that cards, relics, monsters and actions go by. In every list, 0 stands for none."""

from collections.abc import Iterable

from playproof.spire.combat.kernel.state import HAND_SIZE, POTION_SLOTS, SLOTS
from playproof.spire.combat.rulebook import POTION_IDS
from playproof.spire.combat.view import Action, FightCard, FightView
from playproof.spire.content.cards import SIMULATED_CARDS
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.encounters import ENCOUNTERS
from playproof.spire.content.monsters import MONSTERS
from playproof.spire.content.powers import POWERS
from playproof.spire.content.relics import RELICS
from playproof.spire.game import Move
from playproof.spire.run.events import EVENTS
from playproof.spire.run.options import Select
from playproof.spire.run.view import View


def _numbered(ids: Iterable[str]) -> dict[str | None, int]:
    return {name: number for number, name in enumerate([None, *sorted(set(ids))])}


CARD = _numbered(SIMULATED_CARDS)
RELIC = _numbered(RELICS)
POTION = _numbered(POTION_IDS)
MONSTER = _numbered(monster.id for monster in MONSTERS.values())
POWER = _numbered(rule.id for rule in POWERS.values() if rule.id)
ENCOUNTER = _numbered(ENCOUNTERS)
EVENT = _numbered(EVENTS)

CARD_FACES = 2 * len(CARD)
OPTION_SLOTS = 32

PASS = 0
FIRST_IN_HAND = 1
FIRST_POTION = FIRST_IN_HAND + HAND_SIZE * SLOTS
FIRST_FACE = FIRST_POTION + POTION_SLOTS * SLOTS
FIRST_OPTION = FIRST_FACE + CARD_FACES
FIGHT_ACTIONS, RUN_ACTIONS = FIRST_OPTION, FIRST_OPTION + OPTION_SLOTS


def face(card: DeckCard | FightCard) -> int:
    """Even for a plain card, and the next number for its upgrade."""
    return 2 * CARD[card.id] + (card.upgrades > 0)


def numbered_moves(view: View | FightView) -> dict[int, Move]:
    """The legal moves by their action numbers. Of cards with one face in a pile or the deck, the first is meant."""
    moves: dict[int, Move] = {}
    if isinstance(view, FightView):
        for action in view.actions:
            moves.setdefault(_number(action, view), action)
        return moves
    for slot, option in enumerate(view.options):
        moves.setdefault(FIRST_FACE + face(option.card) if isinstance(option, Select) else FIRST_OPTION + slot, option)
    return moves


def _number(action: Action, view: FightView) -> int:
    if action.potion is not None:
        return FIRST_POTION + SLOTS * action.potion + (action.target or 0)
    if action.card is None:
        return PASS
    if action.card in view.hand:
        return FIRST_IN_HAND + SLOTS * view.hand.index(action.card) + (action.target or 0)
    return FIRST_FACE + face(action.card)
