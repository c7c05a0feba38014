"""Short cuts through Twisted and Autobahn. In small battles, the transport is most of the cost.

All that leans on their inner workings is here. Autobahn still does the handshake, the parsing and the closing.
"""

import time
from collections.abc import Callable
from typing import Any

from autobahn.twisted.websocket import WebSocketServerProtocol
from twisted.internet import tcp

POLL_GAP_SECONDS = 0.002
CROWD = 48
"""Sockets. With fewer, messages are too far apart to be gathered, and waiting would only add delay."""


class LeanProtocol(WebSocketServerProtocol):
    """Skips the debug formatting and the event dispatch that Autobahn does for each connection, read and message."""

    CONFIG_ATTRS: list[str] = []
    transport: Any

    @classmethod
    def built_for(cls, factory: Any, *args: Any) -> Any:
        protocol = cls(*args)
        protocol.factory = factory
        for option in WebSocketServerProtocol.CONFIG_ATTRS:
            setattr(protocol, option, getattr(factory, option))
        return protocol

    def parse(self, data: bytes) -> None:
        self.data += data
        self.consumeData()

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
