"""The arena's queue: one match is always waiting, and it starts by itself once two teams are in."""

from marabunta.lobby.host import Host
from marabunta.lobby.house import House
from marabunta.lobby.registry import Registry
from marabunta.match.engine import Match
from marabunta.match.modes import ARENA, Mode
from marabunta.match.record import MatchRecord
from marabunta.protocol.admin import Universe
from marabunta.protocol.values import Refusal
from marabunta.rules.fleet import trimmed_fleet


class Arena(Host):
    def __init__(self, registry: Registry, house: House, modes: dict[str, Mode], sparring: bool) -> None:
        self._registry, self._house, self._modes, self._sparring = registry, house, modes, sparring
        self._waiting: Match | None = None

    @property
    def waiting(self) -> Match:
        return self._waiting or self.open()

    @property
    def universe(self) -> Universe:
        mode = self._modes[ARENA]
        return Universe(mode.size, mode.apocalypse_seconds, mode.apocalypse_interval_seconds)

    def open(self) -> Match:
        """Unless one came back from a checkpoint."""
        mode = self._modes[ARENA]
        self._waiting = self._waiting or self._registry.open(mode, "arena", mode.max_seats)
        return self._waiting

    def set_universe(self, universe: Universe) -> None:
        """For the waiting arena, and for arenas and official matches that open from now on."""
        mode = self._modes[ARENA].changed(
            size=universe.size,
            apocalypse_seconds=universe.apocalypse_seconds,
            apocalypse_interval_seconds=universe.apocalypse_interval_seconds,
        )
        if self._waiting and not _suits(mode, self._waiting.record):
            raise Refusal("full", "the fleets that wait in the arena do not fit in that universe")
        self._modes[ARENA] = mode
        if self._waiting:
            self._take_current_mode(self._waiting)

    def look_after(self, match: Match, rang: set[str]) -> None:
        self._waiting, record = match, match.record
        if all(seat.house for seat in record.seats):
            for seat in list(record.seats):
                match.leave(seat)
        self._take_current_mode(match)
        if "start" in rang and len(record.seats) > 1:
            match.start()
            return
        if "sparring" in rang and len(record.seats) == 1:
            self._house.seat_uninvited(match)
        match.keep_timer("sparring", record.mode.sparring_seconds, self._sparring and len(record.seats) == 1)
        match.keep_timer("start", record.mode.wait_seconds, len(record.seats) > 1)

    def let_go(self, match: Match) -> None:
        if match is self._waiting:
            self._waiting = None
            self.open()

    def _take_current_mode(self, match: Match) -> None:
        """An arena from a checkpoint may have other settings, which it keeps only while its fleets need them."""
        mode, record = self._modes[ARENA], match.record
        if record.waiting and record.mode is not mode and _suits(mode, record):
            match.rearrange(mode=mode, capacity=mode.max_seats)


def _suits(mode: Mode, record: MatchRecord) -> bool:
    fleets = [seat.fleet for seat in record.seats]
    fits = len(fleets) <= mode.max_seats and sum(map(len, fleets)) <= mode.rules.room_for_vessels(mode.size)
    return fits and all(trimmed_fleet(fleet, mode.rules) == fleet for fleet in fleets)
