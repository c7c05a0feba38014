"""Runs a bot through one round: it keeps the bot's vessels and chart up to date, and sends its commands."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count
from random import Random
from typing import Any

import msgspec

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Chart
from marabunta.bots.vessel import Vessel
from marabunta.protocol.commands import Command, Move, ScanRadar
from marabunta.protocol.events import ActiveScan, Kind, PassiveScan
from marabunta.protocol.notices import Ok, Refused, StateChanged, VesselEvents
from marabunta.protocol.requests import PlayRequest, VesselCommand
from marabunta.protocol.values import Cell
from marabunta.rules.fleet import vessel_name
from marabunta.rules.numbers import Rules
from marabunta.world.torus import Torus

PATIENCE = 1.0
"""Seconds that a vessel waits to hear its own move or scan, before it gets orders again."""


class RealTimeDriver:
    """Plays in real time. `TurnDriver` plays by turns."""

    def __init__(self, bot: Bot, snapshot: StateChanged, send: Callable[[PlayRequest], None], random: Random) -> None:
        match, you = snapshot.match, snapshot.you
        self.bot, self.name, self._send = bot, you.name, send
        self.rules = msgspec.convert(you.rules, Rules)
        team = next(player.team for player in match.players if player.name == you.name)
        allies = [player.name for player in match.players if player.team == team and player.name != you.name]
        ally_names = {vessel_name(ally, 1).rpartition(":")[0] for ally in allies}
        self.chart = Chart(Torus(match.size), ally_names, self.rules.zone_radius)
        self.living: list[Vessel] = []
        self.fleet = {own.number: Vessel(own, self.rules, self.chart, self.living, self.order) for own in you.vessels}
        self.living += [vessel for vessel in self.fleet.values() if vessel.hp]
        self.refs = count(1)
        self.in_flight: dict[Vessel, dict[int, float]] = {vessel: {} for vessel in self.fleet.values()}
        """The cost of each command that the server's reports don't account for yet, by its ref."""
        self._names = {vessel.name for vessel in self.fleet.values()}
        self._busy_until: dict[Vessel, float] = dict.fromkeys(self.fleet.values(), 0)
        self._hears_events = type(bot).on_event is not Bot.on_event
        bot.vessels, bot.chart, bot.rules, bot.random = self.living, self.chart, self.rules, random
        bot.by_turns = match.turn is not None

    def hear(self, message: object) -> None:
        if type(message) is VesselEvents:
            self._hear_batch(message)
        elif type(message) is StateChanged:
            for own in message.you.vessels:
                self._update(self.fleet[own.number], own)
        elif isinstance(message, Ok | Refused):
            for vessel, costs in self.in_flight.items():
                vessel.energy += costs.pop(message.ref, 0)  # type: ignore[arg-type]

    def pass_time(self, seconds: float) -> None:
        self.chart.now += seconds
        gain, most = self.rules.energy_per_tick * seconds * 1000 / self.rules.tick_ms, self.rules.max_energy
        for vessel in self.living:
            vessel.energy = min(vessel.energy + gain, most)

    def think(self) -> None:
        now = self.chart.now
        for vessel in self.living:
            if not vessel.frozen and now >= self._busy_until[vessel]:
                vessel.destination = None  # A vessel that was frozen meanwhile never heard its own move.
                self.bot.on_tick(vessel)

    def order(self, vessel: Vessel, command: Command) -> bool:
        ref, cost = next(self.refs), vessel.cost(command)
        self.in_flight[vessel][ref] = cost
        vessel.energy -= cost
        if isinstance(command, Move | ScanRadar):
            self._busy_until[vessel] = self.chart.now + PATIENCE
        self._send(VesselCommand(vessel.number, command, ref=ref))
        return True

    def _update(self, vessel: Vessel, report: Any) -> None:
        vessel.hp, vessel.frozen = report.hp, report.frozen
        vessel.position = self.chart.torus.wrap(report.position)
        vessel.energy = report.energy - sum(self.in_flight[vessel].values())
        if not vessel.hp and vessel in self.living:
            self.living.remove(vessel)

    def _hear_batch(self, batch: VesselEvents) -> None:
        vessel = self.fleet[batch.vessel]
        if self.in_flight[vessel] and isinstance(last := batch.last_ref, int):
            self.in_flight[vessel] = {ref: cost for ref, cost in self.in_flight[vessel].items() if ref > last}
        self._update(vessel, batch)
        if batch.scanned:
            self._chart_scan(vessel, batch)
        else:
            for event in batch.events:
                if type(event) is PassiveScan and event.vessel and event.movement:
                    if event.vessel not in self._names:
                        self.chart.note_move(vessel.number, event.vessel, event.movement)
                    elif event.vessel == vessel.name:
                        vessel.destination, self._busy_until[vessel] = None, 0
        if self._hears_events:
            for event in batch.events:
                self.bot.on_event(vessel, event)

    def _chart_scan(self, vessel: Vessel, batch: VesselEvents) -> None:
        found: dict[Kind, set[Cell]] = defaultdict(set)
        shift, centre = self.chart.torus.shift, vessel.position
        for event in batch.events:
            if type(event) is ActiveScan:
                found[event.what].add(shift(centre, event.position))
        found["vessel"] -= {other.position for other in self.living}
        self.chart.note_scan(vessel.number, centre, vessel.radar_range, found)
        vessel.scanned_at = self.chart.now
        if not vessel.destination:
            self._busy_until[vessel] = 0
