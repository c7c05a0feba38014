"""What the ways of passing time have in common. One of them drives the battle of each round."""

# ruff: noqa: B027
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime

from marabunta.match.notifications import Notifications
from marabunta.match.objectives import objective_of
from marabunta.match.record import MatchRecord, Seat
from marabunta.match.timeline import Timeline
from marabunta.protocol.commands import Command
from marabunta.protocol.lockstep import Tick, TickDone
from marabunta.protocol.requests import Deploy, EndTurn, Ref, Reinforce
from marabunta.protocol.snapshots import Ending
from marabunta.protocol.values import Refusal
from marabunta.rules.interfaces import Fuses, IRules, Work
from marabunta.rules.numbers import Rules, to_ms
from marabunta.world.things import Mine, Vessel, WorldState

NewBattle = Callable[[WorldState, Rules, Fuses], IRules]
AnswerHook = Callable[[Seat, int, Tick | None, TickDone | None], None]
"""Given a seat, the match time of a tick, what the seat was sent for it, and its answer if one came."""


class Parts(NamedTuple):
    """What the parts of a match share."""

    record: MatchRecord
    timeline: Timeline
    notifications: Notifications
    clock: IReactorTime
    new_battle: NewBattle
    on_answer: AnswerHook


class Play(ABC):
    """It is the battle's `Fuses` too. The methods that do nothing here matter to only one way of passing time."""

    def __init__(self, parts: Parts, end_round: Callable[[Ending], None]) -> None:
        self.record, self.timeline, self.notifications = record, _, notifications = parts[:3]
        assert record.world
        self.mode, self.world, self.end_round = record.mode, record.world, end_round
        self.battle = parts.new_battle(record.world, record.mode.rules, self)
        self.objective = objective_of(record)
        self.reports = notifications.follow(self.battle)
        self.fleets = record.fleets()
        self.unfinished: Work | None = None
        """What a long chain of mines has put off. Match time is held meanwhile, and commands wait."""

    def vessel(self, player: str, number: int) -> Vessel:
        fleet = self.fleets[player]
        if not 1 <= number <= len(fleet):
            raise Refusal("unknown_vessel", f"your vessels are numbered from 1 to {len(fleet)}")
        if not fleet[number - 1].hp:
            raise Refusal("destroyed", f"vessel {number} is destroyed")
        return fleet[number - 1]

    def living(self, player: str) -> list[Vessel]:
        return [vessel for vessel in self.fleets[player] if vessel.hp]

    def end_if_one_is_left(self) -> bool:
        if over := len(self.battle.teams_left) < 2:
            self.end_round("elimination")
        return over

    def end_if_decided(self) -> bool:
        if self.end_if_one_is_left():
            return True
        if ending := self.objective.decided():
            self.end_round(ending)
        return bool(ending)

    def watch_presence(self) -> None:
        """Count down to abandonment for as long as nobody who matters is there."""
        seats = self.record.seats
        deserted = not all(seat.house for seat in seats) and not any(map(self.holds_match_open, seats))
        self.timeline.ensure("abandon", to_ms(self.mode.abandon_seconds), deserted)

    @property
    def outage_left_ms(self) -> float:
        return to_ms(self.mode.abandon_seconds) - self.record.outage_ms

    def watch_for_outage(self) -> None:
        """In real time, each tick looks for itself."""

    def note_outage(self, outage: bool) -> None:
        self.record.outage = outage
        self.notifications.relist()

    def holds_match_open(self, seat: Seat) -> bool:
        return seat.connected and not seat.house

    def may_return(self, seat: Seat) -> bool:
        return True

    def excuse(self, seconds: float) -> None:
        """The server was held up for so long."""

    def after_commands(self, vessel: Vessel, action: Callable[[], None]) -> None:
        """Call it once the commands that the vessel has been given are carried out."""
        action()

    def go_on(self) -> None:
        """Do one more slice of what is `unfinished`."""

    def end(self) -> None:
        """The round is over."""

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
    def command(self, vessel: Vessel, command: Command, ref: Ref = None, careful: bool = False) -> None: ...

    @abstractmethod
    def request(self, seat: Seat, request: Deploy | Reinforce | EndTurn | TickDone) -> None: ...

    @abstractmethod
    def mine_laid(self, mine: Mine, seconds: float) -> None: ...

    @abstractmethod
    def mine_gone(self, mine: Mine) -> None: ...

    @abstractmethod
    def freeze(self, vessel: Vessel) -> bool: ...
