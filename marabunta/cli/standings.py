"""`marabunta standings`"""

import sys
from csv import DictWriter
from typing import Annotated, Any

import typer

from marabunta.cli.errors import fail
from marabunta.cli.output import print_json, print_table
from marabunta.cli.remote import Json, Remote, StateDir, Url

COLUMNS = ["team", "played", "wins", "draws", "losses"]


def standings(
    tournament: Annotated[str | None, typer.Argument()] = None,
    mode: Annotated[str | None, typer.Option(help="One mode's matches, with ratings.")] = None,
    json: Json = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Show a tournament's table, or the table of all matches."""
    if (json and csv) or (tournament and mode):
        raise typer.BadParameter("give --json or --csv, not both" if json and csv else "a tournament has its own mode")
    remote = Remote(state_dir, url)
    if mode and mode not in (modes := remote.get("server")["modes"]) and not remote.get("matches", mode=mode, limit=1):
        fail(f"there is no mode named {mode}; the modes are {', '.join(modes)}")
    rows = remote.get("tournament", name=tournament)["standings"] if tournament else remote.get("standings", mode=mode)
    if json:
        print_json(rows)
    elif csv:
        writer = DictWriter(sys.stdout, _columns(rows))
        writer.writeheader()
        writer.writerows(row | {"team": _never_a_formula(row["team"])} for row in rows)
    else:
        print_standings(rows)


def print_standings(rows: list[dict[str, Any]]) -> None:
    columns = _columns(rows)
    print_table(["", *map(str.title, columns)], ([place, *map(row.get, columns)] for place, row in enumerate(rows, 1)))


def _columns(rows: list[dict[str, Any]]) -> list[str]:
    return list(rows[0]) if rows else COLUMNS


def _never_a_formula(name: str) -> str:
    """A spreadsheet runs a cell that starts with one of these. In some languages, a semicolon starts a cell too."""
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@")) else part for part in name.split(";"))
