"""`playproof spire watch`"""

from typing import Annotated

import typer

from playproof.base.console import say, tell
from playproof.cli.common import option


def watch(
    saves: Annotated[
        str | None,
        typer.Argument(
            metavar="SAVES",
            help="The game's folder, its `saves` folder, or one autosave. [default: the installed game's]",
            show_default=False,
        ),
    ] = None,
    engine: Annotated[str | None, option("--engine", "ENGINE", "Who advises. [default: champion and expert]")] = None,
    acts: Annotated[
        int | None,
        option(
            "--acts", "N", "The goal; 4 is the Heart. [default: 4 at Ascension 20 or with a key, or 3]", min=1, max=4
        ),
    ] = None,
    port: Annotated[int, option("--port", "PORT", "Of the advice page; 0 is any.", min=0, max=65535)] = 7755,
    open_page: Annotated[bool, option("--open", None, "Open the advice page in the browser.")] = False,
) -> None:
    """Advise on the real game as you play it, from its autosave. No mod is needed."""
    from playproof.spire.live import watching
    from playproof.spire.live.following import places_of

    watching.watch(places_of(saves), engine=engine, acts=acts, port=port, open_page=open_page, say=say, tell=tell)
