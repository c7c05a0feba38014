"""Who hears a match, and the gate that keeps news back until it is saved."""

from collections import deque
from collections.abc import Callable
from typing import Any

from zope.interface import implementer

from marabunta.interfaces import INotificationSink
from marabunta.match.record import WHOLE_FLEET, MatchRecord, Seat
from marabunta.match.views import shown_energy
from marabunta.protocol.notices import VesselEvents
from marabunta.protocol.requests import Ref
from marabunta.protocol.signals import Lost, Scanned, Signal
from marabunta.rules.battle import Battle
from marabunta.rules.battlefield import NOBODY
from marabunta.world.things import Vessel


class Embargo:
    """What must wait for one save."""

    def __init__(self) -> None:
        self.deliveries: list[tuple[Callable[[Any], object], object]] = []
        self.lifted = False


@implementer(INotificationSink)
class Batch:
    """Gathers one vessel's events, for a player who flies a whole fleet over one connection."""

    def __init__(self, seat: Seat, vessel: Vessel, due: dict["Batch", None]) -> None:
        self.seat, self.vessel, self._due = seat, vessel, due
        self.events: list[Any] = []
        self.scanned = False
        self.last_ref: Ref = None

    def notify(self, message: object) -> None:
        self._due[self] = None
        if not isinstance(message, Signal):
            self.events.append(message)
        elif type(message) is Scanned:
            self.events += message.events()
            self.scanned = True


class Audience:
    def __init__(self, record: MatchRecord) -> None:
        self._record = record
        self.links: dict[tuple[str, int], INotificationSink] = {}
        """By player and vessel number for a classic pilot, by player and `WHOLE_FLEET` for any other."""
        self.spectators: dict[INotificationSink, None] = {}
        self.recorder: INotificationSink = NOBODY
        self.batches: dict[int, Batch] = {}
        self.beaten_pilots: list[INotificationSink] = []
        """Classic pilots who are owed `end`. For them it is the result, so it waits for a save."""
        self._piloted: dict[tuple[str, int], Vessel] = {}
        self._due: dict[Batch, None] = {}
        self._embargoes: deque[Embargo] = deque()
        self._battle: Battle | None = None

    def wire(self, battle: Battle) -> None:
        """Give each vessel of a new battle its sink."""
        self._battle, self.batches, self._piloted = battle, {}, {}
        for name, vessels in self._record.fleets().items():
            seat = self._record.seat(name)
            for vessel in vessels:
                if seat.pilot_tokens:
                    self._piloted[name, vessel.number] = vessel
                    self.set_pilot(name, vessel.number, self.links.get((name, vessel.number)))
                else:
                    battle.pilots[vessel.id] = self.batches[vessel.id] = Batch(seat, vessel, self._due)

    def set_pilot(self, name: str, number: int, pilot: INotificationSink | None) -> None:
        """Give a vessel, or a whole fleet, to a connection or to none."""
        if pilot:
            self.links[name, number] = pilot
        else:
            self.links.pop((name, number), None)
        if vessel := self._piloted.get((name, number)):
            assert self._battle
            self._battle.pilots[vessel.id] = pilot or NOBODY

    def send_batches(self) -> None:
        if not (battle := self._battle):
            return
        while battle.beaten:
            vessel = battle.beaten.pop(0)
            if vessel.id in self.batches:
                battle.tell(vessel, Lost(last=True))
            elif battle.pilots[vessel.id] is not NOBODY:
                self.beaten_pilots.append(battle.pilots[vessel.id])
        if not self._due:
            return
        offset, centres = battle.world.torus.offset, self._record.centres
        for batch in self._due:
            seat, vessel = batch.seat, batch.vessel
            if sink := self.links.get((seat.name, WHOLE_FLEET)):
                seq = seat.seqs[vessel.number] = seat.seqs.get(vessel.number, 0) + 1
                position = offset(centres[vessel.team], vessel.at)
                state = vessel.hp, shown_energy(vessel), position
                report = VesselEvents(vessel.number, seq, *state, batch.events, vessel.frozen, batch.scanned)
                report.last_ref = batch.last_ref
                self.deliver(sink.notify, report)
            batch.events, batch.scanned = [], False
        self._due.clear()

    def players(self) -> list[tuple[str, INotificationSink]]:
        return [(name, sink) for (name, number), sink in self.links.items() if number == WHOLE_FLEET]

    def pilots(self) -> list[tuple[str, INotificationSink]]:
        return [(name, sink) for (name, number), sink in self.links.items() if number != WHOLE_FLEET]

    def to_spectators(self, message: object) -> None:
        self.recorder.notify(message)  # At once, because the replay is part of what gets saved.
        for sink in self.spectators:
            self.deliver(sink.notify, message)

    def to_all(self, message: object) -> None:
        """To players and spectators, and once to someone who is both."""
        self.recorder.notify(message)
        for sink in dict.fromkeys(sink for _, sink in self.players()) | self.spectators:
            self.deliver(sink.notify, message)

    def deliver(self, to: Callable[[Any], object], message: object) -> None:
        """Now, or in its turn after the saves that are under way."""
        if self._embargoes:
            self._embargoes[-1].deliveries.append((to, message))
        else:
            to(message)

    @property
    def embargoed(self) -> bool:
        return bool(self._embargoes)

    def embargo(self) -> Embargo:
        self._embargoes.append(Embargo())
        return self._embargoes[-1]

    def lift(self, embargo: Embargo) -> None:
        embargo.lifted = True
        while self._embargoes and self._embargoes[0].lifted:
            for to, message in self._embargoes.popleft().deliveries:
                to(message)
