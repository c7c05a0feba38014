"""Rooms: those that their creator starts, those that start by themselves, and matches between house bots."""

from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

from marabunta.lobby.host import Host, StartOutcome
from marabunta.lobby.house import House
from marabunta.lobby.registry import Registry
from marabunta.match.engine import Match
from marabunta.match.modes import ARENA, Mode
from marabunta.match.record import MatchRecord
from marabunta.protocol.values import Refusal

EXHIBITORS = ("sapper", "hunter")
"""Their battles last long enough to watch."""


class OpenRoom(NamedTuple):
    id: str
    mode: str
    human_creator: bool
    creator_online: bool
    free_seats: int
    opened_at: float


def as_room(record: MatchRecord) -> OpenRoom:
    creator = record.find_seat(record.creator)
    human, online = bool(creator and not creator.bot), creator is None or creator.connected
    return OpenRoom(record.id, record.mode.name, human, online, record.capacity - len(record.seats), record.opened_at)


def ranked(rooms: Iterable[OpenRoom], mode: str) -> list[OpenRoom]:
    """For quick match: every open room of the mode, best first, as the best may be full by the time it is tried."""
    open_rooms = [room for room in rooms if room.mode == mode and room.free_seats > 0 and room.creator_online]
    return sorted(open_rooms, key=lambda room: (not room.human_creator, room.free_seats, room.opened_at))


class Rooms(Host):
    """A room waits for its creator's word. A rematch starts by itself once its people are in."""

    def __init__(self, registry: Registry, house: House) -> None:
        self._registry, self._house = registry, house
        self._barred: dict[str, set[str]] = {}

    def bar(self, record: MatchRecord, name: str) -> None:
        self._barred.setdefault(record.id, set()).add(name)

    def check_entry(self, record: MatchRecord, name: str) -> None:
        if name in self._barred.get(record.id, ()):
            raise Refusal("removed", "the room's creator has removed you from it")

    def offers_to_quick_match(self, record: MatchRecord) -> bool:
        return not (record.private or record.paused)

    def look_after(self, match: Match, rang: set[str]) -> None:
        record = match.record
        players = {seat.name for seat in record.seats if not seat.house}
        full = len(record.seats) == record.capacity
        if not players:
            match.close()
        elif players == set(record.invited) and all(seat.connected for seat in record.seats) and not match.paused:
            self.start_now(match)
        else:
            if "creator" in rang and full:
                _pass_the_room_on(match)
            match.keep_timer("creator", record.mode.creator_idle_seconds, full and len(players) > 1)

    def let_go(self, match: Match) -> None:
        self._barred.pop(match.id, None)

    def if_started_now(self, match: Match) -> StartOutcome:
        if not match.record.seats:
            raise Refusal("not_ready", "a match needs two teams")
        return "play" if len(match.record.seats) == match.record.capacity else "bots"

    def start_now(self, match: Match) -> None:
        self._house.fill(match)
        match.start()


class QuickRooms(Rooms):
    """They start when full, or a while after their first player came. The house keeps an empty one of each mode."""

    def __init__(self, registry: Registry, house: House) -> None:
        super().__init__(registry, house)
        self._empty: dict[str, Match] = {}

    def open_house_rooms(self, modes: dict[str, Mode]) -> None:
        for mode in modes.values():
            if mode.name != ARENA:
                self._open_house_room(mode)

    def look_after(self, match: Match, rang: set[str]) -> None:
        record = match.record
        players = [seat for seat in record.seats if not seat.house]
        if not players:
            if self._empty.get(record.mode.name) is not match:
                match.close()
            return
        self._replace_house_room(match)
        ready = len(record.seats) == record.capacity and all(seat.connected for seat in players)
        if not match.paused and (ready or "start" in rang):
            self.start_now(match)
        else:
            match.keep_timer("start", record.mode.wait_seconds, any(seat.connected for seat in players))

    def let_go(self, match: Match) -> None:
        super().let_go(match)
        self._replace_house_room(match)

    def _replace_house_room(self, match: Match) -> None:
        if self._empty.get(match.record.mode.name) is match:
            self._open_house_room(match.record.mode)

    def _open_house_room(self, mode: Mode) -> None:
        with self._registry.one_change():
            self._empty[mode.name] = self._registry.open(mode, "quick", mode.seats)


class Exhibitions(Host):
    """All who ask for a mode watch the same match, so that asking costs the server little."""

    def __init__(self, registry: Registry, house: House) -> None:
        self._registry, self._house = registry, house

    def find_or_start(self, mode: Mode, address: str) -> Match:
        registry = self._registry
        for match in self._house.at_work:
            if registry.host_of(match) is self and match.record.mode.name == mode.name and not match.record.result:
                return match
        registry.overload.check()
        registry.match_quota.check(address)
        with registry.one_change():
            match = registry.open(mode.official(), "exhibition", mode.seats)
            for _, bot in zip(range(mode.seats), cycle(EXHIBITORS)):
                self._house.seat(match, bot)
            match.start()
        return match

    def look_after(self, match: Match, rang: set[str]) -> None:
        match.close()  # Its bots did not fit.


def _pass_the_room_on(match: Match) -> None:
    record = match.record
    place = [seat.name for seat in record.seats].index(record.creator or "")
    others = record.seats[place + 1 :] + record.seats[:place]
    if heir := next((seat for seat in others if seat.connected and not seat.house), None):
        match.rearrange(creator=heir.name)
