"""What an event's choice does, in fewer words than the simulator's own."""

from collections.abc import Iterator, Sequence

from playproof.spire.content.encounters import NAMES_IN_PLAY
from playproof.spire.run.fights import StartFight
from playproof.spire.run.options import Choice
from playproof.spire.run.outcomes import Choose, Gamble
from playproof.spire.run.state import Outcome


def possible(effects: Sequence[Outcome]) -> Iterator[Outcome]:
    """All that may happen before the next page."""
    for outcome in effects:
        if isinstance(outcome, Gamble):
            for branch in outcome.branches:
                yield from possible(branch.outcomes)
        elif not isinstance(outcome, Choose):
            yield outcome


def in_brief(effects: Sequence[Outcome]) -> str:
    return ", ".join(filter(None, map(_brief, effects)))


def told_apart(choice: Choice, namesakes: Sequence[Choice]) -> str:
    """Its name, with the first thing that the others of that name do not all do."""
    own = (one for one in possible(choice.outcomes) if not all(one in possible(other.outcomes) for other in namesakes))
    return next((f"{choice.name} ({_alone(one)})" for one in own), choice.name)


def encounter_name(encounter: str) -> str:
    return NAMES_IN_PLAY.get(encounter, encounter).removesuffix(" Event")


def _brief(outcome: Outcome) -> str:
    if isinstance(outcome, Choose):
        return ""
    if not isinstance(outcome, Gamble):
        return str(outcome)
    ways = [" or ".join(map(_alone, possible(branch.outcomes))) for branch in outcome.branches]
    if len(set(outcome.chances)) == 1 and all(ways):
        return " or ".join(ways)
    return ", ".join(f"{way} ({chance:.0%})" for chance, way in zip(outcome.chances, ways, strict=True) if way)


def _alone(outcome: Outcome) -> str:
    return f"fight {encounter_name(outcome.encounter)}" if isinstance(outcome, StartFight) else str(outcome)
