"""`marabunta matches`"""

from typing import Annotated, Any
from urllib.parse import quote

import typer

from marabunta.cli.output import print_json, print_table, when
from marabunta.cli.remote import Json, Remote, StateDir, Url
from marabunta.cli.sizes import parse_size

app = typer.Typer(name="matches", help="See who is here, and control matches and their results.")
Id = Annotated[str, typer.Argument(metavar="ID")]
Reason = Annotated[str, typer.Option(help="Kept in the record of the change.")]


@app.callback(invoke_without_command=True)
def live_by_default(context: typer.Context, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    sources = [context.get_parameter_source(name) for name in context.params]
    if not context.invoked_subcommand:
        live(json, state_dir, url)
    elif any(source and source.name == "COMMANDLINE" for source in sources):  # Or they would be ignored in silence.
        raise typer.BadParameter(f"put the options after '{context.invoked_subcommand}'")


@app.command("list")
def live(json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Show alerts, live matches, who is connected, and why each team was last turned away. This is the default."""
    overview = Remote(state_dir, url).get("admin/overview")
    if json:
        print_json(overview)
        return
    for alert in overview["alerts"]:
        print(f"ALERT: {alert}\n")
    rooms = [room for room in overview["matches"] if room["players"] or room["awaited"]]
    print_table(["Match", "Mode", "Kind", "State", "Players", "Waiting for"], map(_room, rooms))
    print()
    players = ([one["name"], one["address"], one["connections"], one["match"]] for one in overview["players"])
    print_table(["Connected", "Address", "Sockets", "Match"], players)
    print()
    troubles = ([one["name"], when(one["at"]), one["reason"]] for one in overview["troubles"])
    print_table(["Turned away", "When", "Why"], troubles)


@app.command()
def results(
    team: str | None = None,
    mode: str | None = None,
    limit: Annotated[int, typer.Option(min=1, max=1000)] = 20,
    json: Json = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Show the latest results."""
    found = Remote(state_dir, url).get("matches", team=team, mode=mode, limit=limit)
    if json:
        print_json(found)
    else:
        print_table(["Match", "Ended", "Mode", "Tournament", "Teams", "Winner", "Ending"], map(_summary, found))


def _control(action: str, meaning: str, done: str) -> None:
    @app.command(action, help=meaning)
    def control(match: Id, state_dir: StateDir = None, url: Url = None) -> None:
        result = Remote(state_dir, url).post(_path(match, action))
        print(f"Match {match} is over. Winner: {_verdict(result)}" if result else f"Match {match} {done}")


_control("start", "Start a match with those who are there. A team that is alone wins by forfeit.", "is under way")
_control("pause", "Stop a match's clock. Its pilots stay connected.", "is paused")
_control("resume", "Let a paused match go on.", "goes on")
_control("abort", "End a match so that it counts for nobody. A tournament plays it again.", "is aborted")


@app.command()
def correct(
    match: Id,
    reason: Reason,
    winner: str | None = None,
    draw: Annotated[bool, typer.Option("--draw")] = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Change a result. Standings, ratings and tournaments follow."""
    if draw == (winner is not None):
        raise typer.BadParameter("give either --winner TEAM or --draw")
    Remote(state_dir, url).post(_path(match, "correct"), winner=winner, reason=reason)
    print(f"Match {match} is now {f'won by {winner}' if winner else 'a draw'}")


@app.command()
def rematch(match: Id, reason: Reason, state_dir: StateDir = None, url: Url = None) -> None:
    """Void a disputed result. An official game is played again."""
    Remote(state_dir, url).post(_path(match, "rematch"), reason=reason)
    print(f"Match {match} is void")


@app.command()
def corrections(json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Show the record of changed results."""
    found = Remote(state_dir, url).get("admin/corrections")
    if json:
        print_json(found)
    else:
        rows = ([c["match"], when(c["at"]), _verdict(c["before"]), _verdict(c["after"]), c["reason"]] for c in found)
        print_table(["Match", "When", "Before", "After", "Reason"], rows)


@app.command()
def universe(
    size: Annotated[str, typer.Argument(help="Such as 50x50 or 100x100x100.")],
    apocalypse: Annotated[float | None, typer.Option(help="Seconds into a battle. Left out: never.")] = None,
    every: Annotated[float, typer.Option(help="Seconds between two apocalypses.")] = 60,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Set the size and the apocalypse of arenas and official matches that have yet to open."""
    order = {"size": parse_size(size), "apocalypseSeconds": apocalypse, "apocalypseIntervalSeconds": every}
    print(f"The universe is now {'×'.join(map(str, Remote(state_dir, url).post('admin/universe', **order)['size']))}")


def _path(match: str, action: str) -> str:
    return f"admin/matches/{quote(match, safe='')}/{action}"


def _room(room: dict[str, Any]) -> list[object]:
    kind = room["kind"] + (f" ({room['label']})" if room["label"] else "")
    state = "paused" if room["paused"] else "waiting" if room["state"] == "MATCH_STARTING" else "running"
    awaited = [] if room["kind"] == "bench" else room["awaited"]
    return [room["id"], room["mode"], kind, state, ", ".join(room["players"]), ", ".join(awaited)]


def _summary(match: dict[str, Any]) -> list[object]:
    teams = ", ".join(team["name"] for team in match["teams"])
    ending = match["ending"] + " (corrected)" * match["corrected"]
    return [match["id"], when(match["endedAt"]), match["mode"], match["label"], teams, match["winner"], ending]


def _verdict(match: dict[str, Any]) -> str:
    return f"{match['winner'] or 'nobody'} ({match['ending']})"
