"""A fleet's events, for a player who flies it over one connection: as `vessel.events`, or as a lockstep `tick`."""

from collections.abc import Iterator
from typing import Any, Literal

from zope.interface import implementer

from marabunta.interfaces import INotificationSink
from marabunta.match import views
from marabunta.match.record import MatchRecord, Seat
from marabunta.protocol.events import ActiveScan
from marabunta.protocol.lockstep import MOST_ORDERS, RefusedOrder, Tick, TickVessel
from marabunta.protocol.notices import Refused, VesselEvents
from marabunta.protocol.requests import Ref
from marabunta.protocol.signals import Declined, Scanned, Signal
from marabunta.protocol.values import Cell
from marabunta.world.things import Vessel
from marabunta.world.torus import Torus

WISHES: tuple[bool | Literal["by_ticks"], ...] = (False, True, "by_ticks")


@implementer(INotificationSink)
class Batch:
    """What one vessel has heard since its last report."""

    def __init__(self, seat: Seat, vessel: Vessel, due: dict["Batch", None]) -> None:
        self.seat, self.vessel, self._due = seat, vessel, due
        self.remembers_asteroids = seat.house is not None
        """A house bot's chart keeps them all, so its scans need only give those that it has not seen."""
        self.events: list[Any] = []
        self.scan: list[ActiveScan] | None = None
        self.scanned_from: Cell = ()
        self.declined: list[Declined] = []
        self.last_ref: Ref = None

    def notify(self, message: object) -> None:
        self._due[self] = None
        if not isinstance(message, Signal):
            self.events.append(message)
        elif type(message) is Scanned:
            self.scan, self.scanned_from = message.events(), self.vessel.at
        elif type(message) is Declined:
            self.declined.append(message)

    def clear(self) -> None:
        self.events, self.scan, self.declined = [], None, []


class Reports:
    """Of one round."""

    def __init__(self, record: MatchRecord) -> None:
        assert record.world
        self._record, self._world, self.torus = record, record.world, Torus(record.world.size)
        self.due: dict[Batch, None] = {}
        self._in_lockstep = {wish: record.mode.in_lockstep(wish) for wish in WISHES}
        self._fleets = {
            seat.name: [Batch(seat, vessel, self.due) for vessel in fleet]
            for seat, fleet in zip(record.seats, record.fleets().values(), strict=True)
            if not seat.classic
        }
        self.batches = {batch.vessel.id: batch for fleet in self._fleets.values() for batch in fleet}
        self._refused: dict[Seat, list[RefusedOrder]] = {}
        self._beacon_places = {
            team: [self.torus.offset(centre, beacon.at) for beacon in self._world.beacons]
            for team, centre in record.centres.items()
        }

    def take_events(self) -> Iterator[tuple[Seat, VesselEvents | Refused]]:
        """For the players who are not in lockstep. The others' events stay for their next tick."""
        for batch in self.due:
            seat = batch.seat
            if self._in_lockstep[seat.lockstep]:
                continue
            if seat.links:
                for declined in batch.declined:
                    if not declined.penalised:
                        yield seat, Refused(declined.code, declined.message, declined.ref)
                if batch.events or batch.scan is None:
                    yield seat, self._vessel_events(batch, batch.events, scanned=False)
                if batch.scan is not None:
                    yield seat, self._vessel_events(batch, batch.scan, scanned=True)
            batch.clear()
        self.due.clear()

    def refuse(self, seat: Seat, order: RefusedOrder) -> None:
        if len(refused := self._refused.setdefault(seat, [])) < MOST_ORDERS:
            refused.append(order)

    def take_tick(self, seat: Seat) -> Tick:
        world, offset, centre = self._world, self.torus.offset, self._record.centres[seat.team]
        living: list[TickVessel] = []
        lost: list[TickVessel] = []
        refused = self._refused.pop(seat, [])
        for batch in self._fleets[seat.name]:
            vessel, events, scanned = batch.vessel, batch.events, batch.scan is not None
            if not (vessel.hp or events):
                continue
            if scanned:
                events += self._scan_from_here(batch)
            if batch.declined:
                refused += [RefusedOrder(vessel.number, one.command, one.code, one.message) for one in batch.declined]
            batch.clear()
            state = vessel.hp, vessel.shown_energy, offset(centre, vessel.at), vessel.frozen
            cooldowns = vessel.cooldowns(world.ticks) if vessel.ready_at else {}
            report = TickVessel(vessel.number, *state, cooldowns, scanned, events, vessel.mines)
            (living if vessel.hp else lost).append(report)
        beacons = views.beacon_views(world, self._record.mode.rules, self._beacon_places[seat.team])
        allies = views.ally_views(self._record, seat, self.torus) if self._record.mode.teams else []
        return Tick(world.ticks, int(seat.bank_ms), living, lost, refused, beacons, dict(self._record.points), allies)

    def _scan_from_here(self, batch: Batch) -> list[ActiveScan]:
        """Where commands take effect on arrival, a move may follow the scan. A tick gives only the last position."""
        assert batch.scan is not None
        start, here, torus = batch.scanned_from, batch.vessel.at, self.torus
        if start == here:
            return batch.scan
        return [ActiveScan(seen.what, torus.offset(here, torus.shift(start, seen.position))) for seen in batch.scan]

    def _vessel_events(self, batch: Batch, events: list[Any], scanned: bool) -> VesselEvents:
        seat, vessel = batch.seat, batch.vessel
        seq = seat.seqs[vessel.number] = seat.seqs.get(vessel.number, 0) + 1
        position = self.torus.offset(self._record.centres[vessel.team], vessel.at)
        cooldowns = vessel.cooldowns(self._world.ticks) if vessel.ready_at else {}
        hp, energy, frozen = vessel.hp, vessel.shown_energy, vessel.frozen
        return VesselEvents(
            vessel.number, seq, hp, energy, position, events, frozen, scanned, batch.last_ref, cooldowns
        )
