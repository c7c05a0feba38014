"""Time that passes as fast as the processor allows, for scenarios, the simulator and tests."""

import heapq
import math
from collections.abc import Callable
from itertools import count
from typing import Any

from twisted.internet.error import AlreadyCalled
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from zope.interface import implementer


@implementer(IDelayedCall)
class Call:
    """A cancelled one stays in the heap until its time comes, so it lets go of what it would have called."""

    __slots__ = ("action", "args", "due", "kwargs", "pending")

    def __init__(self, due: float, action: Callable[..., Any], args: Any, kwargs: Any) -> None:
        self.due, self.action, self.args, self.kwargs, self.pending = due, action, args, kwargs, True

    def getTime(self) -> float:
        return self.due

    def active(self) -> bool:
        return self.pending

    def cancel(self) -> None:
        if not self.pending:
            raise AlreadyCalled("it was made or cancelled already")
        self.pending, self.action, self.args, self.kwargs = False, self.cancel, (), {}

    def reset(self, secondsFromNow: float) -> None:
        raise NotImplementedError("cancel the call and make another")

    def delay(self, secondsLater: float) -> None:
        self.reset(secondsLater)


@implementer(IReactorTime)
class VirtualClock:
    """Unlike `twisted.internet.task.Clock`, it keeps a heap, and each call sees the time that it was set for."""

    def __init__(self) -> None:
        self._now = 0.0
        self._order = count()
        self._calls: list[tuple[float, int, Call]] = []

    def seconds(self) -> float:
        return self._now

    def callLater(self, delay: float, callable: Callable[..., Any], *args: object, **kwargs: object) -> IDelayedCall:
        call = Call(due := self._now + delay, callable, args, kwargs)
        heapq.heappush(self._calls, (due, next(self._order), call))
        return call

    def getDelayedCalls(self) -> list[IDelayedCall]:
        return [call for _, _, call in self._calls if call.pending]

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
            if call.pending:
                self._now, call.pending = at, False
                call.action(*call.args, **call.kwargs)
                return True
        return False
