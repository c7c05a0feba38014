"""Takes a name to a seat, and out of the one that it held before."""

from marabunta.lobby.registry import Registry
from marabunta.match import scoring
from marabunta.match.engine import Match
from marabunta.match.record import WHOLE_FLEET, Seat
from marabunta.match.seating import Links
from marabunta.protocol.notices import RoomClosed
from marabunta.protocol.snapshots import MatchState
from marabunta.rules.fleet import checked_fleet


class Usher:
    def __init__(self, registry: Registry) -> None:
        self._registry, self._where = registry, registry.whereabouts

    def check_welcome(self, name: str, address: str) -> None:
        """Whether the server can take one more fleet in practice. Official matches always go ahead."""
        self._registry.overload.check()
        if name not in self._where.claims:
            self._where.fleets.check(address)

    def seat(self, match: Match, seat: Seat, links: Links) -> None:
        """A refusal leaves the old seat as it was."""
        if not match.record.reserved:
            self.check_welcome(seat.name, seat.address)
            if not match.record.seats:
                self._registry.quota.check(seat.address)
        seat.taken_at = self._registry.clock.seconds()
        match.run(self._swap, match, seat, links)

    def move(self, seat: Seat, destination: Match) -> None:
        """From one match that has not started to another, with its connections and its ids."""
        origin = self._where.match_of[seat]
        checked_fleet(seat.fleet, destination.record.mode.rules)
        destination.seating.check_room_for(seat.fleet)
        links = origin.run(origin.seating.unseat, seat)
        seat.taken_at = self._registry.clock.seconds()
        destination.run(destination.seating.join, seat, links)

    def vacate(self, seat: Seat) -> None:
        """Give up a seat for good, which is a loss if it was fighting."""
        match = self._where.match_of[seat]
        match.attempt(self._vacate, match, seat)
        self._where.release(seat)

    def is_spent(self, seat: Seat) -> bool:
        """Whether the match will end the same with or without this seat's player."""
        match = self._where.match_of[seat]
        record = match.record
        if record.result or (record.state is MatchState.ROUND_ENDING and scoring.limit_reached(record)):
            return True
        return bool(seat.pilot_tokens and match.play and not match.play.living(seat.name))

    def settle_double_seats(self) -> None:
        """A crash can come after a player's new seat was saved, and before the loss of the old one was."""
        for seat in list(self._where.match_of):
            outbid = self._where.claims.get(seat.name) is not seat
            if outbid and seat.status != "surrendered" and seat in self._where.match_of:
                self.vacate(seat)

    def _swap(self, match: Match, seat: Seat, links: Links) -> None:
        old = self._where.claims.get(seat.name)
        match.seating.check_room_for(seat.fleet, instead_of=old)
        if old and old in self._where.match_of:
            self.vacate(old)
        match.seating.join(seat, links)

    def _vacate(self, match: Match, seat: Seat) -> None:
        if seat not in match.record.seats:
            return
        if match.record.waiting:
            if player := match.audience.links.get((seat.name, WHOLE_FLEET)):
                player.notify(RoomClosed(match.id))
            match.seating.withdraw(seat)
        elif not self.is_spent(seat):
            match.seating.surrender(seat)
