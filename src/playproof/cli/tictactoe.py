"""`playproof tictactoe ...`"""

import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from playproof.base.files import decode, refuse_overwrite, user_path
from playproof.cli.common import Json, ModelOutput, Seed, StoreOutput, Strict, StudyOutput, layer_sizes, print_json
from playproof.cli.groups import typed_words

if TYPE_CHECKING:
    from playproof.tictactoe.matches import Tournament
    from playproof.tictactoe.records import Records

app = typer.Typer(no_args_is_help=True, help="Tic-tac-toe: train a network from recorded games and self-play.")


class Numbering(StrEnum):
    FROM_ZERO = "0-8"
    FROM_ONE = "1-9"


class Mark(StrEnum):
    X = "x"
    O = "o"  # noqa: E741


_SOURCE = "Files of games, folders of them, or a store."
_PLAYER = "random, perfect, a model file, or your own class as file.py:Name."
Sources = Annotated[list[str], typer.Argument(metavar="SOURCE", help=_SOURCE)]
Player = Annotated[str, typer.Argument(metavar="PLAYER", help=_PLAYER)]
Cells = Annotated[Numbering | None, typer.Option(help="How moves number the cells. [default: as the file shows]")]
Games = Annotated[int, typer.Option(min=1, max=1_000_000, help="Games between each two players, rounded up to even.")]


@app.command()
def study(
    context: typer.Context,
    sources: Annotated[list[str] | None, typer.Argument(metavar="SOURCE", help=_SOURCE)] = None,
    output: StudyOutput = Path("tictactoe-study"),
    games: Games = 1000,
    cells: Cells = None,
    strict: Strict = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train every recipe, self-play, and report what each gains. With no SOURCE, make up the records."""
    from playproof.report import show
    from playproof.tictactoe.study import make_records, run_study, write_study

    records = _read(sources or [str(make_records(output, seed))], cells, strict, as_json)
    result = run_study(records.games, games_each=games, seed=seed)
    report = write_study(result, output, records=records, made_up=not sources, command=typed_words(context))
    if as_json:
        steps = [{"name": step, **asdict(exact)} for step, exact in result.scores.items()]
        print_json({"report": str(report), **_tournament_json(result.tournament), "steps": steps})
    else:
        show(result.table(), result.verdict(), f"The report is {report}.")


@app.command("import")
def import_(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help=_SOURCE)],
    output: StoreOutput,
    cells: Cells = None,
    strict: Strict = False,
    as_json: Json = False,
) -> None:
    """Check recorded games against the rules, and add them to a store."""
    from playproof.report import show
    from playproof.tictactoe.recipes import MIN_MOVES

    records = _read(paths, cells, strict, as_json)
    records.save(output)
    if records.moves < MIN_MOVES:
        show(f"These alone are too few moves to learn from: training needs {MIN_MOVES}.", stderr=as_json)
    if as_json:
        print_json({"games": len(records.games), "moves": records.moves, "skipped": records.skipped})
    else:
        show(f"Stored in {output}.")


@app.command()
def train(
    sources: Sources,
    output: ModelOutput,
    recipe: Annotated[str, typer.Option(help="plain, outcome, imitate, value, or the better of the last two.")] = (
        "default"
    ),
    layers: Annotated[str | None, typer.Option(metavar="N,N", help="Hidden layer sizes, such as 24,12.")] = None,
    learning_rate: Annotated[float | None, typer.Option(help="Adam's step size.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the records.")] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Rows in a gradient step.")] = None,
    cells: Cells = None,
    strict: Strict = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Fit a network to recorded games. Each recipe has its own default settings."""
    from playproof import tictactoe
    from playproof.report import show
    from playproof.tictactoe.records import find_files

    refuse_overwrite(output, find_files(sources))
    sizes = None if layers is None else layer_sizes(layers)
    games = _read(sources, cells, strict, as_json).games
    training = tictactoe.train(
        games,
        recipe.lower(),
        layers=sizes,
        learning_rate=learning_rate,
        epochs=epochs,
        batch_size=batch_size,
        seed=seed,
    )
    training.network.save(output)
    exact = tictactoe.score(training.network)
    show(*training.notes, training.validation(), str(exact), f"The model is {output}.", stderr=as_json)
    if as_json:
        validation = {"accuracy": training.accuracy, "validation_overlap": training.overlap}
        print_json({**asdict(exact), "recipe": training.network.settings["recipe"], **validation})


@app.command()
def improve(
    output: ModelOutput,
    start: Annotated[Path | None, typer.Argument(metavar="FILE", help="A model to start from.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Learn by self-play until every move is optimal."""
    from playproof import tictactoe
    from playproof.report import show
    from playproof.tictactoe.players import load_network

    refuse_overwrite(output, [user_path(start)] if start else [])
    result = tictactoe.improve(load_network(start) if start else None, seed=seed)
    result.network.save(output)
    exact = tictactoe.score(load_network(output))
    show(f"Self-play took {max(result.curve):,} gradient steps.", str(exact), f"The model is {output}.", stderr=as_json)
    if as_json:
        print_json(asdict(exact))


@app.command()
def score(player: Player, as_json: Json = False) -> None:
    """Judge a player exactly, and show a game that it loses."""
    from playproof import tictactoe
    from playproof.report import show

    exact = tictactoe.score(tictactoe.load_player(player))
    if as_json:
        print_json(asdict(exact))
    else:
        show(str(exact))


@app.command()
def compare(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER", help=_PLAYER)],
    games: Games = 1000,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Play everyone against everyone, with seats swapped."""
    from playproof import tictactoe
    from playproof.judge.comparison import told_apart
    from playproof.report import print_comparison, show

    named = zip(told_apart(players), map(tictactoe.load_player, players), strict=True)
    result = tictactoe.compare(dict(named), games=games, seed=seed)
    if as_json:
        print_json(_tournament_json(result))
    else:
        print_comparison(result.comparison, {name.capitalize(): column for name, column in result.tallies.items()})
    if not result.varied:
        show(
            "These players never vary, so every pair of games was the same. Add random for a wider test.",
            stderr=as_json,
        )


@app.command(context_settings={"ignore_unknown_options": True})  # A board may begin with a dash.
def advise(
    player: Player,
    boards: Annotated[list[str], typer.Argument(metavar="BOARD", help="Such as X_O______; - reads one a line.")],
    first: Annotated[Mark, typer.Option(case_sensitive=False, help="Who began the game.")] = Mark.X,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Show a player's move, and its value of each cell."""
    from playproof import tictactoe
    from playproof.tictactoe.advice import advise_all
    from playproof.tictactoe.notation import MARKS
    from playproof.tictactoe.terminal import print_advice

    adviser = tictactoe.load_player(player)
    written = [line for board in boards for line in (_piped_lines() if board == "-" else [board])]
    answers = advise_all(adviser, written, first=MARKS[first], seed=seed)
    if as_json:
        print_json({"moves": [advice.move for advice in answers], "values": [advice.values for advice in answers]})
    else:
        for advice in answers:
            print_advice(advice)


@app.command()
def play(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help=_PLAYER)] = "perfect",
    side: Annotated[Mark, typer.Option(case_sensitive=False, help="Your mark in the first game. X begins.")] = Mark.X,
    seed: Annotated[int | None, typer.Option(min=0, help="Seed of the random numbers. [default: a new one]")] = None,
) -> None:
    """Play against a player in the terminal."""
    from playproof.tictactoe import load_player, terminal
    from playproof.tictactoe.notation import MARKS

    terminal.play(load_player(player), side=MARKS[side], seed=seed)


def _read(sources: list[str], cells: Numbering | None, strict: bool, as_json: bool) -> "Records":
    from playproof.report import show
    from playproof.tictactoe import read_games

    records = read_games(*sources, cells=cells.value if cells else None, strict=strict)
    show(*records.notes, *records.first_problems(), records.summary(), stderr=as_json)
    return records


def _piped_lines() -> list[str]:
    return [line for line in decode(sys.stdin.buffer.read()).splitlines() if line.strip() or len(line) == 9]


def _tournament_json(tournament: "Tournament") -> dict[str, Any]:
    from playproof.report import comparison_json

    return comparison_json(tournament.comparison, "score", tournament.tallies)
