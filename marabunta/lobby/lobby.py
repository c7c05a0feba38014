"""The lobby's parts, put together, and its reaction to each change in a match."""

from collections.abc import Callable
from contextlib import suppress

from twisted.internet.interfaces import IReactorTime

from marabunta.lobby.arena import Arena
from marabunta.lobby.bench import Bench
from marabunta.lobby.fights import Fights
from marabunta.lobby.house import House
from marabunta.lobby.joining import Joining
from marabunta.lobby.limits import Limits
from marabunta.lobby.listing import Listing
from marabunta.lobby.logins import Logins
from marabunta.lobby.registry import Place, Registry
from marabunta.lobby.rematches import Rematches
from marabunta.lobby.reserved import Reserved
from marabunta.lobby.rooms import Exhibitions, QuickRooms, Rooms
from marabunta.lobby.seat_changes import Seats
from marabunta.lobby.seat_requests import SeatRequests
from marabunta.match.engine import Match
from marabunta.match.modes import Mode
from marabunta.protocol.names import Spellings, tidy_name
from marabunta.protocol.values import Refusal
from marabunta.store.alerts import Alerts
from marabunta.store.checkpoint_format import Checkpoint
from marabunta.store.keys import KeyRing
from marabunta.store.saver import MatchSaver


class Lobby:
    def __init__(
        self,
        clock: IReactorTime,
        saver: MatchSaver,
        modes: dict[str, Mode],
        limits: Limits,
        *,
        keys: KeyRing,
        alerts: Alerts,
        sparring: bool,
        house_rooms: bool,
    ) -> None:
        self.modes, self._saver, self._keys, self._house_rooms = modes, saver, keys, house_rooms
        self.names = Spellings()
        """Of the teams that have a result, or that a tournament or a reserved match names."""
        keys.played_as = self.names.find
        self.on_official_change: Callable[[Place], None] = lambda place: None
        """For the scheduler. It must not touch the lobby before it returns."""
        self._closed = False
        self.registry = registry = Registry(clock, saver, limits, self._react)
        self.listing = Listing(registry, modes)
        self.house = house = House(registry)
        self.arena = Arena(registry, house, modes, sparring)
        self.reserved = Reserved(registry, modes, self._enrol)
        self.exhibitions = Exhibitions(registry, house)
        self._quick_rooms = QuickRooms(registry, house)
        registry.hosts = {
            "room": Rooms(registry, house),
            "quick": self._quick_rooms,
            "arena": self.arena,
            "official": self.reserved,
            "bench": self.reserved,
            "exhibition": self.exhibitions,
        }
        self.fights = Fights(registry, alerts)
        self.logins = Logins(registry, self.fights)
        self.seats = Seats(registry, keys, self.arena, self.reserved)
        self._rematches = Rematches()
        self.joining = Joining(
            modes, registry, self.logins, self.seats, house, self.arena, self.reserved, self._rematches, self.fights
        )
        self.seat_requests = SeatRequests(registry, self.seats, house)

    def known_name(self, typed: str) -> str | None:
        """The team that a name stands for, however it was typed."""
        lists = self.names, self.registry.seated_names, self.logins.names
        found = [name for name in (self._keys.spelling(typed), *(names.find(typed) for names in lists)) if name]
        return typed if typed in found and not self._keys.needed else next(iter(found), None)

    def spelling(self, typed: str) -> str:
        return self.known_name(typed) or tidy_name(typed)

    def open(self, checkpoints: list[Checkpoint]) -> None:
        """Take up the matches that were not over, then open the house's."""
        with self.registry.one_change():
            for checkpoint in checkpoints:
                self._resume(checkpoint)
            self.seats.settle_doubles()
            self.seats.drop_those_of_old_keys()
        self.arena.open()
        if self._house_rooms:
            self._quick_rooms.open_house_rooms(self.modes)

    async def close(self) -> None:
        """Stop all play where it is, and save it."""
        self._closed = True
        places: list[Place] = [*self.registry.waiting.values(), *self.registry.benches.values()]
        for place in places:
            place.suspend()  # Or a timer could ring with no host to hear it, and be lost.
        for part in (self.listing, self.house, self.fights):
            part.stop()
        await self._saver.save_all()

    def _react(self, place: Place) -> None:
        """After a match opens, and after its seats or its state change. A change made here is reacted to afterwards."""
        if self._closed:
            return
        host = self.registry.host_of(place)
        self.listing.update(place)
        if isinstance(place, Bench):
            self._saver.keep(place.record)
        else:
            self._saver.touch(place)
            self.house.dismiss_idle(place)
            with suppress(Refusal):  # A fault has ended the match, or its bots do not fit.
                if place.record.waiting:
                    place.together(host.look_after, place, place.take_rung_timers())
                else:
                    host.let_go(place)
                    self._see_out(place, host.official)
        if host.official:
            self.on_official_change(place)

    def _see_out(self, match: Match, official: bool) -> None:
        if match.stored:
            self.names.add(seat.name for seat in match.record.seats if not seat.house)
        if not official:
            self._rematches.remember(match.record)
            if self.house.plays_for_nobody(match):
                match.cut_short("abandoned")

    def _resume(self, checkpoint: Checkpoint) -> None:
        record = checkpoint.match
        self.names.add(filter(None, record.reserved))
        if record.kind == "bench":
            self.registry.add_bench(record)
            return
        try:
            match = self.registry.add_match(record)
        except Exception as fault:  # It has the right shape, but contradicts itself.
            self._saver.set_aside(record.id, repr(fault))
            return
        match.restore()
        self.house.reseat(match)

    def _enrol(self, typed: str) -> str:
        self.names.add([name := self.spelling(typed)])
        return name
