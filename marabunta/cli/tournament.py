"""`marabunta tournament`"""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from marabunta.cli.output import print_json, print_table
from marabunta.cli.remote import Json, Remote, StateDir, Url
from marabunta.cli.standings import print_standings

app = typer.Typer(name="tournament", help="Create and run tournaments.")


@app.command()
def create(
    name: str,
    format: Annotated[Literal["round-robin", "swiss", "knockout"], typer.Option()],
    team: Annotated[list[str] | None, typer.Option(help="Repeat it, best seed first. house:hunter is a bot.")] = None,
    teams: Annotated[Path | None, typer.Option(help="A file with one team a line, seeded before any --team.")] = None,
    after: Annotated[str | None, typer.Option(help="A tournament whose table gives the first seeds.")] = None,
    top: Annotated[int | None, typer.Option(min=1, help="How many of that table go through. Left out: all.")] = None,
    mode: str = "arena",
    best_of: Annotated[int, typer.Option(min=1, max=99, help="Games between two paired teams.")] = 1,
    no_show_seconds: Annotated[
        float | None, typer.Option(min=0.001, max=86_400, help="How long a game waits for a team.")
    ] = None,
    json: Json = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Create a tournament. It waits for `start`."""
    from marabunta.store.files import read_text
    from marabunta.store.key_files import parse_names

    if top and not after:
        raise typer.BadParameter("--top needs --after TOURNAMENT")
    remote = Remote(state_dir, url)
    qualified = [row["team"] for row in remote.get("tournament", name=after)["standings"][:top]] if after else []
    listed = parse_names(read_text(teams), teams, house_bots=True) if teams else []
    entered = qualified + listed + (team or [])
    order = {"format": format, "teams": entered, "mode": mode, "bestOf": best_of, "noShowSeconds": no_show_seconds}
    _show(remote.post("admin/tournaments/create", name=name, **order), json)
    if keyless := remote.get("admin/overview")["keyless"].get(name):
        print(f"\nWarning: these teams have no key yet, and can't connect: {', '.join(keyless)}", file=sys.stderr)


@app.command()
def delete(name: str, state_dir: StateDir = None, url: Url = None) -> None:
    """Remove a tournament that is paused or has not started. Its running games are aborted, and its results stay."""
    Remote(state_dir, url).post("admin/tournaments/delete", name=name)
    print(f"Deleted {name}")


@app.command()
def start(name: str, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Start a tournament, or go on after a pause."""
    _show(Remote(state_dir, url).post("admin/tournaments/start", name=name), json)


@app.command()
def pause(name: str, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Open no more games. Those that have started play on, and nobody forfeits."""
    view = Remote(state_dir, url).post("admin/tournaments/pause", name=name)
    if json:
        print_json(view)
    else:
        print(f"{name} is paused. Games that have started play on.")


@app.command()
def show(
    name: Annotated[str | None, typer.Argument()] = None,
    json: Json = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Show a tournament's games and table. With no name, list the tournaments."""
    remote = Remote(state_dir, url)
    if name:
        _show(remote.get("tournament", name=name), json)
    elif json:
        print_json(remote.get("tournaments"))
    else:
        columns = ["name", "format", "mode", "state", "champion"]
        print_table(
            [key.title() for key in columns], ([one[key] for key in columns] for one in remote.get("tournaments"))
        )


def _show(view: dict[str, Any], json: bool) -> None:
    if json:
        print_json(view)
        return
    print(f"{view['name']}: {view['format']} in {view['mode']}, best of {view['bestOf']}, {view['state']}")
    print(f"Round {len(view['rounds'])} of {view['totalRounds']}\n")
    rows = [
        [number, " v ".join(pairing["teams"]), _outcome(pairing), ", ".join(map(_game, pairing["games"]))]
        for number, pairings in enumerate(view["rounds"], 1)
        for pairing in pairings
    ]
    if rows:
        print_table(["Round", "Teams", "Winner", "Games"], rows)
        print()
    print_standings(view["standings"])
    if view["champion"]:
        print(f"\nChampion: {view['champion']}")


def _outcome(pairing: dict[str, Any]) -> str:
    if len(pairing["teams"]) == 1:
        return "(bye)"
    return str(pairing["winner"] or ("(no winner)" if pairing["decided"] else ""))


def _game(game: dict[str, Any]) -> str:
    return f"{game['match']} ({game['ending'] or game['state']})"
