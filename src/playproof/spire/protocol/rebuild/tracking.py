"""Following a fight that a person plays. No message says what was done, so each move is worked out from its result."""

from playproof.spire.combat.fight import Fight
from playproof.spire.combat.view import Action
from playproof.spire.protocol import plays
from playproof.spire.protocol.messages import CombatState, GameState
from playproof.spire.protocol.rebuild.fights import SeenFight, first_sight, next_sight, sight_regained
from playproof.spire.protocol.rebuild.runs import SeenRun

_WRONG_TURN, _STILL_HELD = 1000, 100  # each outweighs the figures that chance can change


class FightTracker:
    """Of one fight. It keeps what no message shows, such as the stance and the cards played this turn."""

    def __init__(self, run: SeenRun, combat: CombatState) -> None:
        self.run = run  # as the fight began
        self.joined_late = combat.turn > 1 or bool(combat.discard_pile)
        self.seen: SeenFight | None = None
        self._last: CombatState | None = None
        self._belt: list[str] = []

    def notice(self, game: GameState, combat: CombatState) -> None:
        screen, belt = game.screen_state, [potion.id for potion in game.potions]
        is_picking = game.screen_type in plays.PICKING_SCREENS
        was_picking = bool(self.seen and self.seen.fight.picks_left)
        is_as_before = combat == self._last and belt == self._belt and is_picking == was_picking
        if game.busy or is_as_before or (was_picking and is_picking and (screen.selected or screen.selected_cards)):
            return
        if self.seen is None or self._last is None:
            self.seen = first_sight(game, combat)
        else:
            seen = self.seen
            taken = _picks(seen, self._last, combat) if was_picking else _move(seen, game, combat)
            self.seen = next_sight(seen, taken, game, combat) or sight_regained(seen, taken, game, combat)
        self._last, self._belt = combat, belt


def _move(seen: SeenFight, game: GameState, combat: CombatState) -> list[Action]:
    """The one whose result is most like the message, or none if that is likelier."""
    in_hand = {seen.serials.get(card.uuid) for card in combat.hand}
    belt = seen.fight.potions()

    def unlikeness(taken: list[Action]) -> int:
        fight, still_held = seen.fight.imagine(0), False
        for action in taken:
            fight.force(action)
            slot = action.potion
            still_held = action.card.serial in in_hand if action.card else False
            if slot is not None and slot < len(game.potions):
                still_held = game.potions[slot].id == belt[slot]
        return _STILL_HELD * still_held + _distance(fight, game, combat)

    return min([[], *([action] for action in seen.fight.options())], key=unlikeness)


def _distance(fight: Fight, game: GameState, combat: CombatState) -> int:
    view, player = fight.view(), combat.player
    if fight.ending or view.turn != combat.turn or bool(view.picking) != (game.screen_type in plays.PICKING_SCREENS):
        return _WRONG_TURN
    pairs = [(view.energy, player.energy), (view.block, player.block), (view.hp, player.current_hp)]
    pairs += [(len(view.hand), len(combat.hand)), (len(view.exhaust_pile), len(combat.exhaust_pile))]
    pairs += [(len(view.powers), len(player.powers)), (len(view.discard_pile), len(combat.discard_pile))]
    for ours, theirs in zip(view.monsters, combat.standing.values(), strict=False):
        pairs += [(ours.hp + ours.block, theirs.current_hp + theirs.block), (len(ours.powers), len(theirs.powers))]
    return min(sum(abs(ours - theirs) for ours, theirs in pairs), _STILL_HELD - 1)


def _picks(seen: SeenFight, before: CombatState, combat: CombatState) -> list[Action]:
    """The cards that have moved or changed. Failing those, as few as the screen allows."""
    now = plays.piles(combat)
    unmoved = {
        seen.serials.get(card.uuid)
        for place, pile in plays.piles(before).items()
        for card in pile
        if any((card.uuid, card.upgrades) == (other.uuid, other.upgrades) for other in now[place])
    }
    fight, taken = seen.fight.imagine(0), list[Action]()
    for _ in range(fight.picks_left):
        if not fight.picks_left or plays.PASS in taken:
            break
        options = fight.options()
        moved = (action for action in options if action.card and action.card.serial not in unmoved)
        taken.append(next(moved, plays.PASS if plays.PASS in options else options[0]))
        fight.force(taken[-1])
    return taken
