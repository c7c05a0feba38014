"""Log lines fit for a terminal and for journald: one event a line, and no more of them than a person could read."""

import os
import signal
import syslog
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Full, Queue
from typing import Any

from twisted.logger import ILogObserver, LogEvent, LogLevel, formatEvent
from twisted.python.logfile import LogFile
from zope.interface import implementer

from marabunta.protocol.values import printable

PRIORITIES = {LogLevel.info: 6, LogLevel.warn: 4, LogLevel.error: 3, LogLevel.critical: 2}
WAITING_LINES = 10_000
LONGEST_LINE = 2000
DRAIN_SECONDS = 2
STDOUT_DESCRIPTOR = 1


class Writer:
    """Writes from a thread of its own, since a terminal after Ctrl-S, or a pipe that nobody reads, takes nothing."""

    def __init__(self, put: Callable[[str], object]) -> None:
        self.put = put
        self._waiting: Queue[Callable[[], object]] = Queue(WAITING_LINES)
        self._thread = threading.Thread(target=self._work, name="log", daemon=True)

    def start(self) -> None:
        """Not before twistd has forked, which no thread survives."""
        if not self._thread.is_alive():
            self._thread.start()

    def write(self, line: str) -> bool:
        return self.in_turn(partial(self.put, line))

    def in_turn(self, action: Callable[[], object]) -> bool:
        """Whether there was room for it."""
        with suppress(Full):
            self._waiting.put_nowait(action)
            return True
        return False

    def drain(self) -> None:
        """Before the process ends. It does not wait for ever."""
        if self._thread.is_alive():
            with suppress(Full):
                self._waiting.put((done := threading.Event()).set, timeout=DRAIN_SECONDS)
                done.wait(DRAIN_SECONDS)

    def _work(self) -> None:
        while True:
            with suppress(OSError, ValueError):  # A full disk, a closed pipe, or a file that failed to rotate.
                self._waiting.get()()


@implementer(ILogObserver)
class Lines:
    def __init__(self, write: Callable[[str], bool], journal: bool) -> None:
        self._write, self.journal = write, journal
        self.per_second = 20
        self._second = self._left_out = 0
        self._counts = {True: 0, False: 0}
        """Of this second's warnings and errors, and of its other events, so that chatter never hides the former."""

    def __call__(self, event: LogEvent) -> None:
        level, ours = event["log_level"], event.get("log_namespace", "").startswith("marabunta")
        if level is LogLevel.debug or not (ours or level >= LogLevel.error or "EMFILE" in formatEvent(event)):
            return
        if (second := int(time.monotonic())) != self._second:
            if self._left_out and self._write(self._line(LogLevel.warn, f"{self._left_out} log lines were left out")):
                self._left_out = 0
            self._second, self._counts = second, {True: 0, False: 0}
        serious = level >= LogLevel.warn
        self._counts[serious] += 1
        if self._counts[serious] > self.per_second:
            self._left_out += 1
            return
        traceback = event["log_failure"].getTraceback().splitlines() if event.get("log_failure") else ()
        for text in (formatEvent(event), *(f"  {line}" for line in traceback)):
            self._left_out += not self._write(self._line(level, text))

    def _line(self, level: LogLevel, text: str) -> str:
        prefix = f"<{PRIORITIES[level]}>" if self.journal else time.strftime("%Y-%m-%d %H:%M:%S ")
        return f"{prefix}{printable(text[:LONGEST_LINE])}\n"


def is_journal(descriptor: int) -> bool:
    """A shell under systemd inherits the variable, whatever its own output is."""
    status = os.fstat(descriptor)
    return os.environ.get("JOURNAL_STREAM") == f"{status.st_dev}:{status.st_ino}"


class Output:
    """Standard output, unless twistd's options name another place."""

    def __init__(self) -> None:
        self.writer = Writer(_to_stdout)
        self.lines = Lines(self.writer.write, is_journal(STDOUT_DESCRIPTOR))

    def to_file(self, path: str) -> None:
        """Rotated as twistd's own is: at a megabyte, and on SIGUSR1."""
        from twisted.internet import reactor

        file = LogFile.fromFullPath(path)
        self.writer.put, self.lines.journal = lambda line: file.write(_encoded(line)), False
        loop: Any = reactor
        signal.signal(signal.SIGUSR1, lambda *_: loop.callFromThread(self.writer.in_turn, file.rotate))

    def to_syslog(self, prefix: str) -> None:
        def put(line: str) -> None:
            priority, _, text = line[1:-1].partition(">")
            syslog.syslog(int(priority), _encoded(text).decode())

        syslog.openlog(prefix)
        self.writer.put, self.lines.journal = put, True


def _encoded(line: str) -> bytes:
    return line.encode(errors="backslashreplace")


def _to_stdout(line: str) -> None:
    data = _encoded(line)
    while data:
        data = data[os.write(STDOUT_DESCRIPTOR, data) :]


OUTPUT = Output()


def observer() -> ILogObserver:
    """For twistd's `--logger`."""
    return OUTPUT.lines
