"""`--cluster`, for the commands whose work can outgrow one machine."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from playproof.base.workers import Cluster

ClusterAddress = Annotated[
    str | None,
    typer.Option(
        "--cluster",
        metavar="ADDRESS",
        help="Work on the Ray cluster at HOST:PORT, or auto. --jobs then limits how many of its CPUs are used.",
    ),
]


def placed(jobs: int | None, address: str | None) -> "int | Cluster | None":
    """`--jobs` and `--cluster` as the one value that `Workers` takes."""
    from playproof.base.workers import Cluster

    return jobs if address is None else Cluster(address, jobs)
