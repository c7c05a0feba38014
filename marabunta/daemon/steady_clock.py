"""The reactor's time: the wall clock's at the start, then a count of the time for which the server was at work.

A step of the system clock moves no timer, and no timer runs while the process is stopped, starved or suspended.
"""

import time
from collections.abc import Callable
from typing import Any

from twisted.logger import Logger

LONGEST_SLEEP_SECONDS = 0.1
"""Of the reactor, so a much longer gap between two readings of the clock is no idle wait."""
STALL_SECONDS = 0.25
STEP_SECONDS = 2
SINCE_BOOT = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)
"""Linux's monotonic clock would hide a suspend, during which bots elsewhere go on sending."""
log = Logger()


class SteadyClock:
    def __init__(self, reactor: Any) -> None:
        self.on_stall: Callable[[float], None] = lambda seconds: None
        """Called by the first reading after a stall, wherever that is, and so before any message is handled."""
        self._read_at = time.clock_gettime(SINCE_BOOT)
        self._offset = self._boot_date = time.time() - self._read_at
        until_next_timer = reactor.timeout

        def timeout() -> float:
            seconds: float | None = until_next_timer()
            return LONGEST_SLEEP_SECONDS if seconds is None or seconds > LONGEST_SLEEP_SECONDS else seconds

        reactor.seconds, reactor.timeout = self.seconds, timeout

    def seconds(self) -> float:
        now = time.clock_gettime(SINCE_BOOT)
        gap, self._read_at = now - self._read_at, now
        if gap > STALL_SECONDS:
            self._offset -= gap - LONGEST_SLEEP_SECONDS
            self.on_stall(gap)
        return now + self._offset

    def report_steps(self) -> None:
        before = time.clock_gettime(SINCE_BOOT)
        boot_date = time.time() - before
        undisturbed = time.clock_gettime(SINCE_BOOT) - before < STALL_SECONDS
        if undisturbed and abs(step := boot_date - self._boot_date) > STEP_SECONDS:
            self._boot_date = boot_date
            log.warn("The system clock stepped by {step:.0f} s; matches keep their own time", step=step)
