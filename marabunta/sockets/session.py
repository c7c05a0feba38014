"""One client's conversation: each message is decoded, checked for its key, paid for, and passed to its protocol."""

from socket import gethostname
from typing import Any

from twisted.internet.defer import Deferred

from marabunta.lobby.limits import is_local
from marabunta.protocol import classic, requests
from marabunta.protocol.codec import decode
from marabunta.protocol.commands import VesselOrder
from marabunta.protocol.names import new_name_fault
from marabunta.protocol.notices import Refused
from marabunta.protocol.signals import Goodbye
from marabunta.protocol.values import ADMIN, ROLES, RUNNER, SPECTATOR, InvalidMessage
from marabunta.sockets.auth import is_trusted_page
from marabunta.sockets.classic_protocol import ClassicProtocol, team_of
from marabunta.sockets.closing import Dismissal, not_now
from marabunta.sockets.connection import Connection
from marabunta.sockets.cpu_share import SECONDS_PER_BYTE
from marabunta.sockets.match_protocol import MatchProtocol
from marabunta.sockets.shared import Peer, Shared

ORDINARY_ENDS = ("End of game", "End of universe", "Vessel destroyed", "Server shutdown")
FOREIGN_PAGE = Goodbye("With keys off, this page's origin must be listed in allowed_origins, in [server]", 1008)
LONGEST_FREE_BYTES = 1024
PILOTS_QUESTIONS = (classic.Ping, classic.AskStatus)
MESSAGE_SECONDS = 20e-6
"""What any request is charged for its reading, and the writing of its answer."""
DISK_SECONDS: dict[type, float] = {
    **dict.fromkeys((requests.CreateMatch, requests.Rematch), 0.002),
    **dict.fromkeys((requests.StartMatch, requests.Surrender), 0.01),
}
"""What some are charged for the saves that follow them."""


def key_holder(message: object) -> str | None:
    """The team or role whose key a message must carry."""
    match message:
        case classic.Start():
            return message.team
        case classic.Connect():
            return team_of(message.id)
        case requests.Login():
            return RUNNER if message.match else message.name
        case classic.ConfigUniverse() | classic.ReserveMatch():
            return ADMIN
        case classic.AskWorldReport() | requests.Spectate() | requests.Exhibition():
            return SPECTATOR
    return None


class ClientSession:
    def __init__(self, shared: Shared, connection: Connection) -> None:
        self._shared, self._connection, self._keys = shared, connection, shared.auth.keys
        self.peer = peer = Peer(shared, connection)
        self._classic, self._match_protocol = ClassicProtocol(peer), MatchProtocol(peer)
        self._keys_shown: dict[str, str | None] = {}

    @property
    def is_playing(self) -> bool:
        """As a pilot, or logged in."""
        return bool(self._classic.seat or self._match_protocol.player)

    def greet(self) -> None:
        connection, host = self._connection, self._connection.host
        # No proxy stands between, so another name for this machine is a site that has pointed its DNS at loopback.
        if is_local(self.peer.address) and host.endswith(f":{getattr(connection.transport.getHost(), 'port', 0)}"):
            host = gethostname()
        if self._keys.needed or is_trusted_page(connection.origin, host, self._shared.allowed_origins):
            self.peer.outbox.notify(classic.Hello(self._keys.needed))
        else:
            self.peer.outbox.notify(FOREIGN_PAGE)

    def receive(self, text: bytes) -> None:
        self.peer.guarded(self._receive, text)

    def check_keys(self) -> None:
        """The keys have changed. Whoever could no longer get in must leave."""
        if not all(self._keys.opens(name, key) for name, key in self._keys_shown.items()):
            self.peer.outbox.notify(Goodbye("Invalid key"))

    def end(self, goodbye: Goodbye | None) -> None:
        peer = self.peer
        if goodbye and not goodbye.reason.startswith(ORDINARY_ENDS):
            code = goodbye.reason if goodbye.code in (1000, 1008) else f"close code {goodbye.code}"
            self._shared.troubles.closed(peer.name, peer.address, code, goodbye.reason, peer.dismissed_for)
        self._match_protocol.stop_watching()
        self._classic.stop_observing()
        if self.is_playing and not self._shared.frozen:  # At a shutdown, matches are saved with their pilots aboard.
            with peer.charged():
                self._classic.end()
                self._match_protocol.end()

    def _receive(self, text: bytes) -> None:
        """Play is free, as the rules bound it. So it never waits for the budget."""
        message, is_short = decode(text), len(text) <= LONGEST_FREE_BYTES
        if isinstance(message, VesselOrder) and is_short:
            self._classic.command(message)
        elif self._match_protocol.is_play(message, is_short):
            self._match_protocol.serve(message)
        elif is_short and isinstance(message, PILOTS_QUESTIONS) and self.is_playing:
            self._dispatch(message)
        else:
            cost = MESSAGE_SECONDS + len(text) * SECONDS_PER_BYTE + DISK_SECONDS.get(type(message), 0)
            if holder := key_holder(message):
                admission = Deferred.fromCoroutine(self._shared.auth.admit(self.peer.address, holder, message.key))
                self.peer.after(admission, lambda opened: self._let_in(holder, opened, message, cost))
            else:
                self.peer.within_budget(cost, self._dispatch, message)

    def _let_in(self, holder: str, opened: str | None, message: Any, cost: float) -> None:
        """`opened` is the holder's name as its key has it, if the key was right."""
        peer, is_team = self.peer, holder not in ROLES
        if is_team and not self.is_playing:
            peer.name = opened or self._keys.spelling(holder) or holder
        # An id spells its team exactly. And any key may have been replaced during the wait.
        if not (opened and self._keys.opens(holder if type(message) is classic.Connect else opened, message.key)):
            peer.within_budget(cost, self._turn_away, holder, message)
            return
        if self._keys.needed or opened in (ADMIN, RUNNER):
            self._keys_shown[opened] = message.key
        else:  # With keys off there is no end of names, and all that matters is that no key was shown.
            self._keys_shown[""] = None
        if isinstance(message, classic.Start):
            opened = message.team = self._spelling(message.team, opened, "team")
        elif isinstance(message, requests.Login) and is_team:
            opened = message.name = self._spelling(message.name, opened, "name")
        if opened not in ROLES:
            peer.team = opened
        peer.within_budget(cost, self._dispatch, message)

    def _spelling(self, typed: str, opened: str, field: str) -> str:
        lobby = self._shared.lobby
        if self._keys.needed:
            return opened
        if not lobby.known_name(typed) and (fault := new_name_fault(typed)):
            raise InvalidMessage(f"$.{field}: {fault}")
        return lobby.spelling(typed)

    def _turn_away(self, holder: str, message: Any) -> None:
        known = holder if holder in ROLES else self._keys.spelling(holder)
        detail = "" if known else "no team of that name has a key"
        if not isinstance(message, requests.Request):
            raise Dismissal("Invalid admin key" if holder == ADMIN else "Invalid key", detail)
        self._shared.troubles.note(known or holder, "invalid_key", "Invalid key", detail)
        hint = ", and the name as it is registered" * (holder not in ROLES)
        self.peer.outbox.notify(Refused("invalid_key", f"that needs the key of {holder}{hint}", message.ref))

    def _dispatch(self, message: Any) -> None:
        if isinstance(message, VesselOrder):
            self._classic.command(message)
        elif not isinstance(message, requests.Request):
            self._classic.serve(message, logged_in=bool(self._match_protocol.player))
        elif self._classic.seat:
            raise not_now(message)
        else:
            self._match_protocol.serve(message)
