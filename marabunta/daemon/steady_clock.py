"""Makes the reactor's time the wall clock's at the start, then a steady count. No step of the system moves a timer."""

import time
from typing import Any

from twisted.logger import Logger

STEP_SECONDS = 2
log = Logger()


class SteadyClock:
    def __init__(self, reactor: Any) -> None:
        offset = self._offset = time.time() - time.monotonic()
        reactor.seconds = lambda: time.monotonic() + offset

    def report_steps(self) -> None:
        before, self._offset = self._offset, time.time() - time.monotonic()
        if abs(self._offset - before) > STEP_SECONDS:
            log.warn(
                "The system clock stepped by {step:.0f} s; matches keep their own time", step=self._offset - before
            )
