"""The run that a save shows. The room is rolled as the game rolls it, and then all that is hidden is forgotten."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from playproof.spire.content.acts import ACT_FLOORS, LAST_ACT
from playproof.spire.content.cards import CARDS
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.encounters import ENCOUNTERS
from playproof.spire.content.pools import FULLY_UNLOCKED
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.relics import RELICS
from playproof.spire.protocol import holdings
from playproof.spire.protocol.messages import Card, Relic
from playproof.spire.protocol.saves import counting
from playproof.spire.protocol.saves.file import Reward, Save
from playproof.spire.protocol.saves.screens import IDLE_POTION
from playproof.spire.rng import Stream, round_half_up
from playproof.spire.run import draws, dungeon
from playproof.spire.run.chests import BossChest
from playproof.spire.run.climb import Crossroads, begin_act, open_room, step_onto
from playproof.spire.run.dungeon import ACTS, Encounters
from playproof.spire.run.events import EVENTS, SHRINES
from playproof.spire.run.hidden import POTION_CHANCE
from playproof.spire.run.map import Map, Node, Room, generate_map
from playproof.spire.run.outcomes import GainGold, GainKey, GainPotion
from playproof.spire.run.profile import Profile
from playproof.spire.run.relics import GainRelic, on_entering
from playproof.spire.run.rewards import CardOffer, Rewards
from playproof.spire.run.run import Run
from playproof.spire.run.state import Key, Outcome, RunState

TOP_LEVEL = max(FULLY_UNLOCKED)
_BOSS_CHEST = "TreasureRoomBoss"
_STREAMS = ("card", "event", "merchant", "monster", "potion", "relic", "treasure")
_SPEEDRUN_SECONDS = 800
_NO_MAP = Map(())


class Told(NamedTuple):
    """What the player knows better than the save."""

    level: int = TOP_LEVEL  # of this character's unlocks
    event: str | None = None  # the one on the screen
    other_greeting: bool = False  # Neow's two blessings in place of four, or the reverse


class NothingMore(Outcome, frozen=True):
    """What comes next is not on the screen."""

    def happen(self, run: RunState) -> None:
        run.over = True


def run_of(save: Save, acts: int = 3, told: Told | None = None) -> Run:
    """At the first screen after the save. It holds nothing of the game's future."""
    return _forgetting(_rolled(save, acts, told or Told()))


def leads_to_a_map(save: Save) -> bool:
    return save.room_type == _BOSS_CHEST and save.act < 3


def at_next_map(save: Save, run: Run) -> Run:
    """From a boss's chest to the foot of the next act, where the game does not save. Ask only once that is shown."""
    run = run.copy()
    run.hidden.seed, run.streams.monster = save.seed, _stream(save, "monster")
    run.over, run.agenda, run.acts_cleared = False, [], run.act
    run.acts = max(run.acts, run.act + 1)
    run.heal(round_half_up((run.max_hp - run.hp) * (0.75 if run.ascension >= 5 else 1)))
    begin_act(run, run.act + 1)
    return _forgetting(run)


def level_that_offers(save: Save, cards: Collection[str], level: int) -> int:
    """The unlock level under which a won fight offers these cards: the present `level` if it does, or if none does."""
    for tried in (level, *range(TOP_LEVEL, -1, -1)):
        screen = _rolled(save, LAST_ACT, Told(tried)).screen
        offers = [item.reward for item in screen.items] if isinstance(screen, Rewards) else []
        if any(isinstance(one, CardOffer) and {card.id for card in one.cards} == set(cards) for one in offers):
            return tried
    return level


def modded(save: Save) -> Iterator[tuple[str, str]]:
    """The kind and id of each card, relic or potion, held or won, that the run leaves out."""
    won = {
        kind: [one.id or "" for one in save.combat_rewards or () if one.type == kind] for kind in ("RELIC", "POTION")
    }
    yield from (("card", card.id) for card in save.cards if card.id not in CARDS)
    yield from (("relic", relic) for relic in (*save.relics, *won["RELIC"]) if relic not in RELICS)
    potions = (potion for potion in (*save.potions, *won["POTION"]) if potion != holdings.EMPTY_SLOT)
    yield from (("potion", potion) for potion in potions if potion not in POTIONS)


def _forgetting(run: Run) -> Run:
    run.log = []
    return run.redrawn(Stream(0))


def _rolled(save: Save, acts: int, told: Told) -> Run:
    run = _standing(save, acts, told)
    if save.floor_num == 0:
        run.agenda = run.agenda[:1] if save.chose_neow_reward else run.agenda
        return run
    room = holdings.ROOMS.get(save.room_type)
    node = _node(save, run.map, room)
    seen_odds = counting.unknown_room_odds(save, run.map)
    run.agenda = []
    if save.post_combat:
        run.node, run.room = node, room
        run.do(*_rewards(save, run), Crossroads())
    elif room:
        _enter(save, run, node, told.event)
        if node.room is Room.UNKNOWN:
            seen_odds = counting.after_unknown_room(seen_odds, run.room)
    else:
        run.node = node
        on_entering(run, None)
        run.do(NothingMore())
        if save.room_type == _BOSS_CHEST:
            run.do(BossChest.roll(run))
    run.unknown_room_odds = seen_odds
    if not node.exits:
        run.agenda[0] = NothingMore()
    run.proceed()
    return run


def _standing(save: Save, acts: int, told: Told) -> Run:
    """All but the room. Its agenda is that of a new run: Neow, and then the map."""
    assert save.character
    ironclad, silent, defect, watcher = (told.level if one is save.character else TOP_LEVEL for one in Character)
    profile = Profile(
        unlocks=(ironclad, silent, defect, watcher),
        final_act=save.is_final_act_on,
        short_greeting=(not save.spirit_count and not save.seed_set) != told.other_greeting,
        speedrun=save.play_time < _SPEEDRUN_SECONDS,
    )
    run = Run(save.character, save.seed, ascension=save.ascension_level, acts=max(acts, save.act), profile=profile)
    run.act, run.acts_cleared, run.floor = save.act, save.act - 1, save.floor_num
    run.max_hp, run.hp, run.gold = save.max_health, min(save.current_health, save.max_health), save.gold
    run.deck, run.keys = _deck(save), _keys(save)
    counters = dict(zip(save.relics, save.relic_counters, strict=False))
    held = (Relic(id=relic, counter=counters.get(relic, holdings.UNCOUNTED)) for relic in save.relics)
    run.relics = {relic.id: holdings.counter(relic) for relic in held if relic.id in RELICS}
    run.relics_seen = frozenset(run.relics)
    run.potions = tuple(
        None if potion == holdings.EMPTY_SLOT else potion if potion in POTIONS else IDLE_POTION
        for potion in save.potions
    )
    run.removals_bought = max(save.purge_cost - 75, 0) // 25
    run.earlier = counting.earlier_offers(save)
    run.rarity_offset_seen = counting.rarity_offset(save)
    run.potion_chance_seen = min(max(POTION_CHANCE + save.potion_chance, 0), 100)
    run.map, run.hidden.burning = generate_map(save.seed, save.act, run.ascension, burning=run.can_find(Key.EMERALD))
    if not _fits(save, run.map):
        run.map = _NO_MAP
    _restore_hidden(save, run)
    return run


def _restore_hidden(save: Save, run: Run) -> None:
    hidden = run.hidden
    for name in _STREAMS:
        setattr(hidden.streams, name, _stream(save, name))
    hidden.streams.enter_floor(save.seed, save.floor_num)
    hidden.rarity_offset = save.card_random_seed_randomizer
    for tier in hidden.relic_pools:
        pool = getattr(save, f"{tier.name.lower()}_relics")
        hidden.relic_pools[tier] = tuple(relic for relic in pool if relic in RELICS)

    monsters, elites = counting.fights_met(save, Room.MONSTER), counting.fights_met(save, Room.ELITE)
    run.monsters_met, run.elites_met = len(monsters), len(elites)
    bosses = dungeon.THE_ENDING.bosses if save.act == LAST_ACT else ACTS[save.act - 1].bosses
    hidden.encounters = Encounters(
        (*monsters, _next(save.monster_list)),
        (*elites, _next(save.elite_monster_list)),
        (save.boss if save.boss in bosses else bosses[0],),
    )
    shrines_met = {one.event_name for one in save.metric_event_choices if counting.in_this_act(save, one.floor)}
    left = {*save.event_list, *save.one_time_event_list, *(set(SHRINES) - shrines_met)}
    run.events_met = frozenset(EVENTS.keys() - left)


def _stream(save: Save, name: str) -> Stream:
    stream = Stream(save.seed)
    stream.skip_to(getattr(save, f"{name}_seed_count"))
    return stream


def _next(encounters: tuple[str, ...]) -> str:
    return encounters[0] if encounters and encounters[0] in ENCOUNTERS else ""


def _keys(save: Save) -> frozenset[Key]:
    return frozenset(key for key in Key if getattr(save, f"has_{key.lower()}_key"))


def _deck(save: Save) -> tuple[DeckCard, ...]:
    known = (Card(id=card.id, upgrades=card.upgrades, misc=card.misc) for card in save.cards if card.id in CARDS)
    deck = list(map(holdings.deck_card, known))
    for bottle in ("flame", "lightning", "tornado"):
        wanted, upgrades = getattr(save, f"bottled_{bottle}"), getattr(save, f"bottled_{bottle}_upgrade")
        if copies := [card for card in deck if card.id == wanted]:
            card = next((card for card in copies if card.upgrades == upgrades), copies[0])
            deck[deck.index(card)] = card._replace(bottled=True)
    return tuple(deck)


def _fits(save: Save, act_map: Map) -> bool:
    """Whether the seed's map is the one that was walked. A mod or a daily modifier can change it."""
    path = counting.path_on(save, act_map)
    on_map = [y for y in save.path_y if 0 <= y < len(act_map.rows) - 1]
    if len(path) != len(on_map):
        return False
    met = [counting.room_on(save, ACT_FLOORS * (save.act - 1) + node.y + 1) for node in path]
    return save.act == LAST_ACT or all(
        node.room in (room or node.room, Room.UNKNOWN) for node, room in zip(path, met, strict=True)
    )


def _node(save: Save, act_map: Map, room: Room | None) -> Node:
    """One without exits where the save's room is not on the map."""
    for node in act_map.nodes():
        if room in (None, Room.BOSS):
            if node.room is Room.BOSS:
                return node
        elif (node.x, node.y) == (save.room_x, save.room_y) and node.room in (room, Room.UNKNOWN):
            return node
    return Node(0, min(max(save.room_y, 0), 2 if save.act == LAST_ACT else 14), room or Room.BOSS, ())


def _enter(save: Save, run: Run, node: Node, event: str | None) -> None:
    run.floor, run.room = save.floor_num - 1, counting.room_on(save, save.floor_num - 1)
    run.unknown_room_odds = save.event_chances[1:]  # the first is that of an elite, under a daily modifier
    step_onto(run, node)
    if event:
        run.room = Room.UNKNOWN
    if run.room is Room.UNKNOWN and run.act == LAST_ACT:  # only a mod puts an event there
        run.do(Crossroads())
    else:
        open_room(run, event)


def _rewards(save: Save, run: Run) -> list[Outcome]:
    if save.smoked:
        return []
    items = [item for reward in save.combat_rewards or () if (item := _reward(reward))]
    offers = 1 + (run.room is Room.MONSTER and "Prayer Wheel" in run.relics)
    return [Rewards.of(*items, *(CardOffer(draws.card_offer(run)) for _ in range(offers)))]


def _reward(reward: Reward) -> Outcome | None:
    match reward.type:
        case "GOLD" | "STOLEN_GOLD":
            return GainGold(reward.amount + reward.bonus_gold)
        case "POTION" if reward.id in POTIONS:
            return GainPotion(reward.id)
        case "RELIC" if reward.id in RELICS:
            return GainRelic(reward.id)
        case "EMERALD_KEY":
            return GainKey(Key.EMERALD)
    return None
