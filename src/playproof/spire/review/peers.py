"""The means of other players' runs, which `peers.json` holds for each game, and how they are made."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import msgspec

from playproof.spire.review.ledger import ANY, Count, Figure, Figures, Ledger
from playproof.spire.review.logs import RunLog
from playproof.spire.review.measures import compared_counts
from playproof.spire.review.refights import Refought, refight_counts, yardstick_counts
from playproof.spire.series import SpireGame

FILE = Path(__file__).with_name("peers.json")
_FEWEST_RUNS = 8  # for a figure. With fewer of one character, that of all characters stands in.
_LEAST_SPREAD = 0.15  # so that what no peer ever did is still taken to happen now and then


@cache
def shipped_figures(game: SpireGame) -> Figures:
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, dict[str, dict[str, Figure]]])[game.value]


def figures_of(runs: Sequence[RunLog], refought: Mapping[str, Refought]) -> Figures:
    again = [refought.get(run.id, Refought()) for run in runs]
    counts = [[*compared_counts(run), *yardstick_counts(one)] for run, one in zip(runs, again, strict=True)]
    yardsticks = _means(runs, counts)
    for run, one, its_counts in zip(runs, again, counts, strict=True):
        its_counts.extend(refight_counts(one, run.character, run.ascension, yardsticks))
    return _means(runs, counts)


def as_text(figures: Mapping[SpireGame, Figures]) -> str:
    """A line for each character, so that a change shows where it is."""
    games = []
    for game, by_character in figures.items():
        lines = [f'"{who}":{json.dumps(own, separators=(",", ":"))}' for who, own in by_character.items()]
        games.append(f'"{game.value}":{{\n' + ",\n".join(lines) + "}")
    return "{" + ",\n".join(games) + "}\n"


def _means(runs: Sequence[RunLog], counts: Sequence[Sequence[Count]]) -> Figures:
    ledger = Ledger({})
    for run, its_counts in zip(runs, counts, strict=True):
        ledger.add(run.character, its_counts)
    figures = {}
    for character in sorted({ANY, *ledger.characters}):
        among = {number for number, run in enumerate(runs) if character in (ANY, run.character)}
        tallies = {key: ledger.tally(key, among) for key in sorted(ledger.entries)}
        figures[character] = {
            key: Figure(round(one.mean, 3) + 0.0, round(max(one.error, _LEAST_SPREAD / one.runs**0.5), 3), one.runs)
            for key, one in tallies.items()
            if one.runs >= _FEWEST_RUNS
        }
    return figures
