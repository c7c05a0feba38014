"""The `[limits]` settings: a cap on everything that a client can make, well above what 100 teams bring."""

from functools import lru_cache
from ipaddress import ip_address
from typing import Annotated

from msgspec import Meta, Struct

from marabunta.protocol.values import Refusal

Cap = Annotated[int, Meta(ge=1, le=2**40)]
Share = Annotated[float, Meta(gt=0, le=1000)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    messages_per_second: Cap = 500
    message_burst: Cap | None = None
    """Two seconds' worth, if left out."""
    message_bytes: Annotated[int, Meta(ge=256, le=2**24)] = 16 * 2**10
    unread_bytes: Cap = 4 * 2**20
    unread_bytes_in_all: Cap = 64 * 2**20
    connections: Cap = 10_000
    connections_per_address: Cap = 500
    handshakes: Cap = 1000
    """Connections that are not WebSockets yet, those that fetch pages included."""
    handshakes_per_address: Cap = 100
    handshake_seconds: Annotated[float, Meta(gt=0, le=3600)] = 10
    request_bytes: Cap = 2**20
    logins: Cap = 5000
    logins_per_address: Cap = 100
    fleets: Cap = 10_000
    fleets_per_address: Cap = 100
    matches: Cap = 2000
    matches_per_address: Cap = 50
    spectators: Cap = 500
    """Of one match, as is `house_bots`."""
    house_bots: Cap = 15
    house_bots_per_address: Cap = 100
    work_share: Share = 0.02
    """Of one core, for the requests of one team or connection. Play is not counted: the rules bound it."""
    work_share_per_address: Share = 0.2
    log_lines_per_second: Cap = 20

    @property
    def burst(self) -> int:
        return self.message_burst or 2 * self.messages_per_second


@lru_cache(maxsize=1024)
def is_local(address: str) -> bool:
    """The organiser's own machine has no cap of its own. A Unix socket's peer has an empty address."""
    return not address or ip_address(address).is_loopback


class Quota:
    """Counts things of one kind, in all and by the address that made them."""

    def __init__(self, things: str, most: int, most_per_address: int) -> None:
        self._things, self._most, self._most_per_address = things, most, most_per_address
        self._by_address: dict[str, int] = {}
        self.total = 0

    def check(self, address: str) -> None:
        if self.total >= self._most:
            raise Refusal(f"too_many_{self._things}", f"the server has its limit of {self._most} {self._things}")
        if self._by_address.get(address, 0) >= self._most_per_address and not is_local(address):
            message = f"your address has its limit of {self._most_per_address} {self._things}"
            raise Refusal(f"too_many_{self._things}", message)

    def add(self, address: str) -> None:
        self.total += 1
        self._by_address[address] = self._by_address.get(address, 0) + 1

    def remove(self, address: str) -> None:
        self.total -= 1
        self._by_address[address] -= 1
        if not self._by_address[address]:
            del self._by_address[address]
