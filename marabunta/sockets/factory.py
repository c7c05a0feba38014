"""Every WebSocket connection, and what their sessions share."""

from collections.abc import Collection
from typing import Any

from autobahn.twisted.websocket import WebSocketServerFactory
from twisted.internet.defer import Deferred

from marabunta.contest.referee import Referee
from marabunta.lobby.limits import Limits, Quota
from marabunta.lobby.lobby import Lobby
from marabunta.protocol.admin import Presence
from marabunta.protocol.signals import Goodbye
from marabunta.sockets.auth import Auth
from marabunta.sockets.connection import Connection
from marabunta.sockets.cpu_share import Budget
from marabunta.sockets.outbox import Outbox, Post
from marabunta.sockets.session import ClientSession
from marabunta.sockets.shared import Shared
from marabunta.sockets.troubles import Troubles

SHUTDOWN = Goodbye("Server shutdown", 1001)
FAREWELL_SECONDS = 0.5


class SocketFactory(WebSocketServerFactory):
    def __init__(
        self,
        reactor: Any,
        lobby: Lobby,
        referee: Referee,
        auth: Auth,
        limits: Limits,
        assists: bool,
        allowed_origins: Collection[str],
    ) -> None:
        super().__init__(reactor=reactor, server="Marabunta")
        self.setProtocolOptions(
            webStatus=False,  # Its status page is an open redirect.
            failByDrop=False,  # Say why, in a close frame.
            maxMessagePayloadSize=limits.message_bytes,
            allowNullOrigin=True,
            openHandshakeTimeout=0,  # The site and `Connection` keep these two timers.
            closeHandshakeTimeout=0,
        )
        self.lobby, self.referee, self.auth, self.limits = lobby, referee, auth, limits
        self._connection_class = Connection.with_options_of(self)
        self.post = Post(reactor)
        self.troubles = Troubles(lobby.registry.clock)
        budget = Budget(reactor, self.post, limits)
        self._shared = Shared(reactor, lobby, referee, auth, budget, self.troubles, assists, allowed_origins)
        self.connections: dict[Connection, ClientSession] = {}
        self.stalled: set[Connection] = set()
        """Those whose socket is full."""
        self.quota = Quota("connections", limits.connections, limits.connections_per_address)
        self.frozen = False
        self._all_gone: Deferred[None] | None = None
        auth.keys.on_change = self._check_keys

    def buildProtocol(self, peer: Any) -> Connection:
        connection: Connection = self._connection_class(self, address_of(peer))
        self.quota.add(connection.outbox.address)
        return connection

    def new_session(self, connection: Connection) -> ClientSession:
        session = self.connections[connection] = ClientSession(self._shared, connection)
        return session

    def forget(self, connection: Connection) -> None:
        del self.connections[connection]
        self.quota.remove(connection.outbox.address)
        if self._all_gone and not self.connections:
            self._all_gone.callback(None)

    def presences(self) -> list[Presence]:
        found: dict[str, Presence] = {}
        registry = self.lobby.registry
        for peer in (session.peer for session in self.connections.values() if session.is_playing):
            if name := peer.name:
                seat = registry.seat_of.get(name)
                presence = Presence(name, peer.address, 0, registry.place_of[seat].id if seat else None)
                found.setdefault(name, presence).connections += 1
        return sorted(found.values(), key=lambda presence: presence.name)

    def probe_games(self) -> None:
        """A cut cable closes no socket, so a tournament's game must be told. One pilot stands for a classic fleet."""
        for match in [] if self.frozen else list(self.lobby.registry.matches.values()):
            for seat in match.record.seats if match.record.label and not match.record.waiting else ():
                link = next(iter(match.links(seat).values()), None)
                if isinstance(link, Outbox) and isinstance(link.line, Connection):
                    match.note_reach(seat, link.line.probe())

    def freeze(self) -> None:
        """For a shutdown: from now on, nothing that a client does reaches a match."""
        self.frozen = self._shared.frozen = True

    async def say_goodbye(self) -> None:
        for connection in self.connections:
            connection.outbox.notify(SHUTDOWN)
        if self.connections:
            self._all_gone = Deferred()
            impatience = self.reactor.callLater(FAREWELL_SECONDS, self._drop_all)
            await self._all_gone
            if impatience.active():
                impatience.cancel()

    def _drop_all(self) -> None:
        for connection in list(self.connections):
            connection.transport.abortConnection()

    def _check_keys(self) -> None:
        for session in self.connections.values():
            session.check_keys()
        self.lobby.seats.drop_those_of_old_keys()


def address_of(peer: Any) -> str:
    """The same for a client over IPv4, whether or not the listener is on IPv6. A Unix socket's peer has none."""
    return str(getattr(peer, "host", "")).removeprefix("::ffff:")
