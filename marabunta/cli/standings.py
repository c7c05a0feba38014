"""`marabunta standings`"""

import sys
from typing import Annotated, Any
from urllib.parse import urlencode

import typer

from marabunta.cli.errors import fail
from marabunta.cli.output import print_json, print_table
from marabunta.cli.remote import Json, Remote, StateDir, Url

COLUMNS = ["team", "played", "wins", "draws", "losses"]


def standings(
    tournament: Annotated[str | None, typer.Argument()] = None,
    mode: Annotated[str | None, typer.Option(help="One mode's matches, with ratings.")] = None,
    ladder: Annotated[bool, typer.Option("--ladder", help="The submitted bots.")] = False,
    json: Json = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV, as Excel reads it.")] = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Show a tournament's table, the ladder, or the table of all matches."""
    if json and csv:
        raise typer.BadParameter("give --json or --csv, not both")
    if bool(tournament) + bool(mode) + ladder > 1:
        raise typer.BadParameter("give one of a tournament, --mode and --ladder: each has its own mode")
    remote = Remote(state_dir, url)
    if mode and mode not in (modes := remote.get("server")["modes"]) and not remote.get("matches", mode=mode, limit=1):
        fail(f"there is no mode named {mode}; the modes are {', '.join(modes)}")
    if csv:
        table = {"tournament": tournament} if tournament else {"mode": mode} if mode else {"ladder": ladder}
        with remote.open(f"standings.csv?{urlencode(table, errors='replace')}") as sheet:
            sys.stdout.buffer.write(sheet.read())
        return
    if tournament:
        rows = remote.get("tournament", name=tournament, count=0)["standings"]
    else:
        rows = remote.get("ladder")["rows"] if ladder else remote.get("standings", mode=mode)
    (print_json if json else print_standings)(rows)


def print_standings(rows: list[dict[str, Any]]) -> None:
    columns = list(rows[0]) if rows else COLUMNS
    if all(row.get("status") == "present" for row in rows):
        columns = [column for column in columns if column != "status"]
    print_table(["", *map(str.title, columns)], ([place, *map(row.get, columns)] for place, row in enumerate(rows, 1)))
