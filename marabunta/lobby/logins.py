"""Who is logged in. A name has one connection: the latest that proved its right to it."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from marabunta.interfaces import INotificationSink
from marabunta.lobby.fights import Fights
from marabunta.lobby.limits import Quota
from marabunta.lobby.registry import Registry
from marabunta.match.record import Seat
from marabunta.protocol.names import Spellings
from marabunta.protocol.requests import Login
from marabunta.protocol.signals import Replaced
from marabunta.protocol.values import Refusal
from marabunta.store.keys import same_secret


class Caller(NamedTuple):
    sink: INotificationSink
    address: str
    has_key: bool
    """Keys are on, and this caller showed the one of the name that it uses."""


@dataclass(eq=False)
class Player:
    login: Login
    token: str
    sink: INotificationSink
    address: str
    seat: Seat | None = None
    """The one that this connection hears, or last heard."""

    @property
    def name(self) -> str:
        return self.login.name


def new_token() -> str:
    return secrets.token_hex(12)


class Logins:
    def __init__(self, registry: Registry, fights: Fights) -> None:
        self._registry, self._fights = registry, fights
        self.online: dict[str, Player] = {}
        self.names = Spellings()
        self._quota = Quota("logins", registry.limits.logins, registry.limits.logins_per_address)

    def login(self, request: Login, caller: Caller) -> Player:
        older, seat = self.online.get(request.name), self._registry.seat_of.get(request.name)
        player = older if older and older.sink is caller.sink else self._admit(request, caller, older, seat)
        if seat and seat.status == "playing" and not seat.classic:
            with suppress(Refusal):  # The login stands, without a seat.
                self.return_to(seat, player)
        return player

    def logout(self, player: Player) -> None:
        if self.online.get(player.name) is player:
            self._forget(player)
        self.stop_hearing(player, player.seat)

    def return_to(self, seat: Seat, player: Player) -> None:
        seat.lockstep = player.login.lockstep
        self._registry.place_of[seat].connect(seat, player.sink)
        player.seat = seat

    def stop_hearing(self, player: Player, seat: Seat | None) -> None:
        if seat and (place := self._registry.place_of.get(seat)):
            with self._registry.one_change():
                place.disconnect(seat, player.sink)
                self._registry.note_change(place)  # To the match, it is no news that a surrendered player has gone.

    def _admit(self, request: Login, caller: Caller, older: Player | None, seat: Seat | None) -> Player:
        holder = older or seat
        proven = caller.has_key or (not older and self._registry.is_left_for(request.name, caller.address))
        if holder and not proven and not same_secret(request.token, holder.token):
            raise Refusal("name_taken", f"{request.name} is in use; choose another name")
        is_back = bool(older and same_secret(request.pilot, older.login.pilot))
        if not (request.take_over or is_back) and (older or (seat and seat.connected)):
            raise Refusal("in_use", f"another connection is playing as {request.name}")
        if older:
            if not is_back:
                self._fights.note(request.name, older.address, caller.address)
            older.sink.notify(Replaced())
            self._forget(older)
        else:
            self._quota.check(caller.address)
        token = (holder and holder.token) or new_token()
        player = self.online[request.name] = Player(request, token, caller.sink, caller.address)
        self.names.add([player.name])
        self._quota.add(caller.address)
        return player

    def _forget(self, player: Player) -> None:
        del self.online[player.name]
        self.names.remove(player.name)
        self._quota.remove(player.address)
