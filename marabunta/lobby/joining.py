"""The ways into a match: create, join, quick match and rematch, a classic fleet's registration, and a runner's seat."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from marabunta.lobby.arena import Arena
from marabunta.lobby.fights import Fights
from marabunta.lobby.house import House
from marabunta.lobby.logins import Caller, Logins, Player
from marabunta.lobby.registry import Place, Registry
from marabunta.lobby.rematches import Lineup, Rematches
from marabunta.lobby.reserved import Reserved
from marabunta.lobby.rooms import as_room, ranked
from marabunta.lobby.seat_changes import Seats
from marabunta.match.engine import Match
from marabunta.match.modes import ARENA, Mode, mode_named
from marabunta.match.record import WHOLE_FLEET, Seat
from marabunta.protocol import requests
from marabunta.protocol.notices import RematchOffered
from marabunta.protocol.snapshots import MatchKind
from marabunta.protocol.values import RUNNER, FleetOrder, Refusal, Stats
from marabunta.rules.fleet import checked_fleet, default_fleet, trimmed_fleet


@dataclass
class Joining:
    modes: dict[str, Mode]
    registry: Registry
    logins: Logins
    seats: Seats
    house: House
    arena: Arena
    reserved: Reserved
    rematches: Rematches
    fights: Fights

    def serve(self, player: Player, request: requests.JoinRequest) -> Place:
        if player.login.match:
            raise Refusal("invalid_key", "a runner plays only the game that it logged in for")
        with self.registry.one_change():
            match request:
                case requests.CreateMatch():
                    return self._create(player, request)
                case requests.JoinMatch():
                    return self._join(player, request)
                case requests.QuickMatch():
                    return self._quick(player, request)
                case requests.Rematch():
                    return self._rematch(player, request)

    def register(self, team: str, order: FleetOrder, caller: Caller, new_token: Callable[[], str]) -> Seat:
        """Seat a classic fleet in place of the team's last. In an official game, the team gets its seat again."""
        old, in_game = self.registry.seat_of.get(team), self.registry.official_game_of(team)
        if old and in_game:
            is_owner = caller.has_key or self.registry.is_left_for(team, caller.address)
            if not (is_owner and old.classic):
                raise Refusal("name_taken", f"{team} is playing an official game")
            return old
        place = self.reserved.destination(team, ARENA, classic=True) or self.arena.waiting
        fleet = checked_fleet(order, place.record.mode.rules)
        if not caller.has_key and self._is_anothers(team, caller.address):
            raise Refusal("name_taken", f"{team} is in use by someone else")
        ousted = old and old.connected and not self.registry.place_of[old].is_spent(old)
        seat = Seat(team, fleet, address=caller.address, pilot_tokens=[new_token() for _ in fleet], bot=True)
        self.seats.take(place, seat, {})
        if old and ousted:
            self.fights.note(team, old.address, caller.address)
        return seat

    def board(self, seat: Seat, number: int, caller: Caller) -> None:
        """A classic pilot takes one vessel."""
        place = self.registry.place_of[seat]
        older: Any = place.links(seat).get(number, caller.sink)  # A connection, which has an address.
        place.board(seat, number, caller.sink)
        if older is not caller.sink:
            self.fights.note(seat.name, older.address, caller.address, number)

    def seat_runner(self, login: requests.Login, caller: Caller) -> Player:
        """It plays a team's submitted code. The team's own login and seat are no concern of it."""
        match = self.registry.matches.get(login.match or "")
        if not (match and match.record.label in self.reserved.submitted and login.name in match.record.reserved):
            raise Refusal("unknown_match", f"no submitted game of that id has a seat for {login.name}")
        player = Player(login, "", caller.sink, caller.address)
        if seat := match.record.find_seat(login.name):
            self.logins.return_to(seat, player)
        else:
            fleet = _fleet(login.fleet, match.record.mode)
            player.seat = Seat(login.name, fleet, bot=True, key_digest=RUNNER, lockstep=login.lockstep)
            match.join(player.seat, {WHOLE_FLEET: player.sink})
        return player

    def _create(self, player: Player, request: requests.CreateMatch) -> Place:
        mode = mode_named(self.modes, request.mode)
        self._check_free(player)
        seats = mode.seats if request.seats is None else request.seats
        if not mode.allows_seats(seats):
            span = mode.seats if mode.min_seats == mode.max_seats else f"{mode.min_seats} to {mode.max_seats}"
            raise Refusal("invalid_seats", f"{mode.name} has {span} seats{', in even teams' if mode.teams else ''}")
        return self._open(player, mode, "room", seats, _fleet(request.fleet, mode), private=request.private)

    def _join(self, player: Player, request: requests.JoinMatch) -> Place:
        place, seat = self.registry.find(request.match), self.registry.seat_of.get(player.name)
        if seat and seat in place.record.seats and not seat.classic and player.seat is not seat:
            self.logins.return_to(seat, player)
            return place
        self._check_free(player)
        return self._enter(player, place, _fleet(request.fleet, place.record.mode))

    def _quick(self, player: Player, request: requests.QuickMatch) -> Place:
        mode, seat = mode_named(self.modes, request.mode), self.registry.seat_of.get(player.name)
        if seat and not seat.classic and (game := self.registry.official_game_of(player.name)):
            self.logins.return_to(seat, player)
            return game
        official = self.reserved.destination(player.name, mode.name)
        if not (seat and official is self.registry.place_of[seat]):  # There, asking again only changes the fleet.
            self._check_free(player)
        if place := official or (self.arena.waiting if mode.name == ARENA else None):
            return self._enter(player, place, _fleet(request.fleet, place.record.mode))
        fleet = _fleet(request.fleet, mode)
        self.seats.check_welcome(player.name, player.address)
        waiting, host_of = self.registry.waiting, self.registry.host_of
        records = [match.record for match in waiting.values() if host_of(match).offers_to_quick_match(match.record)]
        for room in ranked(map(as_room, records), mode.name):
            with suppress(Refusal):
                return self._enter(player, waiting[room.id], _fleet(request.fleet, waiting[room.id].record.mode))
        return self._open(player, mode, "quick", mode.seats, fleet)

    def _rematch(self, player: Player, request: requests.Rematch) -> Place:
        lineup = self.rematches.find(request.match, player.name)
        mode, room = mode_named(self.modes, lineup.mode), self.registry.matches.get(lineup.room)
        self._check_free(player)
        own = lineup.participants[player.name]
        fleet = trimmed_fleet(own.fleet, mode.rules) if request.fleet is None else _fleet(request.fleet, mode)
        if room:
            self._enter(player, room, fleet)
        else:
            room = self._open_rematch(player, lineup, mode, fleet)
            for other in filter(None, map(self.logins.online.get, lineup.people)):
                if other is not player and not other.login.bot:
                    other.sink.notify(RematchOffered(request.match, room.id, player.name))
        for name, participant in lineup.participants.items():
            if (
                (seat := room.record.find_seat(name))
                and participant.team in mode.teams
                and seat.team != participant.team
            ):
                room.assign(name, participant.team)
        return room

    def _open_rematch(self, player: Player, lineup: Lineup, mode: Mode, fleet: list[Stats]) -> Match:
        bots = {name: participant.house for name, participant in lineup.participants.items() if participant.house}
        if bots:
            self.house.check_address(player.address)
        seats = max(len(lineup.participants), mode.min_seats)
        room = self._open(player, mode, "room", seats, fleet, private=True, invited=lineup.people)
        lineup.room = room.id
        for name, bot in bots.items():
            self.house.seat(room, bot, name)
        return room

    def _check_free(self, player: Player) -> None:
        """A seat that was only left, and a classic fleet that still waits, give way to the new one."""
        if self.registry.official_game_of(player.name):
            raise Refusal("already_playing", "your team is playing an official game")
        if seat := self.registry.seat_of.get(player.name):
            place = self.registry.place_of[seat]
            if (not place.record.waiting if seat.classic else seat is player.seat) and not place.is_spent(seat):
                raise Refusal("already_playing", "leave or surrender your match first")

    def _is_anothers(self, team: str, address: str) -> bool:
        """With keys off."""
        player, seat = self.logins.online.get(team), self.registry.seat_of.get(team)
        if player and player.address != address:
            return True
        if not seat or (place := self.registry.place_of[seat]).is_spent(seat):
            return False
        pilots: list[Any] = [*place.links(seat).values()]
        return not seat.classic or any(pilot.address != address for pilot in pilots)

    def _open(self, player: Player, mode: Mode, kind: MatchKind, seats: int, fleet: list[Stats], **more: Any) -> Match:
        """If the player is refused after all, the room's host closes it."""
        self.seats.check_welcome(player.name, player.address)
        self.registry.match_quota.check(player.address)
        match = self.registry.open(mode, kind, seats, **more)
        self._enter(player, match, fleet)
        return match

    def _enter(self, player: Player, place: Place, fleet: list[Stats]) -> Place:
        login = player.login
        if place.record.waiting:
            self.registry.host_of(place).check_entry(place.record, player.name)
        place.check_room_for(fleet, instead_of=self.registry.seat_of.get(player.name))
        seat = Seat(login.name, fleet, address=player.address, token=player.token, bot=login.bot)
        seat.lockstep = login.lockstep
        self.seats.take(place, seat, {WHOLE_FLEET: player.sink})
        before, player.seat = player.seat, seat
        self.logins.stop_hearing(player, before)
        return place


def _fleet(order: FleetOrder | None, mode: Mode) -> list[Stats]:
    return default_fleet(mode.rules) if order is None else checked_fleet(order, mode.rules)
