"""The sections on one run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from playproof.base.text import capitalised, counted
from playproof.report import Block, Chart, Entries, Entry, Figures, Fold, Section, Tag, Tags
from playproof.report.charts import Line, Marks, Scale, course
from playproof.report.templates import template
from playproof.spire.advice.answer import decimals
from playproof.spire.models.engine import Unit
from playproof.spire.review.judgements import Judgement, Kind, ScoredOption, Verdict, widest_differences
from playproof.spire.review.logs import BOSS, ELITE, REST, FloorLog, RunLog
from playproof.spire.review.losses import on_last_fight, why_lost
from playproof.spire.review.names import RESTING, ROOMS, VERBS, items
from playproof.spire.review.review import Review, RunReview
from playproof.spire.review.wording import MAX_CHOICES, blame, on_engine, on_latest, on_standing, score_of, tally_of
from playproof.spire.run.options import Purpose
from playproof.spire.series import SpireGame

_MAX_OPTIONS = 5
_FEWEST_SHOWN = 3
_ROOM_MARKS = {"E": ("orange", "^"), "B": ("purple", "D"), "R": ("green", "o"), "$": ("gold", "s")}
_KINDS = {
    Kind.CARD: "Card reward",
    Kind.BOSS_RELIC: "Boss relic",
    Kind.CAMPFIRE: "Rest site",
    Kind.UPGRADE: "Upgrade",
    Kind.REMOVAL: "Removal",
    Kind.SHOP: "Shop",
    Kind.ROUTE: "Route",
}
_CARD_CHANGES = {
    Kind.CAMPFIRE: ("Rest or smith:", Purpose.UPGRADE),
    Kind.UPGRADE: ("Upgrade:", Purpose.UPGRADE),
    Kind.REMOVAL: ("Remove:", Purpose.REMOVE),
    Kind.ROUTE: ("Route:", None),
}
_VERDICT_COLOURS = {
    Verdict.AGREED: "green",
    Verdict.CLOSE: "blue",
    Verdict.COSTLY: "red",
    Verdict.DIFFERENT: "orange",
    Verdict.NOT_JUDGED: "grey",
}


def latest_sections(review: Review, *, headlined: bool) -> list[Section]:
    """Of the latest run, whose end the report's first sentence may have told already."""
    latest, alone = review.latest, len(review.runs) == 1
    run = latest.run
    charts = [_hp_chart(run), _win_chart(latest) if latest.win_chances else _gold_chart(run)] if run.floors else []
    overview: list[Block] = [review.newer, "" if headlined else on_latest(review), *_overview(latest, charts)]
    differences = [*_differences(latest), on_engine(latest), on_standing(review.standings[run.character])]
    floors: list[Block] = [_legend(latest), *_acts(latest, unfolded=alone), *_holdings(run)]
    if alone:
        return [Section("The run", overview), Section(_title(latest), differences), Section("Floor by floor", floors)]
    folds = [Fold(_title(latest), differences, open=headlined), Fold("Floor by floor", floors)]
    return [Section("The latest run", [*overview, *folds], "latest")]


def listed_section(review: RunReview) -> Section:
    """What opens from the list of runs. Only a run with notes is told in full."""
    run = review.run
    why = blame(review) if review.notes else why_lost(review)
    blocks: list[Block] = [why, *_overview(review, [_hp_sketch(run)] if run.floors else [])]
    if review.notes:
        blocks += [Fold(_title(review), _differences(review), open=True), _legend(review)]
        blocks += [*_acts(review, unfolded=False), *_holdings(run)]
    else:
        blocks += [f"Act {act}: {_in_brief(run, list(own))}." for act, own in groupby(run.floors, lambda one: one.act)]
        if picks := widest_differences(review.choices)[:_FEWEST_SHOWN]:
            blocks.append(f"Furthest from {review.reviewer.name}: {'; '.join(one.in_words for one in picks)}.")
        held = {"Final deck": sorted(run.deck), "Relics": run.relics}
        blocks += [f"{title}: {items(map(run.game.item_name, ids))}." for title, ids in held.items() if ids]
    return Section(f"{run.label} A{run.ascension} {run.ending}", blocks, "run")


def _overview(review: RunReview, charts: Sequence[Chart]) -> list[Block]:
    run, about = review.run, dict(review.about)
    seed = f" Seed: {text}." if (text := about.pop("Seed", "")) else ""
    values = {"Floor": str(run.floor), "Ascension": str(run.ascension), **about}
    if run.floors:
        values |= {"Elites met": str(sum(floor.room == ELITE for floor in run.floors)), "Cards": str(len(run.deck))}
    figures = [Figures({label: value for label, value in values.items() if value})] if review.notes else []
    last = on_last_fight(review.last_fight) if review.last_fight else ""
    file = f" File: {run.timestamp}.run." if run.timestamp and run.game.number is SpireGame.FIRST else ""
    return [last, *figures, *charts, *review.caveats, f"Date: {run.day}.{seed}{file}"]


def _in_brief(run: RunLog, floors: Sequence[FloorLog]) -> str:
    steps = []
    for floor in floors:
        steps += [f"{run.game.encounter_name(encounter)} ({damage} damage)" for encounter, damage in floor.fights]
        if floor.campfire:
            steps.append(f"{'rest' if floor.campfire == REST else floor.campfire.lower()} at {floor.came_with} HP")
    return ", ".join(steps) or "no fight"


def _hp_by_floor(run: RunLog) -> dict[int, int]:
    return {0: run.floors[0].came_with} | {floor.floor: floor.hp for floor in run.floors}


def _hp_chart(run: RunLog) -> Chart:
    hp, most = _hp_by_floor(run), [run.floors[0].came_with_max, *(floor.max_hp for floor in run.floors)]
    marks = []
    for room, (colour, shape) in _ROOM_MARKS.items():
        met = [floor.floor for floor in run.floors if floor.room == room]
        marks.append(Marks(ROOMS[room], met, [hp[floor] for floor in met], colour, shape))
    series = [Line("", list(hp), list(hp.values()), colour="red"), Line("Max HP", list(hp), most, None, "grey", True)]
    y = Scale(limits=(0, 1.05 * max(1, *most)))
    return course(
        "HP by floor", series, marks, _stages(run), x=_floor_scale(run), y=y, caption="On leaving each floor."
    )


def _hp_sketch(run: RunLog) -> Chart:
    """Drawn without Matplotlib, which would take minutes over a long list of runs."""
    hp, top = _hp_by_floor(run), max(1, *(max(floor.max_hp, floor.hp) for floor in run.floors))
    points = {floor: (round(300 * floor / len(run.floors)), round(80 - 80 * hp[floor] / top)) for floor in hp}
    marks = [(*points[one.floor], _ROOM_MARKS[one.room][0]) for one in run.floors if one.room in ("E", "B", "R")]
    svg = template("spire/review/sketch.html").render(points=points.values(), marks=marks, top=top, floors=run.floor)
    return Chart("HP by floor", svg, "Elites are orange, bosses purple and rest sites green.")


def _win_chart(review: RunReview) -> Chart:
    chances = review.win_chances
    costly = sorted({one.floor for one in widest_differences(review.choices)[:MAX_CHOICES]} & chances.keys())
    return course(
        "Win chance by floor",
        [Line("Win chance", list(chances), list(chances.values()))],
        [Marks("Costliest choices", costly, [chances[floor] for floor in costly], "red", "v")],
        _stages(review.run),
        x=_floor_scale(review.run),
        y=Scale(percent=True, limits=(0, min(1.0, max(0.01, 1.15 * max(chances.values()))))),
        caption="The built-in agent's, had it taken over there from you.",
    )


def _gold_chart(run: RunLog) -> Chart:
    gold = Line("Gold", [floor.floor for floor in run.floors], [floor.gold for floor in run.floors], colour="gold")
    y = Scale(limits=(0, 1.05 * max([1, *(floor.gold for floor in run.floors)])))
    return course("Gold by floor", [gold], [], _stages(run), x=_floor_scale(run), y=y, caption="On leaving each floor.")


def _floor_scale(run: RunLog) -> Scale:
    return Scale("Floor", limits=(0, run.floor + 1))


def _stages(run: RunLog) -> dict[str, float]:
    return {f"Act {floor.act}": floor.floor - 1 for floor in reversed(run.floors)}


def _title(review: RunReview) -> str:
    titles = {Unit.WIN_POINTS: "What cost most", Unit.LOG_ODDS: "Your most unusual picks"}
    return titles.get(review.reviewer.unit, "Differences")


def _differences(review: RunReview) -> list[Block]:
    entries = [_difference(choice, review.run) for choice in widest_differences(review.choices)[:MAX_CHOICES]]
    close = widest_differences(review.choices, close=True)[: max(0, _FEWEST_SHOWN - len(entries))]
    narrow = [_difference(choice, review.run) for choice in close]
    return [tally_of(review), Entries(entries), Entries(narrow, "The widest close calls, which are no mistakes")]


def _difference(choice: Judgement, run: RunLog) -> Entry:
    remark, context = "", f"{_KINDS[choice.kind]}."
    if 1 < choice.floor <= len(run.floors):
        floor = run.floors[choice.floor - 1]
        context += f" You entered with {floor.came_with}/{floor.came_with_max} HP."
    if choice.reviewer.unit is Unit.WIN_POINTS:
        yours, best = choice.chance_after(choice.taken), choice.chance_after(choice.best)
        digits = decimals(choice.win_chance)
        remark = f"{choice.share_lost:.0%} of the chance"
        context += f" Win chance: {yours:z.{digits}%} with your choice, {best:z.{digits}%} with the engine's."
    title = f"{capitalised(choice.taken.name)} over {choice.best.name}"
    return Entry(str(choice.floor), title, remark, [context, _options(choice)], _VERDICT_COLOURS[choice.verdict])


def _options(choice: Judgement) -> Tags:
    """The engine's favourites first, and always the player's and a rest."""
    ranked = sorted(choice.options, key=lambda option: (-option.score, option is not choice.taken))
    few = 3 if len(ranked) > _MAX_OPTIONS else _MAX_OPTIONS
    shown = [one for place, one in enumerate(ranked) if place < few or one is choice.taken or one.name == RESTING]
    title, purpose = _CARD_CHANGES.get(choice.kind, ("", None))

    def tag(option: ScoredOption) -> Tag:
        name = capitalised(option.name.removeprefix(f"{VERBS[purpose]} ") if purpose else option.name)
        note = score_of(choice, option)
        if option is choice.taken:
            return Tag(f"✓ {name}", note, _VERDICT_COLOURS[choice.verdict], filled=True)
        return Tag(f"★ {name}", note, "green") if option is choice.best else Tag(name, note, "rule")

    return Tags(title, [tag(option) for option in shown])


def _legend(review: RunReview) -> Tags:
    meanings = {
        Verdict.AGREED: "the engine's too",
        Verdict.CLOSE: "too close to call",
        Verdict.COSTLY: "costly",
        Verdict.DIFFERENT: "not the engine's",
        Verdict.NOT_JUDGED: "not judged",
    }
    met = {choice.verdict for choice in review.choices}
    yours = [Tag("✓ Yours", text, _VERDICT_COLOURS[one], filled=True) for one, text in meanings.items() if one in met]
    return Tags("", [*yours, Tag("★ The engine's", colour="green")] if met else [])


def _acts(review: RunReview, *, unfolded: bool) -> Iterator[Fold]:
    acts: dict[int, list[Entry]] = {}
    if neow := review.notes.get(0):
        acts[1] = [Entry("0", neow.title, lines=[_sentences(neow.facts), *_choice_lines(review, 0)], colour="blue")]
    for floor in review.run.floors:
        if entry := _floor_entry(review, floor):
            acts.setdefault(floor.act, []).append(entry)
    act_of = {floor.floor: floor.act for floor in review.run.floors}
    for act, entries in acts.items():
        verdicts = [one.verdict for one in review.choices if act_of.get(one.floor, 1) == act]
        costly = f", {verdicts.count(Verdict.COSTLY)} costly" if Verdict.COSTLY in verdicts else ""
        title = f"Act {act}: {counted(len(verdicts), 'choice')}{costly}"
        yield Fold(title, [Entries(entries)], open=unfolded or act == max(acts))


def _floor_entry(review: RunReview, floor: FloorLog) -> Entry | None:
    title, facts = review.notes[floor.floor]
    lines = [_sentences(facts), *_choice_lines(review, floor.floor)]
    if not floor.room and not any(lines):
        return None
    kind = ROOMS.get(floor.room, "Room")
    title = f"{kind}: {title}" if title and floor.room in (ELITE, BOSS) else title or kind
    colour = _ROOM_MARKS.get(floor.room, ("grey",))[0]
    return Entry(str(floor.floor), title, f"{floor.hp}/{floor.max_hp} HP, {floor.gold:,} gold", lines, colour)


def _sentences(facts: Sequence[str]) -> str:
    return " ".join(f"{fact.rstrip('.')}." for fact in facts)


def _choice_lines(review: RunReview, floor: int) -> Iterator[str | Tags]:
    for choice in review.choices:
        if choice.floor == floor:
            yield _options(choice)
            yield choice.why_not_judged


def _holdings(run: RunLog) -> list[Tags]:
    deck, relics = Counter(sorted(map(run.game.item_name, run.deck))), map(run.game.item_name, run.relics)
    cards = [
        Tag(name, f"x{count}" if count > 1 else "", "green" if "+" in name else "rule") for name, count in deck.items()
    ]
    return [Tags("Final deck", cards), Tags("Relics", [Tag(name, colour="rule") for name in relics])]
