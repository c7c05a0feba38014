"""A table as a file that spreadsheets open."""

from collections.abc import Sequence
from csv import DictWriter
from io import StringIO

from msgspec import Struct, to_builtins

COLUMNS = ["team", "played", "wins", "draws", "losses"]


def as_csv(table: Sequence[Struct]) -> bytes:
    """With a byte-order mark, without which Excel takes it for Windows-1252."""
    rows, text = to_builtins(table), StringIO()
    writer = DictWriter(text, list(dict.fromkeys(column for row in rows for column in row)) or COLUMNS)
    writer.writeheader()
    writer.writerows(row | {"team": _never_a_formula(row["team"])} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _never_a_formula(name: str) -> str:
    """A spreadsheet runs a cell that starts with one of these. In some languages, a semicolon starts a cell too."""
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@")) else part for part in name.split(";"))
