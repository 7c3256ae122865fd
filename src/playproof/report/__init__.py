"""Showing results: the HTML page, its charts and terminal tables. No game lives here.

Charts are in `playproof.report.charts`, which loads Matplotlib.
"""

from playproof.report.blocks import Block, Chart, Section, Table
from playproof.report.comparison import (
    comparison_json,
    comparison_method,
    comparison_section,
    pairs_table,
    players_table,
    print_comparison,
)
from playproof.report.page import Report, public_path
from playproof.report.terminal import show

__all__ = [
    "Block",
    "Chart",
    "Report",
    "Section",
    "Table",
    "comparison_json",
    "comparison_method",
    "comparison_section",
    "pairs_table",
    "players_table",
    "print_comparison",
    "public_path",
    "show",
]
