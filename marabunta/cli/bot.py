"""`marabunta bot`"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from marabunta.cli.errors import fail


def bot(
    bot: Annotated[str, typer.Argument(metavar="NAME|FILE.py", help="A house bot, such as hunter, or your file.")],
    url: Annotated[str, typer.Option(help="The server, as ws://… or wss://…")] = "ws://127.0.0.1:8080/ws",
    team: Annotated[str | None, typer.Option(help="By default, the bot's name.")] = None,
    key: Annotated[str | None, typer.Option(envvar="MARABUNTA_KEY", help="The team's key, if keys are on.")] = None,
    mode: Annotated[str, typer.Option(help="arena, duel, duo, blitz, tactics, or the server's own.")] = "arena",
    matches: Annotated[int | None, typer.Option(min=1, help="Stop after this many.")] = None,
    again: Annotated[bool, typer.Option("--again", help="After the first match, play house bots at once.")] = False,
    ca: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="An authority to trust (PEM).")] = None,
) -> None:
    """Play match after match on a server, and reconnect when the connection drops."""
    from twisted.internet import reactor
    from twisted.internet.defer import Deferred
    from twisted.internet.error import ReactorNotRunning
    from twisted.python.failure import Failure

    from marabunta.bots.client import RemoteBot
    from marabunta.bots.loading import bot_class, entrant
    from marabunta.protocol.values import name_fault, printable

    entered = entrant(bot)
    name = entered.name if team is None else team
    if fault := name_fault(name):
        fail(f"--team: {fault}")

    def say(line: str) -> None:
        print(printable(line), flush=True)

    player = RemoteBot(
        reactor, bot_class(entered), name, key, mode, matches=matches, again=again, any_name=team is None, say=say
    )
    outcomes: list[object] = []
    loop: Any = reactor

    def play() -> None:
        playing = Deferred.fromCoroutine(player.play(url, ca)).addBoth(outcomes.append)
        playing.addCallback(lambda _: loop.callLater(0, stop))

    def stop() -> None:
        with suppress(ReactorNotRunning):  # Ctrl-C has stopped it.
            loop.stop()

    loop.addSystemEventTrigger("before", "shutdown", player.stop)
    loop.callWhenRunning(play)
    loop.run()
    if outcomes and isinstance(outcomes[0], Failure):
        outcomes[0].raiseException()
