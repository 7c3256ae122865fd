"""Refights in words, tables and charts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playproof.report import Block, Chart, Report, Section, Table
from playproof.spire.content.encounters import ENCOUNTERS
from playproof.spire.verify.refights import FEWEST_FIGHTS, Refights, Row

_MEASURES = {"hp_lost": "HP lost", "turns": "turns"}
_CELLS = {"hp_lost": ("HP lost", ".1f"), "turns": ("Turns", ".1f"), "died": ("Deaths", ".0%")}
_OUTLIERS = 6


def verdict(refights: Refights) -> str:
    hp, turns = map(refights.correlation, _MEASURES)
    if hp is None or turns is None:
        return (
            f"{refights.fights:,} fights were played again: too few for a correlation, "
            f"which needs three encounters with {FEWEST_FIGHTS} fights each."
        )
    return (
        f"Across {len(refights.counted)} encounters and {sum(row.fights for row in refights.counted):,} fights, "
        f"simulated and real HP lost have a correlation of {hp:.3f}, and turns of {turns:.3f}."
    )


def as_json(refights: Refights) -> dict[str, Any]:
    return {
        "fights": refights.fights,
        "correlation": {measure: refights.correlation(measure) for measure in _MEASURES},
        "encounters": [
            {
                "id": row.encounter,
                "fights": row.fights,
                "real": row.real._asdict(),
                "simulated": row.simulated._asdict(),
            }
            for row in refights.rows
        ],
        "left_out": dict(refights.left_out.most_common()),
    }


def table(rows: Sequence[Row], title: str = "") -> Table:
    columns = [heading for name, _ in _CELLS.values() for heading in (f"{name}, real", "simulated")]
    return Table(["Encounter", "Fights", *columns], [[row.encounter, row.fights, *_cells(row)] for row in rows], title)


def _cells(row: Row) -> list[str]:
    return [format(getattr(toll, key), form) for key, (_, form) in _CELLS.items() for toll in (row.real, row.simulated)]


def left_out(refights: Refights) -> list[Block]:
    reasons = [f"{count:,} because {reason}" for reason, count in refights.left_out.most_common()]
    return [f"Fights left out: {'; '.join(reasons)}."] if reasons else []


def outliers(refights: Refights, measure: str) -> list[Row]:
    """The furthest from the line through all the encounters, which takes up the difference in skill."""
    if refights.correlation(measure) is None:
        return []
    rows = refights.counted
    real, simulated = np.array([(getattr(row.real, measure), getattr(row.simulated, measure)) for row in rows]).T
    misses = np.abs(simulated - np.polyval(np.polyfit(real, simulated, 1), real))
    return [rows[index] for index in np.argsort(-misses)[:_OUTLIERS]]


def report(refights: Refights, effort: str, command: Sequence[object]) -> Report:
    furthest = [table(rows, f"In {name}") for key, name in _MEASURES.items() if (rows := outliers(refights, key))]
    acts = [table(rows, f"Act {act}") for act in range(1, 5) if (rows := _of_act(refights, act))]
    hint = "A wrong rule would show here. So does a fight in which people drink potions, or play unlike the search."
    sections = [
        Section("Simulated against real", [_chart(refights, measure) for measure in _MEASURES]),
        *([Section("Furthest from the trend", [hint, *furthest])] if furthest else []),
        Section("Every encounter", acts),
    ]
    method = [
        f"Each fight was played once by the {effort} search, with the deck, relics, HP and ascension that the run "
        "file gives for its floor, against the monsters that the run's seed calls up. The search sees no hidden state.",
        "Run files do not log what potions were held, which card was bottled, relics' counters or a burning elite's "
        "buff, so the search goes without them. HP lost is not net of healing. Each point is an encounter's mean, and "
        f"the correlations are Pearson's, over the encounters with at least {FEWEST_FIGHTS} fights.",
        *left_out(refights),
    ]
    return Report("Real fights, fought again", verdict(refights), sections, method, command)


def _of_act(refights: Refights, act: int) -> list[Row]:
    return [row for row in refights.rows if ENCOUNTERS[row.encounter].act == act]


def _chart(refights: Refights, measure: str) -> Chart:
    from playproof.report.charts import Point, Scale, scatter

    name, labelled, points = _MEASURES[measure], outliers(refights, measure), []
    for row in refights.counted or refights.rows:
        x, y, reach = getattr(row.real, measure), getattr(row.simulated, measure), 1.96 * row.hp_lost_error
        interval = (max(0, y - reach), y + reach) if measure == "hp_lost" else None
        points.append(Point(row.encounter * (row in labelled), x, y, interval))
    on_bars = " Bars are 95% intervals of the difference." if measure == "hp_lost" else ""
    caption = f"On the dashed line the two are equal.{on_bars}"
    scales = Scale(f"Real {name}"), Scale(f"Simulated {name}")
    return scatter(f"Mean {name} in each encounter", points, *scales, diagonal=True, caption=caption)
