"""`marabunta simulate`"""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

from marabunta.cli.errors import fail
from marabunta.cli.output import print_json, print_table
from marabunta.cli.remote import Json
from marabunta.cli.sizes import parse_size

if TYPE_CHECKING:
    from marabunta.bots.simulator import Report


def simulate(
    bots: Annotated[list[str], typer.Argument(metavar="NAME|FILE.py...", help="House bots or your files.")],
    games: Annotated[int, typer.Option(min=1, max=10**7)] = 100,
    seed: Annotated[int, typer.Option(help="The same seed gives the same games.")] = 0,
    jobs: Annotated[int | None, typer.Option(min=1, max=1024, help="Processes. By default, one a core.")] = None,
    size: Annotated[str | None, typer.Option(help="Such as 50x50 or 30x30x30.")] = None,
    mode: Annotated[str, typer.Option(help="arena, duel, duo, blitz, tactics, or one from --config.")] = "arena",
    seconds: Annotated[float | None, typer.Option(min=0.1, max=10**6, help="A round's time limit.")] = None,
    config: Annotated[Path | None, typer.Option(help="A server's settings, for its rules and modes.")] = None,
    replays: Annotated[Path | None, typer.Option(file_okay=False, help="Keep each game's replay here.")] = None,
    dask: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on a Dask cluster.")] = None,
    json: Json = False,
) -> None:
    """Play many games between bots, on the real rules in virtual time."""
    import msgspec
    from rich.console import Console
    from rich.progress import Progress

    from marabunta.bots import simulator
    from marabunta.bots.loading import bot_class, entrant
    from marabunta.daemon.settings import load_settings
    from marabunta.match.modes import mode_named
    from marabunta.protocol.values import InvalidMessage

    played = mode_named(load_settings(config).built_modes(), mode)
    try:
        played = played.changed(size=parse_size(size) if size else played.size)
    except InvalidMessage as fault:
        fail(f"--size {size}: {str(fault).partition(': ')[2]}")
    played = played.changed(round_seconds=seconds or played.round_seconds)
    entrants = [entrant(bot) for bot in bots]
    if replays:
        _prepare_folder(replays)
    bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False, disable=not sys.stderr.isatty())
    # What bots print must not mix with the report.
    with redirect_stdout(sys.stderr):
        for entered in entrants:
            kind = bot_class(entered)
            if entered.path and kind.fleet and (fleet := list(kind.fleet_for(played.rules))) != list(kind.fleet):
                print(f"In {played.name}, with {played.rules.fleet_points} points, {entered.name}'s fleet is {fleet}")
        with _executor(min(jobs or os.cpu_count() or 1, games), dask) as executor, bar:
            task = bar.add_task("Playing", total=games)

            def advance(done: int) -> None:
                bar.update(task, advance=done, refresh=True)

            report = simulator.simulate(
                entrants, games, seed, executor=executor, mode=played, replays=replays, on_progress=advance
            )
    for name, faults, traceback in zip(report.bots, report.faults, report.tracebacks, strict=True):
        if traceback:
            print(f"{name} raised in {faults} games, and lost them. The first time:\n{traceback}", file=sys.stderr)
    if json:
        print_json({key: value for key, value in msgspec.to_builtins(report).items() if key != "tracebacks"})
    else:
        _print_report(report)


def _prepare_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        fail(f"can't write replays in {folder}: {error.strerror}")


@contextmanager
def _executor(jobs: int, dask: str | None) -> Iterator[Executor | None]:
    if dask:
        try:
            from distributed import Client
        except ImportError:
            fail("--dask needs the extra: pip install 'marabunta-server[dask]'")
        try:
            client = Client(dask, timeout=10)
        except (OSError, ValueError) as error:
            fail(f"no Dask scheduler answers at {dask}: {error}")
        with client:
            yield client.get_executor(pure=False)
    elif jobs > 1:
        from concurrent.futures import ProcessPoolExecutor

        pool = ProcessPoolExecutor(jobs, initializer=_print_to_stderr)
        try:
            yield pool
        except BrokenExecutor:
            fail("a process died in a game: a bot crashed Python itself, or memory ran out")
        finally:
            pool.shutdown(cancel_futures=True)
    else:
        yield None


def _print_to_stderr() -> None:
    sys.stdout = sys.stderr


def _print_report(report: "Report") -> None:
    rows = [
        [name, wins, f"{wins / report.games:.1%}", f"{low:.1%} to {high:.1%}"]
        for name, wins, (low, high) in zip(report.bots, report.wins, report.intervals, strict=True)
    ]
    print_table(["Bot", "Wins", "Rate", "95% interval"], rows)
    speed = report.game_seconds / max(report.wall_seconds, 0.001)
    print(f"{report.games} games, {report.draws} drawn, {report.timeouts} at the time limit; {speed:,.0f}× real time")
