"""The words that events are declared in. An event is a function from the run to its first page of choices."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from playproof.spire.content.deck import DeckCard
from playproof.spire.rng import times
from playproof.spire.run.options import Choice
from playproof.spire.run.outcomes import Choose, CurseWithRelic, GainCard
from playproof.spire.run.state import Outcome, RunState

T = TypeVar("T")
FirstPage = Callable[[RunState], Outcome]


class Event(NamedTuple):
    name: str  # as the game shows it
    first_page: FirstPage
    when: Callable[[RunState], bool]


class Pool(dict[str, Event]):
    """Events by their ids in run files. The game's rolls depend on the order in which they are declared."""

    def add(
        self, event_id: str, name: str = "", *, when: Callable[[RunState], bool] = lambda run: True
    ) -> Callable[[FirstPage], FirstPage]:
        def declare(first_page: FirstPage) -> FirstPage:
            self[event_id] = Event(name or event_id, first_page, when)
            return first_page

        return declare


def page(*choices: Choice) -> Choose:
    return Choose(choices)


def choice(name: str, *outcomes: Outcome, logged: str | None = None) -> Choice:
    return Choice(name, outcomes, name if logged is None else logged)


LEAVE = choice("Leave", logged="Ignored")


def card(card_id: str, copies: int = 1) -> GainCard:
    return GainCard(DeckCard(card_id), copies)


def cursed_with(curse: str) -> GainCard:
    """The curse on the relic that comes next."""
    return CurseWithRelic(DeckCard(curse))


def a15(run: RunState, usual: T, unfavorable: T) -> T:
    return unfavorable if run.ascension >= 15 else usual


def share(run: RunState, of_max_hp: float, rounded: Callable[[float], int] = int) -> int:
    return rounded(times(run.max_hp, of_max_hp))
