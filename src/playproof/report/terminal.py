"""Paragraphs and tables in the terminal."""

import re

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from playproof.report.blocks import Block, Table

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_REDIRECTED_WIDTH = 200


def show(*blocks: Block, stderr: bool = False) -> None:
    """Print paragraphs and tables. Charts are for the page, and are left out."""
    console = Console(stderr=stderr, highlight=False)
    if not console.is_terminal:
        console.width = _REDIRECTED_WIDTH
    for block in blocks:
        if isinstance(block, str):
            console.print(_text(block), soft_wrap=not console.is_terminal)
        elif isinstance(block, Table) and block.rows:
            console.print()
            if block.title:
                console.print(_text(block.title), style="bold")
            console.print(_grid(block))
            console.print()


def _grid(table: Table) -> rich.table.Table:
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, numeric in zip(table.columns, table.numeric, strict=True):
        grid.add_column(_text(column), justify="right" if numeric else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*map(_text, row))
    return grid


def _text(value: object) -> Text:
    return Text(CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", str(value)))
