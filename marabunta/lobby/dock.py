"""The way in for classic bots: a fleet is registered, then each vessel is boarded by its secret id."""

from typing import Any

from marabunta.lobby.arena import Arena
from marabunta.lobby.reserved import Reserved
from marabunta.lobby.roster import Caller, Roster, new_token
from marabunta.lobby.usher import Usher
from marabunta.lobby.whereabouts import Whereabouts
from marabunta.match.modes import ARENA
from marabunta.match.record import Seat
from marabunta.protocol.values import FleetOrder, Refusal
from marabunta.rules.fleet import checked_fleet
from marabunta.store.keys import same_secret


class Dock:
    def __init__(self, where: Whereabouts, roster: Roster, usher: Usher, arena: Arena, reserved: Reserved) -> None:
        self._where, self._roster, self._usher, self._arena, self._reserved = where, roster, usher, arena, reserved

    def register(self, team: str, order: FleetOrder, caller: Caller) -> list[str]:
        """Seat a fleet in place of the team's last, and give its vessels' ids."""
        match = self._reserved.destination(team, ARENA, classic=True) or self._arena.waiting
        fleet = checked_fleet(order, match.record.mode.rules)
        if not caller.has_key and self._is_anothers(team, caller.address):
            raise Refusal("name_taken", f"{team} is in use by someone else")
        seat = Seat(team, fleet, address=caller.address, pilot_tokens=[new_token() for _ in fleet], bot=True)
        self._usher.seat(match, seat, {})
        return vessel_ids(seat)

    def find(self, vessel_id: str) -> tuple[Seat, int]:
        """The seat, and the vessel's number."""
        if seat := self._where.claims.get(vessel_id.partition(":")[0]):
            for number, known in enumerate(vessel_ids(seat), 1):
                if same_secret(vessel_id, known):
                    return seat, number
        raise Refusal("unknown_vessel", "no vessel has that id")

    def _is_anothers(self, team: str, address: str) -> bool:
        player, seat = self._roster.online.get(team), self._where.claims.get(team)
        if player and player.address != address:
            return True
        if not seat or self._usher.is_spent(seat):
            return False
        links = self._where.match_of[seat].links(seat)
        pilots: list[Any] = [*links.values()]  # Connections, which have addresses.
        return not seat.pilot_tokens or any(pilot.address != address for pilot in pilots)


def vessel_ids(seat: Seat) -> list[str]:
    return [f"{seat.name}:{number}:{token}" for number, token in enumerate(seat.pilot_tokens, 1)]
