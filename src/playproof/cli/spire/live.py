"""`playproof spire live`"""

import atexit
import sys
from pathlib import Path
from typing import Annotated

import typer

from playproof.base.console import say, tell
from playproof.base.errors import InputError
from playproof.base.files import user_path
from playproof.base.text import counted
from playproof.cli.common import option
from playproof.cli.groups import typed_words
from playproof.cli.spire.options import Ascension, CharacterName, Effort, Search

_FOR_PLAYING = ("character", "ascension", "runs", "search", "traces", "timeout")
_FOR_LISTENING = ("port", "open_page")
_STARTED_BY_THE_GAME = "The game starts this command, and talks to it on stdin. To arrange that, add --setup."


def live(
    context: typer.Context,
    play: Annotated[
        bool, option("--play", None, "Play instead of advising. Each new run replaces that character's saved run.")
    ] = False,
    setup: Annotated[
        bool, option("--setup", None, "Have the game start this command, with the other options given.")
    ] = False,
    engine: Annotated[
        str | None,
        option("--engine", "ENGINE", "Who advises or plays. [default: champion, and in advice expert too]"),
    ] = None,
    acts: Annotated[
        int | None,
        option("--acts", "N", "The goal; 4 is the Heart. [default: 3]", min=1, max=4),
    ] = None,
    port: Annotated[int, option("--port", "PORT", "Of the advice page; 0 is any.", min=0, max=65535)] = 7755,
    open_page: Annotated[bool, option("--open", None, "Open the advice page in the browser.")] = False,
    character: CharacterName = "silent",
    ascension: Ascension = 0,
    runs: Annotated[int | None, option("--runs", "N", "Stop after N runs. [default: never]", min=1)] = None,
    search: Search = Effort.DEFAULT,
    traces: Annotated[
        Path | None, option("--traces", "DIR", "Where each run's trace goes. [default: your data folder]")
    ] = None,
    timeout: Annotated[
        float, option("--timeout", "SECONDS", "Seconds of silence before asking again.", min=0.01, max=3600)
    ] = 10,
) -> None:
    """Advise on the real game as you play it, or play it."""
    _refuse_strays(context, play=play)
    if setup and not port:
        raise InputError("--port 0 would hide the page at a new address each time. Give a port, or leave it out.")
    if setup:
        _set_up(context, engine, character, port if not play else None, runs)
        return
    from playproof.spire.live.channel import Channel

    if not sys.stdin:
        raise InputError(f"stdin is closed. {_STARTED_BY_THE_GAME}")
    by_hand = sys.stdin.isatty()
    channel = Channel()
    if by_hand:
        tell(_STARTED_BY_THE_GAME)
    else:
        atexit.register(channel.drain)  # which is after any error has been told
    channel.send("ready")
    if not play:
        from playproof.spire.live.listening import listen

        listen(channel, engine=engine, acts=acts, port=port, open_page=open_page, tell=tell)
        return
    from playproof.spire.content.names import character_named
    from playproof.spire.live.pilot import start
    from playproof.spire.live.pilot.session import SessionSettings, StuckError

    settings = SessionSettings(character=character_named(character), ascension=ascension, runs=runs, timeout=timeout)
    try:
        start.play(channel, settings, engine=engine, search=search.value, acts=acts or 3, traces=traces, tell=tell)
    except StuckError as error:
        tell(f"Stopped: {error} The game is left as it stands, for you to go on by hand.")
        raise typer.Exit(1) from None


def _refuse_strays(context: typer.Context, *, play: bool) -> None:
    for parameter in context.command.params:
        name = parameter.name or ""
        if name in (_FOR_LISTENING if play else _FOR_PLAYING) and context.params[name] != parameter.default:
            remedy = (
                "is for the advice page, which --play does not show. Leave it out" if play else "needs --play. Add it"
            )
            raise InputError(f"{parameter.opts[0]} {remedy}.")


def _set_up(context: typer.Context, engine: str | None, character: str, port: int | None, runs: int | None) -> None:
    """The game starts the command in its own folder and hides its errors, so all is checked and made absolute now."""
    import difflib

    from playproof.spire.content.names import character_named
    from playproof.spire.live.config import set_up, with_whole_paths
    from playproof.spire.live.pilot import start

    playing = character_named(character)
    if engine:
        start.check_engine(engine, playing if port is None else None)
        context.params["engine"] = with_whole_paths(engine)
    if traces := context.params["traces"]:
        context.params["traces"] = user_path(traces).absolute()
    words = [str(word) for word in typed_words(context) if word != "--setup"]
    change = set_up(words)
    if change.launcher:
        say(f"Wrote {change.launcher}, because the mod cannot start a command with a space in a path.")
        say(f"  It now runs: playproof {' '.join(words)}")
    say(f"{'Changed' if change.after != change.before else 'Already set up:'} {change.config}")
    for line in difflib.ndiff(change.before.splitlines(), change.after.splitlines()):
        if line.startswith(("-", "+")):
            say(f"  {line}")
    if change.backup:
        say(f"The old file is kept as {change.backup}")
    if change.caveat:
        say(f"Warning: {change.caveat}")
    if port is not None:
        say(f"Start the game with ModTheSpire and CommunicationMod. Then open http://127.0.0.1:{port}/")
        return
    how_many = counted(runs, "run") if runs else "run after run"
    say(
        f"Each time that the game starts with ModTheSpire and CommunicationMod, the agent now plays {how_many}.",
        f"Warning: that replaces your saved run as the {playing.label}, which is first copied to "
        "saves/*.autosave.backup-N in the game's folder. The agent's runs count in your profile's history.",
        "To play yourself again, run: playproof spire live --setup",
    )
