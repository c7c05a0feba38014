"""The runner's loop: post what has finished, claim more, wait. It keeps nothing that a crash could lose."""

import secrets
import socket
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import lru_cache
from http.client import HTTPException
from typing import Any, Protocol
from urllib.parse import urlencode

import msgspec

from marabunta import __version__
from marabunta.contest.ladder.jobs import LONGEST_FAULT, Claim, GameReport, Job, RunnerFailure
from marabunta.protocol.codec import encode
from marabunta.protocol.values import Refusal
from marabunta.runner.errors import RunnerError
from marabunta.runner.games import play_job
from marabunta.runner.live import seat_job
from marabunta.runner.system_view import SystemView
from marabunta.runner.workers import Workers
from marabunta.store.submissions import digest_of

CLAIM_SECONDS = 0.5
CACHED_VERSIONS = 64
PASSING = {"unreachable", "storage", "stopping", "too_many_handshakes", "failed"}
"""Refusals after which the same request may do better."""
FATAL = {"invalid_key", "wrong_version"}


class DaemonApi(Protocol):
    url: str

    def open(self, path: str, body: bytes | None = None) -> Any: ...


class Runner:
    def __init__(
        self,
        server: DaemonApi,
        key: str,
        workers: Workers,
        seats: Workers,
        view: SystemView,
        say: Callable[[str], None],
    ) -> None:
        """`seats` play tournaments' games live. They need the key, so they are always on this machine."""
        self._server, self._key, self._workers, self._seats = server, key, workers, seats
        self._view, self._say = view, say
        self._id = secrets.token_hex(8)
        self._held: dict[Future[Any], Job] = {}
        self._code = lru_cache(CACHED_VERSIONS)(self._fetch)
        self._trouble: str | None = None

    def run(self) -> None:
        """For ever, unless the key is refused or a sandbox can't be made."""
        self._workers.check(self._view)
        self._say(f"Playing games for {self._server.url}, {self._workers.jobs} at a time")
        while True:
            reached = self._try(self._post_finished)
            if self._try(self._claim) and reached and self._held:
                wait(self._held, CLAIM_SECONDS, FIRST_COMPLETED)
            else:
                time.sleep(CLAIM_SECONDS)

    def _try(self, step: Callable[[], None]) -> bool:
        try:
            step()
        except Refusal as refusal:
            if refusal.code not in PASSING:
                raise
            if refusal.message != self._trouble:
                self._say(f"{refusal.message}; trying again")
            self._trouble = refusal.message
            return False
        return True

    def _claim(self) -> None:
        live, jobs = sum(job.live for job in self._held.values()), self._workers.jobs
        wanted = 0 if live else max(jobs - len(self._held), 0)  # A live bot's time is real, so the ladder waits.
        holding = [job.id for job in self._held.values()]
        claim = Claim(self._id, socket.gethostname(), __version__, jobs, holding, wanted, self._seats.jobs - live)
        for job in msgspec.json.decode(self._call("claim", encode(claim)), type=list[Job]):
            self._held[self._start(job)] = job
        if self._trouble and not any(future.done() for future in self._held):
            self._say("The server answers again")
            self._trouble = None

    def _start(self, job: Job) -> "Future[Any]":
        try:
            code = {entry.digest: self._code(entry.digest) for entry in job.entries if entry.digest}
        except Refusal as refusal:
            if refusal.code == "unreachable":
                raise
            failed: Future[Any] = Future()
            failed.set_exception(RunnerError(f"a version's code could not be fetched: {refusal.message}"))
            return failed
        if job.live:
            return self._seats.submit(seat_job, job, code, self._view, self._server.url, self._key)
        return self._workers.submit(play_job, job, code, self._view)

    def _post_finished(self) -> None:
        for future, job in [(future, job) for future, job in self._held.items() if future.done()]:
            if fault := RunnerError("it was cancelled") if future.cancelled() else future.exception():
                self._post_failure(job, str(fault) if isinstance(fault, RunnerError) else repr(fault))
            elif not job.live:
                self._post_report(job, future.result())
            del self._held[future]

    def _post_report(self, job: Job, report: GameReport) -> None:
        try:
            self._post("report", job, report)
        except Refusal as refusal:
            if refusal.code in PASSING | FATAL:
                raise
            self._post_failure(job, f"its result was refused: {refusal.message}")
            return
        faults = [
            f"{entry.team}: {side.fault}" for entry, side in zip(job.entries, report.sides, strict=True) if side.fault
        ]
        outcome = "nobody wins" if report.winner is None else f"{job.entries[report.winner].team} wins"
        seconds = sum(side.cpu_seconds for side in report.sides)
        self._say("; ".join([f"{_title(job)}: {outcome} ({seconds:.2f} s of CPU in sandboxes)", *faults]))

    def _post_failure(self, job: Job, cause: str) -> None:
        self._post("failure", job, RunnerFailure(cause[:LONGEST_FAULT]))
        self._say(f"{_title(job)} could not be played: {cause}")
        (self._seats if job.live else self._workers).check(self._view)

    def _post(self, what: str, job: Job, body: object) -> None:
        self._call(f"{what}?{urlencode({'runner': self._id, 'game': job.id})}", encode(body))

    def _fetch(self, digest: str) -> bytes:
        if digest_of(code := self._call(f"code?digest={digest}")) != digest:
            raise Refusal("damaged", f"ladder/code/{digest}.zip is damaged")
        return code

    def _call(self, path: str, body: bytes | None = None) -> bytes:
        try:
            with self._server.open(f"runner/{path}", body) as response:
                return bytes(response.read())
        except (OSError, HTTPException):
            raise Refusal("unreachable", f"the answer from {self._server.url} is cut short") from None


def _title(job: Job) -> str:
    return f"{job.id}, {' against '.join(entry.team for entry in job.entries)}"
