"""The sections on what to work on, and those that set the player beside their peers."""

from collections.abc import Sequence
from itertools import accumulate
from operator import mul

from playproof.base.text import counted
from playproof.report import Block, Chart, Entries, Entry, Fold, Section
from playproof.report.charts import Dot, Line, Scale, dots, lines
from playproof.spire.review.lessons import LESSONS, lessons
from playproof.spire.review.logs import FEWEST_RUNS
from playproof.spire.review.measures import ACTS, MEASURES, Topic
from playproof.spire.review.refights import FIGHT_GROUPS, TRIES, Cause
from playproof.spire.review.review import Lesson, Review
from playproof.spire.review.scope import Scope
from playproof.spire.review.stats import Rate
from playproof.spire.review.tables import Column, Form, Row, Tables
from playproof.spire.review.wording import on_scope, on_survival

FILTERED = "filtered"  # under a filter, such a section keeps its first paragraph and the tables that follow the filter
_GROUPS = {
    "Survival, of the runs that began each act": {Topic.SURVIVAL},
    "Elites and bosses": {Topic.ELITES},
    "Rests and potions": {Topic.RESTS, Topic.POTIONS},
    "The deck": {Topic.REMOVALS, Topic.DECK_SIZE},
}
_NARROWING = (
    "Of the filters, only the character applies to this section. To have it made from other runs, review them with "
    "--ascension, --since, --until or --last."
)
_CAUSES = {
    Cause.FIGHT: "It wins as you came: play, or luck",
    Cause.HP: "It wins with more HP",
    Cause.DECK: "It loses even with full HP: the deck",
}


def lessons_section(review: Review) -> Section:
    scope = Scope(review)
    found = lessons(scope)
    blocks = _lesson_blocks(scope, found, on_survival(scope)[1:])
    if len(review.by_character) > 1 and len(review.runs) >= FEWEST_RUNS:
        for number, (character, runs) in enumerate(review.by_character.items()):
            own = Scope(review, character)
            inside = _lesson_blocks(own, lessons(own), on_survival(own))
            blocks.append(Fold(f"As the {runs[0].label}", inside, name=str(number)))
    if len(review.runs) >= FEWEST_RUNS:
        blocks.append(Fold("For other ascensions or dates", [_NARROWING]))
    return Section("Three things to work on" if len(found) == LESSONS else "What to work on", blocks, "lessons")


def _lesson_blocks(scope: Scope, found: Sequence[Lesson], survival: Sequence[str]) -> list[Block]:
    entries = [
        Entry(str(place), one.title, lines=[one.evidence, one.uncertainty], colour="orange" if one.settled else "grey")
        for place, one in enumerate(found, 1)
    ]
    return [Entries(entries), on_scope(scope) if found else "These runs show nothing to work on.", " ".join(survival)]


def peers_section(review: Review, tables: Tables) -> Section:
    game, scope = review.game, Scope(review)
    peers = game.peers.capitalize()
    text = f"Each run is set beside the {game.peers}' runs of the same character."
    if len(scope.runs) < len(review.runs):
        text += f" They play {game.peers_play}, so only such runs count here, unless a filter leaves too few of them."
    blocks: list[Block] = [f"{text} A gap comes with its 95% margin. What they do need not be why they win."]
    if scope.tally("lost/1").runs >= FEWEST_RUNS and not review.wins_only:
        blocks += [_survival_chart(scope), *([_first_act_chart(review)] if len(review.by_character) > 1 else [])]
    columns = [Column("You", Form.MEAN), Column(peers, Form.PEERS), Column("Gap", Form.GAP)]
    runs, fights = Column("Runs", Form.RUNS, minor=True), Column("Fights", Form.OUT_OF, minor=True)
    for title, topics in _GROUPS.items():
        rows = [Row(one.label, one.key, one.is_share) for one in MEASURES if one.topic in topics]
        if Topic.SURVIVAL not in topics or not review.wins_only:
            blocks.append(tables.table("Measure", [*columns, runs], rows, title, scoped=True))

    def excess(encounter: str) -> float:
        tally = scope.tally(f"damage/{encounter}")
        return 0 if tally.peers is None else tally.gap * tally.out_of

    ranked = sorted(review.ledger.ids("damage/"), key=lambda encounter: (-excess(encounter), encounter))
    rows = [Row(game.encounter_name(encounter), f"damage/{encounter}") for encounter in ranked]
    title = "Damage by encounter, with the most HP beyond theirs first"
    blocks.append(tables.table("Fight", [*columns, fights], rows, title, scoped=True))
    return Section(f"Beside the {game.peers}", blocks, FILTERED)


def _survival_chart(scope: Scope) -> Chart:
    tallies = [tally for act in (*ACTS, 4) if (tally := scope.tally(f"lost/{act}")).peers is not None]
    acts = range(len(tallies) + 1)
    yours = list(accumulate((1 - tally.mean for tally in tallies), mul, initial=1.0))
    theirs = list(accumulate((1 - (tally.peers or 0) for tally in tallies), mul, initial=1.0))
    series = [Line("You", acts, yours, colour="orange"), Line(scope.peers.capitalize(), acts, theirs, colour="blue")]
    y, caption = Scale(percent=True, limits=(0, 1.02)), f"Of {len(scope.runs):,} {scope.name}."
    return lines("Runs still alive", series, Scale("Acts finished"), y, caption=caption)


def _first_act_chart(review: Review) -> Chart:
    rows = []
    for character, runs in review.by_character.items():
        tally = Scope(review, character).tally("lost/1")
        if tally.peers is not None:
            interval = Rate(int(tally.amount), tally.runs).interval
            rows += [Dot(f"{runs[0].label}: you", tally.mean, interval, "orange"), Dot(review.game.peers, tally.peers)]
    return dots("Lost in Act 1", rows, Scale(percent=True, limits=(0, 1)), caption="Yours have 95% intervals.")


def refights_section(review: Review, tables: Tables) -> Section:
    columns = [
        Column("You lose", Form.MEAN, "you/"),
        Column("The search loses", Form.MEAN, "replayed/", minor=True),
        Column("From fighting", Form.GAP, "fighting/"),
        Column("From the deck", Form.GAP, "deck/"),
        Column("Fights", Form.OUT_OF, "you/", minor=True),
    ]
    causes = [
        Column("Deaths", Form.AMOUNT),
        Column("Share", Form.MEAN, is_share=True),
        Column("Experts", Form.PEERS, is_share=True),
    ]
    blocks: list[Block] = [
        f"The search played the fights of {counted(len(review.refought), 'run')} again, with your deck, relics and "
        "HP. It has played the experts' too, so the HP that you lose beyond them has two parts. What it loses with "
        "your decks beyond what it loses with theirs is from the deck. The rest is from fighting, and from potions. "
        "The deck's part is told only at Ascension 20.",
        tables.table("HP a fight", columns, [Row(label, group) for group, label in FIGHT_GROUPS.items()]),
        tables.table(
            "The search",
            causes,
            [Row(label, f"cause/{cause}") for cause, label in _CAUSES.items()],
            f"The fights that killed you, each played {TRIES} times with new draws",
        ),
    ]
    return Section("Fighting or deck-building", blocks, FILTERED)
