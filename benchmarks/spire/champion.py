"""What the shipped agent wins, and why."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.measuring import Stopwatch, scratch_folder
from benchmarks.options import Options
from benchmarks.results import Results, in_points, with_interval
from benchmarks.spire import whole_agent
from playproof.judge import WINS, Measure, compare, mean_interval
from playproof.learn.choice import Hits
from playproof.report import Table
from playproof.spire.agent.contestant import Contestant
from playproof.spire.arena.contestants import load_contestants
from playproof.spire.arena.match import Match, Rules, play_match, verdict_purpose
from playproof.spire.combat.players import EFFORTS, Effort, SearchPlayer, warm_up
from playproof.spire.content.characters import Character
from playproof.spire.models.shipped import champion
from playproof.spire.run.state import Phase
from playproof.spire.selfplay.curriculum import Curriculum
from playproof.spire.selfplay.generations import Budget, SelfPlay
from playproof.spire.selfplay.settings import DEFAULTS

PICKS_SEEDS, WHOLE_SEEDS, ABLATION_SEEDS, SEARCH_SEEDS, TEACHER_SEEDS = 2000, 500, 250, 400, 1000
FINAL_SEED = 1000  # as `compare --seed`. Keep its runs out of all tuning.
USUAL = Rules(search="fast", purpose=verdict_purpose(FINAL_SEED))
HARD = replace(USUAL, ascension=20)  # at Ascension 0 nearly every run is won, whatever is taken away
CHART = "spire-search-strength.png"

TARGETS = {  # by ascension and search, for each character
    (20, "strong"): ("30%", "20%", "15%", "30%"),
    (20, "default"): (),
    (0, "default"): ("90%", "90%", "90%", "90%"),
}
WHOLE = {"Nothing": frozenset[Phase]()}
KINDS = {
    "Card rewards": {Phase.CARDS},
    "The route": {Phase.MAP},
    "Neow": {Phase.NEOW},
    "Events": {Phase.EVENT},
    "Shops": {Phase.SHOP},
    "Rest sites": {Phase.REST},
    "Which card to upgrade, remove or bottle": {Phase.DECK},
    "Boss relics": {Phase.BOSS_RELICS},
    "Chests, and relics, potions and keys as rewards": {Phase.REWARDS, Phase.CHEST},
    "The prices of HP and potions in fights": {Phase.FIGHT},
    "All of these": set(Phase),
}
BUDGETS = {"tiny": Effort(0, 0, width=1), "small": Effort(0, 0, width=2), **EFFORTS}

# Contestants name these as file.py:Name, which is how they reach the workers.
tiny, small = SearchPlayer(BUDGETS["tiny"]), SearchPlayer(BUDGETS["small"])


def play(specs: Sequence[str], seeds: int, rules: Rules, options: Options, table: str) -> Match:
    name = f"{table}-{rules.character.name}-{rules.ascension}-{rules.acts}-{rules.policy}.json".lower()
    contestants, numbers = load_contestants(specs, rules.character), range(options.sized(seeds, least=2))
    return play_match(contestants, numbers, rules, jobs=options.jobs, save=options.save and options.save / name)


def won(match: Match, place: int = 0) -> str:
    player = match.by_wins.players[place]
    return f"{WINS.show(player.mean)} ({WINS.show_interval(player.interval)})"


def share(wins: Sequence[bool]) -> str:
    return f"{WINS.show(fmean(wins))} ({WINS.show_interval(mean_interval(wins))})"


def headline(options: Options) -> Results:
    """The runs with the `default` search serve the calibration too."""
    rows, by_act, wins, chances = [], [], [], []
    for (ascension, effort), targets in TARGETS.items():
        rules, level = replace(USUAL, ascension=ascension, acts=4, search=effort), f"A{ascension}, `{effort}`"
        played = [whole_agent.play(WHOLE, replace(rules, character=who), WHOLE_SEEDS, options) for who in Character]
        columns = [results.players["Nothing"] for results in played]
        rows.append([level, f"{len(played[0].seeds):,}", *(share(one["won"]) for one in columns)])
        if targets:
            rows.append(["Its target", "", *targets])
        by_act.append([level, *(clear_rates(one["acts_cleared"]) for one in columns)])
        if effort == "default":
            wins += chain.from_iterable(one["won"] for one in columns)
            chances += [list(map(float, line.split())) for one in columns for line in one["chances"]]
    names = [character.label for character in Character]
    learnt = sum(champion(Character.SILENT).training.runs.values())
    yield f"`champion` has learnt from {learnt:,} runs in all, without counting their forks."
    yield Table(["Heart kills", "Seeds", *names], rows)
    yield Table(["Cleared Act 1, 2 and 3", *names], by_act)
    yield calibration(wins, chances)


def clear_rates(acts_cleared: Sequence[int]) -> str:
    return ", ".join(f"{fmean(cleared >= act for cleared in acts_cleared):.0%}" for act in (1, 2, 3))


def calibration(wins: Sequence[bool], chances: Sequence[Sequence[float]]) -> Table:
    """From each run's result, and its win chance on each floor."""
    run_of = np.repeat(np.arange(len(wins)), list(map(len, chances)))
    said, outcomes, rows = np.concatenate(chances), np.array(wins)[run_of], []
    for fifth in range(5):
        if (inside := np.minimum(5 * said, 4).astype(int) == fifth).any():
            hits, expected = Hits(), said[inside].mean()
            hits.add(outcomes[inside], run_of[inside])
            rate, interval = hits.hits / hits.rows, hits.interval()
            gap = in_points(rate - expected, [end - expected for end in interval])
            counts = f"{hits.rows:,}", f"{hits.groups:,}"
            rows.append([f"{20 * fifth}-{20 * fifth + 20}%", *counts, f"{expected:.1%}", f"{rate:.1%}", gap])
    return Table(["Win chance", "Floors", "Runs", "Mean chance", "Went on to win", "Difference, in points"], rows)


def picks(options: Options) -> Results:
    specs = ["champion", "spirecomm", "bottled", "human"]
    match = play(specs, PICKS_SEEDS, USUAL, options, "picks")
    leads = {pair.b: in_points(pair.difference, pair.interval) for pair in match.by_wins.pairs if pair.a == "champion"}
    rows = [[f"`{spec}`", won(match, place), leads.get(spec, "")] for place, spec in enumerate(specs)]
    yield Table(["Card picks", "Won", "Lead of `champion`, in points"], rows)


def ablation(options: Options) -> Results:
    yield handed_over(KINDS, "Left to the rules", whole_agent.by_rules, options)


def handed_over(
    kinds: Mapping[str, set[Phase]], title: str, deputy: Callable[[Rules], whole_agent.Deputy], options: Options
) -> Table:
    """Each character has seeds of its own, so that the pooled pairs are independent."""
    players = WHOLE | {name: frozenset(phases) for name, phases in kinds.items()}
    games = [replace(HARD, character=who, acts=4, purpose=f"{HARD.purpose} as {who.name}") for who in Character]
    played = [whole_agent.play(players, rules, ABLATION_SEEDS, options, deputy) for rules in games]
    wins, floors = (
        {name: [value for results in played for value in results.players[name][column]] for name in players}
        for column in ("won", "floor")
    )
    rows = []
    for name in players:
        (pair,) = compare({"one": wins[name], "whole": wins["Nothing"]}, WINS).pairs
        change = "" if name in WHOLE else in_points(pair.difference, pair.interval)
        lead = floors_over(floors[name], floors["Nothing"], games[0])
        rows.append([name, share(wins[name]), change, f"{fmean(floors[name]):.1f}", lead])
    return Table([title, "Won", "Change, in points", "Mean floor", "Change, in floors"], rows)


def search(options: Options) -> Results:
    """Plays in this process, and reuses nothing, so that its CPU time is the runs'. --save gets the chart."""
    warm_up()
    here, rules, rows, points = replace(options, jobs=1, save=None), replace(HARD, policy="champion", acts=4), [], []
    runs = options.sized(SEARCH_SEEDS, least=2)
    for name, effort in BUDGETS.items():
        combat, setting = (name, f"`{name}`") if name in EFFORTS else (f"{__file__}:{name}", "")
        with Stopwatch() as watch:
            match = play([f"champion+combat={combat}"], SEARCH_SEEDS, rules, here, "search")
        seconds, floor = watch.cpu_seconds / runs, match.by_floor.players[0]
        points.append((name, seconds, floor.mean, floor.interval))
        floors = with_interval(floor.mean, floor.interval, ".1f")
        rows.append([setting, f"{effort.width}; {effort.samples}", f"{runs:,}", f"{seconds:.2f}", won(match), floors])
    yield Table(["Search", "Widest beam; longest race", "Seeds", "CPU-seconds a run", "Won", "Mean floor"], rows)
    if options.save:
        draw(points, options.save / CHART)


def teachers(options: Options) -> Results:
    """One short training from each starting point, and its candidates' picks against those of the first."""
    curriculum, first, rows = Curriculum((HARD.character,), (20, 20), (3, 3)), {}, []
    seeds = range(options.sized(TEACHER_SEEDS, least=2))
    settings = replace(DEFAULTS, block_size=options.sized(DEFAULTS.block_size))
    for start in load_contestants(["random", "human", "trial"], HARD.character):
        with scratch_folder() as folder:
            training = SelfPlay({HARD.character: start}, curriculum, 0, folder / "candidate.model", settings)
            for number, generation in enumerate(training.run(Budget(generations=2), options.jobs)):
                match = play_match([Contestant("candidate", training.candidate)], seeds, HARD, jobs=options.jobs)
                floors = match.results.column("floor")["candidate"]
                lead = floors_over(floors, first.setdefault(number, floors))
                rows.append([f"`{start.name}`", f"{generation.runs:,}", won(match), f"{fmean(floors):.1f}", lead])
    yield Table(["Start", "Runs learnt from", "Won", "Mean floor", "Floors over starting from nothing"], rows)


def floors_over(floors: Sequence[int], base: Sequence[int], rules: Rules = HARD) -> str:
    if floors is base:
        return ""
    (pair,) = compare({"one": floors, "base": base}, Measure("mean floor", 0, rules.last_floor)).pairs
    return with_interval(pair.difference, pair.interval, "+.1f")


def draw(points: Sequence[tuple[str, float, float, tuple[float, float]]], path: Path) -> None:
    from matplotlib.figure import Figure

    names, times, floors, intervals = zip(*points, strict=True)
    axes = Figure((6, 3.2), layout="constrained").add_subplot(xscale="log")
    axes.fill_between(times, *zip(*intervals, strict=True), alpha=0.2, linewidth=0)
    axes.plot(times, floors, "o-")
    for name, seconds, floor in zip(names, times, floors, strict=True):
        if name in EFFORTS:
            axes.annotate(name, (seconds, floor), (0, -16), textcoords="offset points", ha="center")
    axes.set(xlabel="CPU-seconds a run", ylabel="Mean floor, Silent A20")
    axes.spines[["top", "right"]].set_visible(False)
    axes.figure.savefig(path, dpi=110)
