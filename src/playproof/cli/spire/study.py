"""`playproof spire study`"""

from pathlib import Path
from typing import Annotated

import typer

from playproof.base.errors import InputError
from playproof.base.files import refuse_unwritable
from playproof.cli.common import Jobs, Json, Seed, Strict, print_json
from playproof.cli.groups import typed_words
from playproof.cli.spire.compare import Effort, FirstSeed, Search, Seeds
from playproof.cli.spire.filters import with_filters
from playproof.cli.spire.options import Acts
from playproof.spire.history.filters import Filters

_SEEDS = 300


@with_filters
def study(
    *,
    context: typer.Context,
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help="Stores, folders, .run files, zips or dump pieces. "
            "[default: the installed game's runs, or else simulated players']",
        ),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Where the report and the models go.")
    ] = Path("spire-study"),
    ascension: Annotated[
        int | None,
        typer.Option("--ascension", min=0, max=20, help="The level to play at. [default: the player's own]"),
    ] = None,
    acts: Acts = 3,
    seeds: Seeds = _SEEDS,
    first_seed: FirstSeed = 0,
    search: Search = Effort.FAST,
    filters: Filters,
    seed: Seed = 0,
    strict: Strict = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Train every pick engine on run files, play them all on the same seeds, and write a report."""
    from playproof.report import show
    from playproof.spire.arena.showing import match_json, print_match
    from playproof.spire.study.page import conclusions, study_report
    from playproof.spire.study.pipeline import StudySettings, run_study

    output = output.expanduser()
    if output.exists() and not output.is_dir():
        raise InputError(f"{output}: this is a file, and a study writes several. Give a folder.")
    refuse_unwritable(output / "report.html")
    numbers = range(first_seed, first_seed + (seeds or _SEEDS))
    settings = StudySettings(
        ascension=ascension,
        acts=acts,
        search=search.value,
        seeds=numbers,
        seed=seed,
        filters=filters,
        strict=strict,
        jobs=jobs,
    )
    result = run_study(sources or [], output, settings, say=lambda note: show(note, stderr=True))

    report = study_report(result, typed_words(context)).write(output / "report.html")
    if as_json:
        found = match_json(result.match)
        for player, card in zip(found["players"], result.scorecards.values(), strict=True):
            player |= {"accuracy": card.overall.accuracy, "accuracy_interval": card.overall.interval}
        imported = result.material.history.counts.as_json() | {"simulated": result.material.simulated}
        print_json({"report": str(report), **found, "imported": imported, "left_out": result.training.left_out})
    else:
        print_match(result.match)
        show(*conclusions(result), f"The report is {report}.")
