"""Time that passes as fast as the processor allows, for scenarios, the simulator and tests."""

import heapq
import math
from collections.abc import Callable
from itertools import count
from typing import Any

from twisted.internet.base import DelayedCall
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from zope.interface import implementer


@implementer(IReactorTime)
class VirtualClock:
    """Unlike `twisted.internet.task.Clock`, it keeps a heap, and each call sees the time that it was set for."""

    def __init__(self) -> None:
        self._now = 0.0
        self._order = count()
        self._calls: list[tuple[float, int, DelayedCall]] = []

    def seconds(self) -> float:
        return self._now

    def callLater(self, delay: float, callable: Callable[..., Any], *args: object, **kwargs: object) -> IDelayedCall:
        call = DelayedCall(self._now + delay, callable, args, kwargs, _ignore, _cannot_reset, self.seconds)
        heapq.heappush(self._calls, (call.time, next(self._order), call))
        return call

    def getDelayedCalls(self) -> list[IDelayedCall]:
        return [call for _, _, call in self._calls if call.active()]

    def advance(self, seconds: float) -> None:
        end = self._now + seconds
        # Sums of tenths drift by less than this, and match time is far coarser.
        while self.run_next(end + 1e-7):
            pass
        self._now = max(self._now, end)

    def run_next(self, until: float = math.inf) -> bool:
        """Jump to the next call and make it. False if there is none until then."""
        calls = self._calls
        while calls and calls[0][0] <= until:
            at, _, call = heapq.heappop(calls)
            if not call.cancelled:
                self._now, call.called = at, 1
                call.func(*call.args, **call.kw)
                return True
        return False


def _ignore(call: DelayedCall) -> None:
    """A cancelled call stays in the heap until its time comes."""


def _cannot_reset(call: DelayedCall) -> None:
    raise NotImplementedError("cancel the call and make another")
