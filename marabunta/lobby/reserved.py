"""Official matches, which are reserved for named teams, and the benches where teams wait between two of them."""

from marabunta.lobby.hosts import count_down_to_start
from marabunta.lobby.registry import Registry
from marabunta.match.engine import Match
from marabunta.match.modes import ARENA, Mode
from marabunta.match.record import WHOLE_FLEET, MatchRecord, Seat
from marabunta.protocol.values import InvalidMessage


class Reserved:
    def __init__(self, registry: Registry, modes: dict[str, Mode]) -> None:
        self._registry, self._modes = registry, modes
        self._waiting: dict[Match, None] = {}
        registry.hosts["official"] = self._host
        registry.listeners.append(self._note)

    def reserve(self, teams: list[str | None]) -> Match:
        mode, named = self._modes[ARENA].official(), [team for team in teams if team is not None]
        if len(set(named)) < len(named):
            raise InvalidMessage("$.teams: a team is named twice")
        if len(teams) > mode.max_seats:
            raise InvalidMessage(f"$.teams: a match has at most {mode.max_seats} teams")
        self._registry.quota.check("")
        return self._registry.open(mode, "official", len(teams), reserved=teams)

    def destination(self, team: str, mode: str, classic: bool = False) -> Match | None:
        """Where a team that asks for a match must go: its own game, else its bench, else a seat open to any team.

        A tournament's game comes before a match reserved by hand, which has no no-show time.
        Asking for the arena is asking for whatever comes next, as a classic bot's `start` does.
        """

        def suits(record: MatchRecord) -> bool:
            return mode in (ARENA, record.mode.name) and not (classic and record.mode.turn_based)

        def rank(match: Match) -> tuple[bool, ...]:
            return team not in match.record.reserved, match.record.kind == "bench", not match.record.label

        found = [match for match in self._waiting if admits(match.record, team) and suits(match.record)]
        return min(found, key=rank, default=None)

    def _note(self, match: Match) -> None:
        if match.record.waiting and match.record.kind in ("official", "bench"):
            self._waiting[match] = None
        else:
            self._waiting.pop(match, None)

    def _host(self, match: Match, rang: set[str]) -> None:
        record = match.record
        # In a tournament, a fleet that its team has left behind is no sign that the team is there.
        deserted = [seat for seat in record.seats if record.label and not seat.connected]
        full = len(record.seats) == record.capacity and not deserted
        # A tournament's game has no countdown, so a person gets the wait in its place.
        ready = all(_is_manned(match, seat) and (seat.bot or not record.label) for seat in record.seats)
        if full and not match.paused and (rang or ready):
            match.start()
        elif "forfeit" in rang:
            for seat in deserted:
                match.leave(seat)
            match.cut_short("forfeit")
        else:
            count_down_to_start(match, record.mode.wait_seconds, full)


def admits(record: MatchRecord, team: str) -> bool:
    if team in record.reserved:
        return True
    guests = sum(seat.name not in record.reserved and seat.name != team for seat in record.seats)
    return guests < record.reserved.count(None)


def _is_manned(match: Match, seat: Seat) -> bool:
    numbers = range(1, len(seat.fleet) + 1)
    return WHOLE_FLEET in seat.links or all(n in seat.links or not match.hp(seat, n) for n in numbers)
