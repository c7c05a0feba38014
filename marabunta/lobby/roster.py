"""Who is logged in. A name has one connection: the latest that proved its right to it."""

import secrets
from dataclasses import dataclass
from typing import NamedTuple

from marabunta.interfaces import INotificationSink
from marabunta.lobby.limits import Limits, Quota
from marabunta.lobby.whereabouts import Whereabouts
from marabunta.match.record import Seat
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
    name: str
    token: str
    bot: bool
    sink: INotificationSink
    address: str
    seat: Seat | None = None
    """The one that this connection hears, or last heard."""


def new_token() -> str:
    return secrets.token_hex(12)


class Roster:
    def __init__(self, whereabouts: Whereabouts, limits: Limits) -> None:
        self._where = whereabouts
        self.online: dict[str, Player] = {}
        self._quota = Quota("logins", limits.logins, limits.logins_per_address)

    def login(self, request: Login, caller: Caller) -> Player:
        older, seat = self.online.get(request.name), self._where.claims.get(request.name)
        player = older if older and older.sink is caller.sink else self._admit(request, caller, older, seat)
        if seat and seat.status == "playing" and not seat.pilot_tokens:
            self._return_to(seat, player)
        return player

    def _admit(self, request: Login, caller: Caller, older: Player | None, seat: Seat | None) -> Player:
        holder = older or seat
        if holder and not caller.has_key and not same_secret(request.token, holder.token):
            raise Refusal("name_taken", f"{request.name} is in use; log in with its token, or choose another name")
        if older:
            older.sink.notify(Replaced())
            self._forget(older)
        else:
            self._quota.check(caller.address)
        token = (holder and holder.token) or new_token()
        player = self.online[request.name] = Player(request.name, token, request.bot, caller.sink, caller.address)
        self._quota.add(caller.address)
        return player

    def logout(self, player: Player) -> None:
        if self.online.get(player.name) is player:
            self._forget(player)
        self.stop_hearing(player, player.seat)

    def stop_hearing(self, player: Player, seat: Seat | None) -> None:
        if seat and (match := self._where.match_of.get(seat)):
            match.disconnect(seat, player.sink)

    def _return_to(self, seat: Seat, player: Player) -> None:
        match = self._where.match_of[seat]
        try:
            match.connect(seat, player.sink)
        except Refusal:
            return  # The login stands, without a seat.
        player.seat = seat

    def _forget(self, player: Player) -> None:
        del self.online[player.name]
        self._quota.remove(player.address)
