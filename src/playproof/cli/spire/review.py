"""`playproof spire review`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from playproof.base.errors import InputError
from playproof.base.files import expand, refuse_overwrite
from playproof.base.privacy import public_path
from playproof.cli.common import Jobs, Json, ReportOutput, Strict, option, print_json, show
from playproof.cli.groups import typed_words
from playproof.cli.spire.filters import with_filters_of_both_games
from playproof.spire.history.filters import Filters
from playproof.spire.series import SecondGameError, SpireGame, is_sequel_model

if TYPE_CHECKING:
    from playproof.spire.review.review import Review

_REPORT = Path("spire-review.html")


@with_filters_of_both_games
def review(
    *,
    context: typer.Context,
    runs: Annotated[
        list[str] | None,
        typer.Argument(metavar="RUN", help="Run files, folders, zips or stores. [default: the installed game's runs]"),
    ] = None,
    output: ReportOutput = _REPORT,
    engine: Annotated[
        str | None,
        option("--engine", "ENGINE", "Whose choices to set beside yours. [default: champion; in game 2, human]"),
    ] = None,
    acts: Annotated[
        int | None,
        option("--acts", "N", "Acts that a win takes; 4 is the Heart. [default: as the runs show]", min=3, max=4),
    ] = None,
    refights: Annotated[
        int | None,
        option("--refights", "N", "Play the fights of so many of the latest runs again. [default: 100]", min=0),
    ] = None,
    filters: Filters,
    strict: Strict = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Say why your runs are lost, and what to work on."""
    from playproof.spire.review.json_output import review_json
    from playproof.spire.review.report import review_report
    from playproof.spire.review.reviewing import REFOUGHT_RUNS, review_runs
    from playproof.spire.review.terminal import summary

    sources, path = runs or _installed(filters), output or _REPORT
    refuse_overwrite(path, expand(sources))
    result = None
    if filters.game is SpireGame.FIRST or not (filters.game or (engine and is_sequel_model(engine))):
        count = REFOUGHT_RUNS if refights is None else refights
        try:
            result = review_runs(sources, filters, engine=engine, acts=acts, refights=count, jobs=jobs, strict=strict)
        except SecondGameError as error:
            if filters.game:
                raise error.instead("Leave out --game 1.") from None
    if result is None:
        if acts or refights:
            raise InputError(f"Slay the Spire 2 is not simulated, so leave out {'--acts' if acts else '--refights'}.")
        result = _review_sequel(sources, filters, engine, jobs, strict)
    review_report(result, typed_words(context)).write(path)
    if as_json:
        print_json({"report": str(path), **review_json(result)})
    else:
        show(*summary(result), f"The report is {path}.")


def _installed(filters: Filters) -> list[Path]:
    """The first game's folders, unless the second's are asked for or are the only ones."""
    from playproof.spire.history.installed import runs_folders, runs_folders_or_error
    from playproof.spire.history.sequel.installed import history_folders

    if filters.game is not SpireGame.SECOND:
        return runs_folders() or (not filters.game and history_folders()) or runs_folders_or_error()
    if folders := history_folders():
        return folders
    raise InputError("This computer holds no runs of Slay the Spire 2. Give the path of its `history` folder.")


def _review_sequel(
    sources: Sequence[str | Path], filters: Filters, engine: str | None, jobs: int | None, strict: bool
) -> "Review":
    from playproof.spire.picks.loading import HUMAN
    from playproof.spire.review.reviewing import review_sequel_runs
    from playproof.spire.sequel.model import load_sequel_model

    spec = engine or HUMAN
    model = load_sequel_model(spec)
    return review_sequel_runs(
        sources,
        filters,
        public_path(spec),
        lambda run, situation: model.score(situation, model.fit_without(run)).tolist(),
        jobs=jobs,
        strict=strict,
    )
