"""The HTTP server's own limits, and the hand-over of `/ws` to Autobahn."""

import socket
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote_to_bytes

from autobahn.twisted.resource import WebSocketResource
from twisted.internet.defer import DeferredLock
from twisted.internet.task import deferLater
from twisted.logger import Logger, LogPublisher
from twisted.web import http, server
from twisted.web.resource import IResource

from marabunta.lobby.limits import Quota
from marabunta.protocol.api import Problem
from marabunta.protocol.codec import encode
from marabunta.protocol.values import Refusal
from marabunta.sockets.factory import SocketFactory, address_of

READ_BYTES = 4096
"""From one client in one turn of the reactor: under a millisecond of parsing, however small its frames."""
# A bot that is stopped at a breakpoint answers no WebSocket ping, but its kernel answers these.
KEEPALIVE = {"TCP_KEEPIDLE": 20, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 4}


class Channel(http.HTTPChannel):
    """A connection until it becomes a WebSocket, if it ever does."""

    site: "Site"
    abortTimeout = 2
    _log = Logger(observer=LogPublisher())  # To nowhere: each idle connection of a browser would get a line.

    def connectionMade(self) -> None:
        super().connectionMade()
        self.address = address_of(self.getPeer())
        self.site.admit(self)

    def resetTimeout(self) -> None:
        """The time allowed is for a whole request, however slowly it drips in."""

    def checkPersistence(self, request: Any, version: bytes) -> bool:
        """Pipelined requests go unanswered: one packet of them could ask for more than memory holds."""
        return not self._buffer and bool(super().checkPersistence(request, version))

    def connectionLost(self, reason: Any = None) -> None:
        self.site.release(self)
        super().connectionLost(reason)

    def refuse(self, status: HTTPStatus, refusal: Refusal) -> None:
        """Answer and close, without reading the rest of the request."""
        self.site.sockets.troubles.closed(None, self.address, refusal.code, refusal.message)
        body = encode(Problem(refusal.code, refusal.message))
        head = f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Type: application/json\r\nConnection: close\r\n"
        self.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        self.dataReceived = self.lineReceived = self.rawDataReceived = self.allContentReceived = _ignore  # type: ignore
        self.setTimeout(0.25)  # Closing at once, on input that is unread, could lose the answer.


class Request(server.Request):
    channel: Channel
    _received = 0

    def process(self) -> None:
        if self.is_upgrade:
            super().process()
        else:
            self.channel.site.in_turn(super().process, self)

    @property
    def is_upgrade(self) -> bool:
        return self.path in (b"/ws", b"/ws/") and bool(self.getHeader(b"upgrade"))

    def gotLength(self, length: int | None) -> None:
        self._check_size(length or 0)
        super().gotLength(0)  # In memory.

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        if self._check_size(self._received):
            super().handleContentChunk(data)

    def _check_size(self, size: int) -> bool:
        limit = self.channel.site.sockets.limits.request_bytes
        if size > limit and self.channel.dataReceived is not _ignore:
            refusal = Refusal("too_large", f"a request's body has at most {limit} bytes")
            self.channel.refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, refusal)
        return size <= limit


class Site(server.Site):
    noisy = False

    def __init__(self, pages: IResource, sockets: SocketFactory) -> None:
        limits = sockets.limits
        super().__init__(
            pages, Request, timeout=limits.handshake_seconds, reactor=sockets.reactor, parsePOSTFormSubmission=False
        )
        self.sockets = sockets
        self.channels: dict[Channel, None] = {}
        """Oldest first."""
        self._quota = Quota("handshakes", limits.handshakes, limits.handshakes_per_address)
        self._turns = DeferredLock()
        self._upgrade = Upgrade(sockets)

    def buildProtocol(self, addr: Any) -> Channel:  # type: ignore[override]
        channel = Channel()
        channel.factory = channel.site = self
        channel.requestFactory, channel.timeOut, channel.callLater = Request, self.timeOut, self.reactor.callLater  # type: ignore
        return channel

    def getResourceFor(self, request: Any) -> Any:
        if request.is_upgrade:
            return self._upgrade
        if not unquote_to_bytes(request.path).isascii():  # No route is, and Klein takes bad UTF-8 for its own fault.
            request.postpath = [b"no such page"]
        return super().getResourceFor(request)

    def log(self, request: Any) -> None:
        """There is no access log: it would drown the events that matter."""

    def in_turn(self, serve: Callable[[], None], request: Request) -> None:
        """One request for each turn of the reactor, so that a crowd of them never keeps a tick waiting."""

        def serve_if_still_wanted() -> None:
            if request.channel:
                serve()

        self._turns.run(deferLater, self.reactor, 0, serve_if_still_wanted)

    def admit(self, channel: Channel) -> None:
        # The oldest makes room, so that clients that stall can't keep the others out.
        if len(self.channels) >= self.sockets.limits.handshakes:
            oldest = next(iter(self.channels))
            self.release(oldest)
            oldest.forceAbortClient()
        try:
            self._quota.check(channel.address)
        except Refusal as refusal:
            channel.refuse(HTTPStatus.SERVICE_UNAVAILABLE, refusal)
        self.channels[channel] = None
        self._quota.add(channel.address)

    def release(self, channel: Channel) -> None:
        if channel in self.channels:
            del self.channels[channel]
            self._quota.remove(channel.address)


class Upgrade(WebSocketResource):
    def render(self, request: Any) -> Any:
        channel, transport = request.channel, request.channel.transport
        try:
            channel.site.sockets.quota.check(channel.address)
        except Refusal as refusal:
            channel.refuse(HTTPStatus.SERVICE_UNAVAILABLE, refusal)
            return server.NOT_DONE_YET
        channel.site.release(channel)
        transport.unregisterProducer()
        while hasattr(transport, "transport"):  # Under TLS.
            transport = transport.transport
        transport.bufferSize = READ_BYTES
        _keep_alive(transport.getHandle())
        request.requestHeaders.removeHeader(b"origin")  # Any is welcome, even one that Autobahn can't parse.
        early = channel.clearLineBuffer()  # Frames that came in the same segment as the handshake.
        answer = super().render(request)
        if early:
            next(reversed(channel.site.sockets.connections)).dataReceived(early)
        return answer


def _keep_alive(handle: socket.socket) -> None:
    if handle.family != socket.AF_UNIX:
        handle.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option in filter(lambda option: hasattr(socket, option), KEEPALIVE):
            handle.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), KEEPALIVE[option])


def _ignore(*_: object) -> None:
    pass
