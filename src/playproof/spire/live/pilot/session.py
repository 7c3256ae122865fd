"""Keeping in step with the game: errors, silence and repeated states lead on, or to a clear stop."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from playproof.base.errors import InputError
from playproof.base.files import back_up
from playproof.spire.content.characters import Character
from playproof.spire.live.pilot.backups import saved_runs
from playproof.spire.live.pilot.pilot import Pilot
from playproof.spire.protocol import legal
from playproof.spire.protocol.commands import Button, Command, Start, Wait
from playproof.spire.protocol.messages import GameState, Message, ScreenType, parse_message
from playproof.spire.protocol.trace import Traces

MAX_RETRIES = 8  # silences, errors and unreadable lines, with no new state between them
MAX_COMMANDS = 5000  # on one floor
MAX_UNANSWERED = 1000  # messages in a row
_REPEATS = 5  # of a screen's only command, which may be a page that looks like the last
_A_MOMENT = Wait(30)


class Transport(Protocol):
    """What a session needs of a `Channel`."""

    @property
    def has_backlog(self) -> bool: ...

    def send(self, line: str) -> None: ...

    def receive(self, timeout: float | None = None) -> bytes | None: ...


class StuckError(Exception):
    """The game cannot be moved on. The text says why."""


@dataclass(frozen=True, kw_only=True)
class SessionSettings:
    character: Character
    ascension: int = 0
    runs: int | None = None  # None plays until the game is closed
    timeout: float = 10.0  # seconds of silence before asking again


class Session:
    def __init__(
        self,
        transport: Transport,
        settings: SessionSettings,
        new_pilot: Callable[[], Pilot],
        traces: Traces,
        tell: Callable[[str], None],
    ) -> None:
        self._transport, self._settings, self._new_pilot, self._traces, self._tell = (
            transport,
            settings,
            new_pilot,
            traces,
            tell,
        )
        self._pilot = new_pilot()
        self._state: Message | None = None  # the last that was answered
        self._sent: Command | None = None
        self._given: dict[int, list[Command]] = {}  # on this floor, by the hash of the state that they answered
        self._retries = self._unanswered = self._commands = self._finished = 0
        self._timeout: float | None = settings.timeout  # for the next line

    def play(self) -> None:
        """Until the runs are played or the game closes."""
        try:
            while not self._step():
                pass
        except EOFError:
            pass
        finally:
            self._traces.close()

    def _step(self) -> bool:
        data = self._transport.receive(self._timeout)
        self._timeout = self._settings.timeout
        if data is None:
            self._count_retry("The game does not answer, or takes no command")
            # After a command that did nothing, only `wait` makes the mod ready again.
            nudge = self._retries % 2 == 0 and self._state is not None and legal.allows(self._state, _A_MOMENT)
            self._send(_A_MOMENT if nudge else Button.STATE)
            return False
        try:
            message = parse_message(data, "The game's last line")
        except InputError as error:
            self._ask_again(str(error).rpartition(". ")[0])
            return False
        self._traces.received(data, message)
        self._unanswered += 1
        if self._unanswered > MAX_UNANSWERED and not self._transport.has_backlog:
            raise StuckError(f"The game has sent {MAX_UNANSWERED} messages in a row that cannot be acted on.")
        if message.error is not None:
            self._ask_again(f"The game refused '{self._sent}' ({message.error[:200]})")
        elif self._is_echo(message):
            self._timeout = self._settings.timeout / 10
        elif message.ready_for_command and not self._transport.has_backlog:
            return self._answer(message)
        return False

    def _is_echo(self, message: Message) -> bool:
        """A state can come twice. To answer the copy would be to act twice, so the true reply is waited for."""
        return message == self._state and not _only_asks(self._sent)

    def _ask_again(self, cause: str) -> None:
        self._count_retry(cause)
        self._tell(f"{cause}. Asking for the state again.")
        self._send(Button.STATE)

    def _count_retry(self, cause: str) -> None:
        self._retries += 1
        if self._retries > MAX_RETRIES:
            raise StuckError(f"{cause}, and {MAX_RETRIES} tries to go on have failed.")

    def _answer(self, message: Message) -> bool:
        before, game = self._state.game_state if self._state else None, message.game_state
        self._turn_to(before, game)
        unchanged, self._state = message == self._state, message
        if hash(message) not in self._given:
            self._retries = 0
        given = self._given.setdefault(hash(message), [])
        if game is None and self._finished == self._settings.runs:
            return True
        if command := (unchanged and game and _second_try(given)) or self._next(message, given):
            given.append(command)
            self._commands += 1
            if self._commands > MAX_COMMANDS:
                raise StuckError(f"{MAX_COMMANDS} commands have not got past {_place(game)}.")
            self._send(command)
        return False

    def _turn_to(self, before: GameState | None, game: GameState | None) -> None:
        """Note a new floor, the end of a run or the start of another."""
        if (before and before.floor) != (game and game.floor):
            self._given, self._commands = {}, 0
        if before and (game is None or game.floor < before.floor or game.character != before.character):
            self._pilot = self._new_pilot()
        if _is_over(game) and game and not _is_over(before):
            self._finished += 1
            self._tell(f"Run {self._finished}: {'won' if game.screen_state.victory else 'lost'} on floor {game.floor}.")

    def _next(self, message: Message, given: list[Command]) -> Command | None:
        game = message.game_state
        if game is None:
            start = Start(self._settings.character.value, self._settings.ascension)
            if not legal.allows(message, start):  # the game is still loading
                return None
            for save in saved_runs(self._settings.character):
                self._tell(f"The new run may replace {save}, which is kept as {back_up(save).name}")
            ways: list[Command] = [start]
        elif self._pilot.is_fleeing(game):
            return None
        elif game.busy or not (ways := legal.plain_commands(message)):
            return self._wait_for(message, game, given)
        elif not given and _awaits_intents(game):
            time.sleep(self._settings.timeout / 100)
            return Button.STATE
        elif command := self._pilot.command(message, given):
            return command
        if given.count(ways[0]) >= _REPEATS:
            raise StuckError(f"No command gets past {_place(game)}: tried {', '.join(map(str, dict.fromkeys(given)))}.")
        return ways[0]

    def _wait_for(self, message: Message, game: GameState, given: list[Command]) -> Command | None:
        """The game is in the middle of its actions, or shows a menu or a tip that only the player can close."""
        if not given:
            return _A_MOMENT if legal.allows(message, _A_MOMENT) else Button.STATE
        if game.screen_type not in tuple(ScreenType):
            raise StuckError(f"No command is offered on {_place(game)}, which is not known.")
        if game.is_screen_up and game.screen_type == ScreenType.NONE:
            self._tell(f"Waiting for you to close the game's {game.screen_name} screen, which takes no command.")
            self._timeout = None
        return None

    def _send(self, command: Command) -> None:
        self._sent, self._unanswered = command, 0
        self._traces.sent(str(command))
        self._transport.send(str(command))


def _second_try(given: list[Command]) -> Command | None:
    """The agent's own choice may only have come too soon, so it is given once more before any other."""
    acted = [command for command in given if not _only_asks(command)]
    return acted[0] if len(acted) == 1 else None


def _only_asks(command: Command | None) -> bool:
    return command is Button.STATE or isinstance(command, Wait)


def _awaits_intents(game: GameState) -> bool:
    """In the first moments of a fight, the monsters' moves are sent without their damage."""
    combat = game.combat_state
    return combat is not None and any(monster.intent == "DEBUG" for monster in combat.standing.values())


def _is_over(game: GameState | None) -> bool:
    return game is not None and game.screen_type == ScreenType.GAME_OVER


def _place(game: GameState | None) -> str:
    return f"the {game.screen_type} screen on floor {game.floor}" if game else "the main menu"
