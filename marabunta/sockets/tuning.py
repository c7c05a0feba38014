"""Short cuts through Twisted and Autobahn. In small battles, the transport is most of the cost.

All that leans on their inner workings for speed is here.
Autobahn still does the handshake, the parsing and the closing.
"""

import time
from collections.abc import Callable, Sized
from inspect import isfunction
from typing import Any

from autobahn.twisted.websocket import WebSocketServerProtocol
from autobahn.websocket.xormasker import create_xor_masker  # type: ignore[attr-defined]
from twisted.internet import tcp
from twisted.python import log

POLL_GAP_SECONDS = 0.005
CROWD = 48
"""Sockets. With fewer, messages are too far apart to be gathered, and waiting would only add delay."""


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

    def parse(self, data: bytes) -> None:
        self.data += data
        self.consumeData()

    def onFrameBegin(self) -> None:
        """Autobahn has read and checked the header. Nearly always, the frame is a whole message, and all here."""
        frame, data = self.current_frame, self.data
        length = frame.length
        whole = frame.fin and frame.opcode == self.MESSAGE_TYPE_TEXT and length <= len(data)
        if whole and length <= self.maxMessagePayloadSize and not self.failedByMe:
            self.current_frame, self.data = None, data[length:]
            # At this size, one integer XOR is several times quicker than setting up the native masker.
            mask = int.from_bytes((frame.mask * (length // 4 + 1))[:length])
            self.onMessage((int.from_bytes(data[:length]) ^ mask).to_bytes(length), False)
            return
        if frame.mask:
            self.current_frame_masker = create_xor_masker(frame.mask, length)
        super().onFrameBegin()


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


def pace_polls(reactor: Any, sockets: Sized, stalled: Sized) -> None:
    """Wait a moment between polls, so that one wakening serves several sockets.

    No timer is made late, and nothing that is being written, other than to the `stalled`, who aren't reading.
    """
    poll, writing = reactor.doIteration, reactor._writes

    def wait_then_poll(timeout: float | None) -> None:
        if timeout and len(sockets) >= CROWD and len(writing) <= len(stalled):
            pause = min(timeout, POLL_GAP_SECONDS)
            time.sleep(pause)
            timeout -= pause
        poll(timeout)

    reactor.doIteration = wait_then_poll
