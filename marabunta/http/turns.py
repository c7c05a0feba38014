"""Shares the reactor among HTTP requests, so that no crowd of them keeps a tick or another address waiting."""

from collections import deque
from collections.abc import Callable, Hashable
from functools import partial
from time import thread_time

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime

SHARE = 0.5
"""Of the reactor's time, for all requests together."""
BURST_SECONDS = 2
"""Of work that may be done at full speed first: a hall that opens the page at once."""


class RequestQueues:
    """One request for each turn of the reactor, from each queue in turn. None is refused: the last one waits."""

    def __init__(self, reactor: IReactorTime) -> None:
        self._reactor = reactor
        self._queues: dict[Hashable, deque[Callable[[], None]]] = {}
        """The next to be served is first."""
        self._next: IDelayedCall | None = None
        self._paid_until = 0.0
        """When the work so far will have been within its share."""

    def add(self, queue: Hashable, serve: Callable[[], None]) -> None:
        self._queues.setdefault(queue, deque()).append(serve)
        self._plan()

    def wait(self, queue: Hashable) -> Deferred[None]:
        """What follows it, up to the next wait, is done in the turn."""
        turn: Deferred[None] = Deferred(lambda _: self.remove(queue, serve))
        self.add(queue, serve := partial(turn.callback, None))
        return turn

    def remove(self, queue: Hashable, serve: Callable[[], None]) -> None:
        """For a client that hung up. So the limit on connections bounds the queues."""
        if serve in (waiting := self._queues.get(queue, deque())):
            waiting.remove(serve)
            if not waiting:
                del self._queues[queue]

    def charge(self, seconds: float) -> None:
        self._paid_until = max(self._paid_until, self._reactor.seconds()) + seconds / SHARE

    def _plan(self) -> None:
        if self._queues and not self._next:
            wait = self._paid_until - self._reactor.seconds() - BURST_SECONDS / SHARE
            self._next = self._reactor.callLater(max(wait, 0), self._serve)

    def _serve(self) -> None:
        began = thread_time()
        try:
            if self._queues:
                waiting = self._queues.pop(queue := next(iter(self._queues)))
                serve = waiting.popleft()
                if waiting:
                    self._queues[queue] = waiting
                serve()
        finally:
            self.charge(thread_time() - began)
            self._next = None
            self._plan()
