"""Each client's share of the server's work. A client that has used its share waits; it is never refused or closed."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from time import thread_time
from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime

from marabunta.lobby.limits import Limits, is_local
from marabunta.sockets.outbox import Post

BURST_SECONDS = 10
"""A client may run this far ahead of its share."""
PEAK_SHARE, PEAK_SECONDS = 0.5, 0.02
"""Even then it leaves gaps, so that no tick waits behind a burst that many connections send at once."""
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
    ahead_seconds: float = BURST_SECONDS


Accounts = Sequence[Account]


class Budget:
    def __init__(self, clock: IReactorTime, post: Post, limits: Limits) -> None:
        self._clock, self._post, self._limits = clock, post, limits
        self._paid_until: dict[Account, float] = {}
        self._queues: dict[Account, deque[tuple[Accounts, Callable[[], None]]]] = {}
        self._sweep_at = 1000

    def accounts(self, connection: int, address: str, name: str | None, has_key: bool) -> Accounts:
        """Those that a client's work is charged to. Nobody can spend from the account of a team that has a key."""
        own, shared = self._limits.work_share, self._limits.work_share_per_address
        if name and has_key:
            accounts = [Account(name, own)]
        else:
            accounts = [Account(connection, own), *([Account((address, name), own)] if name else [])]
            if not (name and is_local(address)):
                accounts.append(Account((address, bool(name)), shared))
        widest = accounts[-1]
        return [*accounts, Account(widest.owner, max(widest.share, PEAK_SHARE), PEAK_SECONDS)]

    def must_wait(self, accounts: Accounts) -> bool:
        return any(account in self._queues or self._debt(account) for account in accounts)

    def when_paid(self, accounts: Accounts, action: Callable[[], None]) -> None:
        """Those who share an account go one at a time, or many connections could all spend the same moment's credit."""
        account = max(accounts, key=lambda account: (self._debt(account), account in self._queues))
        if account not in self._queues:
            self._queues[account] = deque()
            self._clock.callLater(self._debt(account), self._serve, account)
        self._queues[account].append((accounts, action))

    @contextmanager
    def charged_to(self, accounts: Accounts, more_seconds: float = 0) -> Iterator[None]:
        """`more_seconds` stands for work outside the block, such as writing to the disk."""
        began, queued = thread_time(), self._post.bytes_queued
        try:
            yield
        finally:
            cost = thread_time() - began + (self._post.bytes_queued - queued) * SECONDS_PER_BYTE + more_seconds
            self._charge(accounts, min(cost, DEAREST_SECONDS))

    def _debt(self, account: Account) -> float:
        """Seconds until it can pay for more."""
        seconds = self._paid_until.get(account, 0) - account.ahead_seconds - self._clock.seconds()
        return seconds if seconds > OVERLOOKED_SECONDS else 0

    def _serve(self, account: Account) -> None:
        queue = self._queues[account]
        if not self._debt(account):
            accounts, action = queue.popleft()
            if any(map(self._debt, accounts)):
                self.when_paid(accounts, action)
            else:
                action()
        if queue:
            self._clock.callLater(self._debt(account), self._serve, account)
        else:
            del self._queues[account]

    def _charge(self, accounts: Accounts, seconds: float) -> None:
        now = self._clock.seconds()
        for account in accounts:
            self._paid_until[account] = max(self._paid_until.get(account, 0), now) + seconds / account.share
        if len(self._paid_until) > self._sweep_at:
            self._paid_until = {account: until for account, until in self._paid_until.items() if until > now}
            self._sweep_at = 2 * len(self._paid_until) + 1000
