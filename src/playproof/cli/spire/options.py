"""Options that several Spire commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class Effort(StrEnum):
    FAST = "fast"
    DEFAULT = "default"
    STRONG = "strong"


Search = Annotated[Effort, typer.Option("--search", case_sensitive=False, help="How hard the combat agent thinks.")]
Seeds = Annotated[
    int | None, typer.Option("--seeds", metavar="N", min=1, max=10_000_000, help="Runs for each contestant.")
]
FirstSeed = Annotated[
    int, typer.Option("--first-seed", metavar="N", min=0, max=2**62, help="The number of the first run.")
]
CharacterName = Annotated[str, typer.Option("--character", metavar="NAME", help="Who plays: silent or ironclad.")]
Ascension = Annotated[int, typer.Option("--ascension", metavar="LEVEL", min=0, max=20, help="Ascension level.")]
Acts = Annotated[int, typer.Option("--acts", metavar="N", min=1, max=4, help="Acts that a win takes; 4 is the Heart.")]
