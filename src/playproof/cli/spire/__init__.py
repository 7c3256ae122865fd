"""`playproof spire ...`"""

import typer

app = typer.Typer(no_args_is_help=True, help="Slay the Spire: learn card picks from run files and play them out.")
