"""From a message of CommunicationMod to a question, or to the reason that it holds none."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from playproof.base.errors import InputError, unknown_name
from playproof.base.text import listed
from playproof.spire.advice.answer import Topic, Unknown
from playproof.spire.advice.goals import ACT_3, Goal, goal_by_keys, with_the_other_keys
from playproof.spire.advice.question import Question, local_name, question_of
from playproof.spire.content.acts import LAST_ACT
from playproof.spire.content.characters import Character
from playproof.spire.content.names import MAX_CARDS
from playproof.spire.content.typed_lists import MAX_NAME_LENGTH
from playproof.spire.protocol import holdings
from playproof.spire.protocol.messages import Card, GameState, Message, Potion, Relic, ScreenType
from playproof.spire.protocol.rebuild.memory import Memory
from playproof.spire.protocol.rebuild.runs import SeenRun
from playproof.spire.protocol.rebuild.sight import as_seen
from playproof.spire.protocol.views import KNOWN, normalised, view_of
from playproof.spire.run.state import Key, Phase
from playproof.spire.run.view import View

if TYPE_CHECKING:  # they load the compiler
    from playproof.spire.combat.view import FightView
    from playproof.spire.protocol.rebuild.tracking import FightTracker

_KINDS: dict[type, str] = {Card: "card", Relic: "relic", Potion: "potion"}


class Witness:
    """Is told of a game's messages in turn, and reads the last with all that the others showed."""

    def __init__(self, acts: int | None = None) -> None:
        self._acts = acts
        self._run: tuple[str, int] | None = None
        self._memory = Memory()
        self._game: GameState | None = None
        self._tracker: FightTracker | None = None

    def notice(self, message: Message) -> None:
        self._game = None
        if message.game_state is None or _out_of_scope(message.game_state):
            return
        _refuse_huge(message.game_state)
        run, game = (message.game_state.character, message.game_state.seed), as_seen(normalised(message.game_state))
        if run != self._run or game.floor < self._memory.floor.number:
            self._run, self._memory, self._tracker = run, Memory(), None
        if game.floor != self._memory.floor.number or not game.combat_state:
            self._tracker = None
        self._game = game
        self._memory.notice(game)
        if game.combat_state:
            from playproof.spire.protocol.rebuild.tracking import FightTracker

            seen = SeenRun(game, self._memory, self._goal(game).acts)
            self._tracker = self._tracker or FightTracker(seen, game.combat_state)
            self._tracker.notice(game, game.combat_state)

    def fight(self) -> "tuple[View, FightView, list[str]] | None":
        """The run as the fight began, the fight, and what was assumed."""
        game, tracker = self._game, self._tracker
        if not (game and tracker and tracker.seen) or game.busy:
            return None
        fight = tracker.seen.fight.copy()
        fight.cannot_turn = False  # only the mod's commands cannot
        tracker.run.enter(fight.setup)
        assumed = []
        if tracker.joined_late and game.character == Character.WATCHER:
            assumed.append("no Calm, since the mod does not send the stance")
        hand = game.combat_state.hand if game.combat_state else ()
        if unknown := dict.fromkeys(card.id[:MAX_NAME_LENGTH] for card in hand if not _is_known(card)):
            assumed.append(f"that {listed(list(unknown))}, from a mod, cannot be played")
        return tracker.run.view(), fight.view(), assumed

    def question(self) -> Question | None:
        """None where there is nothing to advise on, and `why_not` then says why."""
        game = self._game
        if game is None or game.combat_state or game.room_phase == "COMBAT":
            return None
        goal, screen = self._goal(game), game.screen_state
        if (view := view_of(game, goal.acts, self._memory)) is None:
            return None
        assumed = [] if self._acts else [str(goal)]
        if view.act < view.acts == LAST_ACT and not self._memory.keys_known:  # most versions of the mod send none
            view = with_the_other_keys(view) if view.act == ACT_3 else view
            held = "every key not on offer" if view.act == ACT_3 else "no other key"
            assumed.append(f"{held} held (the mod does not say)")
        if not view.boss:
            assumed.append("any boss")
        if (question := question_of(view, assumed)) is None:
            return None
        items: list[Card | Relic | Potion] = [*game.deck, *screen.cards, *screen.relics, *screen.potions, *game.relics]
        unknown = [_unknown(_KINDS[type(item)], item.id[:MAX_NAME_LENGTH]) for item in items if not _is_known(item)]
        return replace(
            question,
            unknown=tuple(dict.fromkeys(unknown)),
            unknown_in_deck=len(game.deck) - len(view.deck),
            notes=tuple(_notes(game, question)),
            local_names={item.id: name for item in items if _is_known(item) and (name := local_name(item.name))},
        )

    def _goal(self, game: GameState) -> Goal:
        if self._acts or holdings.act(game) == LAST_ACT:
            return Goal(self._acts or LAST_ACT)
        return goal_by_keys(self._memory.keys)


def _notes(game: GameState, question: Question) -> list[str]:
    view, notes = question.view, []
    if view.phase is Phase.DECK and (count := game.screen_state.num_cards) > 1:
        notes.append(f"This screen takes {count} cards. Each is judged as if it were the only one.")
    if question.topic is Topic.ROUTE and view.acts == LAST_ACT and Key.EMERALD not in view.keys:
        notes.append("The mod does not say which elite burns, so see to the Emerald Key yourself.")
    return notes


def why_not(message: Message) -> str:
    game = message.game_state
    if game is None:
        return f"Nothing to advise: {'this is an error reply' if message.error else 'no run is in progress'}."
    if reason := _out_of_scope(game):
        return f"Nothing to advise: {reason}"
    if game.busy:
        return "Nothing to advise yet: the fight is between two moves."
    if game.combat_state or game.room_phase == "COMBAT":
        return "Nothing to advise: the simulator cannot rebuild this moment of the fight."
    if any(row.reward_type == "CARD" for row in game.screen_state.rewards):
        return "Nothing to advise yet: the game hides the cards of a reward until it is opened."
    if game.screen_state.rewards:
        return "Nothing to advise: these rewards are free to take."
    if game.screen_type == ScreenType.SHOP_ROOM:
        return "Nothing to advise yet: the game hides the wares until the shop is opened."
    return f"Nothing to advise on this screen ({game.screen_type})."


def _out_of_scope(game: GameState) -> str:
    if game.character not in list(Character):
        return f"the character {game.character!r} is from a mod."
    if game.current_hp <= 0 or game.max_hp <= 0:
        return "the run is over."
    return ""


def _refuse_huge(game: GameState) -> None:
    screen = game.screen_state
    on_offer = max(len(screen.cards), len(screen.relics), len(screen.potions))
    sizes = {"cards in the deck": len(game.deck), "relics": len(game.relics), "things on offer": on_offer}
    for what, size in sizes.items():
        if size > MAX_CARDS:
            raise InputError(
                f"The state has {size:,} {what}, which passes the limit of {MAX_CARDS}. Give a smaller one."
            )


def _is_known(item: Card | Relic | Potion) -> bool:
    return item.id in KNOWN[_KINDS[type(item)]]


@cache
def _unknown(kind: str, id_: str) -> Unknown:
    return Unknown(kind, id_, unknown_name(kind, id_, KNOWN[kind]).nearest)
