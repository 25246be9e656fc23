"""Tables on a terminal or in a pipe."""

import sys
import textwrap
from collections.abc import Iterable

from rich import box, table
from rich.console import Console
from rich.text import Text

from vfoa_ros.analysis.report.tables import Table


def print_tables(tables: Iterable[Table]) -> None:
    """Print to standard output. A long line wraps there, so that no digit is cut off."""
    console = Console(width=100_000)
    for each in tables:
        grid = table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1)
        )
        for column, heading in enumerate(each.header):
            lines = textwrap.wrap(heading, 10, break_long_words=False, break_on_hyphens=False)
            grid.add_column(
                Text('\n').join(map(_text, lines)),
                justify='left' if column < each.names else 'right',
            )
        for row in each.rows:
            grid.add_row(*map(_text, row))
        console.print(_text(each.title), style='bold')
        console.print(grid, '')


def _text(cell: str) -> Text:
    """Keep a name from being read as markup or as a terminal's control code."""
    plain = ''.join(letter if letter.isprintable() else ' ' for letter in cell)
    encoding = sys.stdout.encoding or 'utf-8'
    return Text(plain.encode(encoding, 'backslashreplace').decode(encoding))
