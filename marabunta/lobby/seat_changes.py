"""Taking a seat, moving it and giving it up. A name holds one seat, so each way in is also a way out."""

from contextlib import suppress
from typing import Literal

from marabunta.lobby.arena import Arena
from marabunta.lobby.registry import Place, Registry, is_teams_own
from marabunta.lobby.reserved import Reserved
from marabunta.match.engine import Match
from marabunta.match.modes import ARENA
from marabunta.match.record import WHOLE_FLEET, Links, Seat
from marabunta.protocol.notices import RoomClosed
from marabunta.protocol.values import Refusal
from marabunta.rules.fleet import checked_fleet, trimmed_fleet
from marabunta.store.keys import KeyRing

Reason = Literal["removed", "replaced", "called_away"]


class Seats:
    def __init__(self, registry: Registry, keys: KeyRing, arena: Arena, reserved: Reserved) -> None:
        self._registry, self._keys, self._arena, self._reserved = registry, keys, arena, reserved

    def check_welcome(self, name: str, address: str) -> None:
        """Whether the server can take one more fleet in practice. Official matches always go ahead."""
        self._registry.overload.check()
        if name not in self._registry.seat_of:
            self._registry.fleet_quota.check(address)

    def take(self, place: Place, seat: Seat, links: Links) -> None:
        """In place of the name's old seat, which a refusal leaves as it was."""
        registry = self._registry
        if not registry.host_of(place).official:
            self.check_welcome(seat.name, seat.address)
            if not place.record.seats:
                registry.match_quota.check(seat.address)
        seat.taken_at, seat.key_digest = registry.clock.seconds(), self._keys.digest(seat.name)
        with registry.one_change():
            old = registry.seat_of.get(seat.name)
            place.check_room_for(seat.fleet, instead_of=old)
            if old:
                told = registry.place_of[old].links(old).get(WHOLE_FLEET) is not links.get(WHOLE_FLEET)
                self.vacate(old, "replaced", tell=told)
            place.join(seat, links)

    def vacate(self, seat: Seat, reason: Reason | None = None, tell: bool = True) -> None:
        """Give up a seat for good, which is a loss if it was fighting."""
        registry, place = self._registry, self._registry.place_of[seat]
        with registry.one_change(), suppress(Refusal):  # A timer that was due may free it first.
            registry.release(seat)
            if place.record.waiting:
                if tell and (player := place.links(seat).get(WHOLE_FLEET)):
                    player.notify(RoomClosed(place.id, reason))
                place.leave(seat)
            elif isinstance(place, Match):
                place.wake()
                if not place.is_spent(seat):
                    place.surrender(seat)
                registry.note_change(place)

    def call_to(self, seat: Seat, game: Match) -> None:
        """The team is due in that game. Practice may outlast the no-show time, so a bot is called away from it."""
        origin, mode = self._registry.place_of[seat], game.record.mode
        record = origin.record
        if seat.classic and mode.turn_based:
            return
        if self._registry.host_of(origin).official:
            if record.waiting and origin is not game:
                self.send_on(seat, game)
        elif record.mode.name not in (ARENA, mode.name):
            return
        elif record.waiting:
            self.send_on(seat, game)
        elif origin.is_spent(seat) or not isinstance(origin, Match):
            return
        elif all(other.bot for other in record.seats):
            origin.cut_short("called_away")  # So that it costs nobody a loss. The bots will ask again.
        elif seat.bot:
            self.vacate(seat)

    def send_on(self, seat: Seat, destination: Place | None = None) -> None:
        """Move a waiting seat, with its connections and its ids: by default, to where its team would now be sent."""
        origin = self._registry.place_of[seat]
        destination = destination or self._reserved.destination(seat.name, ARENA, seat.classic, but=origin)
        # With nowhere else to go, a classic fleet practises in the arena, as its `start` would have had it.
        if destination := destination or (self._arena.waiting if seat.classic else None):
            with suppress(Refusal):
                self._move(seat, origin, destination)
                return
        if seat in self._registry.place_of:
            self.vacate(seat, "called_away" if destination else None)

    def close(self, place: Place) -> None:
        """A game that has not started, or a bench, after sending its teams on."""
        with self._registry.one_change():
            for seat in list(place.record.seats):
                if is_teams_own(seat) and seat in self._registry.place_of:
                    self.send_on(seat)
            place.close()

    def drop_those_of_old_keys(self) -> None:
        """What a key registered goes with it. An official game that it had begun counts for nobody."""
        registry = self._registry
        for seat in list(registry.seat_of.values()) if self._keys.needed else ():
            digest = self._keys.digest(seat.name)
            if seat.key_digest is None:  # From a checkpoint that does not say.
                seat.key_digest = digest
            elif seat.key_digest != digest and seat in registry.place_of:
                if game := registry.official_game_of(seat.name):
                    with suppress(Refusal):
                        game.cut_short("aborted")
                if seat in registry.place_of:
                    self.vacate(seat)

    def settle_doubles(self) -> None:
        """A crash can come after a name's new seat was saved, and before the loss of the old one was."""
        registry = self._registry
        for seat in list(registry.place_of):
            outbid = is_teams_own(seat) and registry.seat_of.get(seat.name) is not seat
            if outbid and seat.status != "surrendered" and seat in registry.place_of:
                self.vacate(seat)

    def _move(self, seat: Seat, origin: Place, destination: Place) -> None:
        rules = destination.record.mode.rules
        # Another mode may allow less. A classic fleet can't shrink, as its ids are given out.
        fleet = checked_fleet(seat.fleet, rules) if seat.classic else trimmed_fleet(seat.fleet, rules)
        destination.check_room_for(fleet)
        with self._registry.one_change():
            links = origin.unseat(seat)
            seat.fleet, seat.taken_at = fleet, self._registry.clock.seconds()
            destination.join(seat, links)
