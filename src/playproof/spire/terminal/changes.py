"""What a move did, as the difference between what was seen before it and after."""

from collections import Counter
from collections.abc import Iterable, Iterator

from playproof.spire.combat.view import Action, FightView, MonsterView
from playproof.spire.content.describe import power_name
from playproof.spire.content.potions import POTIONS
from playproof.spire.game import Move, Sight
from playproof.spire.run.options import Flip
from playproof.spire.terminal import words


def changes(before: Sight, taken: Move, after: Sight) -> list[str]:
    old, new = before.player, after.player
    found = [*_difference(old.hp, new.hp, "HP"), *_difference(old.max_hp, new.max_hp, "max HP")]
    if before.fight and after.fight and after.in_fight_of(before) and isinstance(taken, Action):
        found = list(_in_fight(before.fight, taken, after.fight, found))
    elif before.fight:
        found.insert(0, "the fight ends")
    if isinstance(taken, Flip):
        flips = (option for option in after.run.options if isinstance(option, Flip))
        faces = (flip.card if flip.place == taken.place else flip.face_up for flip in flips)
        found += [f"it is {words.card_name(face)}" for face in set(faces) if face]
    found += _difference(old.gold, new.gold, "gold")
    used = old.potions[taken.potion] if isinstance(taken, Action) and taken.potion is not None else None
    had, has = _holdings(before), _holdings(after)
    had -= Counter([POTIONS[used].name] if used else [])
    lost, gained = had - has, has - had
    upgraded = Counter({name: count for name, count in lost.items() if gained[f"{name}+"] == count})
    gained -= Counter({f"{name}+": count for name, count in upgraded.items()})
    for verb, things in (("upgraded", upgraded), ("lost", lost - upgraded), ("gained", gained)):
        found += _listed(verb, things.elements())
    return found


def _holdings(sight: Sight) -> Counter[str]:
    potions = (POTIONS[potion].name for potion in sight.player.potions if potion)
    keys = (f"the {key} Key" for key in sorted(sight.run.keys))
    cards, relics = map(words.card_name, sight.run.deck), map(words.relic_name, sight.player.relics)
    return Counter([*cards, *relics, *potions, *keys])


def _in_fight(before: FightView, taken: Action, after: FightView, vitals: list[str]) -> Iterator[str]:
    """Across the end of a turn only HP is told, since the new turn is shown whole."""
    same_turn = before.turn == after.turn
    standing = {(monster.slot, monster.id): monster for monster in after.monsters}
    for monster in before.monsters:
        name, now = words.monster_name(monster.slot, before), standing.pop((monster.slot, monster.id), None)
        if now is None:
            yield f"{name} is gone"
        elif said := [*_difference(monster.hp, now.hp, "HP"), *(_block_and_powers(monster, now) if same_turn else ())]:
            yield f"{name} {', '.join(said)}"
    yield from (f"{words.monster_name(slot, after)} appears" for slot, _ in standing)
    if mine := [*vitals, *(_block_and_powers(before, after) if same_turn else ())]:
        yield f"you {', '.join(mine)}"
    if same_turn:
        if after.stance != before.stance:
            yield f"you enter {after.stance}" if after.stance else f"you leave {before.stance}"
        if (after.orbs, after.orb_slots) != (before.orbs, before.orb_slots):
            yield f"orbs now {', '.join(words.orb_row(after)) or 'none'}"
        played = taken.card if taken.kind == "play" else None
        if after.energy > before.energy - (max(played.cost, 0) if played else 0):
            yield f"energy now {after.energy}"
        known = {card.serial for card in (*before.hand, taken.card) if card and card != played}
        yield from _listed("into hand:", (words.card_name(card) for card in after.hand if card.serial not in known))
    if words.scrying(after) and not words.scrying(before):
        offered = {action.card for action in after.actions}
        yield f"you scry {', '.join(words.card_name(card) for card in reversed(after.on_top) if card in offered)}"


def _block_and_powers(before: FightView | MonsterView, after: FightView | MonsterView) -> Iterator[str]:
    if after.block != before.block:
        yield f"Block {after.block}"
    for power, amount in after.powers.items():
        if before.powers.get(power) != amount:
            yield words.power(power, amount)
    yield from (f"{power_name(power)} ends" for power in before.powers if power not in after.powers)


def _difference(before: int, after: int, unit: str) -> Iterator[str]:
    if after != before:
        yield f"{after - before:+} {unit} ({after})"


def _listed(verb: str, names: Iterable[str]) -> Iterator[str]:
    if listed := words.with_copies(names):
        yield f"{verb} {listed}"
