"""Options that several Spire commands share."""

from typing import Annotated

import typer

CharacterName = Annotated[str, typer.Option("--character", help="silent, ironclad, defect or watcher.")]
Ascension = Annotated[int, typer.Option("--ascension", min=0, max=20, help="Ascension level.")]
Acts = Annotated[int, typer.Option("--acts", min=1, max=4, help="Acts that a win takes; 4 goes for the Heart.")]
