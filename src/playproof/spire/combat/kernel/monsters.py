"""Monsters joining a fight and choosing their moves."""

from playproof.spire.combat.kernel import chance, creatures
from playproof.spire.combat.kernel.blocks import clear_record
from playproof.spire.combat.kernel.jit import inlined, outlined, rule
from playproof.spire.combat.kernel.state import NONE, PLAYER, SLOTS, Creature, Fight, Status
from playproof.spire.combat.kernel.tables import Rules
from playproof.spire.combat.kernel.tasks import announce, queue
from playproof.spire.content.vocabulary import Hook, Measure, Perk, Power


@rule
def roll_secret(fight: Fight, rules: Rules, monster: Creature) -> None:
    row = rules.monsters[monster.kind]
    if row.most_secret:
        monster.secret = row.least_secret + chance.below(
            fight, fight.streams.monster_hp, row.most_secret - row.least_secret + 1
        )


@rule
def roll_stats(fight: Fight, rules: Rules, monster: Creature, kind: int) -> None:
    row = rules.monsters[kind]
    monster.kind, monster.max_hp = kind, row.least_hp
    for _ in range(row.hp_rolls):
        monster.max_hp = row.least_hp + chance.below(fight, fight.streams.monster_hp, row.most_hp - row.least_hp + 1)
    roll_secret(fight, rules, monster)


@outlined
def spawn(fight: Fight, rules: Rules, kind: int, slot: int, hp: int) -> None:
    """Put a monster in a slot, with the given HP, or rolling its own for 0. It has no move until the next muster."""
    monster = fight.creatures[slot]
    clear_record(monster)
    monster.kind, monster.max_hp = kind, hp
    if hp == 0:
        roll_stats(fight, rules, monster, kind)
    monster.hp, monster.status = monster.max_hp, Status.ALIVE
    monster.move = monster.last_move = monster.older_move = monster.made_move = NONE
    monster.is_monster, monster.hooks = True, rules.monsters[kind].triggers.hooks
    fight.monster_hooks |= monster.hooks
    fight.slots_used = max(fight.slots_used, slot + 1)
    announce(fight, rules, Hook.MONSTER_JOINED, PLAYER, slot, 0)


@outlined
def summon(fight: Fight, rules: Rules, kind: int, slots: int) -> None:
    """Call a minion into the first free slot among the digits of `slots`, lowest digit first."""
    while slots and creatures.alive(fight, slots % 10):
        slots //= 10
    if slots:
        spawn(fight, rules, kind, slots % 10, 0)
        creatures.set_power(fight, rules, fight.creatures[slots % 10], Power.MINION, 1)


@outlined
def muster(fight: Fight, rules: Rules) -> None:
    """Have every new monster choose its first move, from left to right, and then make its opening."""
    for choosing in (False, True):
        for slot in range(SLOTS - 1, 0, -1):
            monster = fight.creatures[slot]
            if monster.status == Status.ALIVE and monster.move == NONE:
                row = rules.monsters[monster.kind]
                queue(fight, row.chooses if choosing else row.opening, slot, PLAYER, NONE, 0, 0, True)


@inlined
def intend(fight: Fight, rules: Rules, monster: Creature, move: int, rolled: bool) -> None:
    monster.move, monster.last_move, monster.older_move = move, monster.move, monster.last_move
    monster.rolled = rolled
    attack = rules.moves[move].attack
    if attack != NONE and not fight.perks[Perk.HIDDEN_INTENTS]:
        monster.secret_shown |= rules.steps[attack].amount.measure == Measure.SECRET


@outlined
def steal(fight: Fight, rules: Rules, thief: Creature, amount: int) -> None:
    amount = min(amount, fight.gold)
    fight.gold -= amount
    creatures.adjust_power(fight, rules, thief, Power.LOOT, amount)
