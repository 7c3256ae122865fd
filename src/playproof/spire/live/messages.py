"""The messages that CommunicationMod sends, under its own field names. Names are localised, so rely on ids."""

import codecs
import locale
from enum import StrEnum

import msgspec
from msgspec import Struct, field

from playproof.base.errors import InputError
from playproof.base.files import decode

MAX_MESSAGE_BYTES = 8 * 2**20  # a real one is under 100 kB


class ScreenType(StrEnum):
    """The screens that are known. `GameState.screen_type` is plain text, since mods add others."""

    NONE = "NONE"
    EVENT = "EVENT"
    MAP = "MAP"
    CHEST = "CHEST"
    REST = "REST"
    SHOP_ROOM = "SHOP_ROOM"
    SHOP_SCREEN = "SHOP_SCREEN"
    COMBAT_REWARD = "COMBAT_REWARD"
    CARD_REWARD = "CARD_REWARD"
    BOSS_REWARD = "BOSS_REWARD"
    GRID = "GRID"
    HAND_SELECT = "HAND_SELECT"
    COMPLETE = "COMPLETE"
    GAME_OVER = "GAME_OVER"


class Card(Struct, frozen=True):
    id: str
    name: str = ""
    uuid: str = ""
    upgrades: int = 0
    cost: int = 0  # this turn's; -1 for X and -2 for unplayable
    type: str = ""
    rarity: str = ""
    has_target: bool = False
    exhausts: bool = False
    ethereal: bool = False
    is_playable: bool | None = None
    misc: int = 0
    price: int = 0


class Relic(Struct, frozen=True):
    id: str
    name: str = ""
    counter: int = -1
    price: int = 0


class Potion(Struct, frozen=True):
    id: str
    name: str = ""
    can_use: bool = False
    can_discard: bool = False
    requires_target: bool = False
    price: int = 0


class Power(Struct, frozen=True):
    id: str
    name: str = ""
    amount: int = -1
    damage: int = 0
    misc: int = 0
    just_applied: bool = False
    card: Card | None = None


class Orb(Struct, frozen=True):
    id: str = ""
    name: str = ""
    evoke_amount: int = 0
    passive_amount: int = 0


class Creature(Struct, frozen=True):
    current_hp: int
    max_hp: int
    block: int = 0
    powers: tuple[Power, ...] = ()


class Player(Creature, frozen=True):
    energy: int = 0
    orbs: tuple[Orb, ...] = ()


class Monster(Creature, frozen=True, kw_only=True):
    id: str
    name: str = ""
    is_gone: bool = False
    half_dead: bool = False
    intent: str = "NONE"
    move_id: int | None = None  # absent under Runic Dome
    move_base_damage: int = -1
    move_adjusted_damage: int = -1
    move_hits: int = 1
    last_move_id: int | None = None
    second_last_move_id: int | None = None

    @property
    def standing(self) -> bool:
        """Whether it is still in the fight, if only waiting to come back to life."""
        return self.half_dead or (not self.is_gone and self.current_hp > 0)

    @property
    def shows_intent(self) -> bool:
        """False under Runic Dome, and in the first moments of a fight, when the move is sent without its damage."""
        return self.intent not in ("NONE", "DEBUG")


class CombatState(Struct, frozen=True):
    """The draw pile comes in its true order, top last, which no agent may see."""

    player: Player
    monsters: tuple[Monster, ...]  # with the dead
    hand: tuple[Card, ...] = ()
    draw_pile: tuple[Card, ...] = ()
    discard_pile: tuple[Card, ...] = ()
    exhaust_pile: tuple[Card, ...] = ()
    limbo: tuple[Card, ...] = ()
    card_in_play: Card | None = None
    turn: int = 1
    cards_discarded_this_turn: int = 0
    times_damaged: int = 0


class MapNode(Struct, frozen=True):
    x: int
    y: int
    symbol: str = ""
    children: "tuple[MapNode, ...]" = ()
    parents: "tuple[MapNode, ...]" = ()


class EventOption(Struct, frozen=True):
    text: str = ""
    label: str = ""
    disabled: bool = False
    choice_index: int | None = None


class Reward(Struct, frozen=True):
    reward_type: str
    gold: int = 0
    relic: Relic | None = None
    potion: Potion | None = None
    link: Relic | None = None  # the relic that the Sapphire Key stands against


class ScreenState(Struct, frozen=True):
    """The fields of every screen together. Each screen sends only its own."""

    cards: tuple[Card, ...] = ()  # CARD_REWARD, GRID and SHOP_SCREEN
    relics: tuple[Relic, ...] = ()  # BOSS_REWARD and SHOP_SCREEN

    skip_available: bool = False
    bowl_available: bool = False

    rewards: tuple[Reward, ...] = ()

    current_node: MapNode | None = None
    next_nodes: tuple[MapNode, ...] = ()
    first_node_chosen: bool = False
    boss_available: bool = False

    event_id: str = ""
    event_name: str = ""
    body_text: str = ""
    options: tuple[EventOption, ...] = ()

    has_rested: bool = False
    rest_options: tuple[str, ...] = ()

    chest_type: str = ""
    chest_open: bool = False

    potions: tuple[Potion, ...] = ()
    purge_available: bool = False
    purge_cost: int = 0

    selected_cards: tuple[Card, ...] = ()
    num_cards: int = 0
    any_number: bool = False
    for_upgrade: bool = False
    for_transform: bool = False
    for_purge: bool = False
    confirm_up: bool = False

    hand: tuple[Card, ...] = ()
    selected: tuple[Card, ...] = ()
    max_cards: int = 0
    can_pick_zero: bool = False

    score: int = 0
    victory: bool = False


class Keys(Struct, frozen=True):
    ruby: bool = False
    emerald: bool = False
    sapphire: bool = False


class GameState(Struct, frozen=True, kw_only=True):
    character: str = field(name="class")
    ascension_level: int
    seed: int = 0
    act: int
    floor: int
    act_boss: str | None = None
    current_hp: int
    max_hp: int
    gold: int
    keys: Keys | None = None
    deck: tuple[Card, ...]
    relics: tuple[Relic, ...]
    potions: tuple[Potion, ...] = ()
    map: tuple[MapNode, ...] = ()

    screen_type: str
    screen_state: ScreenState = ScreenState()
    screen_name: str = "NONE"
    is_screen_up: bool = False
    room_type: str = ""
    room_phase: str = ""
    action_phase: str = "WAITING_ON_USER"
    current_action: str = ""
    choice_list: tuple[str, ...] = ()
    combat_state: CombatState | None = None

    @property
    def busy(self) -> bool:
        """Whether a fight was caught between two decisions, as when the game is paused in the monsters' turn."""
        in_fight = self.combat_state is not None and self.screen_type == ScreenType.NONE
        return in_fight and self.action_phase != "WAITING_ON_USER"


class Message(Struct, frozen=True):
    """An error reply has only `error` and `ready_for_command`. The main menu has no `game_state`."""

    ready_for_command: bool
    available_commands: tuple[str, ...] = ()
    in_game: bool = False
    game_state: GameState | None = None
    error: str | None = None


_DECODER = msgspec.json.Decoder(Message)


def decode_text(data: bytes) -> str:
    """The mod writes in the system's code page. Decode before parsing: a GBK character can end in a backslash."""
    if b"\0" in data[:4]:  # UTF-16, from a shell that saved the message
        return decode(data)
    data = data.removeprefix(codecs.BOM_UTF8)
    for encoding in ("utf-8", "gbk"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return data.decode(locale.getencoding(), errors="replace")


def parse_message(data: bytes | str, source: str = "The message") -> Message:
    if len(data) > MAX_MESSAGE_BYTES:
        raise InputError(f"{source}: longer than the limit of {MAX_MESSAGE_BYTES >> 20} MiB. Give a single message.")
    try:
        return _DECODER.decode(decode_text(data) if isinstance(data, bytes) else data)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{source}: not a message of CommunicationMod ({error}). Give one as it was sent.") from error
