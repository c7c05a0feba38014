"""`marabunta tournament`"""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from marabunta.cli.matches import Yes, round_name
from marabunta.cli.output import print_json, print_table, when
from marabunta.cli.remote import Json, Remote, StateDir, Url
from marabunta.cli.standings import print_standings

app = typer.Typer(name="tournament", help="Create and run tournaments.")
Hold = Literal["off", "next", "every"]
HOW_DECIDED = {
    "damage": "on damage",
    "seed": "as the better seed",
    "absence": "by forfeit",
    "withdrawal": "by withdrawal",
}


@app.command()
def create(
    name: str,
    format: Annotated[str, typer.Option(help="Such as round-robin, swiss or knockout.")],
    team: Annotated[list[str] | None, typer.Option(help="Repeat it, best seed first. house:hunter is a bot.")] = None,
    teams: Annotated[Path | None, typer.Option(help="A list or a sign-up sheet, seeded before any --team.")] = None,
    column: Annotated[str | None, typer.Option(help="The heading or number of the teams' column in it.")] = None,
    after: Annotated[str | None, typer.Option(help="A finished tournament whose table gives the first seeds.")] = None,
    from_ladder: Annotated[bool, typer.Option("--from-ladder", help="The ladder gives the first seeds.")] = False,
    top: Annotated[
        int | None, typer.Option(min=1, help="How many of that table go through, beside the listed teams.")
    ] = None,
    submitted: Annotated[
        bool, typer.Option("--submitted", help="Runners play the teams' frozen bots. With no teams: the ladder's.")
    ] = False,
    mode: Annotated[str | None, typer.Option(help="Left out: that of --after or the ladder, or else arena.")] = None,
    best_of: Annotated[int, typer.Option(min=1, max=99, help="Games between two paired teams.")] = 1,
    third_place: Annotated[bool, typer.Option("--third-place", help="The beaten semi-finalists meet.")] = False,
    no_show_seconds: Annotated[
        float | None, typer.Option(min=0.001, max=86_400, help="How long a game waits for a team.")
    ] = None,
    break_seconds: Annotated[float, typer.Option(min=0, max=86_400, help="The break between two rounds.")] = 0,
    hold: Annotated[Hold, typer.Option(help="Which rounds, after the first, wait for `tournament go`.")] = "off",
    json: Json = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Create a tournament. It waits for `start`."""
    from marabunta.store.files import read_text
    from marabunta.store.sheets import read_teams

    if top and not (after or from_ladder or submitted):
        raise typer.BadParameter("--top needs --after TOURNAMENT or --from-ladder")
    if column and not teams:
        raise typer.BadParameter("--column needs --teams FILE")
    listed = read_teams(read_text(teams), teams, column, house_bots=True) if teams else []
    order = {
        "format": format,
        "teams": listed + (team or []),
        "after": after,
        "fromLadder": from_ladder,
        "top": top,
        "submitted": submitted,
        "mode": mode,
        "bestOf": best_of,
        "thirdPlace": third_place,
        "noShowSeconds": no_show_seconds,
        "breakSeconds": break_seconds,
        "hold": hold,
    }
    remote = Remote(state_dir, url)
    if format not in (formats := remote.get("server")["formats"]):
        raise typer.BadParameter(f"the formats are {', '.join(formats)}", param_hint="--format")
    view = remote.post("admin/tournaments/create", name=name, **order)
    _show(view, json)
    _warn_of_missing_keys(remote, name)
    if from_ladder or (submitted and not (after or order["teams"])):
        _warn_of_ladder_seeds(remote.get("admin/ladder"), view)


@app.command()
def delete(
    name: str,
    keep_results: Annotated[
        bool | None,
        typer.Option("--keep-results/--discard-results", help="Left out: they are kept unless it has finished."),
    ] = None,
    yes: Yes = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Remove a tournament that is not running. A finished one, such as a rehearsal, leaves histories and ratings."""
    remote = Remote(state_dir, url)
    if sys.stdin.isatty() and not yes:
        effects = remote.post("admin/tournaments/delete", name=name, keepResults=keep_results, preview=True)
        if effects["discarded"] or effects["stopped"]:
            typer.confirm(f"Delete {name} for good? {_deleted(effects)}", abort=True, err=True)
    effects = remote.post("admin/tournaments/delete", name=name, keepResults=keep_results)
    print(f"Deleted {name}. {_deleted(effects)}".rstrip(". "))


@app.command()
def start(name: str, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Start a tournament, or go on after a pause or a ruling."""
    _show(Remote(state_dir, url).post("admin/tournaments/start", name=name), json)


@app.command()
def pause(name: str, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Open no more games. Those that have started play on, and nobody forfeits."""
    view = Remote(state_dir, url).post("admin/tournaments/pause", name=name)
    _say(view, json, f"{name} is paused. Games that have started play on.")


@app.command()
def withdraw(name: str, team: str, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Take a team out. Its results stand, its rivals win what it has left, and it qualifies for nothing."""
    view = Remote(state_dir, url).post("admin/tournaments/withdraw", name=name, team=team)
    _say(view, json, f"{team} has withdrawn from {name}. `tournament enter` brings it back.")


@app.command()
def enter(name: str, team: str, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Add a team that came late, or bring back one that withdrew."""
    remote = Remote(state_dir, url)
    _say(remote.post("admin/tournaments/enter", name=name, team=team), json, f"{team} is in {name}.")
    _warn_of_missing_keys(remote, name)


@app.command("break")
def set_break(
    name: str,
    seconds: Annotated[float, typer.Argument(min=0, max=86_400)],
    json: Json = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Set the break between two rounds, the present one included."""
    view = Remote(state_dir, url).post("admin/tournaments/break", name=name, seconds=seconds)
    _say(view, json, f"{name} has {f'{seconds:g} s' if seconds else 'no break'} between rounds.")


@app.command()
def hold(
    name: str,
    which: Annotated[Hold, typer.Argument()] = "next",
    json: Json = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Make the next round, or every round, wait for `go`."""
    view = Remote(state_dir, url).post("admin/tournaments/hold", name=name, hold=which)
    rounds = {"off": "No round", "next": "The next round", "every": "Every round"}[which]
    _say(view, json, f"{rounds} of {name} waits for `tournament go`.")


@app.command()
def go(name: str, json: Json = False, state_dir: StateDir = None, url: Url = None) -> None:
    """Start the round that is held, or cut the break short."""
    view = Remote(state_dir, url).post("admin/tournaments/go", name=name)
    _say(view, json, f"{name} goes on: {round_name(view['round'])}.")


@app.command()
def show(
    name: Annotated[str | None, typer.Argument()] = None,
    round: Annotated[int | None, typer.Option(help="Only that round's games. -1 is the latest.")] = None,
    json: Json = False,
    state_dir: StateDir = None,
    url: Url = None,
) -> None:
    """Show a tournament's games and table. With no name, list the tournaments."""
    remote = Remote(state_dir, url)
    if name:
        _show(remote.get("tournament", name=name, first=round, count=round and 1), json)
    elif json:
        print_json(remote.get("tournaments"))
    else:
        columns = ["name", "format", "mode", "state", "waiting", "champion"]
        print_table([key.title() for key in columns], ([one[key] for key in columns] for one in remote.get("contest")))


def _warn_of_missing_keys(remote: Remote, name: str) -> None:
    if keyless := remote.get("admin/overview")["keyless"].get(name):
        _warn(f"these teams have no key yet, and can't connect: {', '.join(keyless)}")


def _warn_of_ladder_seeds(ladder: dict[str, Any], view: dict[str, Any]) -> None:
    if not ladder["status"]["settled"]:  # A trial that waits, or a house bot's games, can change the order too.
        _warn("the ladder's ratings have not settled, so its order may still change. `ladder status` says when.")
    entered = {row["team"] for row in view["standings"]}
    if left_out := [team for team in ladder["missing"] if team not in entered]:
        _warn(f"these teams have no active version on the ladder, and are left out: {', '.join(left_out)}")


def _warn(warning: str) -> None:
    print(f"\nWarning: {warning}", file=sys.stderr)


def _deleted(effects: dict[str, int]) -> str:
    said = {"discarded": "Results that leave histories and ratings", "stopped": "Running games that are aborted"}
    return " ".join(f"{words}: {effects[key]}." for key, words in said.items() if effects[key])


def _say(view: dict[str, Any], json: bool, done: str) -> None:
    if json:
        print_json(view)
        return
    print(done)
    if waiting := _waiting(view):
        print(waiting)


def _show(view: dict[str, Any], json: bool) -> None:
    if json:
        print_json(view)
        return
    print(f"{view['name']}: {view['format']} in {view['mode']}, best of {view['bestOf']}, {view['state']}")
    print(f"Round {view['round']['number'] if view['round'] else 0} of {view['totalRounds']}")
    print(f"{waiting}\n" if (waiting := _waiting(view)) else "")
    rows = [
        [
            "third place" if pairing["thirdPlace"] else round_name(stage),
            " v ".join(pairing["teams"]),
            _outcome(pairing),
            ", ".join(map(_game, pairing["games"])),
        ]
        for stage, pairings in zip(view["stages"], view["rounds"], strict=True)
        for pairing in pairings
    ]
    if rows:
        print_table(["Round", "Teams", "Winner", "Games"], rows)
        print()
    print_standings(view["standings"])
    if view["state"] == "finished":
        print(f"\nChampion: {view['champion']}" if view["champion"] else "\nNo champion: nobody came and won it.")


def _waiting(view: dict[str, Any]) -> str | None:
    match view["waiting"]:
        case "break":
            return f"The next round starts at {when(view['nextRoundAt'])}, or at `tournament go`."
        case "held":
            return "The next round waits for `tournament go`."
        case "ruling":
            return "Its new games wait for `tournament start`."
        case "outage":
            return "Its games wait, as their teams have dropped out. Nobody forfeits meanwhile."
    return None


def _outcome(pairing: dict[str, Any]) -> str:
    if not pairing["decided"]:
        return "" if pairing["teams"] else "(waits for an earlier game)"
    if len(pairing["teams"]) < 2:
        return "(bye)" if pairing["teams"] else "(nobody came through)"
    if not pairing["winner"]:
        return "(neither came)" if pairing["decidedBy"] == "absence" else "(draw)"
    return f"{pairing['winner']} {HOW_DECIDED.get(pairing['decidedBy'], '')}".rstrip()


def _game(game: dict[str, Any]) -> str:
    notes = [game["ending"] or game["wait"] or game["state"]]
    notes += ["corrected"] * (game["corrected"] and game["counts"]) + ["not counted"] * (not game["counts"])
    return f"{game['match']} ({', '.join(notes)})"
