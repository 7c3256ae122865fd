"""`playproof spire import`"""

import sys
from typing import Annotated

import typer

from playproof.cli.common import Jobs, Json, StoreOutput, Strict, print_json
from playproof.cli.spire.filters import with_filters
from playproof.spire.history.filters import Filters


@with_filters
def import_(
    *,
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH",
            help="Folders, .run files, zips, dump pieces or stores. [default: the installed game's runs]",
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
    from playproof.spire.history.installed import runs_folders_or_error

    def say_waiting() -> None:
        print(f"Waiting for another import into {output} to finish.", file=sys.stderr)

    sources = paths or runs_folders_or_error()
    counts = import_runs(sources, output, filters, jobs=jobs, strict=strict, on_wait=say_waiting)
    if as_json:
        print_json(counts.as_json())
        return
    print(f"Added {counts.runs:,} runs with {counts.picks:,} card picks to {output}.")
    if counts.duplicates:
        print(f"Duplicates, in the store already or met twice: {counts.duplicates:,}.")
    for reason, count in counts.skipped.most_common():
        example = f", such as {counts.examples[reason]}" if reason in counts.examples else ""
        print(f"Skipped {count:,} {reason}{example}")
