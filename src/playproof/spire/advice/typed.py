"""From what a player types to a question. What is left out is guessed, and every guess is listed."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TypeVar

from msgspec.structs import replace

from playproof.base.errors import InputError
from playproof.spire.advice import typed_rooms
from playproof.spire.advice.answer import Topic
from playproof.spire.advice.goals import ACT_3, Goal, goal_by_keys
from playproof.spire.advice.question import TOPICS, Question
from playproof.spire.advice.typed_names import BANE, NameReader, split_price
from playproof.spire.content import names
from playproof.spire.content.acts import ACT_3_BOSS_FLOOR, ACT_FLOORS, LAST_ACT, TOP_ASCENSION
from playproof.spire.content.cards import CARDS, OF_CHARACTER
from playproof.spire.content.cards.card import Rarity
from playproof.spire.content.characters import STARTING_GOLD, Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.relics import RELICS, Tier
from playproof.spire.content.typed_lists import MAX_NAME_LENGTH, plain, split_count, split_list
from playproof.spire.history.bosses import BOSSES, bosses_by_act
from playproof.spire.models.run_value.position import BOSSES_BY_ACT
from playproof.spire.rng import parse_seed, round_half_up
from playproof.spire.run.decisions import item_of, selections
from playproof.spire.run.deck import RemoveCards, UpgradeCard
from playproof.spire.run.map import Room
from playproof.spire.run.options import Buy, Leave, PickCard
from playproof.spire.run.outcomes import GainCard, GainKey, GainPotion
from playproof.spire.run.relics import FIRST_COUNTERS, GainRelic
from playproof.spire.run.state import Key, Option, Phase
from playproof.spire.run.view import View

T = TypeVar("T")

QUESTIONS = ("--offer", "--shop", "--upgrade", "--remove", "--rest", "--event", "--neow", "--route")
FIRST_GAME_ONLY = (*QUESTIONS[1:], "--boss", "--gold", "--acts", "--potions", "--seed", "--room")
_FLOORS_PER_CARD, _FLOORS_PER_UPGRADE = 1.35, 0.96
_FIRST_FLOORS = (1, 18, 35, 52)
_LAST_ROOMS = (15, 32, 49, 54)
_HEART = 55  # Ascension 20's second boss puts the Heart a floor later
_TREASURE = 9  # the floor by which every run has had a second relic
_BOSS_CHESTS = (ACT_FLOORS, 2 * ACT_FLOORS)
_FEW_RELICS = "A run holds more relics than this by now. Give --relics for truer figures."
_ROOMS = {Phase.REST: Room.REST, Phase.SHOP: Room.SHOP, Phase.EVENT: Room.UNKNOWN}
_SMALL_BELT, _WOUNDED = 11, 6  # the ascensions
_HP = re.compile(r"(\d{1,4})(?:\s*/\s*(\d{1,4}))?")


@dataclass(frozen=True, kw_only=True)
class Typed:
    """The options of `advise`, as given. One of `QUESTIONS` says what is asked."""

    deck: str | None = None
    offer: str | None = None
    shop: str | None = None
    upgrade: bool = False
    remove: bool = False
    rest: bool = False
    event: str | None = None
    neow: str | None = None
    route: bool = False
    potions: str | None = None
    seed: str | None = None
    room: int | None = None
    relics: str | None = None
    floor: int | None = None
    hp: str | None = None
    gold: int | None = None
    boss: str | None = None
    character: str | None = None
    ascension: int | None = None
    acts: int | None = None

    @property
    def flags(self) -> list[str]:
        """Those that were given."""
        return [f"--{one.name}" for one in fields(self) if getattr(self, one.name) is not one.default]


def parse_hp(text: str) -> tuple[int, int | None]:
    """`40` or `40/70`."""
    found = _HP.fullmatch(plain(text))
    if not found or not int(found[1]):
        raise InputError(f"--hp {text[:40]}: not an amount of HP. Write it like 40, or 40/70 with the max HP.")
    hp, max_hp = int(found[1]), int(found[2]) if found[2] else None
    if max_hp is not None and hp > max_hp:
        raise InputError(f"--hp {text}: the HP is above the max HP. Write the present HP first, like 40/70.")
    return hp, max_hp


def refuse_empty_deck(deck: str | None) -> None:
    if deck is not None and not split_list(deck):
        raise InputError("--deck is empty. List its cards, like 'starter, 2x Deadly Poison, Footwork+'.")


def shown_character(typed: Typed) -> Character | None:
    """Whose cards most of the deck is, or failing that the starting relic, or most of the options."""
    wares = ",".join(split_price(item)[0] for item in _short_items(typed.shop))
    for votes in (_owners(typed.deck), _starters(typed.relics), _owners(typed.offer or wares)):
        if votes:
            return votes.most_common(1)[0][0]
    return None


def _short_items(text: str | None) -> list[str]:
    return [item for item in split_list(text or "") if len(item) <= MAX_NAME_LENGTH]


def _owners(text: str | None) -> Counter[Character]:
    """`starter` and Strike are anyone's, and a mistake is reported later."""
    votes: Counter[Character] = Counter()
    for count, name in map(split_count, _short_items(text)):
        card = names.known_id("card", name.partition("+")[0])
        votes.update({character: count for character, cards in OF_CHARACTER.items() if card in cards})
    return votes


def _starters(text: str | None) -> Counter[Character]:
    relics = [names.known_id("relic", item) for item in _short_items(text)]
    return Counter(character for relic in relics for character in Character if character.starting_relic == relic)


def question_from(typed: Typed, fallback: Callable[[], Character], start: View | None = None) -> Question:
    """`fallback` gives the character where nothing typed shows one. A `start` gives all but the question."""
    refuse_empty_deck(typed.deck)
    for flag, text in {"--deck": typed.deck, "--relics": typed.relics, "--offer": typed.offer}.items():
        if sum(split_count(item)[0] for item in split_list(text or "")) > names.MAX_CARDS:
            raise InputError(f"{flag} passes the limit of {names.MAX_CARDS} names. Check the list and its counts.")
    if start:
        return _Parser(typed, start.character).question(start)
    if typed.character is not None:
        return _Parser(typed, names.character_named(typed.character)).question()
    shown = shown_character(typed)
    parser = _Parser(typed, shown or fallback())
    parser.assumed.append(f"the {shown.label} (from the names)" if shown else f"the {parser.character.label}")
    return parser.question()


class _Parser:
    def __init__(self, typed: Typed, character: Character) -> None:
        self.typed, self.character = typed, character
        self.names = NameReader(character)
        self.assumed: list[str] = []
        self.notes: list[str] = []

    def question(self, start: View | None = None) -> Question:
        deck = start.deck if start else self._deck()
        phase, options = self._options(deck)
        event = None if self.typed.event is None else typed_rooms.event_named(self.typed.event)
        view = replace(start or self._standing(deck, phase, options), phase=phase, event=event, situation=None)
        wares = tuple(option for option in options if isinstance(option, Buy))
        if phase is Phase.CARDS and "Singing Bowl" in view.relics:
            options.append(PickCard(None, bowl=True))
        affordable = (one for one in options or self._ruled(view) if not isinstance(one, Buy) or one.price <= view.gold)
        return Question(
            view=replace(view, options=tuple(affordable), wares=wares),
            topic=TOPICS.get(phase) or (Topic.UPGRADE if self.typed.upgrade else Topic.REMOVAL),
            unknown=tuple(dict.fromkeys(self.names.unknown)),
            unknown_in_deck=self.names.unknown_in_deck,
            assumed=tuple(self.assumed),
            notes=tuple(self.notes),
            local_names=self.names.local_names,
        )

    def _standing(self, deck: tuple[DeckCard, ...], phase: Phase, options: list[Option]) -> View:
        typed = self.typed
        usual = (10, "Ascension 10 (from Ascender's Bane)") if BANE in deck else (0, "Ascension 0")
        ascension = self._given(typed.ascension, *usual)
        (relics, keys), boss = self._relics_and_keys(), self._boss()
        floor = self._floor(deck, boss, options)
        act = _act_of(floor + 1 if phase is Phase.MAP and floor in _BOSS_CHESTS else floor)
        _check_floor(typed, floor, act, boss, ascension)
        hp, max_hp = self._hp(ascension, floor)
        dearest = max((option.price for option in options if isinstance(option, Buy)), default=0)
        usual_gold, why = max(dearest, STARTING_GOLD), " (enough for any one ware)" if dearest else ""
        gold = self._given(typed.gold, usual_gold, f"{usual_gold} gold{why}")
        seed = None if typed.seed is None else parse_seed(typed.seed)
        if boss is None:
            boss = None if seed is None else BOSSES[bosses_by_act([seed])[0, act - 1]]
            self.assumed.append(f"{boss} as the boss (from the seed)" if boss else "any boss")
        if typed.relics is None and floor > _TREASURE:
            self.notes.append(_FEW_RELICS)
        on_offer = {item.key for item in map(item_of, options) if isinstance(item, GainKey)}
        acts = typed.acts or self._goal(floor, keys, on_offer)
        if not typed.acts and not keys and act == ACT_3 and acts == LAST_ACT:
            keys = frozenset(Key) - on_offer
            self.assumed.append(f"every {'other ' if on_offer else ''}key held (or else list yours in --relics)")
        view = View(
            character=self.character,
            ascension=ascension,
            act=act,
            acts=acts,
            floor=floor,
            deck=deck,
            relics={relic: _counter(relic, floor) for relic in relics},
            hp=hp,
            max_hp=max_hp,
            gold=gold,
            potions=self._belt(phase, ascension, relics),
            keys=frozenset(Key if act == LAST_ACT else keys),
            room=None if floor == 0 or floor + 1 in _BOSS_CHESTS else _ROOMS.get(phase, Room.MONSTER),
            boss=boss or "",
            phase=phase,
            options=(),
        )
        return view if seed is None else typed_rooms.on_the_map(view, seed, typed.room)

    def _goal(self, floor: int, keys: frozenset[Key], on_offer: set[Key]) -> int:
        goal = goal_by_keys(keys)
        if floor >= ACT_3_BOSS_FLOOR or on_offer:
            goal = Goal(LAST_ACT)
        self.assumed.append(str(goal))
        return goal.acts

    def _ruled(self, view: View) -> list[Option]:
        typed = self.typed
        if typed.event is not None:
            options, is_rolled = typed_rooms.event_options(view, typed_rooms.event_named(typed.event))
            self.notes += [typed_rooms.ROLLED] if is_rolled else []
            return options
        if typed.neow is not None:
            return typed_rooms.neow_options(view, typed.neow)
        if typed.route:
            return typed_rooms.route_options(view)
        return typed_rooms.campfire_options(view) if typed.rest else []

    def _belt(self, phase: Phase, ascension: int, relics: tuple[str, ...]) -> tuple[str | None, ...]:
        """It is left unknown, unless it is given or a potion may be gained."""
        slots = (2 if ascension >= _SMALL_BELT else 3) + (2 if "Potion Belt" in relics else 0)
        if self.typed.potions is None and phase not in (Phase.SHOP, Phase.REWARDS, Phase.EVENT, Phase.NEOW):
            return ()
        text = self._given(self.typed.potions, "", "no potions")
        held = () if text.strip().casefold() in ("", "none") else names.parse_potions(text)
        if len(held) > slots:
            raise InputError(f"--potions names {len(held)}, and the belt has {slots} slots. Check --ascension too.")
        return (*held, *(slots - len(held)) * [None])

    def _given(self, value: T | None, usual: T, in_words: str) -> T:
        if value is None:
            self.assumed.append(in_words)
        return usual if value is None else value

    def _deck(self) -> tuple[DeckCard, ...]:
        return self.names.deck(self._given(self.typed.deck, "starter", "the starting deck"), self.typed.ascension or 0)

    def _relics_and_keys(self) -> tuple[tuple[str, ...], frozenset[Key]]:
        starter = RELICS[self.character.starting_relic]
        held, keys = self.names.relics_and_keys(
            self._given(self.typed.relics, "starter", f"no relic but {starter.name}")
        )
        if starter.id not in held and all(RELICS[relic].tier is not Tier.BOSS for relic in held):
            self.assumed.append(f"no {starter.name} (to hold it, add 'starter' to --relics)")
        return held, keys

    def _boss(self) -> str | None:
        if self.typed.boss is None:
            return None
        known, word = [boss for bosses in BOSSES_BY_ACT for boss in bosses], self.typed.boss.strip().casefold()
        meant = [boss for boss in known if word in boss.casefold().split()]  # as players say: Donu, Slime
        meant = [boss for boss in known if boss == names.known_id("encounter", word)] or meant
        if len(meant) != 1:
            shown = self.typed.boss[:MAX_NAME_LENGTH]
            raise InputError(f"--boss {shown}: this is no boss. Choose from {', '.join(known)}.")
        return meant[0]

    def _floor(self, deck: tuple[DeckCard, ...], boss: str | None, options: list[Option]) -> int:
        if self.typed.floor is not None:
            return self.typed.floor
        if self.typed.neow is not None or (self.typed.route and self.typed.deck is None):
            return 0
        if self.typed.seed is not None:
            raise InputError("--seed gives the map, and --floor the place on it. Add --floor.")
        gained = sum(CARDS[card.id].rarity is not Rarity.BASIC for card in deck if card != BANE)
        gained += self.names.unknown_in_deck
        floor = round(1 + _FLOORS_PER_CARD * gained + _FLOORS_PER_UPGRADE * sum(card.upgrades > 0 for card in deck))
        act = next((act for act, bosses in enumerate(BOSSES_BY_ACT, 1) if boss in bosses), None)
        if any(isinstance(item, GainRelic) and RELICS[item.relic].tier is Tier.BOSS for item in map(item_of, options)):
            first, second = _BOSS_CHESTS
            is_first = act == 1 if act else floor <= (first + second) / 2
            floor = first if is_first else second
        else:
            if self.typed.event is not None:
                act = act or typed_rooms.act_of_event(typed_rooms.event_named(self.typed.event))
            act = act or min(_act_of(floor), self.typed.acts or ACT_3, ACT_3)
            floor = min(max(floor, _FIRST_FLOORS[act - 1]), _LAST_ROOMS[act - 1])
        self.assumed.append(f"floor {floor} (guessed from the deck)")
        return floor

    def _hp(self, ascension: int, floor: int) -> tuple[int, int]:
        usual = self.character.starting_max_hp(ascension)
        if self.typed.hp is None:
            hp = round_half_up(0.9 * usual) if floor == 0 and ascension >= _WOUNDED else usual
            self.assumed.append(f"{hp}/{usual} HP")
            return hp, usual
        hp, max_hp = parse_hp(self.typed.hp)
        return hp, self._given(max_hp, max(hp, usual), f"{max(hp, usual)} max HP")

    def _options(self, deck: tuple[DeckCard, ...]) -> tuple[Phase, list[Option]]:
        typed = self.typed
        if typed.upgrade or typed.remove:
            return Phase.DECK, [*selections(UpgradeCard() if typed.upgrade else RemoveCards(), deck)]
        ruled = {Phase.REST: typed.rest, Phase.MAP: typed.route, Phase.EVENT: typed.event, Phase.NEOW: typed.neow}
        for phase, given in ruled.items():
            if given or given == "":
                return phase, []
        if typed.shop is not None:
            return Phase.SHOP, [*self.names.listed("--shop", typed.shop, self.names.ware), Leave()]
        offered = self.names.listed("--offer", typed.offer or "", self.names.offered)
        kinds = {type(item_of(option)) for option in offered}
        if GainCard in kinds and (others := kinds & {GainRelic, GainPotion, GainKey}):
            both = f"cards and {'relics' if GainRelic in others else 'potions' if GainPotion in others else 'a key'}"
            raise InputError(f"--offer names both {both}. Give one kind, or use --shop with their prices.")
        if kinds & {GainPotion, GainKey}:
            return Phase.REWARDS, offered if GainKey in kinds and offered[1:] else [*offered, Leave()]
        if GainRelic in kinds:
            return Phase.BOSS_RELICS, [*offered, Leave()]
        return Phase.CARDS, [*offered, PickCard(None)]


def _check_floor(typed: Typed, floor: int, act: int, boss: str | None, ascension: int) -> None:
    if boss and boss not in BOSSES_BY_ACT[act - 1]:
        raise InputError(f"{boss} is no boss of Act {act}, which floor {floor} is in. Correct --boss or --floor.")
    if typed.acts is not None and typed.acts < act:
        raise InputError(
            f"Floor {floor} is in Act {act}, and --acts {typed.acts} ends the run before it. Leave out --acts."
        )
    heart = _HEART + 1 if ascension == TOP_ASCENSION else _HEART
    if floor >= heart:
        raise InputError(f"The run ends with the Heart on floor {heart}, so no choice is left. Correct --floor.")
    if typed.room is not None and typed.seed is None:
        raise InputError("--room is a place on the map. Add --seed, which gives the map.")
    if typed.neow is not None and floor:
        raise InputError("Neow is met on floor 0. Leave out --floor.")


def _counter(relic: str, floor: int) -> int:
    """A relic that is typed has all its charges, but Neow's Lament spends one on each of the first floors."""
    charges = FIRST_COUNTERS.get(relic, 0)
    return max(charges - floor, 0) if relic == "NeowsBlessing" else charges


def _act_of(floor: int) -> int:
    return max(1, bisect_right(_FIRST_FLOORS, floor))
