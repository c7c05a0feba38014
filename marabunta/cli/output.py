"""Tables and JSON for a terminal or a pipe."""

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=sys.stdout.encoding.lower() != "utf-8"))


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from marabunta.protocol.values import printable

    table = Table(box=None, pad_edge=False)
    for title in head:
        table.add_column(title, overflow="fold")
    for row in rows:  # As `Text`, a name such as [red] stays a name.
        table.add_row(*(Text(printable(_cell(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 1000).print(table)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def when(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp).strftime("%a %H:%M:%S")
