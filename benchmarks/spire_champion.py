"""What the shipped agent wins, and why: python benchmarks/spire_champion.py headline|parts|search|starts [--save DIR]

Each prints a Markdown table. All play `compare`'s seeds, which training and its tests never use.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from playproof.judge import WINS, Measure, compare
from playproof.spire.agent import LearnedPolicy
from playproof.spire.arena.contestants import Contestant, load_contestants
from playproof.spire.arena.match import Match, Rules, play_match
from playproof.spire.combat.players import EFFORTS, Effort, SearchPlayer, warm_up
from playproof.spire.content.characters import Character
from playproof.spire.improve.generations import Budget, SelfPlay
from playproof.spire.improve.syllabus import Syllabus
from playproof.spire.picks.shipped import champion
from playproof.spire.run.state import Phase

TARGET_SEEDS, OTHER_SEEDS, SEARCH_SEEDS = 2000, 1000, 400
HARD = Rules(ascension=20, search="fast")  # at Ascension 0 nearly every run is won, whatever is taken away

PARTS = {
    "route": [Phase.MAP],
    "rests, upgrades and removals": [Phase.REST, Phase.DECK],
    "shops": [Phase.SHOP],
    "boss relics": [Phase.BOSS_RELICS],
    "events and Neow": [Phase.EVENT, Phase.NEOW],
}
BUDGETS = {"tiny": Effort(20, 1), "small": Effort(80, 1), **EFFORTS}

# Contestants name these as file.py:Name, which is how they reach the workers.
tiny, small = SearchPlayer(BUDGETS["tiny"]), SearchPlayer(BUDGETS["small"])
for number, phases in enumerate(PARTS.values()):
    globals()[f"part{number}"] = LearnedPolicy(champion(Character.SILENT), phases)


def play(specs: Sequence[str], seeds: int, rules: Rules, options: argparse.Namespace) -> Match:
    name = f"{options.part}-{rules.character.name}-{rules.ascension}-{rules.acts}-{rules.policy}.parquet".lower()
    contestants = load_contestants(specs, rules.character)
    return play_match(contestants, range(seeds), rules, jobs=options.jobs, save=options.save and options.save / name)


def shown(mean: float, interval: tuple[float, float], form: str) -> str:
    return f"{mean:{form}} ({interval[0]:{form}} to {interval[1]:{form}})"


def won(match: Match, place: int = 0) -> str:
    player = match.by_wins.players[place]
    return f"{WINS.show(player.mean)} ({WINS.show_interval(player.interval)})"


def picks(options: argparse.Namespace) -> Iterator[Sequence[str]]:
    specs = ["champion", "human", "spirecomm", "bottled"]
    match = play(specs, TARGET_SEEDS, Rules(search="fast"), options)
    leads = {pair.b: pair for pair in match.by_wins.pairs if pair.a == "champion"}
    yield "Card picks", "Won", "Lead of `champion`, in points"
    for place, spec in enumerate(specs):
        lead = leads.get(spec)
        points = shown(100 * lead.difference, (100 * lead.interval[0], 100 * lead.interval[1]), "+.1f") if lead else ""
        yield f"`{spec}`", won(match, place), points


def whole_agent(options: argparse.Namespace) -> Iterator[Sequence[str]]:
    yield "The whole agent", "Through Act 3", "The Heart"
    for character in (Character.SILENT, Character.IRONCLAD):
        for ascension in (0, 20):
            rules = Rules(character=character, ascension=ascension, policy="champion")
            seeds = TARGET_SEEDS if character is Character.SILENT else OTHER_SEEDS
            act_three = play(["champion"], seeds, rules, options)
            heart = play(["champion"], OTHER_SEEDS, replace(rules, acts=4), options)
            yield f"{character.name.title()}, A{ascension}", won(act_three), won(heart)


def parts(options: argparse.Namespace) -> Iterator[Sequence[str]]:
    players = {f"`{spec}` picks": spec for spec in ("random", "spirecomm", "human", "champion")}
    players |= {f"and learned {part}": f"champion+policy={__file__}:part{at}" for at, part in enumerate(PARTS)}
    players["and all five"] = "champion+policy=champion"
    match = play(list(players.values()), OTHER_SEEDS, HARD, options)
    columns = list(match.results.column("floor").values())
    yield "Player", "Won", "Mean floor", "Floors over `champion` picks"
    for place, (name, floors) in enumerate(zip(players, columns, strict=True)):
        yield name, won(match, place), f"{fmean(floors):.1f}", floors_over(floors, columns[3])


def search(options: argparse.Namespace) -> Iterator[Sequence[str]]:
    """In this process, and never saved, so that its CPU time is the runs'."""
    warm_up()
    here, points = argparse.Namespace(part="search", jobs=1, save=None), []
    yield "Search", "Actions x imagined fights", "CPU-seconds a run", "Won", "Mean floor"
    for name, effort in BUDGETS.items():
        started, combat = time.process_time(), name if name in EFFORTS else f"{__file__}:{name}"
        match = play([f"champion+combat={combat}"], SEARCH_SEEDS, replace(HARD, policy="champion"), here)
        seconds, floor = (time.process_time() - started) / SEARCH_SEEDS, match.by_floor.players[0]
        points.append((name, effort.budget * effort.samples, floor.mean, floor.interval))
        setting = f"`{name}`" if name in EFFORTS else ""
        yield (
            setting,
            f"{effort.budget} x {effort.samples}",
            f"{seconds:.2f}",
            won(match),
            shown(*points[-1][2:], ".1f"),
        )
    if options.chart:
        draw(points, options.chart)


def starts(options: argparse.Namespace) -> Iterator[Sequence[str]]:
    """One short training from each starting point, and its candidates' picks against those of the first."""
    syllabus, first = Syllabus(HARD.character, (20, 20), (3, 3)), {}
    yield "Start", "Runs learnt from", "Won", "Mean floor", "Floors over starting from nothing"
    for start in load_contestants(["random", "human", "trial"], HARD.character):
        with tempfile.TemporaryDirectory() as folder:
            training = SelfPlay(start, syllabus, 0, Path(folder) / "candidate.model")
            for generation in training.run(Budget(generations=2), options.jobs):
                candidate = Contestant("candidate", training.candidate)
                match = play_match([candidate], range(OTHER_SEEDS), HARD, jobs=options.jobs)
                floors = match.results.column("floor")["candidate"]
                lead = floors_over(floors, first.setdefault(generation.runs, floors))
                yield f"`{start.name}`", f"{generation.runs:,}", won(match), f"{fmean(floors):.1f}", lead


def floors_over(floors: Sequence[int], base: Sequence[int]) -> str:
    if floors is base:
        return ""
    (pair,) = compare({"one": floors, "base": base}, Measure("mean floor", 0, HARD.last_floor)).pairs
    return shown(pair.difference, pair.interval, "+.1f")


def draw(points: Sequence[tuple[str, int, float, tuple[float, float]]], path: Path) -> None:
    from matplotlib.figure import Figure

    names, budgets, floors, intervals = zip(*points, strict=True)
    axes = Figure((6, 3.2), layout="constrained").add_subplot(xscale="log")
    axes.fill_between(budgets, *zip(*intervals, strict=True), alpha=0.2, linewidth=0)
    axes.plot(budgets, floors, "o-")
    for name, budget, floor in zip(names, budgets, floors, strict=True):
        if name in EFFORTS:
            axes.annotate(name, (budget, floor), (0, -16), textcoords="offset points", ha="center")
    axes.set(xlabel="Simulated actions each time it thinks", ylabel="Mean floor, Silent A20")
    axes.spines[["top", "right"]].set_visible(False)
    axes.figure.savefig(path, dpi=110)


TABLES = {"headline": [picks, whole_agent], "parts": [parts], "search": [search], "starts": [starts]}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=TABLES)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--save", type=Path, help="a folder for the results, so that a stopped run resumes")
    parser.add_argument("--chart", type=Path, help="a picture file for the chart of `search`")
    arguments = parser.parse_args()
    for table in TABLES[arguments.part]:
        for line, cells in enumerate(table(arguments)):
            print("|", " | ".join(cells), "|" + ("\n" + "|---" * len(cells) + "|") * (line == 0), flush=True)
        print()
