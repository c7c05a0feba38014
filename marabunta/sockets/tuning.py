"""Short cuts through Twisted and Autobahn. In small battles, the transport is most of the cost.

All that leans on their inner workings for speed is here.
Autobahn still does the handshake, the closing, and the parsing of all but the plainest frames.
"""

import select
import time
from collections.abc import Callable, Sized
from inspect import isfunction
from typing import Any

from autobahn.twisted.websocket import WebSocketServerProtocol
from autobahn.websocket.xormasker import create_xor_masker  # type: ignore[attr-defined]
from twisted.internet import tcp
from twisted.logger import Logger

from marabunta.sockets.frames import FINAL_TEXT
from marabunta.sockets.outbox import Post

POLL_PERIOD_SECONDS = 0.01
CROWD = 48
"""Sockets. With fewer, messages are too far apart to be gathered, and waiting would only add delay."""
MASKED = 0x80
OPEN = WebSocketServerProtocol.STATE_OPEN
log = Logger()


class LeanProtocol(WebSocketServerProtocol):
    """Skips the debug formatting and the layers of callbacks that Autobahn has for each connection, read and frame."""

    __slots__ = ("_perMessageCompress", "current_frame", "data", "failedByMe", "inside_message", "state")
    CONFIG_ATTRS: list[str] = []
    transport: Any
    current_frame: Any
    maxMessagePayloadSize: int

    @classmethod
    def with_options_of(cls, factory: Any) -> Any:
        """A subclass that has the factory's options, so that no connection needs a copy of each."""
        options = {option: getattr(factory, option) for option in WebSocketServerProtocol.CONFIG_ATTRS}
        # `onFrameBegin` unmasks, and `Connection` checks the UTF-8 of a whole message.
        options |= {"factory": factory, "applyMask": False, "utf8validateIncoming": False}
        options |= {option: staticmethod(value) for option, value in options.items() if isfunction(value)}
        return type(cls.__name__, (cls,), options)

    def count_frame(self) -> None:
        """Called as each frame begins."""

    def parse(self, data: bytes) -> None:
        """Nearly always, a read holds whole short messages and nothing else. Autobahn gets all the rest."""
        if self.state == OPEN and not (self.data or self.current_frame or self.inside_message or self.failedByMe):
            while len(data) > 6 and data[0] == FINAL_TEXT and 0 <= (length := data[1] - MASKED) < 126:
                if len(data) < 6 + length:
                    break
                self.count_frame()
                self.onMessage(_unmasked(data[2:6], data[6 : 6 + length]), False)
                data = data[6 + length :]
        if data:
            self.data += data
            self.consumeData()

    def onFrameBegin(self) -> None:
        """Autobahn has read and checked the header. Most often the frame is a whole message, and all here."""
        self.count_frame()
        frame, data = self.current_frame, self.data
        length = frame.length
        whole = frame.fin and frame.opcode == self.MESSAGE_TYPE_TEXT and length <= len(data)
        if whole and length <= self.maxMessagePayloadSize and not self.failedByMe:
            self.current_frame, self.data = None, data[length:]
            self.onMessage(_unmasked(frame.mask, data[:length]), False)
            return
        if frame.mask:
            self.current_frame_masker = create_xor_masker(frame.mask, length)
        super().onFrameBegin()


def _unmasked(mask: bytes, payload: bytes) -> bytes:
    """At this size, one integer XOR is several times quicker than setting up the native masker."""
    length = len(payload)
    return (int.from_bytes(payload) ^ int.from_bytes((mask * (length // 4 + 1))[:length])).to_bytes(length)


def direct_send(transport: Any) -> Callable[[bytes], int] | None:
    """The socket's `send`, if it may be used now. It saves asking the reactor to call back when there is room."""
    plain = isinstance(transport, tcp.Server) and not transport.TLS and transport.connected
    return transport.socket.send if plain and not (transport.dataBuffer or transport._tempDataLen) else None


def tune_polls(reactor: Any, post: Post, sockets: Sized, stalled: Sized) -> None:
    """Send what is due before each poll. In a crowd, wake once a period, so that one wakening serves many sockets.

    There is no wait while work is due at once, or while anything is being written to a client that reads.
    """
    poll, writing, woke_at = _lean_poll(reactor), reactor._writes, time.monotonic()

    def flush_then_poll(timeout: float | None) -> None:
        nonlocal woke_at
        if post.due:
            post.flush()
            # Sending may have closed a connection, with all that follows from that.
            timeout = 0 if post.due else timeout and reactor.timeout()
        if timeout and len(sockets) >= CROWD and len(writing) <= len(stalled):
            if (pause := woke_at + POLL_PERIOD_SECONDS - time.monotonic()) > 0:
                time.sleep(pause)
                timeout = max(timeout - pause, 0)
            woke_at = time.monotonic()
        poll(timeout)

    reactor.doIteration, post.flushed_by_reactor = flush_then_poll, True


def _lean_poll(reactor: Any) -> Callable[[float | None], None]:
    """Twisted's, without the prefix that it builds for its old log, and the checks that a plain read doesn't need."""
    if type(reactor).__name__ != "EPollReactor":
        return reactor.doIteration  # type: ignore[no-any-return]
    wait, selectables = reactor._poller.poll, reactor._selectables

    def poll(timeout: float | None) -> None:
        for descriptor, event in wait(timeout):
            if (selectable := selectables.get(descriptor)) is None:
                continue
            if event != select.EPOLLIN:
                reactor._doReadOrWrite(selectable, descriptor, event)
                continue
            try:
                ended = selectable.doRead()
            except Exception as fault:
                ended = fault
                log.failure("A connection met a fault in the server")
            if ended:
                reactor._disconnectSelectable(selectable, ended, True)

    return poll
