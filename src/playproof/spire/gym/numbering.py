"""The numbers that cards, relics, monsters and actions go by. In every list, 0 stands for none."""

from collections.abc import Iterable

from playproof.spire.combat.kernel.state import HAND_SIZE, POTION_SLOTS, SLOTS
from playproof.spire.combat.rulebook import POTION_IDS
from playproof.spire.combat.view import FightCard
from playproof.spire.content.cards import SIMULATED_CARDS
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.encounters import ENCOUNTERS
from playproof.spire.content.monsters import MONSTERS
from playproof.spire.content.powers import POWERS
from playproof.spire.content.relics import RELICS
from playproof.spire.run.events import EVENTS
from playproof.spire.run.options import Select
from playproof.spire.run.state import Option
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


def numbered_options(view: View) -> dict[int, Option]:
    """A run's options by their action numbers. Of cards with one face in the deck, the first is meant."""
    numbered: dict[int, Option] = {}
    for slot, option in enumerate(view.options):
        number = FIRST_FACE + face(option.card) if isinstance(option, Select) else FIRST_OPTION + slot
        numbered.setdefault(number, option)
    return numbered
