"""What to work on: where a player's runs part most from their peers'."""

import math
from collections.abc import Iterator, Sequence

from playproof.base.text import counted, interval_text
from playproof.judge.intervals import ERROR_RATE
from playproof.spire.review.ledger import Tally
from playproof.spire.review.logs import BOSS, ELITE, FEWEST_RUNS, HALLWAY
from playproof.spire.review.losses import run_lessons
from playproof.spire.review.measures import MEASURES, Measure, Topic
from playproof.spire.review.review import Lesson
from playproof.spire.review.scope import Scope

LESSONS = 3
_STYLE_SPREADS = {Topic.DECK_SIZE: 0.35, Topic.REMOVALS: 0.25, Topic.RESTS: 0.25, Topic.DECK_BUILDING: 0.25}
"""The standard deviation from one expert to another, as a share of that from run to run.

These come from setting each set of the experts' Ironclad and Silent runs beside the other sets.
"""
_USUAL_STYLE_SPREAD = 0.1
_INDIRECT = frozenset({Topic.REMOVALS, Topic.DECK_SIZE, Topic.POTIONS})
_INDIRECT_WEIGHT = 0.5  # what only goes along with winning counts for less than HP that is lost
_REFOUGHT = frozenset({Topic.FIGHTING, Topic.DECK_BUILDING})
_FIGHTS = {"all": "", HALLWAY: "hallway ", ELITE: "elite ", BOSS: "boss "}


def lessons(scope: Scope) -> list[Lesson]:
    """One of each topic. Few runs settle nothing, so then the latest run's own lessons lead."""
    review = scope.review
    gaps = _gap_lessons(scope)
    found = [*(one for one in gaps if one.settled), *_habit_lessons(scope), *(one for one in gaps if not one.settled)]
    if scope.character in (None, review.latest.run.character):
        own = list(run_lessons(review.latest))
        found = own + found if len(scope.runs) < FEWEST_RUNS else found + own
    by_topic: dict[Topic, Lesson] = {}
    for lesson in found:
        by_topic.setdefault(lesson.topic, lesson)
    return list(by_topic.values())[:LESSONS]


def _gap_lessons(scope: Scope) -> list[Lesson]:
    """The weightiest first. A gap is settled if it stands out among all that were tried, and the peers win more."""
    tallies = {measure: scope.tally(measure.key) for measure in _candidates(scope)}
    tallies = {measure: tally for measure, tally in tallies.items() if tally.peers is not None}
    widened = {measure: _allowing_for_style(measure, tally) for measure, tally in tallies.items()}
    cutoff = _cutoff([tally.p_value for tally in widened.values() if tally.runs >= FEWEST_RUNS])
    is_as_good, ranked = scope.matches_peers, []
    for measure, tally in tallies.items():
        if title := _advice(measure, tally, scope):
            stands_out = tally.runs >= FEWEST_RUNS and widened[measure].p_value <= cutoff
            settled = stands_out and not is_as_good
            lesson = Lesson(
                measure.topic, title, _evidence(measure, tally, scope), _doubt(measure, tally, settled), settled
            )
            ranked.append((not stands_out, -_weight(measure, widened[measure], scope, stands_out), lesson))
    return [lesson for *_, lesson in sorted(ranked)]


def _allowing_for_style(measure: Measure, tally: Tally) -> Tally:
    """With enough runs, any expert's mean differs from the other experts' by more than chance."""
    style = _STYLE_SPREADS.get(measure.topic, _USUAL_STYLE_SPREAD) * tally.spread
    return tally._replace(error=math.hypot(tally.error, style))


def _cutoff(p_values: Sequence[float]) -> float:
    """Benjamini and Hochberg's: of the gaps with a p-value up to this, 1 in 20 is expected to be chance."""
    passing = (p for rank, p in enumerate(sorted(p_values), 1) if p <= ERROR_RATE * rank / len(p_values))
    return max(passing, default=0.0)


def _weight(measure: Measure, tally: Tally, scope: Scope, stands_out: bool) -> float:
    """The sure part of a gap in the spread of the peers' runs, or else its z-score, times the share of runs with it."""
    size = (abs(tally.gap) - tally.margin()) / tally.spread if stands_out else abs(tally.gap) / tally.error
    weight = size * tally.runs / (scope.tally("you/all").runs if measure.topic in _REFOUGHT else len(scope.runs))
    return _INDIRECT_WEIGHT * weight if measure.topic in _INDIRECT else weight


def _candidates(scope: Scope) -> Iterator[Measure]:
    yield from (measure for measure in MEASURES if measure.sentence)
    latest = scope.review.latest
    for encounter in scope.review.ledger.ids("damage/"):
        if encounter == latest.run.killed_by and latest.last_fight and len(scope.runs) < FEWEST_RUNS:
            continue  # that run's own lesson tells of it
        name = scope.review.game.encounter_name(encounter)
        sentence = f"{name} costs you {{}} HP a fight"
        yield Measure(f"damage/{encounter}", Topic.ENCOUNTER, name, sentence, if_more=f"Prepare for {name}")
    for group, kind in _FIGHTS.items():
        yield Measure(f"fighting/{group}", Topic.FIGHTING, kind, if_more=f"Play your {kind}fights with more care")
        yield Measure(f"deck/{group}", Topic.DECK_BUILDING, kind, if_more=f"Bring a stronger deck to your {kind}fights")


def _advice(measure: Measure, tally: Tally, scope: Scope) -> str:
    """Fewer elites are only for one who clearly dies more in that act, and more for one who shows no sign of it."""
    if measure.topic is Topic.ELITES and measure.act:
        lost = scope.tally(f"lost/{measure.act}")
        fits = measure.act in scope.weak_acts() if tally.gap > 0 else lost.gap <= lost.error
        if not fits:
            return ""
    if tally.gap > 0:
        return measure.if_more
    return measure.if_less if tally.gap < 0 else ""


def _evidence(measure: Measure, tally: Tally, scope: Scope) -> str:
    played = f"The search played {counted(int(tally.out_of), f'{measure.label}fight')} of yours again."
    if measure.topic is Topic.FIGHTING:
        return f"{played} By that yardstick, the experts would lose {tally.gap:.1f} HP less a fight with your decks."
    if measure.topic is Topic.DECK_BUILDING:
        return f"{played} With your cards and relics it loses {tally.gap:.1f} HP more a fight than with the experts'."
    form = ".0%" if measure.is_share else ".1f"
    yours = measure.sentence.replace("{}", f"{tally.mean:{form}}")
    return f"{yours}, against the {scope.peers}' {tally.peers:{form}}."


def _doubt(measure: Measure, tally: Tally, settled: bool) -> str:
    scale, form, unit = (100, "+z.0f", " points") if measure.is_share else (1, "+z.1f", "")
    low, high = (scale * end for end in tally.interval)
    chance = "Unlikely to be chance or style" if settled else "It may be chance, or only style"
    return (
        f"{chance}: the gap is {scale * tally.gap:{form}}{unit} (95% interval {interval_text((low, high), form)}), "
        f"over {counted(tally.runs, 'run')}."
    )


def _habit_lessons(scope: Scope) -> Iterator[Lesson]:
    """An engine's picks suit its own play, so the peers must clearly differ from the player in the same way."""
    review = scope.review
    for character in [scope.character] if scope.character else review.by_character:
        label, engine = review.by_character[character][0].label, review.reviewers[character].name
        for habit in review.habits[character]:
            taken = scope.tally(f"taken/card/{character}/{habit.id}")
            is_backed = taken.peers is not None and taken.gap * habit.gap > 0 and taken.p_value <= ERROR_RATE
            if habit.costly and is_backed:
                yield Lesson(
                    Topic.CHOICE,
                    f"As the {label}, choose {habit.name} {'less' if habit.gap > 0 else 'more'} often",
                    f"You took it from {taken.mean:.0%} of {counted(int(taken.out_of), 'offer')}, against the "
                    f"{scope.peers}' {taken.peers:.0%}. With your own decks, {engine} too would take it "
                    f"{'less' if habit.gap > 0 else 'more'} often.",
                    f"Unlikely to be chance: your share of its offers, less {engine}'s, is {habit.gap:+.0%} "
                    f"(95% interval {interval_text(habit.interval, '+z.0%')}).",
                    settled=True,
                )
