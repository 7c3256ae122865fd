"""`playproof spire import`"""

import sys
from typing import Annotated

import typer

from playproof.base.words import counted
from playproof.cli.common import Jobs, Json, StoreOutput, Strict, print_json
from playproof.cli.spire.filters import with_filters_of_both_games
from playproof.spire.history.accounts import without_accounts
from playproof.spire.history.filters import Filters


@with_filters_of_both_games
def import_(
    *,
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH",
            help="Folders, .run files, zips, dump pieces or stores. [default: the installed games' runs]",
        ),
    ] = None,
    output: StoreOutput,
    filters: Filters,
    strict: Strict = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Read run files into a store. Importing again adds only what is new."""
    from playproof.spire.history.importing import import_runs
    from playproof.spire.history.installed import runs_folders, runs_folders_or_error
    from playproof.spire.sequel.installed import history_folders

    shown = without_accounts(str(output))

    def say_waiting() -> None:
        print(f"Waiting for another import into {shown} to finish.", file=sys.stderr)

    sources = paths or (runs_folders() + history_folders()) or runs_folders_or_error()
    counts = import_runs(sources, output, filters, jobs=jobs, strict=strict, on_wait=say_waiting)
    if as_json:
        print_json(counts.as_json())
        return
    print(f"Added {counted(counts.runs, 'run')} with {counted(counts.picks, 'card pick')} to {shown}.")
    if sequel := counts.sequel.runs:
        which = "They are" if sequel == counts.runs else f"{sequel:,} of them are"
        print(
            f"{which} of Slay the Spire 2, and kept apart from the first game's.", *counts.sequel.sentences(), sep="\n"
        )
    if counts.duplicates:
        print(f"Duplicates, in the store already or met twice: {counts.duplicates:,}.")
    for reason, count in counts.skipped.most_common():
        example = f", such as {counts.examples[reason]}" if reason in counts.examples else ""
        print(f"Skipped {count:,} {reason}{example}")
