"""`marabunta ladder`"""

import shutil
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from marabunta.cli.errors import fail
from marabunta.cli.keys import import_keys
from marabunta.cli.output import print_json, print_table
from marabunta.cli.remote import Json, Remote, StateDir, Url

app = typer.Typer(name="ladder", help="Let teams submit bots, and rank them. `standings --ladder` shows the table.")
At = Annotated[str | None, typer.Option(metavar="TIME", help="Not now, but at 18:00 or at '2027-03-05 18:00'.")]


@app.command("open")
def open_ladder(
    at: At = None,
    teams: Annotated[Path | None, typer.Option(help="First give these teams keys, as `keys import` does.")] = None,
    column: Annotated[str | None, typer.Option(help="The teams' column: its heading, or its number from 1.")] = None,
    json: Json = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Take submissions."""
    if teams and json:
        raise typer.BadParameter("for the keys as JSON, use `keys import --json` first")
    moment, remote = _moment(at), Remote(state_dir, url)
    if teams:
        import_keys(teams, column=column, state_dir=state_dir, url=url)
    _print_status(remote.post("admin/ladder/open", at=moment), json)


@app.command()
def freeze(at: At = None, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Take no more submissions. Games go on until the ratings have settled."""
    _print_status(Remote(state_dir, url).post("admin/ladder/freeze", at=_moment(at)), json)


@app.command()
def unschedule(json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Forget the times that were set with --at."""
    _print_status(Remote(state_dir, url).post("admin/ladder/unschedule"), json)


@app.command()
def status(json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Show the ladder's state, its runners and its queue."""
    from marabunta.protocol.values import printable

    view = Remote(state_dir, url).get("admin/ladder")
    if json:
        print_json(view)
        return
    _print_status(view["status"], json)
    if not view["ranked"]:
        print("No team has an active version yet.")
    elif view["status"]["settled"]:
        print("The ratings have settled.")
    else:
        print(f"The ratings have not settled. Teams' versions that need more games: {view['unsettled']}")
    if view["missing"]:
        print(f"No active version: {printable(', '.join(view['missing']))}")
    if view["runners"]:
        columns = ["name", "address", "jobs", "playing", "live", "finished", "failures", "lastFailure"]
        head = ["Runner", *map(str.title, columns[1:-1]), "Last failure"]
        print_table(head, ([one[column] for column in columns] for one in view["runners"]))
    if view["queue"]:
        rows = [
            (one["id"], one["kind"], one["state"], *(side["team"] for side in one["sides"])) for one in view["queue"]
        ]
        print_table(["Game", "Kind", "State", "First", "Second"], rows)


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="A new zip file.")], state_dir: StateDir = None, url: Url = None
) -> None:
    """Save the table, and each team's active version in a folder of its own."""
    from http.client import HTTPException
    from zipfile import is_zipfile

    from marabunta.store.files import private

    remote = Remote(state_dir, url)
    try:
        with remote.open("admin/ladder/export") as response, open(file, "xb", opener=private) as target:
            shutil.copyfileobj(response, target)
    except FileExistsError:
        fail(f"{file} exists, so it is left alone")
    except (OSError, HTTPException) as error:
        file.unlink(missing_ok=True)
        fail(f"{file}: {getattr(error, 'strerror', None) or error}")
    if not is_zipfile(file):
        file.unlink()
        fail("the daemon's answer was cut short")
    final = (now := remote.get("ladder")["status"])["state"] == "frozen" and now["settled"]
    print(f"Saved {file}" + ("" if final else ". The table may still change: it is final once frozen and settled."))


def _moment(text: str | None) -> float | None:
    """In this machine's time zone, unless it names one. A time with no date is the next such."""
    if text is None:
        return None
    if ":" not in text:
        fail(f"--at {text}: give the time of day too, as in '2027-03-05 18:00'")
    try:
        if text.index(":") > 2:
            return datetime.fromisoformat(text).timestamp()
        clock = time.fromisoformat(text if text.index(":") == 2 else f"0{text}")
    except ValueError:
        fail(f"--at {text}: write a time as 18:00, or as '2027-03-05 18:00'")
    now = datetime.now(clock.tzinfo)
    today = datetime.combine(now.date(), clock)
    return (today if today > now else today + timedelta(days=1)).timestamp()


def _print_status(view: dict[str, Any], json: bool) -> None:
    if json:
        print_json(view)
        return
    print(f"The ladder is {view['state']}. It plays {view['mode']}.")
    for verb in ("opens", "freezes"):
        if at := view[f"{verb}At"]:
            print(f"It {verb} on {datetime.fromtimestamp(at).astimezone():%A %Y-%m-%d at %H:%M %Z}.")
    if not view["runners"]:
        print("No runner is at work. Start one with `marabunta runner`.")
