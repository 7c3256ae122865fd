"""A fight as one flat record, pending effects included. Its busiest counters are 64 bits wide, which is quickest."""

from enum import IntEnum
from typing import Annotated

from playproof.jit.intrinsics import copy_before, copy_items, copy_record
from playproof.jit.records import I8, I16, I32, I64, U8, U64, Flag, Struct, jitted
from playproof.spire.content.vocabulary import Perk, Place, Power

PLAYER = 0
SLOTS = 6  # the player, then five monsters from left to right
PILES = Place.GONE + 1
HAND_SIZE = 10
POTION_SLOTS = 5
ORB_SLOTS = 10
NONE = -1

MAX_CARDS = 200  # beyond it, a new card takes the place of one that is gone or exhausted, or is not made
MAX_TASKS = 128  # beyond one of these three, a trigger, play or power is lost, and counted in `overflows`
MAX_PLAYS = 16
MAX_POWERS = 64
MAX_RELICS = 160
MAX_LINEUP = 8
MAX_AMOUNT = 999  # the game's own cap on Block and on most powers
MAX_NUMBER = 30_000
MAX_COST = 99
CARDS_A_TURN = 200  # ends an infinite combo
TURNS_A_FIGHT = 100  # a fight that lasts longer is lost


class Status(IntEnum):
    ABSENT = 0
    ALIVE = 1
    DOWN = 2  # a Darkling that regrows if another still stands
    DORMANT = 3  # the Awakened One between its lives
    DEAD = 4
    ESCAPED = 5


class Phase(IntEnum):
    OPENING = 0
    PLAYING = 1
    ENDING_TURN = 2
    DISCARDING = 3
    MONSTERS_STARTING = 4
    MONSTERS_MOVING = 5


class Manner(IntEnum):
    """How a card comes to be played."""

    FROM_HAND = 0
    FROM_TOP = 1
    FROM_TOP_EXHAUSTING = 2
    AGAIN = 3
    REBOUNDING = 4  # only for putting it away


class Retained(IntEnum):
    """Bits that say why a card stays in hand."""

    CHOSEN = 1  # which does not save an Ethereal card
    FETCHED = 2


class Stream(Struct):
    s0: U64
    s1: U64


class Streams(Struct):
    ai: Stream
    monster_hp: Stream
    shuffle: Stream
    card_random: Stream
    misc: Stream
    potion: Stream
    card: Stream


class Card(Struct):
    row: I16  # in the rulebook: even when plain, and the next row when upgraded
    bonus: I16  # damage or Block gained by play; for Searing Blow, its upgrades
    cost: I8
    cost_this_turn: I8
    free_once: Flag
    retained: I8


class Pile(Struct):
    size: I64
    cards: Annotated[list[U8], MAX_CARDS]  # indices into `FightState.cards`


class Creature(Struct):
    hooks: I64  # a bit for each hook that something it has, or once had, answers
    held_count: I64
    hp: I16
    max_hp: I16
    block: I16
    status: I8
    is_monster: Flag
    kind: I8
    move: I16
    last_move: I16
    older_move: I16
    made_move: I16  # the last that it carried out, as against intended
    rolled: Flag  # its move came from its own choosing, not from a script
    foreseen: Flag  # no dice had a part in its move
    due: Flag  # it has yet to move this round
    secret: I8
    secret_shown: Flag
    held: Annotated[list[U8], MAX_POWERS]  # its powers, in the order in which they act
    fresh: Annotated[list[Flag], MAX_POWERS]  # gained so late in the round that it sits out that round's end
    powers: Annotated[list[I16], len(Power)]


class HeldRelic(Struct):
    row: I16
    counter: I16


class HeldOrb(Struct):
    kind: I16
    charge: I16


class Task(Struct):
    """A list of effects, part-way through."""

    step: I16
    owner: I8
    target: I8
    subject: I16  # the card or relic whose effects these are
    stacks: I16
    result: I16
    repeats: I16


class Play(Struct):
    card: I16
    target: I8  # NONE for one at random
    manner: I8


class Spawn(Struct):
    kind: I8
    slot: I8  # 0 for one that the game makes and then leaves out


class FightState(Struct):
    streams: Streams
    chance_events: I32  # counts every event whose outcome the player could not know
    gold: I32
    damage_taken: I32
    ending: I8
    phase: I8
    cleared: Flag  # no monster stands, and the last effects are playing out
    must_end_turn: Flag
    stops_before_draw: Flag  # set by look-ahead, which judges a fight as the next turn opens
    act: I8
    floor: I8
    stakes: I8
    turn: I16
    energy: I16
    cards_played: I16
    attacks_played: I16
    discards: I16
    times_hurt: I16
    powers_played: I16
    last_kind: I8  # of the last card played, plus 1
    card_rolls: I32  # draws from the stream of card rewards
    facing: I8
    cannot_turn: Flag  # as under CommunicationMod: the player turns to Shield or Spear only when aiming with the mouse
    mover: I8
    roll: I16
    known_top: I16  # cards on top of the draw pile that the player has seen there
    overflows: I16

    card: I16  # being played
    x: I16
    paid: I16
    first_amount: I16  # that its repeats keep
    replaying: Flag
    from_hand: Flag
    previous_kind: I8
    strength: (
        I16  # these four are as they stood when the Attack was played, which is when the game works out its damage
    )
    added_damage: I16
    damage_factor: I8
    weakened: Flag

    picks_left: I16  # while above 0, the player is choosing cards for `selection`
    selection: I16
    selector: I16
    picked_cost: I16

    orb_slots: I8
    orb_count: I8
    orbs: Annotated[list[HeldOrb], ORB_SLOTS]

    potion_slots: I8
    potions: Annotated[list[I8], POTION_SLOTS]
    perks: Annotated[list[I8], len(Perk)]
    relic_hooks: I64
    monster_hooks: I64  # of all the monsters together
    card_hooks: I64
    lineup_size: I8
    lineup: Annotated[list[Spawn], MAX_LINEUP]
    asker: Task  # the player, for requirements that are tested outside any effect

    slots_used: I64  # no monster has stood in a slot from here on
    relic_count: I64
    first_task: I64
    task_count: I64
    deck_size: I16  # the first cards are the deck's, in its order
    card_count: I16
    play_count: I16

    # The long lists come last, and `copy_fight` names each.
    relics: Annotated[list[HeldRelic], MAX_RELICS]
    creatures: Annotated[list[Creature], SLOTS]
    cards: Annotated[list[Card], MAX_CARDS]
    piles: Annotated[list[Pile], PILES]
    plays: Annotated[list[Play], MAX_PLAYS]  # the last is next
    tasks: Annotated[list[Task], MAX_TASKS]  # a ring


@jitted
def copy_fight(target: FightState, source: FightState) -> None:
    """Copy only the parts of the lists that are in use, which are about a quarter of the record."""
    for slot in range(max(target.slots_used, source.slots_used, PLAYER + 1)):  # an unused slot must be left empty
        copy_record(target.creatures[slot], source.creatures[slot])
    copy_before(target, source, target.relics)
    copy_items(target.relics, source.relics, source.relic_count)
    copy_items(target.cards, source.cards, source.card_count)
    copy_items(target.plays, source.plays, source.play_count)
    for place in range(PILES):
        pile = source.piles[place]
        target.piles[place].size = pile.size
        copy_items(target.piles[place].cards, pile.cards, pile.size)
    for position in range(source.first_task, source.first_task + source.task_count):
        copy_record(target.tasks[position % MAX_TASKS], source.tasks[position % MAX_TASKS])
