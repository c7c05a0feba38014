"""One WebSocket: it keeps a client to its share of time, messages and memory, and closes with the true reason."""

from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any, Protocol

from autobahn.websocket.types import ConnectionRequest
from twisted.internet.interfaces import IDelayedCall, IPushProducer
from zope.interface import implementer

from marabunta.lobby.limits import Limits
from marabunta.protocol.signals import Goodbye
from marabunta.sockets.liveness import is_silent, is_unreachable, keep_alive
from marabunta.sockets.outbox import Outbox, Post
from marabunta.sockets.tuning import LeanProtocol, direct_send

SHARE_SECONDS = 0.001
"""A client with more work than this waits for the reactor's next turn, after the ticks and the other clients."""
LINGER_SECONDS = 1
"""From our close frame to closing TCP, if the client hasn't by then. A stalled one gets five times that."""
IGNORED_BYTES = 2**22
READ_BYTES = 4096
"""From one client in one turn of the reactor: under a millisecond of parsing, however small its frames."""
LONG_HOLD_SECONDS = 0.1
"""The usual burst covers what piles up during a shorter wait."""
CATCH_UP_SECONDS = 5
"""What piled up during a delay of the server's has as long as the delay to arrive, and this much more."""
ORIGIN_HEADER = "marabunta-origin"
"""Where the site puts `Origin`, out of Autobahn's sight."""

BINARY = Goodbye("Binary frames are not accepted", 1003)
NOT_UTF8 = Goodbye("A text frame must be UTF-8", 1007)
FLOOD = Goodbye("Too many messages", 1008)
UNREAD = Goodbye("Too much output unread", 1006)
SILENT = Goodbye("No answer from the network", 1006)


class Conversation(Protocol):
    """What a connection passes its messages to."""

    def greet(self) -> None: ...

    def receive(self, text: bytes) -> None: ...

    def end(self, goodbye: Goodbye | None) -> None: ...


class Sockets(Protocol):
    """What a connection needs of its factory."""

    reactor: Any
    limits: Limits
    post: Post
    stalled: set["Connection"]
    frozen: bool

    def new_session(self, connection: "Connection") -> Conversation: ...

    def forget(self, connection: "Connection") -> None: ...


@implementer(IPushProducer)
class Connection(LeanProtocol):
    # Autobahn gives each instance a large dictionary. What every message needs is quicker to reach outside it.
    __slots__ = (
        *("_allowance", "_allowed_at", "_backlog", "_behind", "_burst", "_held", "_ignorable", "_inbox", "_rate"),
        *("_reactor", "_sockets", "outbox", "session"),
    )

    def __init__(self, sockets: Sockets, address: str) -> None:
        super().__init__()
        self._sockets, self._reactor, self._limits = sockets, sockets.reactor, sockets.limits
        self.outbox = Outbox(sockets.post, self, address)
        self.session = sockets.new_session(self)
        self._inbox: list[bytes | Goodbye] = []
        self.origin: str | None = None
        self.host = ""
        """Like `origin`, a header of the handshake."""
        self._held = self._behind = self._ended = False
        self._rate, self._burst = self._limits.messages_per_second, self._limits.burst
        self._allowance, self._allowed_at = float(self._burst), self._reactor.seconds()
        self._held_at = self._excused_until = self._owed = 0.0
        self._ignorable = 0
        """After a flood, how much more is thrown away unparsed. Closing on unread input could lose the reason."""
        self._backlog: bytearray | None = None
        """What the transport had no room for."""
        self._linger: IDelayedCall | None = None

    def onConnect(self, request: ConnectionRequest) -> None:
        self.origin, self.host = request.headers.get(ORIGIN_HEADER), request.headers.get("host", "")

    def onOpen(self) -> None:
        tcp = self.transport
        while hasattr(tcp, "transport"):  # Under TLS.
            tcp = tcp.transport
        tcp.bufferSize, self._tcp = READ_BYTES, tcp
        keep_alive(tcp.getHandle())
        self.registerProducer(self, True)
        self.session.greet()

    def dataReceived(self, data: bytes) -> None:
        if self._ignorable:
            self._ignorable -= len(data)
            if self._ignorable <= 0:
                self.transport.abortConnection()
            return
        self.parse(data)
        self._work()

    def count_frame(self) -> None:
        """Fragments and control frames count too."""
        now = self._reactor.seconds()  # This reading notices a stall, before any message that waited is handled.
        allowance = self._allowance + (now - self._allowed_at) * self._rate
        if allowance > self._burst:
            allowance = self._burst
        self._allowance, self._allowed_at = allowance - 1, now
        if allowance < 1:
            if self._owed > 0 and now < self._excused_until:
                self._allowance, self._owed = allowance, self._owed - 1
            else:
                self._ignorable = IGNORED_BYTES
                self.outbox.notify(FLOOD)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self._inbox.append(BINARY if isBinary else payload if payload.isascii() or _is_utf8(payload) else NOT_UTF8)

    def onPing(self, payload: bytes) -> None:
        self.outbox.pong(payload)

    def excuse(self, seconds: float) -> None:
        """The server has stalled for that long. What piled up meanwhile was sent at the client's own pace."""
        owed = self._owed if self.excused else 0
        self._owed = owed + seconds * self._rate
        self._excused_until = max(self._excused_until, self._reactor.seconds() + seconds + CATCH_UP_SECONDS)

    @property
    def excused(self) -> bool:
        """Whether a burst from this client may be the server's own doing."""
        return bool(self._reactor.seconds() < self._excused_until)

    def check_alive(self) -> None:
        if self.state != self.STATE_OPEN:
            return
        if is_silent(self._tcp.getHandle()):
            self._drop(SILENT)
        elif self.outbox.quiet:
            self.outbox.pong()  # It needs no answer, and a proxy sees that the connection is in use.
        self.outbox.quiet = True

    def probe(self) -> bool:
        """Whether its network answers. The pong gives TCP something to answer by the next time."""
        if self.state != self.STATE_OPEN or is_unreachable(self._tcp.getHandle()):
            return False
        self.outbox.pong()
        return True

    def hold(self) -> None:
        """Handle no more messages until `release`, so that answers keep the order of their requests."""
        self._held, self._held_at = True, self._reactor.seconds()

    def release(self, first: Callable[[], None] | None = None) -> None:
        if (waited := self._reactor.seconds() - self._held_at) > LONG_HOLD_SECONDS:
            self.excuse(waited)
        self._held = False
        if first:
            first()
        self._work()

    def _work(self) -> None:
        inbox, outbox = self._inbox, self.outbox
        deadline = monotonic() + SHARE_SECONDS if len(inbox) > 1 else 0
        while inbox and not self._held:
            text = inbox.pop(0)
            if outbox.goodbye or self._sockets.frozen:
                inbox.clear()
            elif isinstance(text, Goodbye):
                outbox.notify(text)
            else:
                self.session.receive(text)
            if inbox and monotonic() > deadline and not self._held:
                self.hold()
                self._reactor.callLater(0, self.release)
        if self.state == self.STATE_CLOSED:
            self._end_when_done()
        elif (behind := bool(inbox)) != self._behind:
            # While there is work left, the rest waits in the client's socket rather than in our memory.
            self._behind = behind
            (self.transport.pauseProducing if behind else self.transport.resumeProducing)()

    def transmit(self, data: bytes, goodbye: Goodbye | None) -> None:
        if self.state != self.STATE_OPEN:
            return
        if self._backlog is not None:
            self._backlog += data
            if self._is_too_far_behind(len(self._backlog)):
                self._drop(UNREAD)
                return
        else:
            self._write(data)
        if goodbye:
            self.resumeProducing()
            self.sendCloseFrame(goodbye.code, goodbye.reason.encode())

    def _write(self, data: bytes) -> None:
        if send := direct_send(self.transport):
            with suppress(OSError):  # Twisted meets the same error, and knows what it means.
                data = data[send(data) :]
        self.outbox.send = None if data else send
        self.transport.write(data)

    def _is_too_far_behind(self, unread: int) -> bool:
        """When many clients stall at once, each gets only its share of the memory."""
        share = self._limits.unread_bytes_in_all // len(self._sockets.stalled)
        return unread > min(self._limits.unread_bytes, share)

    def pauseProducing(self) -> None:
        self._backlog = self._backlog or bytearray()
        self._sockets.stalled.add(self)

    def resumeProducing(self) -> None:
        backlog = self._backlog
        self.stopProducing()
        if backlog and self.state == self.STATE_OPEN:
            self._write(bytes(backlog))

    def stopProducing(self) -> None:
        self._backlog = None
        self._sockets.stalled.discard(self)

    def sendCloseFrame(self, code: int | None = None, reasonUtf8: bytes | None = None, isReply: bool = False) -> None:
        """Autobahn calls this too: for a message that is too long, a broken frame, or the client's own close."""
        self.outbox.send = None
        super().sendCloseFrame(code, reasonUtf8, isReply)
        if not self._linger:
            self._linger = self._reactor.callLater(LINGER_SECONDS, self._stop_lingering)
        if not isReply:
            if self.failedByMe:  # What follows can't be parsed.
                self._ignorable = IGNORED_BYTES
            self._end(Goodbye((reasonUtf8 or b"").decode(), code or 1000))

    def dropConnection(self, abort: bool = False) -> None:
        self.outbox.send = None
        super().dropConnection(abort and not self.wasClean)  # A reset could cost the client what it has yet to read.

    def onClose(self, wasClean: bool, code: int | None, reason: Any) -> None:
        if self._linger and self._linger.active():
            self._linger.cancel()
        self.stopProducing()
        self._end_when_done()
        self._sockets.forget(self)

    def _drop(self, why: Goodbye) -> None:
        self._end(why)
        self.dropConnection(abort=True)

    def _stop_lingering(self) -> None:
        self.dropConnection()
        self._linger = self._reactor.callLater(4 * LINGER_SECONDS, self.transport.abortConnection)

    def _end_when_done(self) -> None:
        """What a client sent before it hung up still counts."""
        if not self._held:
            self._end(None)

    def _end(self, goodbye: Goodbye | None) -> None:
        if not self._ended:
            self._ended = True
            self.outbox.goodbye = self.outbox.goodbye or goodbye or Goodbye("")
            self.session.end(goodbye)


def _is_utf8(payload: bytes) -> bool:
    try:
        payload.decode()
    except UnicodeDecodeError:
        return False
    return True
