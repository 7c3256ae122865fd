"""`playproof tictactoe ...`"""

import typer

app = typer.Typer(no_args_is_help=True, help="Tic-tac-toe: train a network from recorded games and self-play.")
