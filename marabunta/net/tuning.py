"""Short cuts through Twisted and Autobahn. In small battles, the transport is most of the cost.

All that leans on their inner workings for speed is here.
Autobahn still does the handshake, the parsing and the closing.
"""

import time
from collections.abc import Callable
from typing import Any

from autobahn.twisted.websocket import WebSocketServerProtocol
from twisted.internet import tcp
from twisted.python import log

POLL_GAP_SECONDS = 0.002
CROWD = 48
"""Sockets. With fewer, messages are too far apart to be gathered, and waiting would only add delay."""


class Unmasker:
    """For short frames, one integer XOR is several times quicker than setting up Autobahn's native masker."""

    __slots__ = ("_done", "_mask")

    def __init__(self, mask: bytes) -> None:
        self._mask, self._done = mask, 0

    def pointer(self) -> int:
        return self._done

    def process(self, data: bytes) -> bytes:
        length, skip = len(data), self._done % 4
        self._done += length
        key = (self._mask * (length // 4 + 2))[skip : skip + length]
        return (int.from_bytes(data) ^ int.from_bytes(key)).to_bytes(length)


class LeanProtocol(WebSocketServerProtocol):
    """Skips the debug formatting and the event dispatch that Autobahn does for each connection, read and message."""

    CONFIG_ATTRS: list[str] = []
    transport: Any

    @classmethod
    def built_for(cls, factory: Any, *args: Any) -> Any:
        protocol: Any = cls(*args)
        protocol.factory = factory
        for option in WebSocketServerProtocol.CONFIG_ATTRS:
            setattr(protocol, option, getattr(factory, option))
        protocol.applyMask = False
        protocol.utf8validateIncoming = False  # The JSON decoder does it.
        return protocol

    def parse(self, data: bytes) -> None:
        self.data += data
        self.consumeData()

    def onFrameBegin(self) -> None:
        frame: Any = self.current_frame
        if frame.mask:
            self.current_frame_masker: Any = Unmasker(frame.mask)
        super().onFrameBegin()

    def onMessageEnd(self) -> None:
        if not self.failedByMe:
            self.onMessage(b"".join(self.message_data), self.message_is_binary)


def eager_writer(transport: Any) -> Callable[[bytes], None]:
    """A `write` that tries the socket at once, instead of asking the reactor to call back when it is writable."""
    write: Callable[[bytes], None] = transport.write
    if not isinstance(transport, tcp.Server) or transport.TLS:
        return write
    send = transport.socket.send

    def write_eagerly(data: bytes) -> None:
        if not (transport.dataBuffer or transport._tempDataLen):
            try:  # noqa: SIM105 - contextlib.suppress would cost a tenth of the write.
                data = data[send(data) :]
            except OSError:  # Twisted meets the same error, and knows what it means.
                pass
        if data:
            write(data)

    return write_eagerly


def skip_log_contexts() -> None:
    """The reactor builds a prefix for its old log around every read. Our log lines have no use for it."""
    log.callWithLogger = lambda source, call, *args: call(*args)


def pace_polls(reactor: Any, sockets: Callable[[], int]) -> None:
    """Wait a moment between polls, so that one wakening serves several sockets. No timer is made late."""
    poll = reactor.doIteration

    def wait_then_poll(timeout: float | None) -> None:
        if timeout and sockets() >= CROWD:
            pause = min(timeout, POLL_GAP_SECONDS)
            time.sleep(pause)
            timeout -= pause
        poll(timeout)

    reactor.doIteration = wait_then_poll
