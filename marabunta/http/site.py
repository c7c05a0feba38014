"""The HTTP server's own limits, and the hand-over of `/ws` to Autobahn."""

import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote_to_bytes

from autobahn.twisted.resource import WebSocketResource
from twisted.internet.task import LoopingCall
from twisted.logger import Logger, LogPublisher
from twisted.web import http, server
from twisted.web.resource import IResource

from marabunta.http.routes import status_of
from marabunta.http.turns import RequestQueues
from marabunta.http.uploads import Uploads
from marabunta.lobby.limits import Quota
from marabunta.protocol.api import Problem
from marabunta.protocol.codec import encode
from marabunta.protocol.values import Refusal
from marabunta.sockets.connection import ORIGIN_HEADER
from marabunta.sockets.factory import SocketFactory, address_of
from marabunta.sockets.liveness import visits

SMALL_BODY_BYTES = 2**16
UPLOAD_SECONDS = 120
"""For a body that `Site.body_limit` allows."""
LINGER_SECONDS = 0.5
JSON_BYTES_PER_SECOND = 25e6
"""What it costs to read an answer from the database and encode it, which happens outside the request's turn."""
HOST = re.compile(rb"(?:(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|\[[0-9a-fA-F:.]+(?:%[\w.%-]+)?\])(?::\d{0,5})?")


class Channel(http.HTTPChannel):
    """A connection until it becomes a WebSocket, if it ever does."""

    site: "Site"
    abortTimeout = 2
    refused = False
    _patient_until = 0.0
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

    def take_unread(self) -> bytes:
        """What came after the request."""
        return b"".join([*self._dataBuffer, self.clearLineBuffer()])

    def refuse(self, status: HTTPStatus, refusal: Refusal, patience: float = 0) -> None:
        """Answer and close. The rest of the request is thrown away, for up to `patience` seconds while it flows."""
        if self.refused:
            return
        self.refused, self._patient_until = True, self.site.reactor.seconds() + patience
        self.site.sockets.troubles.closed(None, self.address, refusal.code, refusal.message)
        body = encode(Problem(refusal.code, refusal.message))
        head = f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Type: application/json\r\nConnection: close\r\n"
        self.write(f"{head}Access-Control-Allow-Origin: *\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
        self.lineReceived = self.rawDataReceived = self.allContentReceived = self._send100Continue = _ignore  # type: ignore
        self.dataReceived = self._discard  # type: ignore[method-assign]
        self.setTimeout(LINGER_SECONDS)

    def _discard(self, data: bytes) -> None:
        """Closing on input that is unread could lose the answer, and most clients send all before they read."""
        if self.site.reactor.seconds() < self._patient_until and not self.transport.disconnecting:  # type: ignore[union-attr]
            self.setTimeout(LINGER_SECONDS)


class SiteRequest(server.Request):
    channel: Channel
    _received = 0

    def process(self) -> None:
        site, queue = self.channel.site, (self.channel.address, self.is_upgrade)
        self._site, self.channel._savedTimeOut = site, site.timeOut  # An upload's time is not the next request's.
        if (host := self.getHeader(b"host")) and not HOST.fullmatch(host):
            self.channel.refuse(HTTPStatus.BAD_REQUEST, Refusal("invalid_request", "the Host header names no host"))
            return
        if re.match(rb"/healthz|/api/(?!admin/)", self.path):
            self.setHeader("Access-Control-Allow-Origin", "*")  # Contestants write browser apps.
        site.turns.add(queue, serve := super().process)
        self.notifyFinish().addErrback(lambda _: site.turns.remove(queue, serve))

    def finish(self) -> None:
        if self.responseHeaders.getRawHeaders(b"content-type") == [b"application/json"]:
            self._site.turns.charge(self.sentLength / JSON_BYTES_PER_SECOND)
        if self.channel:
            self._site.end_upload(self.channel)
        super().finish()

    @property
    def is_upgrade(self) -> bool:
        return self.path in (b"/ws", b"/ws/") and bool(self.getHeader(b"upgrade"))

    def gotLength(self, length: int | None) -> None:
        super().gotLength(0)  # In memory.
        channel, site = self.channel, self.channel.site
        self._limit = site.sockets.limits.request_bytes
        if length is not None and length <= min(SMALL_BODY_BYTES, self._limit):
            return
        try:
            larger = site.body_limit(channel._path, key := self.getHeader(b"authorization"))
        except Refusal as refusal:
            channel.refuse(status_of(refusal), refusal, UPLOAD_SECONDS)
            return
        if larger:
            self._limit = larger
            channel.setTimeout(UPLOAD_SECONDS)
        if self._check_size(length or 0):
            site.uploads[bool(larger)].add(channel._networkProducer, key if larger else channel.address)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        if self._check_size(self._received):
            super().handleContentChunk(data)

    def _check_size(self, size: int) -> bool:
        if size > self._limit:
            refusal = Refusal("too_large", f"a request's body has at most {self._limit} bytes")
            self.channel.refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, refusal, UPLOAD_SECONDS)
        return size <= self._limit


class Site(server.Site):
    noisy = False

    def __init__(self, pages: IResource, sockets: SocketFactory) -> None:
        limits = sockets.limits
        super().__init__(
            pages, SiteRequest, timeout=limits.handshake_seconds, reactor=sockets.reactor, parsePOSTFormSubmission=False
        )
        self.sockets = sockets
        self.channels: dict[Channel, None] = {}
        """Oldest first."""
        self.body_limit: Callable[[bytes, bytes | None], int | None] = lambda uri, authorization: None
        """For a large body: its own limit in place of `request_bytes`, if it has one. It may raise `Refusal`."""
        self.turns = RequestQueues(sockets.reactor)
        self.uploads = {False: Uploads(), True: Uploads()}
        """By whether `body_limit` allowed them, so that strangers can't take the places of those who have a key."""
        self._quota = Quota("handshakes", limits.handshakes, limits.handshakes_per_address)
        self._upgrade = Upgrade(sockets)
        self._visits = visits(sockets.reactor, sockets.connections)
        self._probes = LoopingCall(sockets.probe_games)
        self._probes.clock = sockets.reactor

    def startFactory(self) -> None:
        super().startFactory()
        self._visits.start(1, now=False)
        self._probes.start(1, now=False)

    def stopFactory(self) -> None:
        self._visits.stop()
        self._probes.stop()
        super().stopFactory()

    def acceptableProtocols(self) -> list[bytes]:
        """Twisted would offer HTTP/2 wherever `h2` is installed, and `Channel` does not speak it."""
        return [b"http/1.1"]

    def buildProtocol(self, addr: Any) -> Channel:  # type: ignore[override]
        channel = Channel()
        channel.factory = channel.site = self
        channel.requestFactory, channel.timeOut, channel.callLater = SiteRequest, self.timeOut, self.reactor.callLater  # type: ignore
        return channel

    def getResourceFor(self, request: Any) -> Any:
        if request.is_upgrade:
            return self._upgrade
        if not unquote_to_bytes(request.path).isascii():  # No route is, and Klein takes bad UTF-8 for its own fault.
            request.postpath = [b"no such page"]
        return super().getResourceFor(request)

    def log(self, request: Any) -> None:
        """There is no access log: it would drown the events that matter."""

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

    def end_upload(self, channel: Channel) -> None:
        for uploads in self.uploads.values():
            uploads.remove(channel._networkProducer)

    def release(self, channel: Channel) -> None:
        self.end_upload(channel)
        if channel in self.channels:
            del self.channels[channel]
            self._quota.remove(channel.address)


class Upgrade(WebSocketResource):
    def render(self, request: Any) -> Any:
        channel, headers = request.channel, request.requestHeaders
        if channel.transport.disconnecting:  # It was dropped while it waited for its turn.
            return server.NOT_DONE_YET
        try:
            channel.site.sockets.quota.check(channel.address)
        except Refusal as refusal:
            channel.refuse(HTTPStatus.SERVICE_UNAVAILABLE, refusal)
            return server.NOT_DONE_YET
        channel.site.release(channel)
        channel.transport.unregisterProducer()
        # The session judges the origin, and says why. Autobahn would refuse one that it can't parse.
        headers.removeHeader(ORIGIN_HEADER)
        for origin in headers.getRawHeaders(b"origin", ()):
            headers.addRawHeader(ORIGIN_HEADER, origin)
        headers.removeHeader(b"origin")
        early = channel.take_unread()  # Frames that came on the heels of the handshake.
        answer = super().render(request)
        # The request never finishes. Left to the collector, a crowd's handshakes would make it pause for long.
        channel.requests.clear()
        request.notifications.clear()
        if early:
            next(reversed(channel.site.sockets.connections)).dataReceived(early)
        return answer


def _ignore(*_: object) -> None:
    pass
