"""Where a tournament's teams wait between their games. Clients see a match of kind `bench` that never starts."""

from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from marabunta.interfaces import INotificationSink
from marabunta.match import views
from marabunta.match.record import WHOLE_FLEET, Links, MatchRecord, Seat
from marabunta.match.setup import starting_hp
from marabunta.protocol import notices, signals
from marabunta.protocol.commands import Command
from marabunta.protocol.events import Damage
from marabunta.protocol.snapshots import RoomView
from marabunta.protocol.values import Refusal, Stats
from marabunta.rules.commands import prepare


class Bench:
    """It seats and watches as a `Match` does, so that a connection need not know which of the two it is in."""

    saving = False

    def __init__(self, record: MatchRecord, clock: IReactorTime, on_change: Callable[["Bench"], None]) -> None:
        self.record, self.id, self._clock, self._on_change = record, record.id, clock, on_change
        self.over = False
        self._links: dict[Seat, Links] = {seat: {} for seat in record.seats}
        self._offline: dict[Seat, IDelayedCall] = {}
        self._spectators: dict[INotificationSink, None] = {}
        for seat in record.seats:  # From a checkpoint.
            self._note_links(seat)

    @property
    def room(self) -> RoomView:
        return views.room_view(self.record, views.Timers())

    @property
    def spectators(self) -> int:
        return len(self._spectators)

    def links(self, seat: Seat) -> Links:
        return dict(self._links[seat])

    def status(self, seat: Seat, number: int) -> tuple[int, float, bool]:
        return self._hp(seat, number), self.record.mode.rules.start_energy, False

    def is_spent(self, seat: Seat) -> bool:
        return False

    def check_room_for(self, fleet: list[Stats], instead_of: Seat | None = None) -> None:
        """There is always room for a team that is admitted."""

    def reserve_for(self, teams: list[str | None]) -> None:
        if teams != self.record.reserved:
            self.record.reserved, self.record.capacity = teams, max(self.record.capacity, len(teams))
            self._on_change(self)

    def join(self, seat: Seat, links: Links) -> None:
        seat.team, self._links[seat] = seat.name, dict(links)
        self.record.seats.append(seat)
        self._changed(seat)

    def unseat(self, seat: Seat) -> Links:
        self.record.seats.remove(seat)
        if timer := self._offline.pop(seat, None):
            timer.cancel()
        links = self._links.pop(seat)
        self._on_change(self)
        return links

    def leave(self, seat: Seat) -> None:
        for number, sink in self.unseat(seat).items():
            if number != WHOLE_FLEET:
                sink.notify(signals.Lost(last=False))

    def connect(self, seat: Seat, sink: INotificationSink) -> None:
        self._link(seat, WHOLE_FLEET, sink)

    def board(self, seat: Seat, number: int, pilot: INotificationSink) -> None:
        if not self._hp(seat, number):
            raise Refusal("destroyed", f"vessel {number} is gone")
        pilot.notify(signals.Boarded(seat.fleet[number - 1], self._hp(seat, number)))
        self._link(seat, number, pilot)

    def disconnect(self, seat: Seat, sink: INotificationSink) -> None:
        if sink in self._links[seat].values():
            self._links[seat] = {number: other for number, other in self._links[seat].items() if other is not sink}
            self._changed(seat)

    def set_fleet(self, seat: Seat, fleet: list[Stats]) -> None:
        seat.fleet = fleet
        self._changed(seat)

    def command(self, seat: Seat, number: int, command: Command) -> None:
        """A pilot's command earns a penalty, as before any battle."""
        mode = self.record.mode
        prepare(command, len(mode.size), mode.rules)
        if pilot := self._links[seat].get(number):
            seat.wounds[number] = seat.wounds.get(number, 0) + mode.rules.penalty_damage
            pilot.notify(Damage(hp := self._hp(seat, number)))
            if not hp:
                last = not any(self._hp(seat, other) for other in range(1, len(seat.fleet) + 1))
                pilot.notify(signals.Lost(last))
                if last:
                    self.unseat(seat)

    def after_commands(self, seat: Seat, number: int, action: Callable[[], None]) -> None:
        action()

    def spectate(self, sink: INotificationSink) -> None:
        self._spectators[sink] = None
        sink.notify(notices.SpectateStateChanged(views.match_view(self.record, views.Timers())))

    def stop_spectating(self, sink: INotificationSink) -> None:
        self._spectators.pop(sink, None)

    def close(self) -> None:
        """Once its seats have gone elsewhere."""
        self.over = True
        for sink in self._spectators:
            sink.notify(notices.RoomClosed(self.id))
        self._on_change(self)

    def suspend(self) -> None:
        while self._offline:
            self._offline.popitem()[1].cancel()

    def _hp(self, seat: Seat, number: int) -> int:
        return starting_hp(seat, number, self.record.mode.rules)

    def _link(self, seat: Seat, number: int, sink: INotificationSink) -> None:
        if (older := self._links[seat].get(number, sink)) is not sink:
            older.notify(signals.Replaced())
        self._links[seat][number] = sink
        self._changed(seat)

    def _changed(self, seat: Seat) -> None:
        """Only that seat's player is told: hundreds come and go at each round, and none of them cares."""
        self._note_links(seat)
        if player := self._links[seat].get(WHOLE_FLEET):
            view = views.match_view(self.record, views.Timers())
            player.notify(notices.StateChanged(view, views.own_view(self.record, seat)))
        self._on_change(self)

    def _note_links(self, seat: Seat) -> None:
        seat.links, seat.awaited = set(self._links[seat]), set()
        if not seat.links and seat not in self._offline:
            self._offline[seat] = self._clock.callLater(self.record.mode.abandon_seconds, self._give_up_on, seat)
        elif seat.links and seat in self._offline:
            self._offline.pop(seat).cancel()

    def _give_up_on(self, seat: Seat) -> None:
        del self._offline[seat]
        self.unseat(seat)
