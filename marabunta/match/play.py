"""What the two ways of driving a battle, in real time and by turns, have in common."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from marabunta.match.record import Seat
from marabunta.protocol.commands import Command
from marabunta.protocol.requests import Deploy, EndTurn, Reinforce
from marabunta.protocol.values import Refusal
from marabunta.rules.battle import Battle
from marabunta.world.things import Mine, Vessel
from marabunta.world.world import World

if TYPE_CHECKING:
    from marabunta.match.engine import Match


class Play(ABC):
    """Drives the battle of one round, and is its `Fuses`."""

    def __init__(self, match: "Match") -> None:
        record = match.record
        assert record.world
        self.match, self.record, self.timeline, self.mode = match, record, match.timeline, record.mode
        self.world = World(record.world, self.mode.rules.blast_radius)
        self.battle = Battle(self.world, self.mode.rules, self)
        self.fleets = record.fleets()

    def vessel(self, player: str, number: int) -> Vessel:
        fleet = self.fleets[player]
        if not 1 <= number <= len(fleet):
            raise Refusal("unknown_vessel", f"your vessels are numbered from 1 to {len(fleet)}")
        if not fleet[number - 1].hp:
            raise Refusal("destroyed", f"vessel {number} is destroyed")
        return fleet[number - 1]

    def living(self, player: str) -> list[Vessel]:
        return [vessel for vessel in self.fleets[player] if vessel.hp]

    def end_if_decided(self) -> bool:
        if decided := len(self.world.fleet_sizes) < 2:
            self.match.end_round("elimination")
        return decided

    def holds_match_open(self, seat: Seat) -> bool:
        """Whether this player's presence keeps the match from being abandoned."""
        return seat.connected and not seat.house

    def may_return(self, seat: Seat) -> bool:
        return True

    @abstractmethod
    def begin(self) -> None:
        """Set the round going, before it is announced."""

    @abstractmethod
    def announce(self, resumed: bool) -> None:
        """Add to the announcement that play begins, or goes on after a pause."""

    @abstractmethod
    def seat_changed(self, seat: Seat) -> None:
        """A player came back, dropped, left or surrendered."""

    @abstractmethod
    def command(self, vessel: Vessel, command: Command) -> None: ...

    @abstractmethod
    def turn_request(self, player: str, request: Deploy | Reinforce | EndTurn) -> None: ...

    @abstractmethod
    def mine_laid(self, mine: Mine, seconds: float) -> None: ...

    @abstractmethod
    def mine_gone(self, mine: Mine) -> None: ...

    @abstractmethod
    def freeze(self, vessel: Vessel) -> bool: ...
