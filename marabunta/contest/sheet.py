"""A table as a file that spreadsheets open."""

from collections.abc import Sequence
from csv import DictWriter
from io import StringIO

from msgspec import to_builtins

COLUMNS = ["team", "played", "wins", "draws", "losses"]


def as_csv(table: Sequence[object]) -> bytes:
    """Of structs or dicts. With a byte-order mark, without which Excel takes it for Windows-1252."""
    rows, text = to_builtins(table), StringIO()
    writer = DictWriter(text, list(dict.fromkeys(column for row in rows for column in row)) or COLUMNS)
    writer.writeheader()
    writer.writerows({column: _never_a_formula(cell) for column, cell in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _never_a_formula(cell: object) -> object:
    """A spreadsheet runs a cell that starts with one of these. In some languages, a semicolon starts a cell too."""
    if not isinstance(cell, str):
        return cell
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@")) else part for part in cell.split(";"))
