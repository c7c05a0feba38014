"""One game of the ladder, in a worker. It needs no key and no connection, so the worker may be anywhere."""

import subprocess
import sys
import time
from contextlib import ExitStack

from marabunta.bots.loading import entrant
from marabunta.bots.programs.process import BotFailed
from marabunta.bots.simulator.game import Contender, Side, play
from marabunta.contest.ladder.jobs import LONGEST_FAULT, LONGEST_LOG, GameReport, Job, SideReport
from marabunta.contest.ladder.settings import MEGABYTE, LadderSettings
from marabunta.runner.errors import RunnerError
from marabunta.runner.packages import Package, prepare, source_tar
from marabunta.runner.sandbox import MissingProgram, Sandbox
from marabunta.runner.system_view import SystemView

Code = dict[str, bytes]
"""Each entry's zip, by digest."""


def check_sandbox(view: SystemView) -> None:
    """A `RunnerError` says why a bot could not run here."""
    with source_tar({}) as tar, Sandbox(view, tar, LadderSettings().game_limits) as sandbox:
        command = [sys.executable, "-c", "import marabunta.bots"]
        process = sandbox.launch(command, tar.parent, {}, stderr=subprocess.STDOUT)
        said = process.communicate()[0].decode(errors="replace").strip()
        if process.returncode:
            raise RunnerError(f"the kit does not load in the sandbox: {sandbox.breach() or said[-500:]}")


def play_job(job: Job, code: Code, view: SystemView) -> GameReport:
    """Whatever it raises is the runner's failure."""
    try:
        return _play(job, built(job, code, view), view)
    except (BotFailed, MissingProgram) as fault:
        if not job.trial:
            raise
        cause, log = (fault.cause, fault.log) if isinstance(fault, BotFailed) else (str(fault), "")
        return GameReport((_side_report(cause, [log]), SideReport()), None)


def built(job: Job, code: Code, view: SystemView) -> dict[str, Package]:
    """By team. Outside a trial, each has been built before, so a failure now is not held against it."""
    packages = {}
    for entry in job.entries:
        try:
            if entry.digest:
                packages[entry.team] = prepare(code[entry.digest], view, job.build_limits, afresh=job.trial)
        except BotFailed as fault:
            if job.trial:
                raise
            raise RunnerError(f"{entry.team}'s bot passed its trial, but does not build here: {fault.cause}") from None
    return packages


def _play(job: Job, packages: dict[str, Package], view: SystemView) -> GameReport:
    teams, began = [entry.team for entry in job.entries], time.time()
    with ExitStack() as stack:
        boxes = {team: stack.enter_context(Sandbox(view, one.tar, job.limits)) for team, one in packages.items()}
        players = [
            Contender(team, packages[team].entrant, boxes[team].launch, clock=boxes[team].clock)
            if team in packages
            else Contender(team, entrant(team))
            for team in teams
        ]
        game = play(job.mode, job.seed, players, job.id, think_seconds=job.limits.cpu_seconds)
        first, second = (
            _judged(job, side, boxes[team], packages[team]) if team in packages else _house(team, side)
            for team, side in zip(teams, game.sides, strict=True)
        )
    game.result.started_at, game.result.ended_at = began, began + game.seconds
    return GameReport((first, second), game.winner, game.result, game.replay)


def _judged(job: Job, side: Side, sandbox: Sandbox, package: Package) -> SideReport:
    """The simulator sees only that a stopped sandbox exited. The sandbox knows why."""
    breach = sandbox.breach()
    cause = breach if breach and (side.failure or job.trial) else side.failure
    seconds, memory = sandbox.usage()
    usage = f"It used {seconds:.1f} s of CPU time, and {memory / MEGABYTE:.0f} MB of memory."
    return _side_report(cause, [package.build_log, side.log, usage], side.notes, seconds)


def _house(team: str, side: Side) -> SideReport:
    if side.failure:
        raise RunnerError(f"{team} failed: {side.failure}")
    return SideReport()


def _side_report(cause: str | None, logs: list[str], notes: bytes = b"", cpu_seconds: float = 0) -> SideReport:
    cause = cause and cause[:LONGEST_FAULT]
    log = "".join(f"{part.rstrip()}\n" for part in [*logs, cause and f"The bot failed: {cause}"] if part)
    return SideReport(cause, log[-LONGEST_LOG:], notes, cpu_seconds)
