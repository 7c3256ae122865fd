"""Why one run was lost, and what it teaches."""

from collections.abc import Iterator, Sequence

from playproof.base.text import listed
from playproof.spire.review.judgements import Verdict, widest_differences
from playproof.spire.review.ledger import figure_of
from playproof.spire.review.logs import DIRE_HP, ELITE, HIGH_HP, LOW_HP, SMITH, FloorLog, RunLog
from playproof.spire.review.measures import MEASURES, Topic
from playproof.spire.review.peers import shipped_figures
from playproof.spire.review.refights import TRIES, Cause, LastFight
from playproof.spire.review.review import Lesson, RunReview

_IN_PLACE_OF_REST = {SMITH: "smithed", "RECALL": "took the Ruby Key"}
_PASSED = "passed up the rest"


def why_lost(review: RunReview) -> str:
    """From what happened in the run, and from no model's opinion of its choices. Empty where that does not tell."""
    run, last = review.run, review.last_fight
    if passed := _fatal_rests(review):
        return f"You came to it with {run.floors[-1].came_with} HP, after you {_passing(passed)}."
    if last:
        return {
            Cause.FIGHT: "That fight could be won as you came to it.",
            Cause.HP: f"The deck could win that fight, but seldom from {last.hp} HP.",
            Cause.DECK: "The deck seldom wins that fight, even from full HP.",
        }[last.cause]
    return f"You came to it with only {run.floors[-1].came_with} HP." if _died_low(run) else ""


def on_last_fight(last: LastFight) -> str:
    played = (
        f"With your deck and your {last.hp} HP, the search survives that fight in {last.as_it_was} of {TRIES} tries"
    )
    if last.as_it_was == TRIES or last.hp >= last.max_hp:
        return f"{played}."
    return f"{played}, and with full HP in {last.at_full_hp}."


def run_lessons(review: RunReview) -> Iterator[Lesson]:
    """What led to the run's end comes first. A choice is named only where no risk that was taken explains it."""
    run, last = review.run, review.last_fight
    risks = [] if run.victory else list(_risks(review))
    fight = [_last_fight_lesson(run.game.encounter_name(run.killed_by), last)] if run.killed_by and last else []
    if _fatal_rests(review) or (risks and last and last.cause is Cause.HP):
        yield from risks + fight
        return
    yield from fight + risks
    for choice in widest_differences(review.choices)[:1]:
        if choice.verdict is Verdict.COSTLY:
            yield Lesson(
                Topic.CHOICE,
                f"Look again at floor {choice.floor}",
                f"You chose {choice.taken.name}, and {choice.reviewer.name} prefers {choice.best.name}. It puts the "
                f"cost at {choice.share_lost:.0%} of the win chance that was left.",
                "That is one model's estimate of its own chance, and not of yours.",
            )


def _decline(run: RunLog) -> Sequence[FloorLog]:
    """The floors of the last act since the player was last healthy. A risk that was healed did not end the run."""
    floors = [floor for floor in run.floors if floor.act == run.floors[-1].act]
    return floors[max((at for at, floor in enumerate(floors) if floor.health >= HIGH_HP), default=0) :]


def _died_low(run: RunLog) -> bool:
    return bool(run.killed_by and run.floors) and run.floors[-1].health < LOW_HP


def _fatal_rests(review: RunReview) -> list[FloorLog]:
    """The rests that were passed up on the way to a death with little HP."""
    last = review.last_fight
    if not _died_low(review.run) or (last and last.cause is Cause.FIGHT):
        return []
    return [floor for floor in _decline(review.run) if floor.skipped_needed_rest]


def _risks(review: RunReview) -> Iterator[Lesson]:
    """Each was taken in the run's decline, and is told with every other time. Strong players often smith when low."""
    run, decline = review.run, _decline(review.run)
    is_dire = any(floor.skipped_needed_rest and floor.health < DIRE_HP for floor in decline)
    if is_dire or _fatal_rests(review):
        passed = [floor for floor in run.floors if floor.skipped_needed_rest]
        key, level = ("dire-unrested", DIRE_HP) if is_dire else ("low-unrested", LOW_HP)
        theirs = f"With under {level:.0%} of their HP, the {run.game.peers} pass up the rest {{}} of the time."
        yield _risk(run, key, _passing(passed), passed, theirs)
    elites = [floor for floor in run.floors if floor.room == ELITE and floor.health < LOW_HP]
    if any(floor in decline for floor in elites):
        what = f"met {'elites' if len(elites) > 1 else 'an elite'} at {_hps(elites)}"
        theirs = f"The {run.game.peers} meet {{}} of their elites with under {LOW_HP:.0%} of their HP."
        yield _risk(run, "low-elites", what, elites, theirs)


def _risk(run: RunLog, key: str, what: str, floors: Sequence[FloorLog], theirs: str) -> Lesson:
    measure = next(one for one in MEASURES if one.key == key)
    figure = figure_of(shipped_figures(run.game.number), run.character, key)
    where = f"floor{'s' if len(floors) > 1 else ''} {listed([str(floor.floor) for floor in floors])}"
    evidence = f"You {what}, on {where}." + (f" {theirs.format(f'{figure.mean:.0%}')}" if figure else "")
    doubt = "One run cannot show a habit, and a risk that failed may still have been worth taking."
    return Lesson(measure.topic, measure.if_more, evidence, doubt)


def _passing(floors: Sequence[FloorLog]) -> str:
    verbs = {_IN_PLACE_OF_REST.get(floor.campfire, _PASSED) for floor in floors}
    return f"{verbs.pop() if len(verbs) == 1 else _PASSED} at {_hps(floors)}"


def _hps(floors: Sequence[FloorLog]) -> str:
    return f"{listed([str(floor.came_with) for floor in floors])} HP"


def _last_fight_lesson(enemy: str, last: LastFight) -> Lesson:
    topic, title = {
        Cause.FIGHT: (Topic.FIGHTING, f"Study the fight with {enemy}"),
        Cause.HP: (Topic.ENCOUNTER, f"Keep more HP for {enemy}"),
        Cause.DECK: (Topic.DECK_BUILDING, f"Build a deck that beats {enemy}"),
    }[last.cause]
    doubt = "So few tries give a rough share. Your draws may have been worse, and the search may lack your potions."
    return Lesson(topic, title, on_last_fight(last), doubt)
