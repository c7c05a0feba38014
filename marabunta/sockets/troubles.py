"""Why each team was last refused or closed, for the organiser who is asked "why can't we connect?"."""

from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from marabunta.protocol.admin import Trouble
from marabunta.wall_time import wall_time

REMEMBERED = 2000
log = Logger()


class Troubles:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self.on_refusal: Callable[[str], None] = lambda code: None
        self.latest: dict[str, Trouble] = {}
        """Oldest first."""

    def note(self, name: str | None, code: str, reason: str, detail: str = "") -> None:
        """`code` is one of ours, and never a client's text: it labels a metric."""
        self.on_refusal(code)
        if name:
            self.latest.pop(name, None)
            self.latest[name] = Trouble(name, f"{reason} ({detail})" if detail else reason, wall_time(self._clock))
            if len(self.latest) > REMEMBERED:
                del self.latest[next(iter(self.latest))]

    def closed(self, name: str | None, address: str, code: str, reason: str, detail: str = "") -> None:
        """`detail` may quote a malformed message, and so a key or a token: it stays out of the log."""
        self.note(name, code, reason, detail)
        log.info("Turned away {name} at {address}: {reason}", name=name or "a client", address=address, reason=reason)
