"""Which match each seat is in, and which seat each name holds. House bots are left out."""

from marabunta.lobby.limits import Limits, Quota
from marabunta.match.engine import Match
from marabunta.match.record import Seat


class Whereabouts:
    def __init__(self, limits: Limits) -> None:
        self.match_of: dict[Seat, Match] = {}
        """A seat keeps its identity when a tournament moves it, so connections hold seats and look matches up."""
        self.claims: dict[str, Seat] = {}
        """A name holds one seat at most, and none that it has surrendered."""
        self.fleets = Quota("fleets", limits.fleets, limits.fleets_per_address)
        self._known: dict[Match, set[Seat]] = {}

    def update(self, match: Match) -> None:
        before = self._known.pop(match, set())
        seats = set() if match.over else {seat for seat in match.record.seats if not seat.house}
        if seats:
            self._known[match] = seats
        for seat in before - seats:
            if self.match_of.get(seat) is match:
                del self.match_of[seat]
                self.release(seat)
        for seat in seats - before:
            self.match_of[seat] = match
            self._claim(seat)
        for seat in seats:
            if seat.status == "surrendered":
                self.release(seat)

    def release(self, seat: Seat) -> None:
        """The name is free to play elsewhere."""
        if self.claims.get(seat.name) is seat:
            del self.claims[seat.name]
            self.fleets.remove(seat.address)

    def _claim(self, seat: Seat) -> None:
        """After a crash, two checkpoints may seat one name. The later seat has it."""
        if rival := self.claims.get(seat.name):
            if rival.taken_at > seat.taken_at:
                return
            self.release(rival)
        self.claims[seat.name] = seat
        self.fleets.add(seat.address)
