"""One client's conversation: each message is decoded, checked for its key, and passed to the desk of its protocol."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from twisted.logger import Logger

from marabunta.lobby.roster import Caller
from marabunta.match.engine import Match
from marabunta.protocol import classic, requests
from marabunta.protocol.codec import InvalidJson, decode
from marabunta.protocol.commands import VesselOrder
from marabunta.protocol.notices import Refused
from marabunta.protocol.signals import Goodbye
from marabunta.protocol.values import ADMIN, SPECTATOR, InvalidMessage
from marabunta.sockets.classic_protocol import ClassicProtocol
from marabunta.sockets.closing import Dismissal, not_now
from marabunta.sockets.match_protocol import MatchProtocol

if TYPE_CHECKING:
    from marabunta.sockets.connection import Connection
    from marabunta.sockets.factory import SocketFactory

ORDINARY_ENDS = ("End of game", "End of universe", "Vessel destroyed", "Server shutdown")
log = Logger()


def key_holder(message: object) -> str | None:
    """The team or role whose key a message must carry."""
    match message:
        case classic.Start():
            return message.team
        case classic.Connect():
            return message.id.partition(":")[0][:40]
        case requests.Login():
            return message.name
        case classic.ConfigUniverse() | classic.ReserveMatch():
            return ADMIN
        case classic.AskWorldReport() | requests.Spectate() | requests.Exhibition():
            return SPECTATOR
    return None


class Session:
    def __init__(self, sockets: "SocketFactory", connection: "Connection") -> None:
        self.sockets, self.lobby, self._connection = sockets, sockets.lobby, connection
        self.outbox, self.address = connection.outbox, connection.outbox.address
        self.name: str | None = None
        """The team that it last spoke for."""
        self.classic, self.match_protocol = ClassicProtocol(self), MatchProtocol(self)
        self._keys_shown: dict[str, str | None] = {}
        self._detail = ""

    @property
    def caller(self) -> Caller:
        return Caller(self.outbox, self.address, self.sockets.auth.keys.needed)

    def greet(self) -> None:
        self.outbox.notify(classic.Hello(self.sockets.auth.keys.needed))

    def receive(self, text: bytes) -> None:
        self._guarded(self._receive, text)

    def after_news_of(self, match: Match | None, action: Callable[..., None], *args: object) -> None:
        """Act once all that the match is holding back for a save has been told, and handle nothing else until then."""
        if match and match.saving:
            self._connection.hold()
            match.news_told().addCallback(lambda _: self._later(0, self.after_news_of, match, action, *args))
        else:
            action(*args)

    def check_keys(self) -> None:
        """The keys have changed. Whoever could no longer get in must leave."""
        if not all(self.sockets.auth.keys.opens(name, key) for name, key in self._keys_shown.items()):
            self.outbox.notify(Goodbye("Invalid key"))

    def end(self, goodbye: Goodbye | None) -> None:
        if goodbye and not goodbye.reason.startswith(ORDINARY_ENDS):
            code = goodbye.reason if goodbye.code in (1000, 1008) else f"close code {goodbye.code}"
            self.sockets.troubles.closed(self.name, self.address, code, goodbye.reason, self._detail)
        self.match_protocol.stop_watching()
        self.classic.stop_observing()
        if not self.sockets.frozen:  # At a shutdown, matches are saved with their pilots aboard.
            self.classic.end()
            self.match_protocol.end()

    def _receive(self, text: bytes) -> None:
        message = decode(text)
        if isinstance(message, VesselOrder):
            self.classic.command(message)
        elif (holder := key_holder(message)) is None:
            self._dispatch(message)
        elif delay := self.sockets.auth.delay(self.address, holder):
            self._connection.hold()
            self._later(delay, self._admit, holder, message)
        else:
            self._admit(holder, message)

    def _admit(self, holder: str, message: Any) -> None:
        if holder not in (ADMIN, SPECTATOR) and not (self.classic.seat or self.match_protocol.player):
            self.name = holder
        if self.sockets.auth.opens(self.address, holder, message.key):
            if self.sockets.auth.keys.needed or holder == ADMIN:
                self._keys_shown[holder] = message.key
            else:  # With keys off there is no end of names, and all that matters is that no key was shown.
                self._keys_shown[""] = None
            self._dispatch(message)
            return
        detail = "" if holder in self.sockets.auth.keys.keys else "no team of that name has a key"
        if isinstance(message, requests.Request):
            self.sockets.troubles.note(holder, "invalid_key", "Invalid key", detail)
            hint = ", and the name exactly as registered" * isinstance(message, requests.Login)
            self.outbox.notify(Refused("invalid_key", f"that needs the key of {holder}{hint}", message.ref))
        else:
            raise Dismissal("Invalid admin key" if holder == ADMIN else "Invalid key", detail)

    def _dispatch(self, message: Any) -> None:
        if not isinstance(message, requests.Request):
            self.classic.serve(message)
        elif self.classic.seat:
            raise not_now(message)
        else:
            self.match_protocol.serve(message)

    def _later(self, delay: float, action: Callable[..., None], *args: object) -> None:
        def go_on() -> None:
            stale = self.outbox.goodbye or self.sockets.frozen
            self._connection.release(None if stale else lambda: self._guarded(action, *args))

        self.sockets.reactor.callLater(delay, go_on)

    def _guarded(self, action: Callable[..., None], *args: object) -> None:
        try:
            action(*args)
        except InvalidJson as fault:
            self._dismiss(Dismissal("Invalid JSON", str(fault)))
        except InvalidMessage as fault:
            self.outbox.notify(classic.InvalidMsg([str(fault)]))
            self._dismiss(Dismissal("Invalid message", str(fault)))
        except Dismissal as dismissal:
            self._dismiss(dismissal)
        except Exception:
            log.failure("A message from {address} met a fault in the server", address=self.address)
            self._dismiss(Dismissal("Server fault", code=1011))

    def _dismiss(self, dismissal: Dismissal) -> None:
        self._detail = dismissal.detail
        self.outbox.notify(dismissal.goodbye)
