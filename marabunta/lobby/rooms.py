"""Rooms: those that players create, those that start by themselves, and matches between house bots."""

from itertools import cycle

from marabunta.lobby import quick
from marabunta.lobby.hosts import count_down_to_start
from marabunta.lobby.house import House
from marabunta.lobby.registry import Registry
from marabunta.match.engine import Match
from marabunta.match.modes import ARENA, Mode
from marabunta.match.record import MatchRecord

EXHIBITORS = ("sapper", "hunter")
"""Their battles last long enough to watch."""


class Rooms:
    def __init__(self, registry: Registry, house: House, modes: dict[str, Mode], house_rooms: bool) -> None:
        self._registry, self._house = registry, house
        self._house_modes = {name: mode for name, mode in modes.items() if house_rooms and name != ARENA}
        self._empty: dict[str, Match] = {}
        """The house's room for each mode."""
        self._waiting: dict[Match, quick.Room] = {}
        registry.hosts["room"] = registry.hosts["quick"] = self._host
        registry.listeners.append(self._note)

    def open_house_rooms(self) -> None:
        for mode in self._house_modes.values():
            self._empty[mode.name] = self._registry.open(mode, "quick", mode.seats)

    def ranked(self, mode: str) -> list[Match]:
        return [self._registry.matches[room.id] for room in quick.ranked(self._waiting.values(), mode)]

    def exhibition(self, mode: Mode, address: str) -> Match:
        """All who ask watch the same one, so that asking costs the server little."""
        registry = self._registry
        for match in registry.matches.values():
            if match.record.kind == "exhibition" and match.record.mode.name == mode.name and not match.record.result:
                return match
        registry.overload.check()
        registry.quota.check(address)
        match = registry.open(mode.official(), "exhibition", mode.seats)
        try:
            for _, bot in zip(range(mode.seats), cycle(EXHIBITORS)):
                self._house.seat(match, bot)
            match.start()
        finally:
            if match.record.waiting:
                match.close()
        return match

    def start_with_bots(self, match: Match) -> None:
        while len(match.record.seats) < match.record.capacity:
            self._house.seat_uninvited(match)
        match.even_teams()
        match.start()

    def _note(self, match: Match) -> None:
        record = match.record
        if record.waiting and record.kind in ("room", "quick") and not record.paused:
            self._waiting[match] = _as_room(record)
        else:
            self._waiting.pop(match, None)
        if self._empty.get(record.mode.name) is match and (record.seats or not record.waiting):
            self._empty[record.mode.name] = self._registry.open(record.mode, "quick", record.mode.seats)

    def _host(self, match: Match, rang: set[str]) -> None:
        record = match.record
        players = [seat for seat in record.seats if not seat.house]
        full = len(record.seats) == record.capacity
        if not players:
            if self._empty.get(record.mode.name) is not match:
                match.close()
        elif record.kind == "room":
            if "creator" in rang and full:
                _pass_the_room_on(match)
            match.keep_timer("creator", record.mode.creator_idle_seconds, full and len(players) > 1)
        elif not match.paused and ("start" in rang or (full and all(seat.connected for seat in players))):
            self.start_with_bots(match)
        else:
            count_down_to_start(match, record.mode.wait_seconds, any(seat.connected for seat in players))


def _as_room(record: MatchRecord) -> quick.Room:
    creator = record.find_seat(record.creator)
    online = creator is None or creator.connected
    free_seats = record.capacity - len(record.seats)
    return quick.Room(
        record.id, record.mode.name, bool(creator and not creator.bot), online, free_seats, record.opened_at
    )


def _pass_the_room_on(match: Match) -> None:
    record = match.record
    place = [seat.name for seat in record.seats].index(record.creator or "")
    others = record.seats[place + 1 :] + record.seats[:place]
    if heir := next((seat for seat in others if seat.connected and not seat.house), None):
        match.rearrange(creator=heir.name)
