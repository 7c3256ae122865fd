"""The decision that one message shows, for any of the four characters. It goes by ids, since names are localised."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TypeVar

from msgspec.structs import replace

from playproof.spire.content.acts import LAST_ACT
from playproof.spire.content.cards import CARDS
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.encounters import ENCOUNTERS
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.relics import RELICS
from playproof.spire.content.typed_lists import MAX_NAME_LENGTH
from playproof.spire.protocol import choices, holdings
from playproof.spire.protocol.messages import NEOW_EVENT, Card, GameState, Potion, Relic, ScreenType
from playproof.spire.protocol.rebuild import events
from playproof.spire.protocol.rebuild.memory import Memory, selections
from playproof.spire.protocol.rebuild.runs import SeenRun
from playproof.spire.run import chests
from playproof.spire.run.campfire import campfire_choices
from playproof.spire.run.climb import Crossroads
from playproof.spire.run.decisions import item_of
from playproof.spire.run.deck import ChangeCards, DuplicateCard, RemoveCards, TransformCards, UpgradeCard
from playproof.spire.run.events.shrines import SacrificeCard
from playproof.spire.run.map import Map, Node, Room
from playproof.spire.run.options import Buy, Leave, PickCard, Select, Take, Unrecognised
from playproof.spire.run.outcomes import GainCard, GainKey, GainPotion
from playproof.spire.run.potions import belt_options
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.rewards import Rewards
from playproof.spire.run.state import Key, Option, Outcome, Phase
from playproof.spire.run.view import View
from playproof.spire.situation import LIBRARY_SIZE

Item = TypeVar("Item", Card, Relic, Potion)

KNOWN: dict[str, Mapping[str, object]] = {"card": CARDS, "relic": RELICS, "potion": POTIONS}
_OFF_THE_MAP = ("NeowRoom", "TreasureRoomBoss")
_CHESTS = {name: size for size, name in holdings.CHEST_TYPES.items()}
_TASKS_OF_EVENTS = {"Duplicator": DuplicateCard(), "Bonfire Elementals": SacrificeCard()}


def view_of(game: GameState, acts: int, memory: Memory | None = None) -> View | None:
    """Of a `normalised` game, or None on a screen that is not read. `memory` has noticed it, and those before it.

    What mods add is left out of the deck and the relics, and is `Unrecognised` in an option.
    """
    if memory is None:
        (memory := Memory()).notice(game)
    run, screen = SeenRun(game, memory, acts), game.screen_state
    if not (decision := _decision(game, run, memory)):
        return None
    phase, options = decision
    wares = [option for option in options if isinstance(option, Buy)]
    rewards = takes_of(game) if phase is Phase.REWARDS else ()
    has_map = bool(game.map) or run.act == LAST_ACT
    is_placed = has_map and (run.node is not None or run.room is None or phase is Phase.MAP)
    view = replace(
        run.view(),
        map=run.map if is_placed else Map(()),
        node=_any_of(run, memory.act.places) if is_placed else None,
        room=None if game.room_type in _OFF_THE_MAP else holdings.ROOMS.get(game.room_type, Room.MONSTER),
        boss=game.act_boss if game.act_boss in ENCOUNTERS else "",
        phase=phase,
        options=tuple(one for one in options if not isinstance(one, Buy) or one.price <= run.gold),
        wares=tuple(wares),
        rewards=rewards,
    )
    return replace(view, removal_price=max(screen.purge_cost, 0)) if screen.purge_available else view


def _decision(game: GameState, run: SeenRun, memory: Memory) -> tuple[Phase, Sequence[Option]] | None:
    screen = game.screen_state
    match game.screen_type:
        case ScreenType.CARD_REWARD:
            skip = [PickCard(None)] if screen.skip_available else []
            return Phase.CARDS, [*_recognised(choices.offered(game)), *skip]
        case ScreenType.BOSS_REWARD:
            return Phase.BOSS_RELICS, [*_recognised(choices.offered(game)), Leave()]
        case ScreenType.SHOP_SCREEN:
            wares = [Buy(_unrecognised(ware.item) or ware.item, max(ware.price, 0)) for ware in choices.wares(game)]
            wares.sort(key=lambda ware: isinstance(ware.item, RemoveCards))  # last, as in the simulator
            return Phase.SHOP, [*wares, Leave()]
        case ScreenType.REST if not screen.has_rested and len(screen.rest_options) > 1:
            known = campfire_choices(run.max_hp, run.relics)
            return Phase.REST, [known.get(name) or Take(Unrecognised("option", name)) for name in screen.rest_options]
        case ScreenType.GRID if _is_library(game):
            held = {card.uuid for card in game.deck}
            books = (PickCard(holdings.deck_card(card)) for card in screen.cards if card.uuid not in held)
            return Phase.CARDS, _recognised(books)
        case _ if choices.is_interlude(game):
            return None
        case ScreenType.GRID if task := grid_task(game, memory):
            return Phase.DECK, _selections(game, task, run.deck)
        case ScreenType.MAP if game.map or run.act == LAST_ACT:
            if not screen.first_node_chosen:
                run.node = None
            return Phase.MAP, [*Crossroads().options(run), *belt_options(run, Phase.MAP)]
        case ScreenType.EVENT if screen.event_id == events.MATCH_AND_KEEP:
            return Phase.EVENT, [PickCard(DeckCard(card)) for card in events.cards_seen(game) if card]
        case ScreenType.EVENT:
            return Phase.NEOW if screen.event_id == NEOW_EVENT else Phase.EVENT, list(events.buttons(game, run))
        case ScreenType.CHEST if game.room_type != "TreasureRoomBoss":
            return Phase.CHEST, chest_of(game).options(run)
        case ScreenType.COMBAT_REWARD:
            return Phase.REWARDS, Rewards(takes_of(game)).options(run)
    return None


def _any_of(run: SeenRun, places: Sequence[tuple[int, int]]) -> Node | None:
    """A room that is one of several has the exits of them all."""
    if run.node is None:
        return None
    rooms = [run.node, *(node for node in run.map.nodes() if (node.x, node.y) in places)]
    return run.node._replace(exits=tuple(sorted({x for room in rooms for x in room.exits})))


def chest_of(game: GameState) -> chests.Chest:
    return chests.Chest(_CHESTS.get(game.screen_state.chest_type, chests.MEDIUM))


def takes_of(game: GameState) -> tuple[Take, ...]:
    """The rewards on the screen, but for cards and what mods add."""
    rows = game.screen_state.rewards
    gains = [gain for gain in dict.fromkeys(map(choices.reward, rows)) if gain and not _unrecognised(gain)]
    linked, key = next((GainRelic(row.link.id) for row in rows if row.link), None), GainKey(Key.SAPPHIRE)
    rivals: dict[Outcome, Outcome] = {key: linked, linked: key} if linked and linked in gains else {}
    return tuple(Take(gain, rivals.get(gain)) for gain in gains)


def grid_task(game: GameState, memory: Memory) -> ChangeCards | None:
    """The screen tells only some purposes, and the rest follow from what was chosen, met or picked up last."""
    screen = game.screen_state
    if screen.for_upgrade:
        return UpgradeCard()
    if task := memory.floor.task or _TASKS_OF_EVENTS.get(memory.floor.event or ""):
        return task
    if screen.for_transform:
        return TransformCards()
    if screen.for_purge:
        return RemoveCards()
    return next(selections([GainRelic(relic.id) for relic in game.relics[-1:]]), None)


def normalised(game: GameState) -> GameState:
    """With ids in the game's own letter case, and no negative upgrades."""

    def cards(shown: Iterable[Card]) -> tuple[Card, ...]:
        return tuple(replace(card, upgrades=max(card.upgrades, 0)) for card in _respelt("card", shown))

    screen = game.screen_state
    screen = replace(
        screen,
        cards=cards(screen.cards),
        selected_cards=cards(screen.selected_cards),
        relics=_respelt("relic", screen.relics),
        potions=_respelt("potion", screen.potions),
    )
    if combat := game.combat_state:
        piles = ("hand", "draw_pile", "discard_pile", "exhaust_pile")
        game = replace(game, combat_state=replace(combat, **{pile: cards(getattr(combat, pile)) for pile in piles}))
    return replace(game, deck=cards(game.deck), relics=_respelt("relic", game.relics), screen_state=screen)


def _respelt(kind: str, items: Iterable[Item]) -> tuple[Item, ...]:
    return tuple(replace(item, id=_by_folded_id(kind).get(item.id.casefold(), item.id)) for item in items)


@cache
def _by_folded_id(kind: str) -> dict[str, str]:
    return {id_.casefold(): id_ for id_ in KNOWN[kind]}


def _is_library(game: GameState) -> bool:
    screen = game.screen_state
    return game.room_type == "EventRoom" and screen.num_cards == 1 and len(screen.cards) == LIBRARY_SIZE


def _selections(game: GameState, task: ChangeCards, deck: tuple[DeckCard, ...]) -> list[Option]:
    screen, held = game.screen_state, [card._replace(bottled=False) for card in deck]
    left = [holdings.deck_card(card) for card in screen.cards if card not in screen.selected_cards]
    return [
        *(Select(task.purpose, card, held.index(card)) for card in left if card in held and task.accepts(card)),
        *(Take(unknown) for card in left if (unknown := _unrecognised(GainCard(card)))),
    ]


def _recognised(options: Iterable[Option]) -> list[Option]:
    return [Take(unknown) if (unknown := _unrecognised(item_of(option))) else option for option in options]


def _unrecognised(item: Outcome | None) -> Unrecognised | None:
    match item:
        case GainCard(card) if card.id not in CARDS:
            return Unrecognised("card", card.id[:MAX_NAME_LENGTH])
        case GainRelic(relic) if relic not in RELICS:
            return Unrecognised("relic", relic[:MAX_NAME_LENGTH])
        case GainPotion(potion) if potion not in POTIONS:
            return Unrecognised("potion", potion[:MAX_NAME_LENGTH])
    return None
