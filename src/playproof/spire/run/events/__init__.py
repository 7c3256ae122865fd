"""Which event a ? room holds."""

from playproof.spire.run.events import beyond, city, exordium, shrines
from playproof.spire.run.events.declare import Event
from playproof.spire.run.state import Outcome, RunState

SHRINE_CHANCE = 0.25
_BY_ACT = {1: exordium.EVENTS, 2: city.EVENTS, 3: beyond.EVENTS}
EVENTS: dict[str, Event] = exordium.EVENTS | city.EVENTS | beyond.EVENTS | shrines.SHRINES | shrines.ONCE_A_RUN

# Shrines come back in every act. Act 1 lists them in an order of its own.
SHRINES = tuple(shrines.SHRINES)
_FIRST_SHRINES = (SHRINES[0], *SHRINES[2:], SHRINES[1])


def roll_event(run: RunState) -> str:
    stream = run.streams.event.copy()  # the game chooses with a copy, so the next ? room reuses the first word
    ordinary, special = (
        [event for event in pool if event not in run.events_met and EVENTS[event].when(run)]
        for pool in (_BY_ACT[run.act], (*(_FIRST_SHRINES if run.act == 1 else SHRINES), *shrines.ONCE_A_RUN))
    )
    return stream.pick((special or ordinary) if stream.chance(SHRINE_CHANCE) else (ordinary or special))


def begin_event(run: RunState, event: str) -> Outcome:
    """The event's first page."""
    run.event = event
    run.events_met |= {event}
    run.note("event_name", event)
    return EVENTS[event].first_page(run)
