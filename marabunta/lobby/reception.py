"""The ways into a match for a player who has logged in: create, join and quick match."""

from contextlib import suppress

from marabunta.lobby.arena import Arena
from marabunta.lobby.registry import Registry
from marabunta.lobby.reserved import Reserved, admits
from marabunta.lobby.rooms import Rooms
from marabunta.lobby.roster import Player, Roster
from marabunta.lobby.usher import Usher
from marabunta.match.engine import Match
from marabunta.match.modes import ARENA, Mode, mode_named
from marabunta.match.record import WHOLE_FLEET, Seat
from marabunta.protocol.requests import CreateMatch, JoinMatch, QuickMatch
from marabunta.protocol.snapshots import MatchKind
from marabunta.protocol.values import FleetOrder, Refusal, Stats
from marabunta.rules.fleet import checked_fleet, default_fleet


class Reception:
    def __init__(
        self,
        registry: Registry,
        modes: dict[str, Mode],
        roster: Roster,
        usher: Usher,
        rooms: Rooms,
        arena: Arena,
        reserved: Reserved,
    ) -> None:
        self._registry, self._modes, self._roster, self._usher = registry, modes, roster, usher
        self._rooms, self._arena, self._reserved = rooms, arena, reserved

    def create(self, player: Player, request: CreateMatch) -> Match:
        mode = mode_named(self._modes, request.mode)
        self._check_free(player)
        seats = mode.seats if request.seats is None else request.seats
        if not mode.allows_seats(seats):
            span = mode.seats if mode.min_seats == mode.max_seats else f"{mode.min_seats} to {mode.max_seats}"
            raise Refusal("invalid_seats", f"{mode.name} has {span} seats{', in even teams' if mode.teams else ''}")
        return self._open(player, mode, "room", seats, request.fleet)

    def join(self, player: Player, request: JoinMatch) -> Match:
        match = self._registry.find(request.match)
        seat = self._registry.whereabouts.claims.get(player.name)
        if seat and seat in match.record.seats and not seat.pilot_tokens and player.seat is not seat:
            match.connect(seat, player.sink)
            player.seat = seat
            return match
        self._check_free(player)
        if (
            match.record.waiting
            and match.record.kind in ("official", "bench")
            and not admits(match.record, player.name)
        ):
            raise Refusal("full", "the match is reserved for other teams")
        return self._enter(player, match, request.fleet)

    def quick(self, player: Player, request: QuickMatch) -> Match:
        mode = mode_named(self._modes, request.mode)
        self._check_free(player)
        if official := self._reserved.destination(player.name, mode.name):
            return self._enter(player, official, request.fleet)
        if mode.name == ARENA:
            return self._enter(player, self._arena.waiting, request.fleet)
        _fleet(request.fleet, mode)
        self._usher.check_welcome(player.name, player.address)
        for match in self._rooms.ranked(mode.name):
            with suppress(Refusal):
                return self._enter(player, match, request.fleet)
        return self._open(player, mode, "quick", mode.seats, request.fleet)

    def _check_free(self, player: Player) -> None:
        seat = self._registry.whereabouts.claims.get(player.name)
        if seat and (seat is player.seat or seat.pilot_tokens) and not self._usher.is_spent(seat):
            raise Refusal("already_playing", "leave or surrender your match first")

    def _open(self, player: Player, mode: Mode, kind: MatchKind, seats: int, fleet: FleetOrder | None) -> Match:
        _fleet(fleet, mode)
        self._usher.check_welcome(player.name, player.address)
        self._registry.quota.check(player.address)
        match = self._registry.open(mode, kind, seats)
        try:
            return self._enter(player, match, fleet)
        except Refusal:
            match.close()
            raise

    def _enter(self, player: Player, match: Match, order: FleetOrder | None) -> Match:
        fleet = _fleet(order, match.record.mode)
        seat = Seat(player.name, fleet, address=player.address, token=player.token, bot=player.bot)
        match.check_room_for(fleet)
        self._usher.seat(match, seat, {WHOLE_FLEET: player.sink})
        before, player.seat = player.seat, seat
        self._roster.stop_hearing(player, before)
        return match


def _fleet(order: FleetOrder | None, mode: Mode) -> list[Stats]:
    return default_fleet(mode.rules) if order is None else checked_fleet(order, mode.rules)
