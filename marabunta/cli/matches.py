"""`marabunta matches`"""

import sys
from typing import Annotated, Any
from urllib.parse import quote

import typer

from marabunta.cli.errors import fail
from marabunta.cli.output import print_json, print_table, when
from marabunta.cli.remote import Json, Remote, StateDir, Url
from marabunta.cli.sizes import parse_size

app = typer.Typer(name="matches", help="See who is here, and control matches and their results.")
Id = Annotated[str, typer.Argument(metavar="ID")]
Reason = Annotated[str, typer.Option(help="Shown to everyone, with the result.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")]
Preview = Annotated[bool, typer.Option("--preview", help="Show what it would undo, and change nothing.")]
WHY_NOT = {
    "ending": "not counted",
    "deserted": "not counted: both sides dropped out",
    "displaced": "not counted: displaced by a ruling",
    "deleted": "not counted: its tournament was deleted",
    "unplayed": "not rated: never played",
    "seed": "not rated: a fixed seed",
    "house": "not rated: practice with house bots",
    "repeat": "not rated: the same rivals again",
}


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
    tournament: str | None = None,
    uncounted: Annotated[bool, typer.Option("--uncounted", help="With --team: also those that don't count.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=1000)] = 20,
    json: Json = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Show the latest results, and why any does not count."""
    remote = Remote(state_dir, url)
    found = remote.get("matches", team=team, mode=mode, tournament=tournament, uncounted=uncounted, limit=limit)
    if json:
        print_json(found)
    else:
        head = ["Match", "Ended", "Mode", "Tournament", "Teams", "Winner", "Ending", "Notes"]
        print_table(head, map(_summary, found))


def _control(action: str, meaning: str, done: str) -> None:
    @app.command(action, help=meaning)
    def control(match: Id, state_dir: StateDir = None, url: Url = None) -> None:
        _act(Remote(state_dir, url), match, action, done)


@app.command()
def start(match: Id, yes: Yes = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Start a match with those who are there. A team that is alone wins by forfeit."""
    remote = Remote(state_dir, url)
    if sys.stdin.isatty() and not yes and (preview := remote.get(_path(match, "start")))["outcome"] == "forfeit":
        from marabunta.protocol.values import printable

        typer.confirm(f"{printable(preview['message'])} Go on?", abort=True, err=True)
    _act(remote, match, "start", "is under way")


_control("pause", "Stop a match's clock. Its pilots stay connected.", "is paused")
_control("resume", "Let a paused match go on.", "goes on")
_control("abort", "End a match so that it counts for nobody. A tournament plays it again.", "is aborted")


@app.command()
def correct(
    match: Id,
    reason: Reason,
    winner: str | None = None,
    draw: Annotated[bool, typer.Option("--draw")] = False,
    preview: Preview = False,
    yes: Yes = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Change a result. Standings, ratings and tournaments follow. It asks before it undoes other games."""
    if draw == (winner is not None):
        raise typer.BadParameter("give either --winner TEAM or --draw")
    if result := _rule(Remote(state_dir, url), _path(match, "correct"), preview, yes, winner=winner, reason=reason):
        print(f"Match {match} is now {'a draw' if draw else 'won by ' + result['winner']}")


@app.command()
def rematch(
    match: Id, reason: Reason, preview: Preview = False, yes: Yes = False, state_dir: StateDir = None, url: Url = None
) -> None:
    """Void a disputed result. An official game is played again. It asks before it undoes other games."""
    if _rule(Remote(state_dir, url), _path(match, "rematch"), preview, yes, reason=reason):
        print(f"Match {match} is void")


@app.command()
def pin(match: Id, state_dir: StateDir = None, url: Url = None) -> None:
    """Put a match on the projector: a live one until it ends, or a finished one's replay until `unpin`."""
    Remote(state_dir, url).post("admin/pin", match=match)
    print(f"Match {match} is pinned")


@app.command()
def unpin(state_dir: StateDir = None, url: Url = None) -> None:
    """Let the projector choose again."""
    Remote(state_dir, url).post("admin/pin", match=None)
    print("No match is pinned")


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


def round_name(stage: dict[str, Any]) -> str:
    return f"round {stage['number']}" if stage["name"] == "round" else str(stage["name"])


def _act(remote: Remote, match: str, action: str, done: str) -> None:
    result = remote.post(_path(match, action))
    print(f"Match {match} is over. Winner: {_verdict(result)}" if result else f"Match {match} {done}")


def _rule(remote: Remote, path: str, preview: bool, yes: bool, **ruling: object) -> Any:
    """Show what a ruling does, then make it. The result, if it was made."""
    effects = remote.post(path, preview=True, **ruling)
    _print_effects(effects)
    if preview:
        print("Nothing is changed." if effects["token"] else "It would undo no other game. Nothing is changed.")
        return None
    if effects["token"] and not yes:
        if not sys.stdin.isatty():
            fail("this ruling undoes other games, so nothing is changed; add --yes to make it")
        typer.confirm("Make this ruling?", abort=True, err=True)
    return remote.post(path, confirm=yes or effects["token"] or False, **ruling)


def _print_effects(effects: dict[str, Any]) -> None:
    fates = {"undone": "stops counting", "stopped": "is aborted", "restored": "counts again", "newGames": "is to play"}
    rows = [
        [game["match"], round_name(game["round"]), " v ".join(game["teams"]), game["winner"], fate]
        for key, fate in fates.items()
        for game in effects[key]
    ]
    if rows:
        print_table(["Match", "Round", "Teams", "Winner", "With this ruling"], rows)
    if kept := effects["keptRounds"]:
        print(f"The pairings of round{'s' * (len(kept) > 1)} {', '.join(map(str, kept))} stand, as play has begun.")
    if redrawn := effects["redrawnRound"]:
        print(f"Round {redrawn} has not started, and is drawn again: only pairings that change are listed.")
    before, after, name = effects["championBefore"], effects["championAfter"], effects["tournament"]
    if before != after:
        print(f"The champion of {name} changes from {before or 'nobody'} to {after or 'nobody yet'}.")
    if effects["pauses"]:
        print(f"{name} then waits for `tournament start`. Only a rematch is played before, once both teams are there.")


def _path(match: str, action: str) -> str:
    return f"admin/matches/{quote(match, safe='')}/{action}"


def _room(room: dict[str, Any]) -> list[object]:
    kind = room["kind"] + (f" ({room['label']})" if room["label"] else "")
    started = "both sides away" if room["outage"] else "running"
    state = "paused" if room["paused"] else "waiting" if room["state"] == "MATCH_STARTING" else started
    players, awaited = ", ".join(room["players"]), ", ".join(room["awaited"])
    if room["kind"] == "bench":  # It may hold every team. The table of those who are connected says which.
        count = len(room["players"])
        players, awaited = f"{count} team{'s' * (count != 1)}", ""
    return [room["id"], room["mode"], kind, state, players, awaited]


def _summary(match: dict[str, Any]) -> list[object]:
    teams = ", ".join(team["name"] for team in match["teams"])
    ending = match["ending"] + " (corrected)" * match["corrected"]
    label = match["label"] and match["label"] + (f", {round_name(match['round'])}" if match["round"] else "")
    notes = [WHY_NOT[why] for why in (match["excluded"], match["unrated"]) if why]
    if match["ruling"] and match["ruling"]["reason"]:
        notes.append(f"ruling: {match['ruling']['reason']}")
    winner = match["winner"] if match["counts"] else None
    return [match["id"], when(match["endedAt"]), match["mode"], label, teams, winner, ending, "; ".join(notes)]


def _verdict(match: dict[str, Any]) -> str:
    return f"{match['winner'] or 'nobody'} ({match['ending']})"
