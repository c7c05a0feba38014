"""The date, for what people read. Timers use `clock.seconds()`, which in the daemon leaves out stalls and steps."""

import time

from twisted.internet.interfaces import IReactorCore, IReactorTime


def wall_time(clock: IReactorTime) -> float:
    """The system's time beside a real reactor. A virtual clock is its own calendar."""
    return time.time() if IReactorCore.providedBy(clock) else clock.seconds()
