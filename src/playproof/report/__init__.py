"""Internal. Showing results: the HTML page, its charts and terminal tables. No game lives here.

Charts are in `playproof.report.charts`, which loads Matplotlib.
"""

from playproof.report.blocks import Block, Chart, Entries, Entry, Figures, Fold, Section, Table, Tag, Tags
from playproof.report.comparison import (
    comparison_json,
    comparison_method,
    comparison_section,
    pairs_table,
    players_table,
    print_comparison,
)
from playproof.report.page import Report
from playproof.report.terminal import show

__all__ = [
    "Block",
    "Chart",
    "Entries",
    "Entry",
    "Figures",
    "Fold",
    "Report",
    "Section",
    "Table",
    "Tag",
    "Tags",
    "comparison_json",
    "comparison_method",
    "comparison_section",
    "pairs_table",
    "players_table",
    "print_comparison",
    "show",
]
