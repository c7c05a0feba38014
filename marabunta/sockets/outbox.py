"""What waits to go to each connection. All that one turn of the reactor produces leaves in one write."""

from collections.abc import Callable
from typing import Any, Protocol

from twisted.internet.interfaces import IReactorTime
from zope.interface import implementer

from marabunta.interfaces import INotificationSink
from marabunta.protocol.classic_wording import in_classic_words
from marabunta.protocol.signals import Goodbye, Scanned, Signal
from marabunta.sockets.frames import frame, pong_frame, scan_frames


class Transmitter(Protocol):
    def transmit(self, data: bytes, goodbye: Goodbye | None) -> None: ...


class Post:
    """Shared by all outboxes."""

    def __init__(self, reactor: IReactorTime) -> None:
        self.reactor = reactor
        self.due: list[Outbox] = []
        self.flushed_by_reactor = False
        """Whether `flush` is called before each poll, so that it needs no timer."""
        # A message goes to all its hearers in a row, so remembering the last one is enough to encode each once.
        self.last_message: object = None
        self.last_frame = b""
        self.bytes_queued = 0
        """Since the start. Its rise across a request is the output that the request caused."""

    def plan_flush(self) -> None:
        if not self.flushed_by_reactor:
            self.reactor.callLater(0, self.flush)

    def flush(self) -> None:
        due, self.due = self.due, []
        for outbox in due:
            data, outbox.frames, outbox.quiet = b"".join(outbox.frames), [], False
            if send := outbox.send:
                try:  # noqa: SIM105 - contextlib.suppress would cost a tenth of the write.
                    data = data[send(data) :]
                except OSError:  # The line meets the same error.
                    pass
            if data or outbox.goodbye:
                outbox.line.transmit(data, outbox.goodbye)


@implementer(INotificationSink)
class Outbox:
    def __init__(self, post: Post, line: Transmitter, address: str) -> None:
        self._post, self.line, self.address = post, line, address
        self.frames: list[bytes] = []
        self.send: Callable[[bytes], int] | None = None
        """The socket's own, while nothing waits in Twisted's buffer. What it doesn't take goes to the line."""
        self.quiet = False
        """Whether nothing has been sent since this was set."""
        self.goodbye: Goodbye | None = None
        """Nothing is sent after it."""

    def notify(self, message: Any) -> None:
        post = self._post
        if self.goodbye:
            return
        if message is post.last_message:
            data = post.last_frame
        elif isinstance(message, Signal):
            data = self._express(message)
            if not data and message is not self.goodbye:
                return
        else:
            data = post.last_frame = frame(message)
            post.last_message = message
        if not self.frames:
            if not post.due:
                post.plan_flush()
            post.due.append(self)
        self.frames.append(data)
        post.bytes_queued += len(data)

    def pong(self, payload: bytes = b"") -> None:
        """The control frame. It is output like any other, and counts as unread like any other."""
        post = self._post
        post.last_message = post.last_frame = pong_frame(payload)
        self.notify(post.last_message)

    def _express(self, signal: Signal) -> bytes:
        if isinstance(signal, Scanned):
            return scan_frames(signal)
        if isinstance(signal, Goodbye):
            self.goodbye = signal
        else:
            for message in in_classic_words(signal):
                self.notify(message)
        return b""
