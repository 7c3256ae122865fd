"""An autosave as typed data. Field names are the game's own. The profile's name is never read."""

import base64
import binascii
import re
from itertools import cycle
from operator import xor
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType, field

from playproof.base.errors import InputError, cause_of
from playproof.base.files import decode
from playproof.spire.content.acts import TOP_ASCENSION
from playproof.spire.content.cards import OF_CHARACTER
from playproof.spire.content.characters import Character
from playproof.spire.content.names import MAX_CARDS
from playproof.spire.protocol.saves.sharing import open_shared

MAX_SAVE_BYTES = 8 * 2**20  # a real one is under 100 kB
SUFFIX = ".autosave"
_KEY = b"key"
_OBFUSCATED = re.compile(r"[A-Za-z0-9+/=\s]*")
_HEAD = 256  # bytes that tell an obfuscated save from other files
_ACTS = {"Exordium": 1, "TheCity": 2, "TheBeyond": 3, "TheEnding": 4}

T = TypeVar("T")
Many = Annotated[tuple[T, ...], Meta(max_length=MAX_CARDS)]
Id = Annotated[str, Meta(max_length=200)]
Int = Annotated[int, Meta(ge=-(2**31), lt=2**31)]
Amount = Annotated[int, Meta(ge=0, le=999_999)]
Health = Annotated[int, Meta(ge=1, le=9999)]
Draws = Annotated[int, Meta(ge=0, le=100_000)]  # a real stream gives under 2,000 numbers in a run


class SavedCard(Struct, frozen=True):
    id: Id
    upgrades: Annotated[int, Meta(ge=0, le=9999)] = 0
    misc: Int = 0


class Reward(Struct, frozen=True):
    type: str
    id: Id | None = None
    amount: Amount = 0
    bonus_gold: Amount = field(default=0, name="bonusGold")


class LoggedOffer(Struct, frozen=True):
    floor: Int
    picked: Id = ""
    not_picked: Many[Id] = ()


class LoggedFight(Struct, frozen=True):
    floor: Int
    enemies: Id | None = None


class LoggedEvent(Struct, frozen=True):
    floor: Int
    event_name: Id = ""


class Save(Struct, frozen=True, kw_only=True):
    """The game writes one on meeting Neow, on taking her gift, on entering a room and on winning a fight.

    On entering, nothing in the room has been rolled. After a fight, all but the card rewards has.
    """

    character: Character | None = None  # no field of the game's, which has it in the file's name
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
    ascension_level: Annotated[int, Meta(ge=0, le=TOP_ASCENSION)] = 0
    level_name: Id
    floor_num: Annotated[int, Meta(ge=0, le=9999)]
    play_time: Int = 0
    seed_set: bool = False
    is_endless_mode: bool = False
    is_final_act_on: bool = False
    daily_mods: Many[Id] | None = None
    custom_mods: Many[Id] | None = None
    loadout: Id | UnsetType | None = UNSET
    spirit_count: Int = 0  # as Neow greets: whether the last run reached a boss

    current_health: Health
    max_health: Health
    gold: Amount
    cards: Many[SavedCard]
    relics: Many[Id]
    relic_counters: Many[Int] = ()
    potions: Annotated[tuple[Id, ...], Meta(max_length=20)] = ()
    has_ruby_key: bool = False
    has_emerald_key: bool = False
    has_sapphire_key: bool = False
    bottled_flame: Id | None = None
    bottled_flame_upgrade: Int = 0
    bottled_lightning: Id | None = None
    bottled_lightning_upgrade: Int = 0
    bottled_tornado: Id | None = None
    bottled_tornado_upgrade: Int = 0
    purge_cost: Amount = field(default=75, name="purgeCost")

    boss: Id = ""
    current_room: Id  # a Java class
    room_x: Int = 0
    room_y: Int = -1
    path_x: Many[Int] = ()  # in this act, with the present room
    path_y: Many[Int] = ()
    chose_neow_reward: bool = False
    neow_bonus: Id | None = None
    post_combat: bool = False
    smoked: bool = False
    combat_rewards: Many[Reward] | None = None

    potion_chance: Int = 0  # added to the usual one
    card_random_seed_randomizer: Int
    event_chances: Annotated[tuple[Annotated[float, Meta(ge=0, le=100)], ...], Meta(min_length=4, max_length=4)]
    metric_path_per_floor: Many[Id | None] = ()
    metric_card_choices: Many[LoggedOffer] = ()
    metric_damage_taken: Many[LoggedFight] = ()
    metric_event_choices: Many[LoggedEvent] = ()

    # The future. It is read only to rebuild the room that the player is in.
    card_seed_count: Draws
    event_seed_count: Draws
    merchant_seed_count: Draws
    monster_seed_count: Draws
    potion_seed_count: Draws
    relic_seed_count: Draws
    treasure_seed_count: Draws
    monster_list: Many[Id]
    elite_monster_list: Many[Id]
    event_list: Many[Id]
    one_time_event_list: Many[Id]
    common_relics: Many[Id]
    uncommon_relics: Many[Id]
    rare_relics: Many[Id]
    shop_relics: Many[Id]
    boss_relics: Many[Id]

    @property
    def act(self) -> int:
        return _ACTS[self.level_name]

    @property
    def is_from_a_phone(self) -> bool:
        """The mobile version writes fields that are null, and the desktop one does not."""
        return self.loadout is None

    @property
    def room_type(self) -> str:
        return self.current_room.rpartition(".")[2]


class UnfinishedSaveError(InputError):
    """The file is not whole, as while the game writes it."""


_DECODER = msgspec.json.Decoder(Save, strict=False)  # after a reload, the game writes floor 7 as 7.0


def is_save(path: Path) -> bool:
    """By its name, or else by how it begins or what it holds."""
    if SUFFIX in path.name.casefold():
        return True
    try:
        text = decode(_content(path)) if path.is_file() else ""
        head = _clear("".join(text[:_HEAD].split())[: _HEAD // 2])
    except (InputError, ValueError):
        return False
    return '"card_seed_count"' in text or (not text.lstrip().startswith("{") and bool(re.match(r'\{\s*"', head)))


def read_save(path: Path) -> Save:
    return parse_save(_content(path), path)


def parse_save(data: bytes, path: Path) -> Save:
    """A save is JSON, either plain or XORed with a key and put in base64."""
    try:
        save = _DECODER.decode(_clear(decode(data)))
    except (msgspec.ValidationError, RecursionError) as error:
        cause = cause_of(error)
        raise InputError(f"{path}: not an autosave of Slay the Spire ({cause}). Give one from `saves`.") from error
    except (msgspec.DecodeError, binascii.Error) as error:
        raise UnfinishedSaveError(
            f"{path}: not a whole autosave ({error}). If the game was writing it, try again."
        ) from error
    if save.is_endless_mode or save.level_name not in _ACTS:
        what = "an Endless run" if save.is_endless_mode else f"the act {save.level_name!r}, which is from a mod"
        raise InputError(f"{path}: a save of {what}. Advice covers the four acts of an ordinary run.")
    return msgspec.structs.replace(save, character=_character(save, path))


def _content(path: Path) -> bytes:
    try:
        with open_shared(path) as file:
            data = file.read(MAX_SAVE_BYTES + 1)
    except OSError as error:
        raise UnfinishedSaveError(f"{path}: cannot be read ({error.strerror}). Give a readable file.") from error
    if len(data) > MAX_SAVE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_SAVE_BYTES >> 20} MiB. Give an autosave of the game.")
    return data


def _clear(text: str) -> str:
    if not _OBFUSCATED.fullmatch(text):
        return text
    return decode(bytes(map(xor, base64.b64decode(text), cycle(_KEY))))


def _character(save: Save, path: Path) -> Character:
    """The game names a save `DEFECT.autosave`, or `2_DEFECT.autosave` in another profile. A copy goes by its deck."""
    for character in Character:
        if re.fullmatch(rf"(\d+_)?{character.value}", path.name.partition(".")[0], re.IGNORECASE):
            return character
    owned = {character: sum(card.id in OF_CHARACTER[character] for card in save.cards) for character in Character}
    character = max(owned, key=owned.__getitem__)
    if 2 * owned[character] <= len(save.cards):
        raise InputError(f"{path}: a save of a character from a mod. Advice covers the game's own four.")
    return character
