"""Advising a person from the game's autosaves. The game is never touched, and the compiler is never loaded."""

import secrets
import threading
import time
import traceback
import webbrowser
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from playproof.base.errors import InputError, cause_of, unknown_name
from playproof.spire.advice.adviser import Adviser
from playproof.spire.advice.corrections import corrected
from playproof.spire.advice.saved import Said, Step, steps_of
from playproof.spire.content.characters import Character
from playproof.spire.live import page
from playproof.spire.live.following import Follower, RunEnded
from playproof.spire.live.server import serve
from playproof.spire.picks.loading import engines_for
from playproof.spire.protocol.saves.file import Save
from playproof.spire.protocol.saves.runs import TOP_LEVEL, Told, level_that_offers
from playproof.spire.run.events import EVENTS
from playproof.spire.run.rewards import CardOffer
from playproof.spire.runfile.spelling import CARD_ID, is_card

T = TypeVar("T")

_GOALS = ("3", "4")
_SECONDS_BETWEEN_LOOKS = 0.2
_WAITING = "Waiting for the game to save. Start a run, or go on to the next room."


class Input(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What a button or a form of the page sends."""

    panel: str  # the one that it was on, which may be out of date
    action: str
    step: int = 0
    value: str = ""


class Coach:
    """Holds the last save and what the player has said of it, and hands each new panel to `show`."""

    def __init__(
        self, adviser: Adviser, acts: int | None, show: Callable[[str], None], tell: Callable[[str], None]
    ) -> None:
        self._adviser, self._acts, self._show, self._tell = adviser, acts, show, tell
        self._lock = threading.Lock()
        self._levels: dict[Character | None, int] = {}  # of unlocks, as offers have shown them to be
        self._save: Save | None = None
        self._said = Said()
        self._panel_id = ""
        self.steps: list[Step] = []

    def on_save(self, save: Save) -> None:
        with self._lock:
            last, self._save = self._save, save
            if last and last.seed == save.seed and last.character is save.character:
                for offer in save.metric_card_choices:
                    if offer.floor == last.floor_num:
                        self._learn(last, [CARD_ID[one] for one in (*offer.not_picked, offer.picked) if is_card(one)])
            self._advise(Said(self._told()))

    def on_nothing(self, reason: str) -> None:
        with self._lock:
            self._save, self.steps, self._panel_id = None, [], ""
            self._show(page.waiting(reason))

    def on_input(self, data: bytes) -> None:
        try:
            given = msgspec.json.decode(data, type=Input, strict=False)
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            raise InputError(f"Not an input of the advice page ({cause_of(error)}).") from error
        with self._lock:
            if self._save and given.panel == self._panel_id:
                self._advise(self._after(self._save, given))

    def _after(self, save: Save, given: Input) -> Said:
        said, told = self._said, self._told()
        match given.action:
            case "undo":
                return Said(told)
            case "greeting":
                return Said(told._replace(other_greeting=not said.told.other_greeting))
            case "event" if given.value in EVENTS:
                return Said(told._replace(event=given.value))
            case "event":
                raise unknown_name("event", given.value, EVENTS)
            case "goal" if given.value in _GOALS:
                self._acts = int(given.value)
                return said._replace(offers=_up_to(said.offers, 0), choices=_up_to(said.choices, 0))
            case "next map":
                return said._replace(at_next_map=True)
            case "choice" | "offer" if 0 <= given.step < len(self.steps):
                return self._after_step(save, given)
        raise InputError("The advice page has no such button.")

    def _after_step(self, save: Save, given: Input) -> Said:
        """What was said of later steps no longer holds."""
        step = self.steps[given.step]
        offers, choices = _up_to(self._said.offers, given.step), _up_to(self._said.choices, given.step - 1)
        if given.action == "offer":
            screen = offers[given.step] = corrected(step.screen, given.value, step.view.character)
            if isinstance(screen, CardOffer):
                self._learn(save, [card.id for card in screen.cards])
        elif given.value in map(str, step.choosable):
            choices[given.step] = step.options[int(given.value)]
        else:
            raise InputError("That option cannot be taken.")
        return self._said._replace(offers=offers, choices=choices)

    def _told(self) -> Told:
        assert self._save
        return Told(self._levels.get(self._save.character, TOP_LEVEL))

    def _learn(self, save: Save, cards: Sequence[str]) -> None:
        if save.post_combat:
            self._levels[save.character] = level_that_offers(save, cards, self._levels.get(save.character, TOP_LEVEL))

    def _require_engine(self, character: Character | None) -> None:
        assert character
        try:
            self._adviser.engine(character)
        except InputError:  # its remedy is --character, which `watch` has not got
            raise InputError(f"This engine is not for the {character.label}. Start again without --engine.") from None

    def _advise(self, said: Said) -> None:
        """Old advice is never left up, whatever goes wrong."""
        assert self._save
        self._said, self._panel_id, self.steps = said, secrets.token_hex(4), []
        try:
            self._require_engine(self._save.character)
            self.steps = list(steps_of(self._save, self._adviser, self._acts, said))
            self._show(page.watching(self._save, self.steps, said, self._panel_id))
        except InputError as error:
            self._tell(str(error))
            self._show(page.waiting(str(error)))
        except Exception:  # a fault on one floor should not end the advice for the rest of the run
            self._tell(traceback.format_exc())
            self._show(page.waiting("No advice here, through a fault in playproof. The terminal says more."))


def _up_to(by_step: Mapping[int, T], last: int) -> dict[int, T]:
    return {step: one for step, one in by_step.items() if step <= last}


def watch(
    places: Sequence[Path],
    *,
    engine: str | None,
    acts: int | None,
    port: int,
    open_page: bool,
    say: Callable[[str], None],
    tell: Callable[[str], None],
) -> None:
    """Until it is interrupted."""
    if engine:
        engines_for(engine, Character)  # to refuse a bad one now, and not at the first offer
    follower = Follower(places)
    with serve(port, page.waiting(_WAITING)) as server:
        coach = Coach(Adviser(engine, acts), acts, server.show, tell)
        server.on_input = coach.on_input
        tell(f"Watching {places[0]}. Advice is at {server.url} until you press Ctrl-C.")
        if open_page:
            webbrowser.open(server.url)
        while True:
            _look(follower, coach, say, tell)
            time.sleep(_SECONDS_BETWEEN_LOOKS)


def _look(follower: Follower, coach: Coach, say: Callable[[str], None], tell: Callable[[str], None]) -> None:
    try:
        news = follower.look()
    except InputError as error:
        tell(str(error))
        coach.on_nothing(str(error))
        return
    if isinstance(news, RunEnded):
        coach.on_nothing("The run is over. `playproof spire review` goes through it. Waiting for the next one.")
    elif news:
        coach.on_save(news)
        for step in coach.steps:
            if step.advice:
                say(f"Floor {news.floor_num}: {step.advice.verdict}")
