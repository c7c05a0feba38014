"""Takes a name to a seat, and out of the one that it held before."""

from marabunta.lobby.registry import Registry
from marabunta.match.engine import Match
from marabunta.match.record import WHOLE_FLEET, Links, Seat
from marabunta.protocol.notices import RoomClosed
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
        match.together(self._swap, match, seat, links)

    def move(self, seat: Seat, destination: Match) -> None:
        """From one match that has not started to another, with its connections and its ids."""
        origin = self._where.match_of[seat]
        checked_fleet(seat.fleet, destination.record.mode.rules)
        destination.check_room_for(seat.fleet)
        links = origin.unseat(seat)
        seat.taken_at = self._registry.clock.seconds()
        destination.join(seat, links)

    def vacate(self, seat: Seat) -> None:
        """Give up a seat for good, which is a loss if it was fighting."""
        match = self._where.match_of[seat]
        match.together(self._vacate, match, seat)
        self._where.release(seat)

    def is_spent(self, seat: Seat) -> bool:
        """Whether the match will end the same with or without this seat's player."""
        return self._where.match_of[seat].is_spent(seat)

    def settle_double_seats(self) -> None:
        """A crash can come after a player's new seat was saved, and before the loss of the old one was."""
        for seat in list(self._where.match_of):
            outbid = self._where.claims.get(seat.name) is not seat
            if outbid and seat.status != "surrendered" and seat in self._where.match_of:
                self.vacate(seat)

    def _swap(self, match: Match, seat: Seat, links: Links) -> None:
        old = self._where.claims.get(seat.name)
        match.check_room_for(seat.fleet, instead_of=old)
        if old and old in self._where.match_of:
            self.vacate(old)
        match.join(seat, links)

    def _vacate(self, match: Match, seat: Seat) -> None:
        if seat not in match.record.seats:
            return
        if match.record.waiting:
            if player := match.links(seat).get(WHOLE_FLEET):
                player.notify(RoomClosed(match.id))
            match.leave(seat)
        elif not self.is_spent(seat):
            match.surrender(seat)
