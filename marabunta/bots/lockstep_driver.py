"""Runs a bot through a round in lockstep: each `tick` is answered at once, and nothing depends on a clock."""

from typing import Any

from marabunta.bots.bot import Bot
from marabunta.bots.round_driver import RoundDriver, Send
from marabunta.bots.vessel import Vessel
from marabunta.protocol.commands import Command
from marabunta.protocol.events import ActiveScan, PassiveScan
from marabunta.protocol.lockstep import MOST_ORDERS, Order, Tick, TickDone
from marabunta.protocol.notices import StateChanged


class LockstepDriver(RoundDriver):
    in_lockstep = True

    def __init__(self, bot: Bot, snapshot: StateChanged, send: Send) -> None:
        super().__init__(bot, snapshot, send)
        self.answer = TickDone(-1)
        """The latest."""
        self._orders: list[Order] = []
        self._has_allies = bool(snapshot.you.allies)

    def hear(self, message: Any) -> None:
        if type(message) is not Tick:
            super().hear(message)
            return
        if message.tick != self.answer.tick:  # Else the answer was lost with a connection.
            self._play(message)
        self.send(self.answer)

    def pass_time(self, seconds: float) -> None:
        """Ticks tell the time."""

    def think(self) -> None:
        """It thinks when a tick comes."""

    def order(self, vessel: Vessel, command: Command, cost: float) -> bool:
        if len(self._orders) >= MOST_ORDERS:
            return False
        vessel.energy -= cost
        self._orders.append(Order(vessel.number, command))
        return True

    def _play(self, tick: Tick) -> None:
        self._take_in(tick)
        bot = self.bot
        if self.answer.tick < 0:
            bot.on_start()
        if self.hears_events:
            for report in tick.vessels + tick.lost:
                for event in report.events:
                    bot.on_event(self.fleet[report.vessel], event)
        for vessel in self.living:
            if not vessel.frozen:
                bot.on_tick(vessel)
        self.answer, self._orders = TickDone(tick.tick, self._orders), []
        self.add_notes(self.answer)

    def _take_in(self, tick: Tick) -> None:
        chart, fleet, names = self.chart, self.fleet, self.names
        chart.now = tick.tick * self.rules.tick_ms / 1000
        # The kit counts cooldowns itself, and is right unless it missed a tick or a command was refused.
        unsure = tick.refused or tick.tick != self.answer.tick + 1
        self.points.update(tick.points)
        for beacon, view in zip(self.beacons, tick.beacons, strict=True):
            beacon.holder, beacon.contested = view.holder, view.contested
        if self._has_allies:
            self.note_allies(tick.allies)
        for report in tick.lost:
            self.note_state(fleet[report.vessel], report)
        if len(tick.vessels) != len(self.living):  # They were lost while the connection was.
            for number in fleet.keys() - {report.vessel for report in tick.vessels}:
                fleet[number].hp = 0
            self.living[:] = [vessel for vessel in self.living if vessel.hp]
        for report in tick.vessels:
            vessel = fleet[report.vessel]
            vessel.mines = report.mines
            if vessel.destination or report.events or unsure:
                self.note_state(vessel, report)
                vessel.destination = None
                if unsure:
                    vessel._note_cooldowns(report.cooldowns)
            else:
                vessel.hp, vessel.energy, vessel.frozen = report.hp, report.energy, report.frozen
            for event in report.events:
                if type(event) is PassiveScan and event.movement and event.vessel and event.vessel not in names:
                    chart.note_move(vessel.number, event.vessel, event.movement)
        for report in tick.vessels:  # Scans show the world after all the moves.
            if report.scanned:
                self.note_scan(fleet[report.vessel], [one for one in report.events if type(one) is ActiveScan])
