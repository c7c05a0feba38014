"""Which shot is worth its energy.

A beam is sure if the target's cell is known. A torpedo is sure if it lands before the target can move: because it is
frozen, or because its move is cooling down. Otherwise its chance follows from how long enemies have been seen to rest.
"""

import math
from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Contact
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell

LEAST_CHANCE = 0.58
"""For a torpedo from a vessel with no energy to spare."""
LAVISHNESS = 0.61
"""How much less a full vessel settles for."""
LASER_RESERVE = 3.0
IEM_RESERVE = 7.8
FOCUS = 0.32
"""Cells nearer that a target counts as, for each point of damage that we have sent it."""
SALVO = 60
"""Damage on its way to one enemy. More waits for another look at it."""
Near = list[tuple[float, Contact]]
"""Enemies with their distances, nearest first."""


@dataclass(slots=True)
class Dealings:
    """What we have done to one enemy."""

    damage: float = 0
    frozen_until: float = -math.inf
    unseen_damage: float = 0
    looked_at: float = -math.inf
    moved_at: float = -math.inf


class Gunnery:
    def __init__(self, bot: Bot, weapons: Collection[str]) -> None:
        self._bot, self._weapons, self._rules = bot, weapons, bot.rules
        self._tick = bot.rules.tick_ms / 1000
        speed = bot.rules.torpedo_speed
        self._speed = speed if isinstance(speed, int) else 3
        self._dealings: dict[object, Dealings] = defaultdict(Dealings)
        self._full_hull = max(bot.hulls.values()) / bot.rules.fleet_vessels
        self._rests: list[float] = []
        """How long enemies have sat between two moves while they were near us. Sorted."""
        self.own_lines: dict[Cell, float] = {}
        """Until when a torpedo of ours may be on each cell."""

    def dealings(self, enemy: Contact) -> Dealings:
        if enemy.name and enemy in self._dealings:  # It has just got its name.
            self._dealings[enemy.name] = self._dealings.pop(enemy)
        return self._dealings[enemy.name or enemy]

    def hull_of(self, enemy: Contact) -> float:
        return max(self._full_hull - self.dealings(enemy).damage, 1)

    def by_priority(self, near: Near) -> Near:
        return sorted(near, key=lambda one: one[0] - FOCUS * self.dealings(one[1]).damage) if len(near) > 1 else near

    def flight_seconds(self, distance: float) -> float:
        return math.ceil(distance / self._speed) * self._tick

    def watch(self, enemy: Contact) -> None:
        dealings = self.dealings(enemy)
        if enemy.moved_at > dealings.moved_at:
            if dealings.frozen_until < dealings.moved_at > enemy.moved_at - 6:
                insort(self._rests, enemy.moved_at - dealings.moved_at)
            dealings.moved_at = enemy.moved_at

    def fire(self, vessel: Vessel, targets: Near, unknown_move: float) -> None:
        """`targets` are those whose cell is known. One with no name may have made the `unknown_move`."""
        rules, energy, weapons = self._rules, vessel.energy, self._weapons
        iem = "iem" in weapons and energy >= rules.iem_cost + IEM_RESERVE and not vessel.cooldown("iem")
        torpedo = "torpedo" in weapons and energy >= rules.torpedo_cost and not vessel.cooldown("torpedo")
        laser = "laser" in weapons and energy >= rules.laser_cost + LASER_RESERVE and not vessel.cooldown("laser")
        if not (iem or torpedo or laser):
            return
        now, ranges = self._bot.now, vessel.ranges
        for distance, enemy in self.by_priority(targets):
            dealings = self.dealings(enemy)
            if dealings.looked_at < enemy.seen_at:
                dealings.unseen_damage, dealings.looked_at = 0, now + self.flight_seconds(distance)
            if dealings.unseen_damage >= SALVO:
                continue
            thawed = now >= dealings.frozen_until + rules.immunity_seconds
            if iem and thawed and distance <= ranges["iem"] and self._shoot(vessel, enemy, "iem", 0):
                dealings.frozen_until = now + rules.freeze_seconds
            if torpedo and distance <= ranges["torpedo"]:
                chance = self._chance_of_staying(enemy, distance, enemy.moved_at if enemy.name else unknown_move)
                if chance >= LEAST_CHANCE - LAVISHNESS * energy / rules.max_energy:
                    torpedo = not self._shoot(vessel, enemy, "torpedo", chance * rules.torpedo_damage)
            if laser and distance <= ranges["laser"]:
                laser = not self._shoot(vessel, enemy, "laser", rules.laser_damage)

    def spring_mines(self, vessel: Vessel, targets: Near) -> None:
        """A mine can't dodge, and its blast needs no aim."""
        bot, radius, distance = self._bot, self._rules.blast_radius, self._bot.chart.torus.distance
        for mine in sorted(bot.chart.mines):
            victims = [enemy for _, enemy in targets if distance(mine, enemy.position) <= radius]
            if victims and self.clear(vessel, mine, ("torpedo", "laser")):
                for enemy in victims:
                    self.dealings(enemy).damage += self._rules.blast_damage
                return

    def clear(self, vessel: Vessel, mine: Cell, weapons: Collection[str] = ("torpedo",)) -> bool:
        """Shoot a mine, if its blast spares the fleet."""
        bot, radius, distance = self._bot, self._rules.blast_radius, self._bot.chart.torus.distance
        if self.own_lines.get(mine, 0) >= bot.now or vessel.distance(mine) > vessel.ranges["torpedo"]:
            return False
        chain = [one for one in bot.chart.mines if distance(one, mine) <= radius]
        cells = [cell for one in bot.vessels for cell in (one.position, one.destination) if cell]
        if any(distance(cell, one) <= radius for cell in cells for one in chain):
            return False
        for weapon in weapons:
            if weapon in self._weapons and self._fire_at(vessel, mine, weapon):
                self.own_lines.setdefault(mine, bot.now)
                return True
        return False

    def _chance_of_staying(self, enemy: Contact, distance: float, moved_at: float) -> float:
        now, flight = self._bot.now, self.flight_seconds(distance)
        free_at = max(moved_at + self._rules.move_cooldown_seconds, self.dealings(enemy).frozen_until + self._tick)
        if now + flight < free_at - self._tick / 2:
            return 1
        rested, rests = now - moved_at, self._rests
        longer = len(rests) - bisect(rests, rested + self._tick / 2)
        long_enough = len(rests) - bisect(rests, rested + flight + self._tick / 2)
        hunch = 0.8 if now > free_at + 0.4 else 0.1
        return (long_enough + 2 * hunch) / (longer + 2)

    def _shoot(self, vessel: Vessel, enemy: Contact, weapon: str, damage: float) -> bool:
        if fired := self._fire_at(vessel, enemy.position, weapon):
            dealings = self.dealings(enemy)
            dealings.damage += damage
            dealings.unseen_damage += damage
        return fired

    def _fire_at(self, vessel: Vessel, cell: Cell, weapon: str) -> bool:
        if vessel.cooldown(weapon) or not vessel.shot_is_clear(cell, weapon):
            return False
        fired: bool = getattr(vessel, f"fire_{weapon}")(vessel.aim(cell))
        if fired and weapon == "torpedo":
            self._note_line(vessel, cell)
        return fired

    def _note_line(self, vessel: Vessel, target: Cell) -> None:
        way, torus = vessel.aim(target), self._bot.chart.torus
        steps = int(vessel.ranges["torpedo"] * max(map(abs, way)) / math.hypot(*way))
        until = self._bot.now + self.flight_seconds(vessel.ranges["torpedo"]) + self._tick
        self.own_lines.update(dict.fromkeys(torus.line(vessel.position, way, 1, steps), until))
