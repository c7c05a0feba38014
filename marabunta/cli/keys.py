"""`marabunta keys`"""

import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from marabunta.cli.errors import fail
from marabunta.cli.matches import Yes
from marabunta.cli.output import print_json, print_table
from marabunta.cli.remote import Json, Remote, StateDir, Url

app = typer.Typer(name="keys", help="Give teams their keys. Changes take effect at once.")
Names = Annotated[list[str], typer.Argument(metavar="NAME...")]
Address = Annotated[str | None, typer.Option(help="The address that teams use, such as http://192.168.1.10:8080.")]


@app.command()
def add(names: Names, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Make a key for each team that has none. From the first, keys are needed."""
    _show(Remote(state_dir, url).post("admin/keys/add", names=names), json)


@app.command("list")
def list_keys(json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Show every key."""
    _show(Remote(state_dir, url).get("admin/keys"), json)


@app.command()
def rotate(names: Names, yes: Yes = False, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Replace keys, `admin` and `spectator` too. Connections that used the old ones close."""
    remote = Remote(state_dir, url)
    _warn_of_aborts(remote, names, ask=not yes)
    _show(remote.post("admin/keys/rotate", names=names), json)


@app.command()
def revoke(names: Names, yes: Yes = False, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Remove teams' keys, and close their connections."""
    remote = Remote(state_dir, url)
    _warn_of_aborts(remote, names, ask=not yes)
    remote.post("admin/keys/revoke", names=names)
    if json:
        print_json(names)
    else:
        print(f"Revoked: {', '.join(names)}")
        print("To take a team out of a tournament too: marabunta tournament withdraw NAME TEAM")


@app.command("import")
def import_keys(
    file: Path,
    column: Annotated[str | None, typer.Option(help="The teams' column: its heading, or its number from 1.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Replace keys without asking.")] = False,
    json: Json = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Take the teams of a sign-up sheet, of a list with one name a line, or of a keys.json."""
    from marabunta.protocol.values import printable
    from marabunta.store.files import read_text

    remote, text = Remote(state_dir, url), read_text(file)
    preview = remote.post("admin/keys/import/preview", text=text, column=column)
    if preview["changed"]:
        _warn_of_aborts(remote, preview["changed"], ask=False)
    if (changed := printable(", ".join(preview["changed"]))) and not yes:
        question = f"This replaces the key of {changed}, so the printed cards stop working. Go on?"
        try:
            agreed = typer.confirm(question, err=True)
        except typer.Abort:
            agreed = False
        if not agreed:
            fail("nothing was imported; --yes replaces keys without asking")
    _show(remote.post("admin/keys/import", text=text, column=column, replace=bool(changed)), json)
    for fate in ("added", "changed"):
        names = printable(", ".join(preview[fate]))
        typer.echo(f"{fate.capitalize()} {len(preview[fate])}{names and ': '}{names}", err=json)
    typer.echo(f"Unchanged {len(preview['unchanged'])}", err=json)


@app.command()
def runner(
    rotate: Annotated[bool, typer.Option("--rotate", help="Replace it.")] = False,
    json: Json = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Show the key for runners, which is made the first time."""
    remote = Remote(state_dir, url)
    keys = remote.post("admin/keys/runner")
    _show(remote.post("admin/keys/rotate", names=list(keys)) if rotate else keys, json)


@app.command()
def link(address: Address = None, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Print the links for the console, the projector and the teams' printable cards."""
    remote = Remote(state_dir, url)
    keys, base = remote.get("admin/keys"), (address or remote.url).rstrip("/")
    if "://" not in base:
        base = f"http://{base}"
    # After the #, a key never reaches a server or its logs.
    links = {
        "console": f"{base}/admin#key={quote(keys['admin'], safe='')}",
        "projector": f"{base}/projector#key={quote(keys['spectator'], safe='')}",
        "cards": f"{base}/admin#cards&key={quote(keys['admin'], safe='')}",
    }
    if json:
        print_json(links)
    else:
        print("\n".join(f"{purpose:<10} {target}" for purpose, target in links.items()))


def _warn_of_aborts(remote: Remote, names: list[str], ask: bool) -> None:
    """Whoever had the old key may have flown the game, so it can't stand. The organiser may rather let it end."""
    from marabunta.protocol.names import name_key
    from marabunta.protocol.values import printable

    named, playing = set(map(name_key, names)), remote.get("admin/overview")["officialGames"]
    if games := ", ".join(f"{team} ({game})" for team, game in playing.items() if name_key(team) in named):
        typer.echo(f"This aborts the official game of {printable(games)}, which then counts for nobody.", err=True)
        if ask and sys.stdin.isatty():
            typer.confirm("Go on?", abort=True, err=True)


def _show(keys: dict[str, str], json: bool) -> None:
    if json:
        print_json(keys)
    else:
        print_table(["Name", "Key"], keys.items())
