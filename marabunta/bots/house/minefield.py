"""The mines that a fleet lays, and where it must expect the rival's."""

import math

import numpy as np

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Beacon, Contact
from marabunta.bots.house.ways import Numbers, Ways
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell

TRAIL_CHANCE = 0.38
"""That an enemy left a mine on a cell where it stood."""
TRAIL_SECONDS = 110
MINED_DISTANCE = 8.7
"""From the centre of a beacon that the enemy has held, as far as its mines may reach."""
BLIND_CHANCE = 0.13
"""There, for each cell of a move past those that a scan can vouch for."""
MINING_SECONDS = 1.8
"""How long an enemy needs to mine a beacon."""
GUARD_DISTANCE = 10
"""From a beacon's centre, as far as a mine is worth laying."""
GUARD_MINES = 1
"""Of each vessel's. The others are kept for fights."""


class Minefield:
    def __init__(self, bot: Bot, lays_mines: bool) -> None:
        self._bot, self._rules, self._chart = bot, bot.rules, bot.chart
        self._lays_mines = lays_mines and bool(bot.rules.mine_trigger_radius)
        self._trail: dict[Cell, float] = {}
        """When an enemy left each cell."""
        self._stands: dict[Contact, Cell] = {}
        self._held_since: dict[Beacon, float] = {}

    def survey(self, enemies: list[Contact]) -> None:
        """At each tick. A cell that an enemy has left is suspect, until a scan from near it shows what is there."""
        bot, now = self._bot, self._bot.now
        stands = {enemy: enemy.position for enemy in enemies}
        for enemy, cell in self._stands.items():
            if stands.get(enemy) != cell:
                self._trail[cell] = now
        self._stands = stands
        for vessel in bot.vessels:
            if vessel.scanned_at == now and self._trail:
                unseen = self._chart.torus.beyond(vessel.position, self._sight(vessel), self._trail)
                recent = now - self._rules.mine_delay_seconds
                self._trail = {
                    cell: at
                    for cell, at in self._trail.items()
                    if at > now - TRAIL_SECONDS and (cell in unseen or (at > recent and cell in self._chart.mines))
                }

    def note_holders(self) -> None:
        for beacon in self._bot.beacons:
            if beacon.holder not in (None, self._bot.team):
                self._held_since.setdefault(beacon, self._bot.now)

    def risks(self, vessel: Vessel, ways: Ways) -> Numbers:
        """For each way, how many of the rival's mines it should expect to meet."""
        chart, now, trigger = self._chart, self._bot.now, self._rules.mine_trigger_radius
        risks = np.zeros(len(ways.cells))
        suspects = dict.fromkeys(self._trail, TRAIL_CHANCE) | dict.fromkeys(sorted(chart.mines - chart.own_mines), 1)
        for cell, chance in suspects.items():
            if trigger and vessel.distance(cell) <= vessel.move_range + trigger:
                place = [vessel.aim(cell)]
                met = ways.gaps(place)[0] <= trigger
                if self._trail.get(cell, -math.inf) < now - self._rules.mine_delay_seconds + 0.25:  # It is armed.
                    met = (met | met[0] | (ways.gaps(place, 0.5)[0] <= trigger)).astype(float)
                    met[0] /= 2  # A vessel that keeps still sets nothing off.
                risks += chance * met
        if beacon := self.mined_beacon(vessel, vessel.move_range):  # Those that were laid before anyone watched.
            depth = MINED_DISTANCE - ways.gaps([vessel.aim(beacon)])[0]
            mined = min((now - self._held_since[beacon]) / MINING_SECONDS, 1)
            risks += BLIND_CHANCE * mined * np.clip(depth, 0, np.maximum(ways.lengths - self.safe_stride(vessel), 0))
        return risks

    def mined_beacon(self, vessel: Vessel, within: float) -> Beacon | None:
        """One whose mines may reach so near the vessel."""
        if not self._rules.mine_trigger_radius:
            return None
        return next((one for one in self._held_since if vessel.distance(one) <= MINED_DISTANCE + within), None)

    def safe_stride(self, vessel: Vessel) -> float:
        return max(self._sight(vessel) - 1.1 * self._rules.mine_trigger_radius, 1)

    def may_lay(self, vessel: Vessel, within: float = 0, most: float = math.inf) -> bool:
        ready = self._lays_mines and vessel.cooldown("mine") <= within
        return ready and vessel.mines < min(self._rules.mines_per_vessel, most)

    def may_guard(self, vessel: Vessel) -> bool:
        """Whether it has a mine to spare for a beacon's edge."""
        return self.may_lay(vessel, most=GUARD_MINES)

    def is_worth_guarding(self, vessel: Vessel) -> bool:
        blast = self._rules.blast_radius
        by_a_beacon = any(blast <= vessel.distance(beacon) < GUARD_DISTANCE for beacon in self._bot.beacons)
        return by_a_beacon and all(vessel.distance(mine) > blast for mine in self._chart.mines)

    def lay(self, vessel: Vessel) -> None:
        """Unless its blast would reach a friend."""
        distance, blast = self._chart.torus.distance, self._rules.blast_radius
        others = [one.destination or one.position for one in self._bot.vessels if one is not vessel]
        if all(distance(vessel.position, cell) > blast for cell in others):
            vessel.drop_mine(0)

    def _sight(self, vessel: Vessel) -> float:
        return vessel.radar_range * self._rules.mine_radar_share
