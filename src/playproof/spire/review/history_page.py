"""The sections on the record of many runs."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from statistics import median

import numpy as np

from playproof.base.text import capitalised, counted, interval_text
from playproof.report import Block, Chart, Figures, Fold, Section, Table
from playproof.report.charts import Dot, Line, Scale, bars, dots, lines
from playproof.spire.content.acts import TOP_ASCENSION
from playproof.spire.models.engine import Unit
from playproof.spire.review.habits import Habit
from playproof.spire.review.logs import BOSS, RunLog
from playproof.spire.review.peers_page import FILTERED
from playproof.spire.review.review import Review, RunReview
from playproof.spire.review.reviewing import FULL_RUNS
from playproof.spire.review.stats import Rate, Streaks, grouped
from playproof.spire.review.tables import Column, Form, Row, Tables
from playproof.spire.review.wording import on_counts, on_habits, on_record, on_reviewer

LISTED_RUNS = 2_000
_COLOURS = {"Ironclad": "red", "Silent": "green", "Defect": "blue", "Watcher": "purple"}
_COLOURS |= {"Regent": "orange", "Necrobinder": "pink"}
_MONTHS_DRAWN = 12
_LEVELS_DRAWN = 8
_KILLERS_DRAWN = 10
_WINDOW = 50  # runs in the moving win rate


def history_sections(review: Review, tables: Tables) -> list[Section]:
    sections = [_record_section(review, tables)]
    if review.ledger.ids("met/"):
        sections.append(_killers_section(review, tables))
    return [*sections, _habits_section(review), _items_section(review, tables), _runs_section(review)]


def _record_section(review: Review, tables: Tables) -> Section:
    runs = review.runs
    if review.wins_only:
        return Section("Your record", [on_record(review), *on_counts(review)])
    rate, streaks = Rate.of(runs), Streaks.of(runs)
    figures = {"Runs": f"{rate.runs:,}", "Wins": f"{rate.wins:,}", "Win rate": f"{rate.share:.1%}"}
    figures["Median floor"] = f"{median(run.floor for run in runs):.0f}"
    if not review.many_players:
        figures |= {"Best streak": str(streaks.longest_wins), "Current streak": _current(streaks)}
    characters = {own[0].label: own for own in review.by_character.values()}
    levels, months = _by_level(runs), grouped(runs, lambda run: run.month)
    drawn = {
        "character": characters,
        "ascension": levels if len(levels) <= _LEVELS_DRAWN else _by_band(runs),
        "month": dict(list(months.items())[-_MONTHS_DRAWN:]),
    }
    splits = {"character": list(characters), "ascension": list(levels), "month": list(months)}
    if len(characters) > 1 and len(levels) > 1:
        splits["character and ascension"] = [f"{who} {at}" for who, own in characters.items() for at in _by_level(own)]
    blocks: list[Block] = ["An abandoned run counts as lost.", on_record(review), Figures(figures)]
    blocks += [_rates_chart(by, groups) for by, groups in drawn.items() if len(groups) > 1]
    if len(runs) >= 2 * _WINDOW and not review.many_players:
        blocks.append(_form_chart(runs))
    hearts = any(run.heart_kill for run in runs)
    blocks += [_rates_table(by, names, tables, hearts=hearts) for by, names in splits.items()]
    several = "These runs seem to be several players', so they have no streaks."
    blocks += [several if review.many_players else _streaks_table(characters, runs), *on_counts(review)]
    return Section("Your record", blocks, FILTERED)


def _by_level(runs: Sequence[RunLog]) -> dict[str, list[RunLog]]:
    return {f"A{level}": group for level, group in grouped(runs, lambda run: run.ascension).items()}


def _by_band(runs: Sequence[RunLog]) -> dict[str, list[RunLog]]:
    bands = grouped(runs, lambda run: run.ascension // 5 * 5)
    return {f"A{low}-{low + 4}" if low < TOP_ASCENSION else f"A{low}": group for low, group in bands.items()}


def _rates_chart(by: str, groups: Mapping[str, Sequence[RunLog]]) -> Chart:
    rates = {name: Rate.of(runs) for name, runs in groups.items()}
    rows = [
        Dot(f"{name} ({rate.wins:,} of {rate.runs:,})", rate.share, rate.interval, _COLOURS.get(name, "blue"))
        for name, rate in rates.items()
    ]
    highest = max(rate.interval[1] for rate in rates.values())
    scale = Scale(percent=True, limits=(-0.03 * highest, 1.03 * highest))
    latest = f" The latest {_MONTHS_DRAWN} months in which you played." if len(groups) == _MONTHS_DRAWN else ""
    return dots(f"Win rate by {by}", rows, scale, caption=f"With 95% intervals.{latest}")


def _form_chart(runs: Sequence[RunLog]) -> Chart:
    form = np.convolve([run.victory for run in runs], np.ones(_WINDOW) / _WINDOW, mode="valid")
    line = Line("", np.arange(_WINDOW, len(runs) + 1), form)
    y = Scale(percent=True, reference=Rate.of(runs).share)
    caption = f"From {runs[0].day} to {runs[-1].day}, at any ascension. The dashed line is the whole rate."
    return lines(f"Win rate over the last {_WINDOW} runs", [line], Scale("Run"), y, caption=caption)


def _rates_table(by: str, names: Sequence[str], tables: Tables, *, hearts: bool) -> Table:
    columns = [
        Column("Won", Form.COUNT, f"wins/{by}/"),
        Column("Rate", Form.MEAN, f"wins/{by}/", is_share=True),
        Column("95% interval", Form.INTERVAL, f"wins/{by}/"),
    ]
    if hearts:
        columns.append(Column("Heart kills", Form.AMOUNT, f"hearts/{by}/", minor=True))
    rows = [Row(name, name) for name in names]
    return tables.table(capitalised(by), columns, rows, f"Win rates by {by}", folded=by != "character")


def _streaks_table(characters: Mapping[str, Sequence[RunLog]], runs: Sequence[RunLog]) -> Table:
    groups = {**characters, "All": runs} if len(characters) > 1 else characters
    streaks = {name: Streaks.of(own) for name, own in groups.items()}
    rows = [[name, one.longest_wins, one.longest_losses, _current(one)] for name, one in streaks.items()]
    return Table(["Character", "Most wins", "Most losses", "Now"], rows, "Streaks", folded=True)


def _current(streaks: Streaks) -> str:
    return f"{abs(streaks.current)}\N{NO-BREAK SPACE}{'won' if streaks.current > 0 else 'lost'}"


def _habits_section(review: Review) -> Section:
    blocks: list[Block] = [
        "The cards that you take more or less often than the engine would. It is given the very offers that you had, "
        "with your deck, so luck in what was offered plays no part. Of the filters, only the character applies here."
    ]
    for number, (character, runs) in enumerate(review.by_character.items()):
        found, reviewer = review.habits[character], review.reviewers[character]
        judged = sum(run.id in review.judged for run in runs)
        whom = "Others" if reviewer.unit is Unit.LOG_ODDS else "Engine"
        inside: list[Block] = [on_habits(review, character)]
        if found:
            ordered = sorted(found, key=lambda habit: -habit.gap)
            ways = {"more": [one for one in ordered if one.gap > 0], "less": [one for one in ordered if one.gap < 0]}
            ways["less"].reverse()
            inside += [_habits_chart(way, habits, whom) for way, habits in ways.items() if habits]
            inside.append(_habits_table(ordered, whom))
        inside.append(on_reviewer(reviewer, runs[0].label))
        title = f"{runs[0].label}: {'the latest ' if judged < len(runs) else ''}{counted(judged, 'run')}"
        blocks.append(Fold(title, inside, open=character == review.latest.run.character, name=str(number)))
    return Section("Card habits", blocks)


def _habits_chart(way: str, habits: Sequence[Habit], whom: str) -> Chart:
    colour = "orange" if way == "more" else "blue"
    rows = [Dot(one.name, one.gap, one.interval, colour if one.settled else "grey") for one in habits]
    whose = "engine's" if whom == "Engine" else "others'"
    scale = Scale(f"Your share of its offers, less the {whose}", True, 0)
    return dots(f"You take these {way} often", rows, scale, caption="Grey intervals include zero: it may be chance.")


def _habits_table(habits: Sequence[Habit], whom: str) -> Table:
    valued = habits[0].cost is not None
    rows = [
        [
            one.name,
            _finding(one),
            f"{one.offers:,}",
            f"{one.taken:,}",
            f"{one.expected:,.0f}",
            *([f"{one.cost or 0:.2f}"] if valued else []),
            f"{one.gap:+.0%} ({interval_text(one.interval, '+z.0%')})",
        ]
        for one in habits
    ]
    points = ["Points a pick"] if valued else []
    columns = ["Card", "Finding", "Offers", "You", whom, *points, "Difference (95%)"]
    return Table(columns, rows, minor=columns[5:])


def _finding(habit: Habit) -> str:
    if habit.costly:
        return "too often" if habit.gap > 0 else "too seldom"
    if not habit.settled:
        return "unsettled"
    return "close call" if habit.from_stronger else "more" if habit.gap > 0 else "less"


def _killers_section(review: Review, tables: Tables) -> Section:
    name_of = review.game.encounter_name
    met = {encounter: tables.tally(f"met/{encounter}") for encounter in review.ledger.ids("met/")}
    ranked = sorted(met, key=lambda encounter: (-met[encounter].amount, -met[encounter].out_of, encounter))
    blocks: list[Block] = ["The fights that end your runs."]
    if (top := met[ranked[0]]).amount:
        worst = {name_of(one): met[one].amount for one in ranked[:_KILLERS_DRAWN] if met[one].amount}
        blocks += [
            f"{name_of(ranked[0])} ended the most: {top.amount:,.0f} of the {top.out_of:,.0f} that met it.",
            bars("Killers", worst, Scale("Runs ended"), colours=["red"]),
            _ends_chart(review.runs),
        ]
    columns = [
        Column("Lost", Form.COUNT, "met/"),
        Column("Rate", Form.MEAN, "met/", is_share=True),
        Column(review.game.peers.capitalize(), Form.PEERS, "met/", is_share=True),
        Column("Mean damage", Form.MEAN, "damage/", minor=True),
    ]
    blocks.append(tables.table("Fight", columns, [Row(name_of(one), one) for one in ranked], "Every fight"))
    return Section("Killers", blocks, FILTERED)


def _ends_chart(runs: Sequence[RunLog]) -> Chart:
    ends = Counter((run.floors[-1].act, run.floors[-1].room == BOSS) for run in runs if run.floors and not run.victory)
    values = {f"Act {act}{' boss' if at_boss else ''}": count for (act, at_boss), count in sorted(ends.items())}
    values["Won"] = Rate.of(runs).wins
    colours = ["purple" if "boss" in name else "green" if name == "Won" else "grey" for name in values]
    return bars("Where runs end", values, Scale("Runs"), colours=colours)


def _items_section(review: Review, tables: Tables) -> Section:
    game = review.game

    def table(title: str, noun: str, kind: str, name_of: Callable[[str], str] = game.item_name) -> Table:
        taken, held = f"taken/{kind}/", f"held/{kind}/"
        offered = review.ledger.ids(taken)
        ids = sorted(
            {*offered, *review.ledger.ids(held)},
            key=lambda id_: (-tables.tally(taken + id_).amount, -tables.tally(held + id_).runs, id_),
        )
        offers = [
            Column("Taken", Form.COUNT, taken),
            Column("Pick rate", Form.MEAN, taken, is_share=True),
            Column(game.peers.capitalize(), Form.PEERS, taken, is_share=True),
        ]
        holdings = [
            Column("Runs with it", Form.RUNS, held, minor=bool(offered)),
            Column("Won", Form.MEAN, held, is_share=True, minor=bool(offered)),
        ]
        rows = [Row(name_of(id_), id_) for id_ in ids]
        return tables.table(noun, offers + holdings if offered else holdings, rows, title, folded=True)

    blocks: list[Block] = [
        "Winners hold more cards and relics because they lived longer, so nearly everything here beats the overall "
        "win rate, and whatever comes late in a run looks best. These tables count what happened. They do not show "
        "what helps.",
        *(table(f"{own[0].label} cards", "Card", f"card/{who}") for who, own in review.by_character.items()),
        table("Relics", "Relic", "relic"),
        table("Boss relics", "Relic", "boss-relic"),
        table(game.gifts, "Gift", "gift", game.gift_name),
    ]
    return Section("Cards and relics", blocks, FILTERED)


def listed_runs(review: Review) -> Sequence[RunReview]:
    """The latest first."""
    return review.reviews[: -LISTED_RUNS - 1 : -1]


def _runs_section(review: Review) -> Section:
    rows = []
    for one in listed_runs(review):
        run = one.run
        end = run.game.encounter_name(run.killed_by) if run.killed_by else "Abandoned" if run.abandoned else "Lost"
        if run.victory:
            end = "Beat the Heart" if run.heart_kill else "Won"
        rows.append([run.day, f"{run.label} A{run.ascension}", run.floor, end, len(run.deck) or ""])
    which = f"These are the latest {LISTED_RUNS:,}. " if len(rows) < len(review.runs) else ""
    older = ""
    if len(rows) > FULL_RUNS:
        older = f" The latest {FULL_RUNS} are told in full. To see an earlier one in full, give its file as RUN."
    table = Table(["Date", "Run", "Floor", "End", "Cards"], rows, minor=["Cards"], name="runs")
    return Section("Runs", [f"{which}Choose a date to open that run.{older}", table], FILTERED)
