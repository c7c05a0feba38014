"""A tournament's game between submitted bots: each is seated on the server, as `marabunta bot` would seat it."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from marabunta.bots.client import RemoteBot
from marabunta.bots.programs.live import ProgramBot
from marabunta.bots.programs.process import BotFailed
from marabunta.contest.ladder.jobs import Job
from marabunta.protocol.values import Refusal, printable
from marabunta.runner.errors import RunnerError
from marabunta.runner.games import Code, built
from marabunta.runner.packages import Package
from marabunta.runner.sandbox import Sandbox
from marabunta.runner.system_view import SystemView


class _LiveSeat:
    def __init__(self, package: Package, view: SystemView, job: Job, cleanup: ExitStack) -> None:
        self._package, self._view, self._job, self._cleanup = package, view, job, cleanup

    def pilot(self, reactor: Any, team: str, key: str) -> RemoteBot:
        program = ProgramBot(self._package.entrant, self._launch)
        pilot = RemoteBot(reactor, program, team, key, self._job.mode.name, match=self._job.id, say=partial(_say, team))
        program.on_failure = partial(self._explain, program.on_failure)
        return pilot

    def _launch(self, command: list[str], folder: Path, variables: dict[str, str], /, **options: Any) -> Any:
        self._sandbox = self._cleanup.enter_context(Sandbox(self._view, self._package.tar, self._job.limits))
        return self._sandbox.launch(command, folder, variables, **options)

    def _explain(self, fail: Callable[[BaseException], None], fault: BaseException) -> None:
        """The bot surrenders only if the sandbox agrees that the fault was its own."""
        try:
            if isinstance(fault, BotFailed) and (breach := self._sandbox.breach()):
                fault = BotFailed(breach, fault.log)
        except RunnerError as error:
            fault = error
        fail(fault)


def seat_job(job: Job, code: Code, view: SystemView, url: str, key: str) -> None:
    """It runs the reactor, so it needs a process of its own. If one seat is lost to the runner's fault, both leave."""
    from twisted.internet import reactor

    loop: Any = reactor
    faults: list[Failure] = []
    with ExitStack() as stack:
        bots = [
            _LiveSeat(package, view, job, stack).pilot(loop, team, key)
            for team, package in built(job, code, view).items()
        ]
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


def _say(team: str, line: str) -> None:
    print(printable(f"{team}: {line}"), flush=True)
