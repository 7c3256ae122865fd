"""Powers, Block and healing, for the player and monsters alike."""

from playproof.jit.records import inlined, jitted, outlined
from playproof.spire.combat.kernel import rng
from playproof.spire.combat.kernel.state import (
    MAX_AMOUNT,
    MAX_NUMBER,
    MAX_POWERS,
    NONE,
    PLAYER,
    Creature,
    FightState,
    Phase,
    Status,
    Stream,
)
from playproof.spire.combat.kernel.tables import Rulebook
from playproof.spire.combat.kernel.tasks import note_overflow, trigger
from playproof.spire.content.vocabulary import Hook, Perk, Power


@inlined
def alive(fight: FightState, slot: int) -> bool:
    return fight.creatures[slot].status == Status.ALIVE


@jitted
def monsters_alive(fight: FightState) -> int:
    count = 0
    for slot in range(1, fight.slots_used):
        count += alive(fight, slot)
    return count


@inlined
def lone_monster(fight: FightState) -> int:
    """The only living monster, or 0 if there is not just one."""
    lone = 0
    for slot in range(1, fight.slots_used):
        if alive(fight, slot):
            if lone:
                return 0
            lone = slot
    return lone


@jitted
def random_monster(fight: FightState, stream: Stream, other_than: int) -> int:
    """A living monster, or NONE."""
    count = monsters_alive(fight) - (other_than != PLAYER and alive(fight, other_than))
    if count > 0:
        passed = rng.below(fight, stream, count)
        for slot in range(1, fight.slots_used):
            if slot != other_than and alive(fight, slot):
                if passed == 0:
                    return slot
                passed -= 1
    return NONE


@jitted
def weakest_monster(fight: FightState) -> int:
    """The leftmost of the living monsters with the least HP, or NONE."""
    weakest = NONE
    for slot in range(1, fight.slots_used):
        if alive(fight, slot) and (weakest == NONE or fight.creatures[slot].hp < fight.creatures[weakest].hp):
            weakest = slot
    return weakest


@inlined
def _sits_out_round(fight: FightState, rules: Rulebook, creature: Creature, power: int) -> bool:
    """Whether a power that is new now misses this round's end. What the player inflicts never does."""
    if creature.is_monster and rules.powers[power].debuff:
        return False
    if power == Power.VULNERABLE:  # unlike Weak and Frail, not while the player's turn is still ending
        return fight.phase == Phase.MONSTERS_MOVING
    return fight.phase > Phase.PLAYING


@outlined
def set_power(fight: FightState, rules: Rulebook, creature: Creature, power: int, amount: int) -> None:
    row = rules.powers[power]
    most = 1 if row.single else MAX_AMOUNT if row.signed else MAX_NUMBER
    amount = max(-most if row.signed else 0, min(amount, most))
    if creature.powers[power] == 0 and amount != 0:
        if creature.held_count == MAX_POWERS:
            note_overflow(fight)
            return
        place = creature.held_count
        while place > 0 and rules.powers[creature.held[place - 1]].priority > row.priority:
            creature.held[place], creature.fresh[place] = creature.held[place - 1], creature.fresh[place - 1]
            place -= 1
        creature.held[place], creature.fresh[place] = power, _sits_out_round(fight, rules, creature, power)
        creature.held_count += 1
        creature.hooks |= row.triggers.hooks
        fight.monster_hooks |= row.triggers.hooks * creature.is_monster
    elif creature.powers[power] != 0 and amount == 0:
        kept = 0
        for index in range(creature.held_count):
            creature.held[kept], creature.fresh[kept] = creature.held[index], creature.fresh[index]
            kept += creature.held[index] != power
        creature.held_count = kept
    creature.powers[power] = amount


@inlined
def adjust_power(fight: FightState, rules: Rulebook, creature: Creature, power: int, change: int) -> None:
    amount = creature.powers[power] + change
    if creature.powers[power] > 0 and 0 < amount <= MAX_AMOUNT and not rules.powers[power].single:
        creature.powers[power] = amount
    else:
        set_power(fight, rules, creature, power, amount)


@jitted
def is_debuff(rules: Rulebook, power: int, amount: int) -> bool:
    return rules.powers[power].debuff > 0 or amount < 0


@jitted
def apply_power(fight: FightState, rules: Rulebook, source: int, target: int, power: int, amount: int) -> None:
    creature = fight.creatures[target]
    if amount == 0:
        return
    if is_debuff(rules, power, amount):
        if target == PLAYER and (
            (power == Power.WEAK and fight.perks[Perk.NO_WEAK]) or (power == Power.FRAIL and fight.perks[Perk.NO_FRAIL])
        ):
            return
        if creature.powers[Power.ARTIFACT]:
            adjust_power(fight, rules, creature, Power.ARTIFACT, -1)
            return
        if source == PLAYER and target != PLAYER:
            amount += fight.perks[Perk.EXTRA_POISON] if power == Power.POISON else 0
            trigger(fight, rules, Hook.DEBUFFS, PLAYER, target, power)
    adjust_power(fight, rules, creature, power, amount)


@outlined
def cleanse(fight: FightState, rules: Rulebook, creature: Creature, buffs_too: bool) -> None:
    for index in range(creature.held_count - 1, -1, -1):
        power = creature.held[index]
        if is_debuff(rules, power, creature.powers[power]) or (buffs_too and rules.powers[power].shown):
            set_power(fight, rules, creature, power, 0)


@inlined
def card_block(player: Creature, base: int) -> int:
    if player.powers[Power.NO_BLOCK]:
        return 0
    amount = max(0, base + player.powers[Power.DEXTERITY])
    return amount * 3 // 4 if player.powers[Power.FRAIL] else amount


@inlined
def gain_block(fight: FightState, rules: Rulebook, slot: int, amount: int) -> None:
    if amount > 0:
        creature = fight.creatures[slot]
        creature.block = min(creature.block + amount, MAX_AMOUNT)
        trigger(fight, rules, Hook.BLOCK_GAINED, slot, slot, amount)


@outlined
def heal(fight: FightState, rules: Rulebook, slot: int, amount: int) -> None:
    creature = fight.creatures[slot]
    if slot == PLAYER and fight.perks[Perk.NO_HEALING]:
        return
    if slot == PLAYER and fight.perks[Perk.MORE_HEALING]:
        amount = (amount * 3 + 1) // 2
    creature.hp = min(creature.hp + max(0, amount), creature.max_hp)
    trigger(fight, rules, Hook.HEALED, slot, slot, amount)
