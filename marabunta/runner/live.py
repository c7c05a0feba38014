"""A tournament's game between submitted bots: each is seated on the server, as `marabunta bot` would seat it."""

import re
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from marabunta.bots.client import RemoteBot
from marabunta.bots.programs.live import ProgramBot
from marabunta.contest.ladder.jobs import Job
from marabunta.protocol.values import Refusal, printable
from marabunta.runner.errors import RunnerError
from marabunta.runner.games import Code, built
from marabunta.runner.sandbox import Sandbox
from marabunta.runner.system_view import SystemView


def seat_job(job: Job, code: Code, view: SystemView, url: str, key: str) -> None:
    """It runs the reactor, so it needs a process of its own. If one seat is lost to the runner's fault, both leave."""
    from twisted.internet import reactor

    loop: Any = reactor
    faults: list[Failure] = []
    with ExitStack() as stack:

        def launch(tar: Path, command: list[str], folder: Path, variables: dict[str, str], /, **options: Any) -> Any:
            return stack.enter_context(Sandbox(view, tar, job.limits)).launch(command, folder, variables, **options)

        packages = built(job, code, view)
        programs = {team: ProgramBot(one.entrant, partial(launch, one.tar)) for team, one in packages.items()}
        bots = [RemoteBot(loop, programs[team], team, key, job.mode.name, match=job.id, say=_say) for team in programs]
        playing = set(bots)

        def ended(outcome: object, bot: RemoteBot) -> None:
            playing.discard(bot)
            if isinstance(outcome, Failure):
                faults.append(outcome)
            if faults or not playing:
                loop.crash()

        def play() -> None:
            for bot in bots:
                Deferred.fromCoroutine(bot.play(f"{re.sub('^http', 'ws', url)}/ws")).addBoth(ended, bot)

        loop.callLater(0, play)
        loop.run(installSignalHandlers=False)
        loop.disconnectAll()
        loop.getThreadPool().stop()
    for fault in [failure.value for failure in faults]:
        if not (isinstance(fault, Refusal) and fault.code == "unknown_match"):  # It ended, or was called off.
            raise RunnerError(f"a bot could not be seated: {fault}")


def _say(line: str) -> None:
    print(printable(line), flush=True)
