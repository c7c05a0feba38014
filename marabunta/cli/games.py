"""What `simulate`, `compare` and `bot` share: their options, and the bots and mode that those describe."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from marabunta.cli.errors import fail
from marabunta.cli.sizes import parse_size

if TYPE_CHECKING:
    from marabunta.bots.loading import Entrant
    from marabunta.match.modes import Mode

Seed = Annotated[int, typer.Option(help="The same seed gives the same games.")]
Jobs = Annotated[int | None, typer.Option(min=1, max=1024, help="Processes. By default, one a core.")]
Size = Annotated[str | None, typer.Option(help="Such as 50x50 or 30x30x30.")]
ModeName = Annotated[
    str | None, typer.Option(help="league, arena, duel, duo, blitz, tactics… By default bot.toml's, or arena.")
]
Seconds = Annotated[float | None, typer.Option(min=0.1, max=10**6, help="A round's time limit.")]
Config = Annotated[Path | None, typer.Option(help="A server's settings, for its rules and modes.")]
Dask = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on a Dask cluster.")]
Params = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="[N:]NAME=VALUE", help="A parameter for the first bot, or for the Nth."),
]
Latency = Annotated[
    list[str] | None, typer.Option(metavar="MS[,MS…]", help="The round trip: one for all bots, or one for each.")
]
Debug = Annotated[bool, typer.Option("--debug", help="No time limit, and bot.toml's `debug` command.")]


def entrants_of(bots: Sequence[str], params: Sequence[str] | None) -> list["Entrant"]:
    from marabunta.bots.loading import entrant

    entrants = [entrant(bot) for bot in bots]
    for param in params or ():
        side, setting = split_param(param, len(bots))
        name, _, value = setting.partition("=")
        entrants[side] = entrants[side].given(**{name.strip(): _value(value.strip())})
    return entrants


def split_param(param: str, bots: int) -> tuple[int, str]:
    """The bot's index, and NAME=VALUE."""
    found = re.fullmatch(r"(?:([0-9]{1,3}):)?([^=:]+=.*)", param, re.DOTALL)
    if not found or not 1 <= int(found[1] or 1) <= bots:
        fail(f"--param {param}: write NAME=VALUE for the first bot, or N:NAME=VALUE with N up to {bots}")
    return int(found[1] or 1) - 1, found[2]


def mode_of(
    entrants: Sequence["Entrant"], name: str | None, config: Path | None, size: str | None, seconds: float | None
) -> "Mode":
    from marabunta.bots.simulator.series import mode_for
    from marabunta.protocol.values import InvalidMessage

    modes = None
    if config:
        from marabunta.daemon.settings import load_settings

        modes = load_settings(config).built_modes()
    mode = mode_for(entrants, name, modes)
    try:
        mode = mode.changed(size=parse_size(size) if size else mode.size)
    except InvalidMessage as fault:
        fail(f"--size {size}: {str(fault).partition(': ')[2]}")
    return mode.changed(round_seconds=seconds or mode.round_seconds)


def latencies_of(given: Sequence[str] | None) -> list[float]:
    try:
        return [float(part) for text in given or ["0"] for part in text.split(",")]
    except ValueError:
        fail("--latency-ms takes milliseconds, such as 20, or 0,60 for two bots")


@contextmanager
def playing(total: int | None) -> Iterator[Callable[[int], None]]:
    """Shows progress, and keeps what bots print out of the report."""
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False, disable=not sys.stderr.isatty())
    with redirect_stdout(sys.stderr), bar:
        task = bar.add_task("Playing", total=total)
        yield lambda done: bar.update(task, advance=done, refresh=True)


def say(text: str, file: TextIO | None = None) -> None:
    """The text may hold names, or what a bot printed."""
    from marabunta.protocol.values import printable

    print("\n".join(map(printable, text.expandtabs().split("\n"))), file=file, flush=True)


def warn(text: str) -> None:
    say(text, sys.stderr)


def command_line(*words: object) -> str:
    """As this system's shell would take it."""
    import shlex
    from subprocess import list2cmdline

    typed = ["marabunta", *map(str, words)]
    return list2cmdline(typed) if sys.platform == "win32" else shlex.join(typed)


def figures(report: Any) -> dict[str, Any]:
    import msgspec

    return {key: value for key, value in msgspec.to_builtins(report).items() if key != "tracebacks"}


def _value(text: str) -> Any:
    """JSON if it reads as such, as do `3`, `.5`, `True` and `[1, 2]`. Or else text."""
    for reading in (text, text.lower() if text.isalpha() else re.sub(r"^(-?)\.", r"\g<1>0.", text)):
        try:
            return json.loads(reading, parse_constant=str)
        except (ValueError, RecursionError):
            pass
    return text
