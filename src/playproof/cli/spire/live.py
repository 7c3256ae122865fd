"""`playproof spire live`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from playproof.base.errors import InputError
from playproof.base.files import user_path
from playproof.cli.groups import typed_words
from playproof.cli.spire.options import Ascension, CharacterName, Effort, Search

_FOR_PLAYING = ("character", "ascension", "runs", "search", "traces", "timeout")
_FOR_LISTENING = ("port", "open_page")


def live(
    context: typer.Context,
    play: Annotated[bool, typer.Option("--play", help="Play the game, instead of advising on it.")] = False,
    setup: Annotated[
        bool, typer.Option("--setup", help="Have the game start this command, with the other options given.")
    ] = False,
    engine: Annotated[
        str | None, typer.Option("--engine", metavar="ENGINE", help="Who advises or plays. [default: champion]")
    ] = None,
    acts: Annotated[
        int | None, typer.Option("--acts", min=1, max=4, help="The goal; 4 goes for the Heart. [default: 3]")
    ] = None,
    port: Annotated[int, typer.Option("--port", min=0, max=65535, help="Of the advice page; 0 is any.")] = 7755,
    open_page: Annotated[bool, typer.Option("--open", help="Open the advice page in the browser.")] = False,
    character: CharacterName = "silent",
    ascension: Ascension = 0,
    runs: Annotated[
        int | None, typer.Option("--runs", metavar="N", min=1, help="Stop after N runs. [default: never]")
    ] = None,
    search: Search = Effort.DEFAULT,
    traces: Annotated[
        Path | None,
        typer.Option("--traces", metavar="DIR", help="Where each run's trace goes. [default: your data folder]"),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option("--timeout", metavar="S", min=0.01, max=3600, help="Seconds of silence before asking again."),
    ] = 10,
) -> None:
    """Advise on the real game as you play it, or play it."""
    _refuse_strays(context, play=play)
    if setup and not port:
        raise InputError("--port 0 would hide the page at a new address each time. Give a port, or leave it out.")
    if setup:
        _set_up(context, engine, character, port if not play else None)
        return
    from playproof.spire.live.channel import Channel

    if sys.stdin.isatty():
        _tell("The game starts this command, and talks to it on stdin. To arrange that, add --setup.")
    channel = Channel()
    channel.send("ready")
    if not play:
        from playproof.spire.live.listening import listen

        listen(channel, engine=engine, acts=acts, port=port, open_page=open_page, tell=_tell)
        return
    from playproof.spire.live.pilot import start
    from playproof.spire.live.pilot.session import Orders, StuckError

    orders = Orders(character=start.playable(character), ascension=ascension, runs=runs, timeout=timeout)
    try:
        start.play(channel, orders, engine=engine, search=search.value, acts=acts or 3, traces=traces, tell=_tell)
    except StuckError as error:
        _tell(f"Stopped: {error} The game is left as it stands, for you to go on by hand.")
        raise typer.Exit(1) from None


def _tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _refuse_strays(context: typer.Context, *, play: bool) -> None:
    for option in context.command.params:
        name = option.name or ""
        if name in (_FOR_LISTENING if play else _FOR_PLAYING) and context.params[name] != option.default:
            remedy = (
                "is for the advice page, which --play does not show. Leave it out" if play else "needs --play. Add it"
            )
            raise InputError(f"{option.opts[0]} {remedy}.")


def _set_up(context: typer.Context, engine: str | None, character: str, port: int | None) -> None:
    """The game starts the command in its own folder and hides its errors, so all is checked and made absolute now."""
    import difflib

    from playproof.spire.live.config import set_up, with_whole_paths
    from playproof.spire.live.pilot import start

    playing = start.playable(character)
    if engine:
        start.check_engine(engine, playing if port is None else None)
        context.params["engine"] = with_whole_paths(engine)
    if traces := context.params["traces"]:
        context.params["traces"] = user_path(traces).absolute()
    change = set_up([str(word) for word in typed_words(context) if word != "--setup"])
    if change.launcher:
        print(f"Wrote {change.launcher}, because the mod cannot start a command with a space in a path.")
    print(f"{'Changed' if change.after != change.before else 'Already set up:'} {change.config}")
    for line in difflib.ndiff(change.before.splitlines(), change.after.splitlines()):
        if line.startswith(("-", "+")):
            print(f"  {line}")
    if change.backup:
        print(f"The old file is kept as {change.backup}")
    then = "It then begins a new run at the main menu." if port is None else f"Then open http://127.0.0.1:{port}/"
    print(f"Start the game with ModTheSpire and CommunicationMod. {then}")
