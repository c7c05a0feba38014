"""Each client's share of the server's work. A client that has used its share waits; it is never refused or closed."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import thread_time
from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime

from marabunta.lobby.limits import Limits, is_local
from marabunta.sockets.outbox import Post

BURST_SECONDS = 10
"""A client may use this many seconds' share at once."""
SECONDS_PER_BYTE = 1 / 50e6
"""What output costs, whoever it goes to."""
OVERLOOKED_SECONDS = 0.001
"""No timer is set for a shorter wait."""
DEAREST_SECONDS = 0.1
"""One request costs no more, so that a pause of the garbage collector keeps nobody waiting."""


class Account(NamedTuple):
    owner: Hashable
    share: float
    """Of one core."""


class Budget:
    def __init__(self, clock: IReactorTime, post: Post, limits: Limits) -> None:
        self._clock, self._post, self._limits = clock, post, limits
        self._paid_until: dict[Hashable, float] = {}
        self._queues: dict[Hashable, deque[tuple[Sequence[Account], Callable[[], None]]]] = {}
        self._sweep_at = 1000

    def accounts(self, connection: int, address: str, name: str | None, has_key: bool) -> list[Account]:
        """Those that a client's work is charged to. Nobody can spend from the account of a team that has a key."""
        own, shared = self._limits.work_share, self._limits.work_share_per_address
        if name and has_key:
            return [Account(name, own)]
        accounts = [Account(connection, own)]
        if name:
            accounts.append(Account((address, name), own))
        if not (name and is_local(address)):
            accounts.append(Account((address, bool(name)), shared))
        return accounts

    def must_wait(self, accounts: Iterable[Account]) -> bool:
        return any(owner in self._queues or self._debt(owner) for owner, _ in accounts)

    def when_paid(self, accounts: Sequence[Account], action: Callable[[], None]) -> None:
        """Those who share an account go one at a time, or many connections could all spend the same moment's credit."""
        owner = max((owner for owner, _ in accounts), key=lambda owner: (self._debt(owner), owner in self._queues))
        if owner not in self._queues:
            self._queues[owner] = deque()
            self._clock.callLater(self._debt(owner), self._serve, owner)
        self._queues[owner].append((accounts, action))

    @contextmanager
    def charged_to(self, accounts: Iterable[Account], later_seconds: float = 0) -> Iterator[None]:
        """`later_seconds` stands for work that follows outside the block, such as writing to the disk."""
        began, queued = thread_time(), self._post.bytes_queued
        try:
            yield
        finally:
            cost = thread_time() - began + (self._post.bytes_queued - queued) * SECONDS_PER_BYTE + later_seconds
            self._charge(accounts, min(cost, DEAREST_SECONDS))

    def _debt(self, owner: Hashable) -> float:
        """Seconds until the account can pay for more."""
        seconds = self._paid_until.get(owner, 0) - BURST_SECONDS - self._clock.seconds()
        return seconds if seconds > OVERLOOKED_SECONDS else 0

    def _serve(self, owner: Hashable) -> None:
        queue = self._queues[owner]
        if not self._debt(owner):
            accounts, action = queue.popleft()
            if any(self._debt(other) for other, _ in accounts):
                self.when_paid(accounts, action)
            else:
                action()
        if queue:
            self._clock.callLater(self._debt(owner), self._serve, owner)
        else:
            del self._queues[owner]

    def _charge(self, accounts: Iterable[Account], seconds: float) -> None:
        now = self._clock.seconds()
        for owner, share in accounts:
            self._paid_until[owner] = max(self._paid_until.get(owner, 0), now) + seconds / share
        if len(self._paid_until) > self._sweep_at:
            self._paid_until = {owner: until for owner, until in self._paid_until.items() if until > now}
            self._sweep_at = 2 * len(self._paid_until) + 1000
