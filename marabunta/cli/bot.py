"""`marabunta bot`"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from marabunta.cli.errors import fail
from marabunta.cli.games import Debug, ModeName, Params, command_line, entrants_of, say, warn


def bot(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A house bot, such as hunter, a Python file or a folder.")],
    url: Annotated[str, typer.Option(help="The server, as ws://… or wss://…")] = "ws://127.0.0.1:8080/ws",
    team: Annotated[str | None, typer.Option(help="By default, the bot's name.")] = None,
    key: Annotated[str | None, typer.Option(envvar="MARABUNTA_KEY", help="The team's key, if keys are on.")] = None,
    mode: ModeName = None,
    matches: Annotated[int | None, typer.Option(min=1, help="Stop after this many.")] = None,
    again: Annotated[bool, typer.Option("--again", help="After the first match, play house bots at once.")] = False,
    ca: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="An authority to trust (PEM).")] = None,
    params: Params = None,
    debug: Debug = False,
) -> None:
    """Play match after match on a server, and reconnect when the connection drops."""
    from twisted.internet import reactor
    from twisted.internet.defer import Deferred
    from twisted.internet.error import ReactorNotRunning
    from twisted.python.failure import Failure

    from marabunta.bots.client import RemoteBot
    from marabunta.bots.loading import bot_class
    from marabunta.bots.programs.live import ProgramBot
    from marabunta.bots.programs.process import BotFailed, build
    from marabunta.bots.programs.program import Debugging
    from marabunta.cli.workers import stoppable
    from marabunta.match.modes import ARENA
    from marabunta.protocol.snapshots import Result
    from marabunta.protocol.values import name_fault

    (entered,) = entrants_of([bot], params)
    name = entered.name if team is None else team
    if fault := name_fault(name):
        fail(f"--team: {fault}")
    with stoppable():
        try:
            build(entered)
        except BotFailed as failure:
            fail(f"{entered.name}: {failure}")
    program = ProgramBot(entered, on_log=warn, debugging=Debugging() if debug else None) if entered.is_program else None
    mode = mode or entered.mode or ARENA
    player = RemoteBot(
        reactor,
        program or bot_class(entered),
        name,
        key,
        mode,
        matches=matches,
        again=again,
        any_name=team is None,
        say=say,
    )

    def advise(result: Result, lost: bool) -> None:
        if lost and player.session.match and player.session.match.timing == "tick":
            link, team = f"http{url.removeprefix('ws').removesuffix('/').removesuffix('/ws')}", player.session.name
            given = [word for param in params or () for word in ("--param", param)]
            say(f"  To see why: {command_line('replay', result.id, '--url', link, '--team', team)}")
            words = "simulate", bot, *given, "--rerun", result.id, "--url", link, "--as", team
            say(f"  To play it again: {command_line(*words)}")

    player.on_result = advise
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
    with stoppable(lambda: loop.callFromThread(stop)):
        loop.run()
        if outcomes and isinstance(outcomes[0], Failure):
            outcomes[0].raiseException()
    if matches and player.failures:
        fail(f"the program failed in {len(player.failures)} of {matches} matches")
