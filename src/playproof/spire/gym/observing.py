"""Views as arrays. Amounts are scaled to about 1, and things are also given by number, for embeddings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from playproof.spire.combat.kernel.state import HAND_SIZE, POTION_SLOTS, SLOTS
from playproof.spire.combat.view import FightCard, FightView
from playproof.spire.content.cards import CARDS, SIMULATED_CARDS
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.vocabulary import Intent
from playproof.spire.gym import numbering
from playproof.spire.gym.numbering import CARD_FACES, OPTION_SLOTS, face
from playproof.spire.picks.mechanics import common_mechanics, mechanics
from playproof.spire.run import deck, fights, options, outcomes, relics, rewards
from playproof.spire.run.map import COLUMNS, ROWS, Room
from playproof.spire.run.state import Key, Option, Outcome, Phase
from playproof.spire.run.view import View

Observation = dict[str, NDArray[Any]]

_LIMIT = 100.0
_MONSTERS = SLOTS - 1
_MECHANICS = common_mechanics(SIMULATED_CARDS.values())
_INTENTS, _ROOMS, _PHASES = [intent.name for intent in Intent], list(Room), list(Phase)
_PURPOSES = ("discard", "exhaust", "take", "put on top", "put at the bottom", "copy", "upgrade", "retain")
_OPTIONS = (
    *(options.Travel, options.Choice, options.Take, options.Buy, options.PickCard),
    *(options.Flip, options.Drink, options.Discard, options.Leave),
)
# Each with the amount that counts as 1.
_OUTCOMES: dict[type[Outcome], int] = {
    **dict.fromkeys((outcomes.Heal, outcomes.LoseHp, outcomes.GainMaxHp, outcomes.LoseMaxHp), 20),
    **dict.fromkeys((outcomes.GainGold, outcomes.LoseGold), 100),
    **dict.fromkeys((outcomes.HealFully, outcomes.GainCard, outcomes.GainRandomCurse, outcomes.GainPotion), 1),
    **dict.fromkeys((outcomes.GainKey, outcomes.Choose, rewards.CardOffer, rewards.OfferCards, fights.Fight), 1),
    **dict.fromkeys((deck.RemoveCards, deck.TransformCards, deck.UpgradeCard, deck.DuplicateCard, deck.LoseCard), 1),
    **dict.fromkeys((deck.UpgradeRandom, relics.GainRelic, relics.GainRandomRelic, relics.LoseRelic), 1),
}

_HELD = {"relics": (len(numbering.RELIC),)}
_FIGHT = {
    "player": (7 + len(_PURPOSES),),
    "powers": (len(numbering.POWER),),
    "hand": (HAND_SIZE, 4 + len(_MECHANICS)),
    "monsters": (_MONSTERS, 6 + len(_INTENTS)),
    "monster_powers": (_MONSTERS, len(numbering.POWER)),
    "piles": (3, CARD_FACES),
}
_RUN = {
    "run": (12 + len(Key) + len(_PHASES) + len(options.Purpose),),
    "deck": (CARD_FACES,),
    "map": (ROWS + 1, COLUMNS, len(_ROOMS) + 5),
    "options": (OPTION_SLOTS, len(_OPTIONS) + len(_ROOMS) + 4 + len(_OUTCOMES)),
}
_HELD_IDS = {"potion_ids": [len(numbering.POTION)] * POTION_SLOTS}
_FIGHT_IDS = {"hand_ids": [len(numbering.CARD)] * HAND_SIZE, "monster_ids": [len(numbering.MONSTER)] * _MONSTERS}
_RUN_IDS = {
    "place_ids": [len(numbering.ENCOUNTER), len(numbering.EVENT)],
    "option_ids": [len(numbering.CARD) + len(numbering.RELIC) + len(numbering.POTION)] * OPTION_SLOTS,
}


def observation_space(*, fight: bool, run: bool) -> spaces.Dict:
    shapes = _HELD | (_FIGHT if fight else {}) | (_RUN if run else {})
    sizes = _HELD_IDS | (_FIGHT_IDS if fight else {}) | (_RUN_IDS if run else {})
    parts: dict[str, spaces.Space[Any]] = {name: spaces.MultiDiscrete(counts) for name, counts in sizes.items()}
    return spaces.Dict(parts | {name: spaces.Box(-_LIMIT, _LIMIT, shape) for name, shape in shapes.items()})


def observe(space: spaces.Dict, run: View | None, fight: FightView | None) -> Observation:
    """Parts that neither view fills are zeros."""
    seen: Observation = {name: np.zeros(part.shape or (), part.dtype) for name, part in space.items()}
    if player := fight or run:
        for relic, counter in player.relics.items():
            seen["relics"][numbering.RELIC[relic]] = 1 + max(counter, 0) / 10
        seen["potion_ids"][: len(player.potions)] = [numbering.POTION[potion] for potion in player.potions]
    if fight:
        _see_fight(seen, fight)
    if run:
        _see_run(seen, run)
    for part in seen.values():
        if part.dtype == np.float32:
            part.clip(-_LIMIT, _LIMIT, out=part)
    return seen


def _see_fight(seen: Observation, view: FightView) -> None:
    incoming = sum(monster.damage * monster.hits for monster in view.monsters)
    amounts = view.hp / 100, view.max_hp / 100, view.block / 10, view.energy / 3, view.turn / 10, view.gold / 100
    seen["player"][:] = [*amounts, incoming / 10, *_one_hot(view.picking, _PURPOSES)]
    _see_powers(seen["powers"], view.powers)
    for slot, card in enumerate(view.hand):
        seen["hand_ids"][slot] = numbering.CARD[card.id]
        seen["hand"][slot, :4] = 1, card.cost / 2, card.upgrades, card.bonus / 10
        seen["hand"][slot, 4:] = _mechanics(card.id, card.upgrades > 0)
    for monster in view.monsters:
        row, body = monster.slot - 1, (monster.hp / 50, monster.max_hp / 50, monster.block / 10)
        seen["monster_ids"][row] = numbering.MONSTER[monster.id]
        seen["monsters"][row] = [1, *body, monster.damage / 10, monster.hits / 2, *_one_hot(monster.intent, _INTENTS)]
        _see_powers(seen["monster_powers"][row], monster.powers)
    for counts, pile in zip(seen["piles"], (view.draw_pile, view.discard_pile, view.exhaust_pile), strict=True):
        _count(counts, pile)


def _see_run(seen: Observation, view: View) -> None:
    selecting = next((option.purpose for option in view.options if isinstance(option, options.Select)), None)
    seen["run"][:] = [
        *(view.hp / 100, view.max_hp / 100, view.gold / 100, view.act / 4, view.floor / 50, view.ascension / 20),
        *(view.character is Character.IRONCLAD, view.potion_chance / 100, view.removal_price / 100),
        *view.unknown_room_odds,
        *(key in view.keys for key in Key),
        *_one_hot(view.phase, _PHASES),
        *_one_hot(selecting, list(options.Purpose)),
    ]
    seen["place_ids"][:] = numbering.ENCOUNTER[view.boss], numbering.EVENT[view.event]
    _count(seen["deck"], view.deck)
    for node in view.map.nodes():
        cell = seen["map"][node.y, node.x]
        cell[_ROOMS.index(node.room)] = 1
        cell[len(_ROOMS) :] = node.burning, node == view.node, *(node.x + lean in node.exits for lean in (-1, 0, 1))
    for slot, option in enumerate(view.options):
        if not isinstance(option, options.Select):
            seen["options"][slot], seen["option_ids"][slot] = _option(option), _subject(option)


def _option(option: Option) -> list[float]:
    travel = option if isinstance(option, options.Travel) else None
    route = (travel.node.x / COLUMNS, travel.node.burning, travel.flying) if travel else (0, 0, 0)
    price = option.price / 100 if isinstance(option, options.Buy) else 0
    expected = dict.fromkeys(_OUTCOMES, 0.0)
    for outcome, chance in _outcomes(option):
        if kind := next((kind for kind in type(outcome).__mro__ if kind in expected), None):
            expected[kind] += chance * getattr(outcome, "amount", 1) / _OUTCOMES[kind]
    room = _one_hot(travel and travel.node.room, _ROOMS)
    return [*_one_hot(type(option), _OPTIONS), *room, *route, price, *expected.values()]


def _outcomes(part: Option | Outcome, chance: float = 1) -> Iterator[tuple[Outcome, float]]:
    match part:
        case options.Choice(outcomes=inner):
            yield from (found for outcome in inner for found in _outcomes(outcome))
        case options.Take(one) | options.Buy(one):
            yield one, 1
        case options.PickCard(card, bowl) if card or bowl:
            yield outcomes.GainCard(card) if card else outcomes.GainMaxHp(2), 1
        case outcomes.Gamble(branches):
            for branch, share in zip(branches, part.chances, strict=True):
                yield from (found for outcome in branch.outcomes for found in _outcomes(outcome, chance * share))
        case Outcome():
            yield part, chance


def _subject(option: Option) -> int:
    """The first card, relic or potion that it names, numbered in that order."""
    for part in (option, *(outcome for outcome, _ in _outcomes(option))):
        if card := getattr(part, "card", None):
            return numbering.CARD[card.id]
        if relic := getattr(part, "relic", None):
            return len(numbering.CARD) + numbering.RELIC[relic]
        if potion := getattr(part, "potion", None):
            return len(numbering.CARD) + len(numbering.RELIC) + numbering.POTION[potion]
    return 0


@cache
def _mechanics(card: str, upgraded: bool) -> NDArray[np.float32]:
    found = mechanics(CARDS[card], upgraded=upgraded)
    return np.array([found.get(name, 0) for name in _MECHANICS], np.float32)


def _see_powers(row: NDArray[Any], powers: Mapping[str, int]) -> None:
    for power, amount in powers.items():
        row[numbering.POWER[power]] = (amount or 0.5) / 3  # some are held at 0


def _count(counts: NDArray[Any], cards: Iterable[DeckCard | FightCard]) -> None:
    for card in cards:
        counts[face(card)] += 1


def _one_hot(value: object, among: Sequence[object]) -> list[bool]:
    return [value == one for one in among]
