"""What the two protocols stand on: the server's parts, and the client at the other end of one connection."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import count
from typing import Any

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from marabunta.contest.referee import Referee
from marabunta.lobby.lobby import Lobby
from marabunta.lobby.logins import Caller
from marabunta.lobby.registry import Place
from marabunta.match.engine import Match
from marabunta.protocol.classic import InvalidMsg
from marabunta.protocol.codec import InvalidJson
from marabunta.protocol.values import InvalidMessage
from marabunta.sockets.auth import Auth
from marabunta.sockets.closing import Dismissal
from marabunta.sockets.connection import Connection
from marabunta.sockets.cpu_share import Accounts, Budget
from marabunta.sockets.troubles import Troubles

_numbers = count()
log = Logger()


@dataclass
class Shared:
    reactor: Any
    lobby: Lobby
    referee: Referee
    auth: Auth
    budget: Budget
    troubles: Troubles
    assists: bool
    allowed_origins: Collection[str]
    frozen: bool = False
    """For a shutdown: from now on, nothing that a client does reaches a match."""


class Peer:
    """While it waits for anything, its later messages wait too, so that answers keep the order of their requests."""

    def __init__(self, shared: Shared, connection: Connection) -> None:
        self.shared, self._connection, self._number = shared, connection, next(_numbers)
        self.outbox, self.address = connection.outbox, connection.outbox.address
        self.name: str | None = None
        """The team that it last spoke for, or tried to."""
        self.team: str | None = None
        """The last team that it was let in as, which pays for its requests."""
        self.dismissed_for = ""

    @property
    def caller(self) -> Caller:
        return Caller(self.outbox, self.address, self.shared.auth.keys.needed)

    @property
    def is_over_budget(self) -> bool:
        return self.shared.budget.must_wait(self._accounts)

    def charged(self, more_seconds: float = 0) -> AbstractContextManager[None]:
        return self.shared.budget.charged_to(self._accounts, more_seconds)

    def within_budget(self, more_seconds: float, action: Callable[..., None], *args: object) -> None:
        def act() -> None:
            with self.charged(more_seconds):
                action(*args)

        if self.is_over_budget:
            self._connection.hold()
            self.shared.budget.when_paid(self._accounts, lambda: self._go_on(act))
        else:
            act()

    def after_news_of(self, place: Place | None, action: Callable[..., None], *args: object) -> None:
        """Act once all that the match is holding back for a save has been told."""
        if isinstance(place, Match) and place.saving:

            def try_again(_: None) -> None:
                with self.charged():
                    self.after_news_of(place, action, *args)

            self.after(place.news_told(), try_again)
        else:
            action(*args)

    def after(self, outcome: Deferred[Any], action: Callable[[Any], None]) -> None:
        if outcome.called:
            outcome.addCallback(lambda value: self.guarded(action, value))
        else:
            self._connection.hold()
            outcome.addCallback(lambda value: self.shared.reactor.callLater(0, self._go_on, action, value))

    def guarded(self, action: Callable[..., None], *args: object) -> None:
        try:
            action(*args)
        except InvalidJson as fault:
            self.dismiss(Dismissal("Invalid JSON", str(fault)))
        except InvalidMessage as fault:
            self.outbox.notify(InvalidMsg([str(fault)]))
            self.dismiss(Dismissal("Invalid message", str(fault)))
        except Dismissal as dismissal:
            self.dismiss(dismissal)
        except Exception:
            log.failure("A message from {address} met a fault in the server", address=self.address)
            self.dismiss(Dismissal("Server fault", code=1011))

    def dismiss(self, dismissal: Dismissal) -> None:
        self.dismissed_for = dismissal.detail
        self.outbox.notify(dismissal.goodbye)

    @property
    def _accounts(self) -> Accounts:
        return self.shared.budget.accounts(self._number, self.address, self.team, self.shared.auth.keys.needed)

    def _go_on(self, action: Callable[..., None], *args: object) -> None:
        stale = self.outbox.goodbye or self.shared.frozen
        self._connection.release(None if stale else lambda: self.guarded(action, *args))
