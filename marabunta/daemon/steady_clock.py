"""The reactor's time: the wall clock's at the start, then a count of the time for which the server was at work.

A step of the system clock moves no timer, and no timer runs while the process is stopped, starved or suspended.
"""

import time
from collections.abc import Callable
from typing import Any

from twisted.internet.task import LoopingCall
from twisted.logger import Logger

BEAT_SECONDS = 0.1
"""The clock is read at least this often, so a much longer gap between two readings is no idle wait."""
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
        reactor.seconds = self.seconds
        beat = LoopingCall(self._report_steps)
        beat.clock = reactor
        beat.start(BEAT_SECONDS, now=False)

    def seconds(self) -> float:
        now = time.clock_gettime(SINCE_BOOT)
        gap, self._read_at = now - self._read_at, now
        if gap > STALL_SECONDS:
            self._offset -= gap - BEAT_SECONDS
            self.on_stall(gap)
        return now + self._offset

    def _report_steps(self) -> None:
        before = time.clock_gettime(SINCE_BOOT)
        boot_date = time.time() - before
        undisturbed = time.clock_gettime(SINCE_BOOT) - before < STALL_SECONDS
        if undisturbed and abs(step := boot_date - self._boot_date) > STEP_SECONDS:
            self._boot_date = boot_date
            log.warn("The system clock stepped by {step:.0f} s; matches keep their own time", step=step)
