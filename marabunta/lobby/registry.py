"""Every live match and bench, and which seat each name holds."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from marabunta.lobby.bench import Bench
from marabunta.lobby.host import Host
from marabunta.lobby.limits import Limits, Quota
from marabunta.lobby.overload import Overload
from marabunta.match.engine import Match
from marabunta.match.modes import Mode
from marabunta.match.record import MatchRecord, Seat
from marabunta.protocol.names import Spellings
from marabunta.protocol.snapshots import MatchKind
from marabunta.protocol.values import RUNNER, Refusal
from marabunta.store.saver import MatchSaver

Place = Match | Bench
"""Where a seat can be."""


def is_teams_own(seat: Seat) -> bool:
    """Not a house bot's, nor one in which a runner plays a team's submitted code."""
    return not seat.house and seat.key_digest != RUNNER


class Registry:
    def __init__(self, clock: IReactorTime, saver: MatchSaver, limits: Limits, react: Callable[[Place], None]) -> None:
        self.clock, self.limits, self._saver, self._react = clock, limits, saver, react
        self.hosts: dict[MatchKind, Host] = {}
        self.matches: dict[str, Match] = {}
        """Oldest first."""
        self.waiting: dict[str, Match] = {}
        """Those that have not started."""
        self.benches: dict[str, Bench] = {}
        self.unsettled: set[str] = set()
        """The matches that are over, and whose result the disk has not taken yet."""
        self.place_of: dict[Seat, Place] = {}
        """A seat keeps its identity when it is moved, so connections hold seats and look places up."""
        self.seat_of: dict[str, Seat] = {}
        """A name holds one seat at most, and none that it has surrendered."""
        self.seated_names = Spellings()
        self.charged_to: dict[Place, str] = {}
        """The address that each match counts against."""
        self.match_quota = Quota("matches", limits.matches, limits.matches_per_address)
        self.fleet_quota = Quota("fleets", limits.fleets, limits.fleets_per_address)
        self.overload = Overload(clock)
        self._seats_in: dict[Place, set[Seat]] = {}
        self._changed: dict[Place, None] = {}
        self._busy = False

    def find(self, match: str) -> Place:
        if not (found := self.matches.get(match) or self.benches.get(match)):
            raise Refusal("unknown_match", "no match that is waiting or running has that id")
        return found

    def host_of(self, place: Place) -> Host:
        return self.hosts[place.record.kind]

    def official_game_of(self, name: str) -> Match | None:
        """The official match that has started, and in which the name has something left to play for."""
        seat = self.seat_of.get(name)
        match = self.place_of[seat] if seat else None
        if seat and isinstance(match, Match) and self.host_of(match).official:
            return None if match.record.waiting or match.is_spent(seat) else match
        return None

    def is_left_for(self, name: str, address: str) -> bool:
        """With keys off, a relaunched bot has only its address to show. That is enough for an empty official seat."""
        seat = self.seat_of.get(name)
        return bool(seat and self.official_game_of(name) and seat.address == address and not seat.connected)

    def check_room_to_watch(self, place: Place) -> None:
        if place.spectators >= self.limits.spectators:
            raise Refusal("too_many_spectators", f"the match has its limit of {self.limits.spectators} spectators")

    def new_record(self, mode: Mode, kind: MatchKind, capacity: int, id: str = "", **fields: Any) -> MatchRecord:
        seed = secrets.randbits(52)  # JavaScript reads it exactly.
        return MatchRecord(id or secrets.token_hex(6), mode, kind, seed, capacity, self.clock.seconds(), **fields)

    def open(self, mode: Mode, kind: MatchKind, capacity: int, **fields: Any) -> Match:
        match = self.add_match(self.new_record(mode, kind, capacity, **fields))
        self.note_change(match)
        return match

    def add_match(self, record: MatchRecord) -> Match:
        match = Match(record, self.clock, self._saver)
        match.report_lateness_to(self.overload.note)
        match.on_change = self.note_change
        self._saver.adopt(match)
        self.matches[match.id] = match
        return match

    def save(self, match: Match) -> Deferred[None]:
        """Now, where it would otherwise be saved within a second."""
        return self._saver.checkpoint(match)

    def add_bench(self, record: MatchRecord) -> Bench:
        bench = self.benches[record.id] = Bench(record, self.clock, self.note_change)
        self.note_change(bench)
        return bench

    def note_change(self, place: Place) -> None:
        """The books follow at once. The lobby reacts as soon as nothing else is under way."""
        if isinstance(place, Match):
            self._file(place)
        elif place.over:
            del self.benches[place.id]
        self._index_seats(place)
        with self.one_change():
            self._changed[place] = None

    @contextmanager
    def one_change(self) -> Iterator[None]:
        """The lobby reacts only after the block, and to one place at a time: no reaction runs inside another."""
        if self._busy:
            yield
            return
        self._busy = True
        try:
            yield
        finally:
            try:
                while self._changed:
                    place = next(iter(self._changed))
                    del self._changed[place]
                    self._react(place)
            finally:
                self._busy = False

    def release(self, seat: Seat) -> None:
        """The name is free to play elsewhere."""
        if self.seat_of.get(seat.name) is seat:
            del self.seat_of[seat.name]
            self.seated_names.remove(seat.name)
            self.fleet_quota.remove(seat.address)

    def _file(self, match: Match) -> None:
        record = match.record
        if self.matches.get(match.id) is match:  # A tournament may reuse the id of a game that it closed.
            if record.waiting:
                self.waiting[match.id] = match
            else:
                self.waiting.pop(match.id, None)
            if match.over:
                del self.matches[match.id]
        if match.over and record.result and not match.stored:
            self.unsettled.add(match.id)
        else:
            self.unsettled.discard(match.id)
        # A match counts against the address of whoever is first in it. The house's empty ones don't count.
        official = self.host_of(match).official
        in_use = not match.over and (official or bool(record.seats))
        if in_use and match not in self.charged_to:
            self.charged_to[match] = "" if official else record.seats[0].address
            self.match_quota.add(self.charged_to[match])
        elif not in_use and match in self.charged_to:
            self.match_quota.remove(self.charged_to.pop(match))

    def _index_seats(self, place: Place) -> None:
        before = self._seats_in.pop(place, set())
        seats = set() if place.over else {seat for seat in place.record.seats if not seat.house}
        if seats:
            self._seats_in[place] = seats
        for seat in before - seats:
            if self.place_of.get(seat) is place:
                del self.place_of[seat]
                self.release(seat)
        for seat in seats - before:
            self.place_of[seat] = place
            if is_teams_own(seat) and seat.status != "surrendered":
                self._claim(seat)
        for seat in seats:
            if seat.status == "surrendered":
                self.release(seat)

    def _claim(self, seat: Seat) -> None:
        """After a crash, two checkpoints may seat one name. The later seat has it."""
        if rival := self.seat_of.get(seat.name):
            if rival.taken_at > seat.taken_at:
                return
            self.release(rival)
        self.seat_of[seat.name] = seat
        self.seated_names.add([seat.name])
        self.fleet_quota.add(seat.address)
