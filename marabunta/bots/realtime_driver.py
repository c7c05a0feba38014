"""Runs a bot through a round by its own watch, where commands take effect on arrival."""

from itertools import count
from typing import Any

from marabunta.bots.bot import Bot
from marabunta.bots.round_driver import RoundDriver, Send
from marabunta.bots.vessel import Vessel
from marabunta.protocol.commands import Command, Move, ScanRadar
from marabunta.protocol.events import PassiveScan
from marabunta.protocol.lockstep import TickDone
from marabunta.protocol.notices import Ok, Refused, StateChanged, VesselEvents
from marabunta.protocol.requests import VesselCommand

PATIENCE = 1.0
"""Seconds that a vessel waits to hear its own move or scan, before it gets orders again."""


class RealTimeDriver(RoundDriver):
    def __init__(self, bot: Bot, snapshot: StateChanged, send: Send) -> None:
        super().__init__(bot, snapshot, send)
        self.refs = count(1)
        self.in_flight: dict[Vessel, dict[int, float]] = {vessel: {} for vessel in self.fleet.values()}
        """The cost of each command that the server's reports don't account for yet, by its ref."""
        self._busy_until: dict[Vessel, float] = dict.fromkeys(self.fleet.values(), 0)

    def hear(self, message: Any) -> None:
        if type(message) is VesselEvents:
            self._hear_batch(message)
        elif type(message) is StateChanged:
            for own in message.you.vessels:
                self._update(self.fleet[own.number], own)
        elif isinstance(message, Ok | Refused):
            for vessel, costs in self.in_flight.items():
                vessel.energy += costs.pop(message.ref, 0)  # type: ignore[arg-type]
        else:
            super().hear(message)

    def pass_time(self, seconds: float) -> None:
        self.chart.now += seconds
        gain, most = self.rules.energy_per_tick * seconds * 1000 / self.rules.tick_ms, self.rules.max_energy
        for vessel in self.living:
            energy = vessel.energy + gain
            vessel.energy = energy if energy < most else most

    def think(self) -> None:
        now, busy_until, on_tick = self.chart.now, self._busy_until, self.bot.on_tick
        for vessel in self.living:
            if not vessel.frozen and now >= busy_until[vessel]:
                vessel.destination = None  # A vessel that was frozen meanwhile never heard its own move.
                on_tick(vessel)
        if (self._log or self._drawings) and self.add_notes(notes := TickDone(0)):
            self.send(notes)

    def order(self, vessel: Vessel, command: Command, cost: float) -> bool:
        ref = next(self.refs)
        self.in_flight[vessel][ref] = cost
        vessel.energy -= cost
        if type(command) is Move or type(command) is ScanRadar:
            self._busy_until[vessel] = self.chart.now + PATIENCE
        self.send(VesselCommand(vessel.number, command, ref=ref))
        return True

    def _update(self, vessel: Vessel, report: Any) -> None:
        self.note_state(vessel, report)
        if costs := self.in_flight[vessel]:
            vessel.energy -= sum(costs.values())
        if report.cooldowns:
            vessel._note_cooldowns(report.cooldowns)

    def _hear_batch(self, batch: VesselEvents) -> None:
        vessel = self.fleet[batch.vessel]
        if self.in_flight[vessel] and isinstance(last := batch.last_ref, int):
            self.in_flight[vessel] = {ref: cost for ref, cost in self.in_flight[vessel].items() if ref > last}
        self._update(vessel, batch)
        if batch.scanned:
            self.note_scan(vessel, batch.events)
            if not vessel.destination:
                self._busy_until[vessel] = 0
        else:
            for event in batch.events:
                if type(event) is PassiveScan and event.vessel and event.movement:
                    if event.vessel not in self.names:
                        self.chart.note_move(vessel.number, event.vessel, event.movement)
                    elif event.vessel == vessel.name:
                        vessel.destination, self._busy_until[vessel] = None, 0
        if self.hears_events:
            for event in batch.events:
                self.bot.on_event(vessel, event)
