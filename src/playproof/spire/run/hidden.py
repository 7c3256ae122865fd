"""All that a run knows and its player does not, apart from the secrets of the room that they are in."""

from collections.abc import Collection, Mapping
from copy import copy
from typing import Self

from msgspec import Struct

from playproof.spire.combat.setup import Burning
from playproof.spire.content.pools import COLORLESS
from playproof.spire.content.relics import Tier
from playproof.spire.rng import Stream
from playproof.spire.run.dungeon import THE_ENDING, Encounters

RARITY_OFFSET = 5
POTION_CHANCE = 40
_RUN_STREAMS = ("card", "event", "merchant", "monster", "neow", "potion", "relic", "treasure", "unseeded")
_FLOOR_STREAMS = ("ai", "card_random", "misc", "monster_hp", "shuffle")


class Streams:
    """The game's streams, by its own names. `unseeded` stands in for the one that it seeds from the clock."""

    __slots__ = (*_RUN_STREAMS, *_FLOOR_STREAMS)
    card: Stream
    event: Stream
    merchant: Stream
    monster: Stream
    neow: Stream
    potion: Stream
    relic: Stream
    treasure: Stream
    unseeded: Stream
    ai: Stream
    card_random: Stream
    misc: Stream
    monster_hp: Stream
    shuffle: Stream

    def __init__(self, seed: int) -> None:
        self._restart(self.__slots__, seed)
        self.unseeded = Stream(~seed)

    def enter_floor(self, seed: int, floor: int) -> None:
        self._restart(_FLOOR_STREAMS, seed + floor)

    def _restart(self, names: tuple[str, ...], seed: int) -> None:
        stream = Stream(seed)
        for name in names:
            setattr(self, name, stream.copy())

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        for name in self.__slots__:
            setattr(twin, name, getattr(self, name).copy())
        return twin


class Hidden(Struct):
    seed: int
    streams: Streams
    relic_pools: dict[Tier, tuple[str, ...]]
    encounters: Encounters = THE_ENDING
    burning: Burning = Burning.NONE
    colorless: tuple[str, ...] = COLORLESS  # events shuffle this pool in place
    rarity_offset: int = RARITY_OFFSET  # added to each roll for a card's rarity, where low is rare
    potion_chance: int = POTION_CHANCE
    dealt: tuple[int, ...] = ()  # the branches that an event's next gambles will take, where it has settled them

    @classmethod
    def roll(cls, seed: int, relics: Mapping[Tier, tuple[str, ...]], without: Collection[str] = ()) -> Self:
        streams = Streams(seed)
        pools = {}
        for tier, pool in relics.items():
            order = list(pool)
            streams.relic.shuffle(order)
            pools[tier] = tuple(relic for relic in order if relic not in without)
        return cls(seed, streams, pools)

    def copy(self) -> Self:
        twin = copy(self)
        twin.streams = self.streams.copy()
        twin.relic_pools = self.relic_pools.copy()
        return twin
