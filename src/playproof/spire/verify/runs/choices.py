"""Which button of an event's page a run file's entry stands for. The file has one entry for the whole visit."""

from playproof.spire.run.options import Choice
from playproof.spire.run.outcomes import Choose
from playproof.spire.verify.runs.case import FloorLog

_NOTHING_TO_COMPARE = frozenset({"Knowing Skull", "N'loth"})  # they draw from neither the card nor the relic stream


def event_choice(page: Choose, log: FloorLog, turn: int) -> Choice | None:
    """`turn` counts the pages already answered. None ends the visit."""
    if log.event is None or log.event.event_name in _NOTHING_TO_COMPARE:
        return None
    logged = log.event.player_choice
    match log.event.event_name:
        case "Dead Adventurer":
            return page.choices[0] if log.fights or f"'{turn}'" not in logged else None
        case "Scrap Ooze":
            return page.choices[0] if logged == "Success" else None
    named = [choice for choice in page.choices if choice.logged == logged]
    on_the_way = [choice for choice in page.choices if not choice.logged or len(page.choices) == 1]
    return next(iter(named + on_the_way), None)
