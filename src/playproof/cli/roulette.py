"""`playproof roulette ...`"""

import typer

app = typer.Typer(no_args_is_help=True, help="Roulette: audit spin logs, train betting agents and test systems.")
