"""HP and gold before a choice or a fight. The file has them on leaving each floor, the choice's effect included."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence

from playproof.spire.content.characters import STARTING_GOLD
from playproof.spire.history.replay import Snapshot
from playproof.spire.history.timeline import NEOW_GIVES_RELIC
from playproof.spire.rng import round_half_up
from playproof.spire.runfile.record import BOWL, SKIP, RunRecord
from playproof.spire.runfile.spelling import CHARACTERS

Vitals = tuple[int, int, int]  # HP, max HP, gold

_USUAL_ROOMS = frozenset("MEB?R")
_BOWL_HP = 2
_FISH_GOLD = 9
_BLOODY_IDOL_HP = 5
_TINY_HOUSE_HP = 5
_TINY_HOUSE_GOLD = 50
_MAY_RAISE_MAX_HP = NEOW_GIVES_RELIC | {"TEN_PERCENT_HP_BONUS", "TWENTY_PERCENT_HP_BONUS"}
_NEOWS_GOLD = {"HUNDRED_GOLD": 100, "TWO_FIFTY_GOLD": 250}
_VIAL_HP = 2
_PANTOGRAPH_HP = 25
_MEAT_HP = 12
_FEATHER_HP, _FEATHER_CARDS = 3, 5
_HEALING_ON_VICTORY = {"Burning Blood": 6, "Black Blood": 12}


def on_leaving(record: RunRecord, floor: int) -> Vitals:
    """A floor that the run ended on may have no entry, and then takes the last one."""
    index = min(floor, len(record.gold_per_floor)) - 1
    if index < 0:
        return after_neows_cost(record)
    return record.current_hp_per_floor[index], record.max_hp_per_floor[index], record.gold_per_floor[index]


def on_entering(record: RunRecord, floor: int) -> Vitals:
    if floor != 1:
        return on_leaving(record, floor - 1)
    hp, max_hp, gold = after_neows_cost(record)
    gift = 0
    if record.neow_bonus in _MAY_RAISE_MAX_HP:  # by how much first shows on leaving floor 1
        gift = max(0, on_leaving(record, 1)[1] - max_hp)
    return hp + gift, max_hp + gift, gold + _NEOWS_GOLD.get(record.neow_bonus, 0)


def healing_at_start(relics: Sequence[str], *, boss: bool) -> int:
    """What a fight itself adds to the HP on entering."""
    vial = _healing(_VIAL_HP, relics) if "Blood Vial" in relics else 0
    return vial + (_healing(_PANTOGRAPH_HP, relics) if boss and "Pantograph" in relics else 0)


def at_rest_site(hp: int, max_hp: int, cards: int, relics: Collection[str]) -> int:
    """The HP with which one chooses there, from that on entering."""
    if "Eternal Feather" in relics and "Mark of the Bloom" not in relics:
        return min(hp + _FEATHER_HP * (cards // _FEATHER_CARDS), max_hp)
    return hp


def between_bouts(hp: int, max_hp: int, damage: int, relics: Sequence[str]) -> int:
    """The HP after the Colosseum's first fight, which the file does not log."""
    hp = max(1, min(hp + healing_at_start(relics, boss=False), max_hp) - damage)
    amounts = [amount for relic, amount in _HEALING_ON_VICTORY.items() if relic in relics]
    if "Meat on the Bone" in relics and hp <= max_hp / 2:
        amounts.append(_MEAT_HP)
    return min(hp + sum(_healing(amount, relics) for amount in amounts), max_hp)


def _healing(amount: int, relics: Sequence[str]) -> int:
    if "Mark of the Bloom" in relics:
        return 0
    return round_half_up(amount * 1.5) if "Magic Flower" in relics else amount


def after_neows_cost(record: RunRecord) -> Vitals:
    max_hp = CHARACTERS[record.character_chosen].starting_max_hp(record.ascension_level)
    hp = (9 * max_hp + 5) // 10 if record.ascension_level >= 6 else max_hp  # 90%, rounded
    if record.neow_cost == "TEN_PERCENT_HP_LOSS":
        max_hp -= max_hp // 10
    elif record.neow_cost == "PERCENT_DAMAGE":
        hp -= hp // 10 * 3
    return min(hp, max_hp), max_hp, 0 if record.neow_cost == "NO_GOLD" else STARTING_GOLD


def before_offers(record: RunRecord, offers: Sequence[Snapshot]) -> list[Vitals]:
    """The vitals before each of a run's offers, with nothing in them that gives a choice away."""
    # On most floors the choice changes nothing, and the values on leaving will do.
    hps, max_hps, golds = record.current_hp_per_floor, record.max_hp_per_floor, record.gold_per_floor
    rooms = record.path_per_floor
    logged = min(len(hps), len(rooms))
    found: list[Vitals] = []
    unusual: set[int] = set()
    for choice, _, relics in offers:
        index = choice.floor - 1
        if 0 <= index < logged and rooms[index] in _USUAL_ROOMS and hps[index] > 0:
            found.append((hps[index], max_hps[index], golds[index]))
            if choice.picked != BOWL and "CeramicFish" not in relics:
                continue
        else:
            found.append((0, 0, 0))
        unusual.add(choice.floor)
    if unusual:
        floors = [offer[0].floor for offer in offers]
        for floor in unusual:
            span = slice(bisect_left(floors, floor), bisect_right(floors, floor))
            found[span] = _on_floor(record, floor, offers[span])
    if record.unlogged_changes is not None:
        for index, (choice, _, _) in enumerate(offers):
            if choice.before:
                found[index] = choice.before.hp, choice.before.max_hp, choice.before.gold
    return found


def _on_floor(record: RunRecord, floor: int, offers: Sequence[Snapshot]) -> list[Vitals]:
    room = record.room(floor)
    if floor == 0:
        hp, max_hp, gold = after_neows_cost(record)
        if "Tiny House" in offers[0][2]:
            hp, max_hp, gold = hp + _TINY_HOUSE_HP, max_hp + _TINY_HOUSE_HP, gold + _TINY_HOUSE_GOLD
    elif room == "$":  # on leaving, they would include all that was bought after the offer
        hp, max_hp, gold = on_entering(record, floor)
    else:
        hp, max_hp, gold = on_leaving(record, floor)
        given_up = hp <= 0
        for choice, _, relics in offers:
            hp_gain, max_hp_gain, gold_gain = _gained(choice.picked, relics, wounded=hp < max_hp)
            hp, max_hp, gold = hp - hp_gain, max_hp - max_hp_gain, gold - gold_gain
        if room is None:  # Tiny House: on leaving a boss's chest, HP includes the rest between acts
            hp = on_entering(record, floor)[0] + _TINY_HOUSE_HP
        elif given_up:
            hp = on_entering(record, floor)[0] - sum(one.damage for one in record.damage_taken if one.floor == floor)

    found = []
    for choice, _, relics in offers:
        hp = max(1, min(hp, max_hp))
        found.append((hp, max(hp, max_hp), max(gold, 0)))
        hp_gain, max_hp_gain, gold_gain = _gained(choice.picked, relics, wounded=True)
        hp, max_hp, gold = hp + hp_gain, max_hp + max_hp_gain, gold + gold_gain
    return found


def _gained(picked: str, relics: str, *, wounded: bool) -> Vitals:
    """What a choice itself adds."""
    heals = "Mark of the Bloom" not in relics
    if picked == BOWL:
        return _BOWL_HP if heals else 0, _BOWL_HP, 0
    if picked != SKIP and "CeramicFish" in relics and "Ectoplasm" not in relics:
        return _BLOODY_IDOL_HP if heals and wounded and "Bloody Idol" in relics else 0, 0, _FISH_GOLD
    return 0, 0, 0
