"""`marabunta compare`"""

from typing import Annotated

import typer

from marabunta.cli import games as shared
from marabunta.cli.games import Config, Dask, Jobs, Latency, ModeName, Params, Seconds, Seed, Size, say, warn
from marabunta.cli.output import print_json
from marabunta.cli.remote import Json

WORDS = {"better": "is better than", "worse": "is worse than", "same": "is about the same as"}


def compare(
    new: Annotated[str, typer.Argument(help="A house bot, a Python file or a folder.")],
    old: Annotated[str, typer.Argument(help="Likewise.")],
    against: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="Both play this bot, and not each other. Repeat for more.")
    ] = None,
    edge: Annotated[
        float, typer.Option(min=50.1, max=95, help="The smallest share of points worth finding, in %.")
    ] = 60,
    games: Annotated[int, typer.Option(min=2, max=10**7, help="Stop here even if it is not sure.")] = 20_000,
    seed: Seed = 0,
    jobs: Jobs = None,
    size: Size = None,
    mode: ModeName = None,
    seconds: Seconds = None,
    config: Config = None,
    dask: Dask = None,
    params: Params = None,
    latency_ms: Latency = None,
    json: Json = False,
) -> None:
    """Play until it is clear whether NEW is better than OLD, worse, or the same."""
    from marabunta.bots import simulator
    from marabunta.cli.workers import job_count, stoppable, workers

    entrants = shared.entrants_of([new, old, *(against or ())], params)
    played = shared.mode_of(entrants, mode, config, size, seconds)
    with stoppable(), workers(job_count(jobs), dask) as executor, shared.playing(None) as advance:
        found = simulator.compare(
            entrants[0],
            entrants[1],
            entrants[2:],
            seed,
            executor=executor,
            mode=played,
            latency_ms=shared.latencies_of(latency_ms),
            edge=edge / 100,
            most_games=games,
            ahead=256 if dask else 4 * job_count(jobs),
            on_progress=advance,
        )
    for name, faults, details in zip(found.bots, found.faults, found.tracebacks, strict=True):
        if faults:
            warn(f"{name} failed in {faults} games, and lost them. The first time:\n{details}")
    if json:
        print_json(shared.figures(found))
        return
    words = WORDS[found.verdict] if found.decided else "could not be told from"
    low, high = found.interval
    say(f"{found.bots[0]} {words} {found.bots[1]}: {found.elo:+.0f} Elo ({low:+.0f} to {high:+.0f}, at 97.5%)")
    wins = ", ".join(f"{won} won by {name}" for name, won in zip(found.bots, found.wins, strict=True))
    say(f"{found.games} games: {wins}, {found.draws} drawn")
    if found.verdict == "same":
        say(
            f"Neither takes {edge:g}% of the points. A lower --edge looks closer."
            if found.decided
            else "Allow more --games."
        )
