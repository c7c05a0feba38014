"""Log lines fit for a terminal and for journald: one event a line, and no more of them than a person could read."""

import os
import sys
import time
from contextlib import suppress
from typing import TextIO

from twisted.logger import ILogObserver, LogEvent, LogLevel, formatEvent
from zope.interface import implementer

from marabunta.protocol.values import printable

PRIORITIES = {LogLevel.info: 6, LogLevel.warn: 4, LogLevel.error: 3, LogLevel.critical: 2}


@implementer(ILogObserver)
class Lines:
    def __init__(self, stream: TextIO, journal: bool) -> None:
        self._stream, self._journal = stream, journal
        self.per_second = 20
        self._second = 0
        self._counts = {True: 0, False: 0}
        """Of this second's errors and of its other events, so that chatter never hides an error."""

    def __call__(self, event: LogEvent) -> None:
        level, source = event["log_level"], event.get("log_namespace", "")
        serious = level >= LogLevel.error
        if level is LogLevel.debug or not (serious or source.startswith("marabunta") or "EMFILE" in formatEvent(event)):
            return
        if (second := int(time.monotonic())) != self._second:
            if dropped := sum(max(count - self.per_second, 0) for count in self._counts.values()):
                self._write(LogLevel.warn, f"{dropped} log lines were left out")
            self._second, self._counts = second, {True: 0, False: 0}
        self._counts[serious] += 1
        if self._counts[serious] <= self.per_second:
            self._write(level, formatEvent(event))
            for line in event["log_failure"].getTraceback().splitlines() if event.get("log_failure") else ():
                self._write(level, f"  {line}")

    def _write(self, level: LogLevel, text: str) -> None:
        prefix = f"<{PRIORITIES[level]}>" if self._journal else time.strftime("%Y-%m-%d %H:%M:%S ")
        with suppress(OSError):  # A full disk or a closed pipe must not stop play.
            print(prefix + printable(text), file=self._stream, flush=True)


STDOUT = Lines(sys.stdout, journal="JOURNAL_STREAM" in os.environ)


def to_stdout() -> ILogObserver:
    return STDOUT
