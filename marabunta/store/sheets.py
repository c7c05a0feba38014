"""The teams in a typed list, or in a sign-up sheet as forms and spreadsheets save it."""

import csv
import io
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from marabunta.protocol.names import name_key
from marabunta.protocol.values import HOUSE_PREFIX, name_fault
from marabunta.store.files import StoreError

SEPARATORS = "\t;,"
HEADING_WITHIN_ROWS = 6
MOST_COLUMNS_LISTED = 50
_NOT_A_ROW = re.compile(r'^[ \t]*("?sep=."?|```[a-z]*)[ \t]*$', re.MULTILINE)
"""A spreadsheet's hint, or the fence round a pasted list."""
_TEAM_HEADING = re.compile(
    "(what is |what s |quel est )?(the |your |le |votre |ton )?"
    "((teams?|equipes?)( s)?( ?names?)?|(names?|noms?) ?((of|the|your|de|des|d|l|votre|ton) )*(teams?|equipes?))"
)
_NAME_HEADING = re.compile("names?|noms?")
_OTHER_HEADING = re.compile(r"timestamp|horodateur|(adresse )?(e ?)?mail( address)?|courriel|contact|membe?re?s")
_PERSON_HEADING = re.compile("first name|prenom")


class UnclearColumn(StoreError):
    def __init__(self, message: str, columns: list[str]) -> None:
        super().__init__(message)
        self.columns = columns
        """Each can be given as the `column`."""


class SheetRow(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def read_teams(text: str, source: Path | str, column: str | None = None, house_bots: bool = False) -> list[str]:
    """In order, and each once. `column` is a heading, or a number from 1."""
    text = re.sub("\r\n?", "\n", text.removeprefix("\ufeff")).replace("\u00a0", " ")
    rows = _rows(_NOT_A_ROW.sub("", text), source)
    if not rows:
        return []
    heading = _heading(rows, column)
    body = [row for row in rows if not heading or (row.line > heading.line and row.cells != heading.cells)]
    index = _team_column(heading, body, column, source)
    teams: dict[str | int, str] = {}
    for row in body:
        name = row.cell(index)
        is_house_bot = house_bots and name.startswith(HOUSE_PREFIX)
        if not name:
            raise StoreError(f"{source}, line {row.line}: the team's name is blank")
        if fault := name_fault(name.removeprefix(HOUSE_PREFIX) if is_house_bot else name):
            raise StoreError(f"{source}, line {row.line}: {name[:50]!r}: {fault}")
        teams[row.line if is_house_bot else name] = name  # A form has a row each time that a team signs up.
    return list(teams.values())


def _rows(text: str, source: Path | str) -> list[SheetRow]:
    """By the separator that gives a heading, else by the one that divides most rows, else one name a line."""
    tables = {separator: table for separator in SEPARATORS if (table := _table(text, separator, source))}

    def merit(separator: str) -> tuple[bool, int]:
        return bool(_heading(tables[separator], None)), sum(len(row.cells) > 1 for row in tables[separator])

    if tables:  # Strictly, or a stray quote would swallow the rows after it.
        return _table(text, max(tables, key=merit), source, strict=True)
    rows = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith('"') and line.count('"') % 2:
            raise StoreError(f"{source}, line {number}: the quote is not closed; a name has one line")
        quoted = re.fullmatch('"((?:[^"]|"")*)"', line)
        rows.append(SheetRow(number, [quoted[1].replace('""', '"').strip() if quoted else line]))
    return [row for row in rows if row.filled]


def _table(text: str, separator: str, source: Path | str, strict: bool = False) -> list[SheetRow]:
    """Empty unless the separator divides cells."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(SheetRow(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise StoreError(f"{source}, line {line}: a quote is not closed, or has text after it ({error})") from None
    divided = sum(len(row.cells) > 1 for row in rows)
    rows = [row for row in rows if row.filled]
    heading = _heading(rows, None)
    # People type a space after the comma in a name. No spreadsheet puts one after a separator.
    typed = separator != "\t" and not re.search(f"{separator}(?! )", text)
    if typed and (divided < len(rows) or len(rows) == 1) and not (heading and heading.filled > 1):
        return []
    return rows if divided else []


def _heading(rows: list[SheetRow], column: str | None) -> SheetRow | None:
    """A title may stand above it, and is narrower."""

    def is_heading(row: SheetRow) -> bool:
        if column and not _column_number(column) and name_key(column) in map(name_key, row.cells):
            return True
        patterns = [_TEAM_HEADING]
        if row.filled > 1 or row is rows[0]:
            patterns += [_NAME_HEADING, _OTHER_HEADING] if row.filled > 1 else [_NAME_HEADING]
        return any(_headed(row, pattern) for pattern in patterns)

    found = filter(is_heading, rows[:HEADING_WITHIN_ROWS])
    # Of two as wide, the first is a title only if it has a single cell.
    return max(found, key=lambda row: (row.filled, row.line if row.filled == 1 else -row.line), default=None)


def _team_column(heading: SheetRow | None, body: list[SheetRow], column: str | None, source: Path | str) -> int:
    widest = heading or max(body, key=lambda row: row.filled)
    width = len(widest.cells)
    if column and (number := _column_number(column)):
        found = [number - 1] if number <= width else []
    elif column:
        found = [index for index in range(width) if heading and name_key(heading.cells[index]) == name_key(column)]
    elif heading:
        named = [] if _headed(heading, _PERSON_HEADING) else _headed(heading, _NAME_HEADING)
        found = _headed(heading, _TEAM_HEADING) or named
    else:
        found = [index for index in range(min(len(row.cells) for row in body)) if all(row.cells[index] for row in body)]
    if len(found) == 1:
        return found[0]
    cells = widest.cells[:MOST_COLUMNS_LISTED]
    columns = [
        cell if heading and cells.count(cell) == 1 else f"{number}: {cell[:40]}"
        for number, cell in enumerate(cells, 1)
        if cell
    ]
    trouble = f"no one column is {column[:50]!r}" if column else "it is unclear which column has the teams"
    listed = ", ".join(repr(label[:60]) for label in columns)
    advice = "pick one with --column, by its heading, or by its number if the sheet has no heading"
    raise UnclearColumn(f"{source}: {trouble}. The columns are {listed}; {advice}", columns)


def _column_number(column: str) -> int:
    found = re.fullmatch(r"([0-9]{1,4})(: .*)?", column, re.DOTALL)
    return int(found[1]) if found else 0


def _headed(row: SheetRow, pattern: re.Pattern[str]) -> list[int]:
    return [index for index, cell in enumerate(row.cells) if len(cell) < 200 and pattern.fullmatch(_words(cell))]


def _words(heading: str) -> str:
    """Without accents, punctuation or a remark in brackets."""
    plain = re.sub(r"[\u0300-\u036f]|\([^(]*\)", "", unicodedata.normalize("NFD", name_key(heading)))
    return " ".join(re.findall(r"[^\W_]+", plain))
