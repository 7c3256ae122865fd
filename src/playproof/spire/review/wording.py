"""The sentences that the report and the terminal share."""

from collections import Counter
from statistics import median

from playproof.base.text import counted, interval_text, listed, tallied
from playproof.spire.advice.answer import decimals
from playproof.spire.history.skips import Reason
from playproof.spire.models.engine import Unit
from playproof.spire.review.habits import Habit
from playproof.spire.review.judgements import Judgement, ScoredOption, Verdict, widest_differences
from playproof.spire.review.logs import FEWEST_RUNS
from playproof.spire.review.losses import why_lost
from playproof.spire.review.review import Review, RunReview
from playproof.spire.review.reviewers import Reviewer
from playproof.spire.review.scope import Scope
from playproof.spire.review.standing import Standing
from playproof.spire.review.stats import Rate

MAX_CHOICES = 5
_HABITS_NAMED = 3
_SLIM_CHANCE = 0.01
_BALANCED_SINCE = "2020"
_GOALS = {3: "beating Act 3", 4: "beating the Heart"}


def verdict(review: Review) -> str:
    """The headline: where the runs are lost, or with few runs how the latest was."""
    if len(review.runs) < FEWEST_RUNS:
        return on_latest(review)
    return next(iter(on_survival(Scope(review))), "") or _on_wins(review)


def on_survival(scope: Scope) -> list[str]:
    """A sentence for each act that ends too many runs, the worst first."""
    whose, sentences = "These" if scope.review.many_players else "Your", []
    for act in scope.weak_acts():
        tally = scope.tally(f"lost/{act}")
        where = "end in Act 1" if act == 1 else f"that reach Act {act} end there"
        rates = f"{tally.mean:.0%} of the time, against the {scope.peers}' {tally.peers:.0%}"
        sentences.append(f"{whose} {scope.name} {where} {rates}.")
    return sentences


def _on_wins(review: Review) -> str:
    rate, who = Rate.of(review.runs), "These players" if review.many_players else "You"
    if review.wins_only:
        return f"These are {counted(rate.runs, 'win')}, and no losses."
    return f"{who} won {rate.wins:,} of {rate.runs:,} runs."


def on_latest(review: Review) -> str:
    run = review.latest.run
    if len(review.runs) == 1:
        return f"Your {run.label} run at Ascension {run.ascension} {run.ending}. {blame(review.latest)}"
    whose = "The" if review.many_players else "Your"
    return f"{whose} latest run, as the {run.label} at Ascension {run.ascension}, {run.ending}. {blame(review.latest)}"


def blame(review: RunReview) -> str:
    """Why the run ended as it did. What happened in it comes before any model's opinion."""
    return why_lost(review) or _on_choices(review)


def on_scope(scope: Scope) -> str:
    whose = "these" if scope.review.many_players else "your"
    runs = f"{len(scope.runs):,} {scope.name}" if len(scope.runs) > 1 else scope.name
    sentences = [f"From {whose} {runs}, beside the {scope.peers}' of the same character."]
    if scope.review.game.peers_ascension is None:
        sentences.append("They are no experts, and play at every ascension, so yours may explain a gap.")
    if scope.matches_peers and not scope.review.wins_only:
        won = scope.tally("won")
        sentences.append(f"They won {won.peers:.0%} and {whose} runs {won.mean:.0%}, so a gap need not be a fault.")
    if scope.is_below_peers:
        sentences.append("They play at Ascension 20, so the gaps of a lower one look smaller than they are.")
    if 2 * sum(run.day < _BALANCED_SINCE for run in scope.runs) > len(scope.runs) > 1:
        sentences.append(f"Most of {whose} runs are from before {_BALANCED_SINCE}, and many cards have changed since.")
    return " ".join(sentences)


def _on_choices(review: RunReview) -> str:
    unit = review.reviewer.unit
    if all(choice.verdict is Verdict.NOT_JUDGED for choice in review.choices):
        return "It has no choice to judge."
    differences = widest_differences(review.choices)
    if not differences and _is_hopeless(review):
        return "The built-in agent so seldom wins such a run that it calls no choice a mistake."
    if not differences:
        return "No choice clearly cost win chance." if unit is Unit.WIN_POINTS else "The engine made the same picks."
    first = differences[0]
    what = first.in_words
    if unit is Unit.WIN_POINTS:
        return f"The costliest choice was {what}: about {first.share_lost:.0%} of the built-in agent's win chance."
    if unit is Unit.LOG_ODDS:
        return f"The most unusual pick was {what}, which about {score_of(first, first.taken)} of players would make."
    return f"It differs most from {review.reviewer.name} in choosing {what}."


def _is_hopeless(review: RunReview) -> bool:
    return bool(review.win_chances) and median(review.win_chances.values()) < _SLIM_CHANCE


def score_of(choice: Judgement, option: ScoredOption) -> str:
    if choice.verdict is Verdict.NOT_JUDGED or choice.reviewer.unit is Unit.ENGINE:
        return ""
    if choice.reviewer.unit is Unit.LOG_ODDS:
        return f"{max(option.score, 0.01):.0%}"
    return f"{option.score:+z.{decimals(choice.win_chance)}f}" if option.score else "0"


def tally_of(review: RunReview) -> str:
    counts = Counter(choice.verdict for choice in review.choices)
    judged = counts.total() - counts[Verdict.NOT_JUDGED]
    unjudged = f" Not judged: {counts[Verdict.NOT_JUDGED]}." if counts[Verdict.NOT_JUDGED] else ""
    if not judged:
        return f"The run has no choice to judge.{unjudged}"
    noun = "choice" if review.reviewer.unit is Unit.WIN_POINTS else "card pick"
    agreed = f"Of {counted(judged, noun)}, the engine agrees with {counts[Verdict.AGREED]}"
    if review.reviewer.unit is not Unit.WIN_POINTS:
        return f"{agreed}.{unjudged}"
    return (
        f"{agreed}, finds {counts[Verdict.CLOSE]} too close to call, and clearly prefers another option in "
        f"{counts[Verdict.COSTLY] or 'none'}.{unjudged}"
    )


def on_engine(review: RunReview) -> str:
    """Whose opinion this is, and what its numbers mean."""
    reviewer, run = review.reviewer, review.run
    if reviewer.unit is not Unit.WIN_POINTS:
        return on_reviewer(reviewer, run.label)
    slim = " The agent seldom wins such a run, so its numbers are small; --engine human compares you with people."
    return (
        f"{on_reviewer(reviewer, run.label)} A win here is {_GOALS[review.goal.acts]} at Ascension "
        f"{run.ascension}, {review.goal.why}." + (slim if _is_hopeless(review) else "")
    )


def on_reviewer(reviewer: Reviewer, name: str) -> str:
    engine = f"The engine for the {name} is “{reviewer.name}”"
    if reviewer.stands_in_for:
        engine += f", since “{reviewer.stands_in_for}” does not cover that character"
    meaning = {
        Unit.WIN_POINTS: "Its win chances are those of playproof's built-in agent in the simulator, and not "
        "yours. A card that you play better than the agent does is worth more than it says.",
        Unit.LOG_ODDS: "It predicts the share of players who would make each pick. That is no win chance, and an "
        "unusual pick need not be a bad one.",
        Unit.ENGINE: "It ranks card picks and gives no win chance, so a difference is only a difference.",
    }
    return f"{engine}. {meaning[reviewer.unit]}"


def on_standing(standing: Standing) -> str:
    """For a player whom the engine does not clearly beat."""
    if standing.engine is None or standing.engine_wins_more or standing.player.runs < FEWEST_RUNS:
        return ""
    rates = f"It expects to win {standing.engine:.0%} of such runs, and you won {standing.player.share:.0%} of yours"
    doubt = "" if standing.player_wins_more else ", which may be as good"
    return f"{rates}{doubt}, so where you differ, you may be right."


def on_record(review: Review) -> str:
    rate, who = Rate.of(review.runs), "These players" if review.many_players else "You"
    if review.wins_only:
        return f"These are {counted(rate.runs, 'win')} and no losses, so they give no win rate and no streak."
    hearts = sum(run.heart_kill for run in review.runs)
    of_them = f", {hearts:,} of them against the Heart" if hearts else ""
    return (
        f"{who} won {rate.wins:,} of {counted(rate.runs, 'run')}, or {rate.share:.1%} "
        f"(95% interval {interval_text(rate.interval, '.1%')}){of_them}."
    )


def on_habits(review: Review, character: str) -> str:
    name, reviewer = review.by_character[character][0].label, review.reviewers[character]
    settled = [habit for habit in review.habits[character] if habit.settled]
    if not settled:
        return f"As the {name}, no habit stands out from chance in these runs."

    def named(habits: list[Habit], more: str, less: str) -> str:
        ways = {more: [one.name for one in habits if one.gap > 0], less: [one.name for one in habits if one.gap < 0]}
        return ", and ".join(f"{listed(names[:_HABITS_NAMED])} {way}" for way, names in ways.items() if names)

    if costly := [habit for habit in settled if habit.costly]:
        return f"As the {name}, {reviewer.name} finds that you choose {named(costly, 'too often', 'too seldom')}."
    whom = "other players" if reviewer.unit is Unit.LOG_ODDS else reviewer.name
    found = f"As the {name}, compared with {whom}, you choose {named(settled, 'more often', 'less often')}."
    if review.standings[character].engine_wins_more:
        return f"{found} Such picks are too close to call, so they are no mistakes."
    return f"{found} {on_standing(review.standings[character])}".strip()


def on_counts(review: Review) -> list[str]:
    """All that was read and is no ordinary finished run."""
    counts = review.counts
    left_out = [tallied(counts.skipped)] if counts.skipped else []
    if counts.duplicates:
        left_out.append(counted(counts.duplicates, "duplicate"))
    sentences = [f"Left out: {', '.join(left_out)}."] if left_out else []
    for reason, other in ((Reason.SECOND_GAME, 2), (Reason.FIRST_GAME, 1)):
        if reason in counts.skipped:
            sentences.append(f"A review never mixes the two games. --game {other} reviews the other one's runs.")
    if counts.sequel.co_op_runs:
        sentences.append(
            f"Co-op runs, each from one player's seat: {counts.sequel.co_op_runs:,}. --solo leaves them out."
        )
    if review.abandoned:
        finished = Rate.of([run for run in review.runs if not run.abandoned])
        without = f" Without them (--finished), the win rate is {finished.share:.1%}." if finished.runs else ""
        sentences.append(f"Abandoned, and counted as lost: {counted(review.abandoned, 'run')}.{without}")
    return sentences
