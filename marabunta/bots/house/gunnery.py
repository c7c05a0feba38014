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

LEAST_CHANCE = 0.47
"""For a torpedo from a vessel with no energy to spare."""
LAVISHNESS = 0.57
"""How much less a full vessel settles for."""
LASER_RESERVE = 3.0
IEM_RESERVE = 12
FOCUS = 0.34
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
        self._rests: list[float] = []
        """How long enemies have sat between two moves while they were near us. Sorted."""
        self.own_lines: dict[Cell, float] = {}
        """Until when a torpedo of ours may be on each cell."""

    def dealings(self, enemy: Contact) -> Dealings:
        if enemy.name and enemy in self._dealings:  # It has just got its name.
            self._dealings[enemy.name] = self._dealings.pop(enemy)
        return self._dealings[enemy.name or enemy]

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
        if len(targets) > 1:
            targets = sorted(targets, key=lambda one: one[0] - FOCUS * self.dealings(one[1]).damage)
        for distance, enemy in targets:
            dealings = self.dealings(enemy)
            if dealings.looked_at < enemy.seen_at:
                dealings.unseen_damage, dealings.looked_at = 0, now + self.flight_seconds(distance)
            if dealings.unseen_damage >= SALVO:
                continue
            thawed = now >= dealings.frozen_until + rules.immunity_seconds
            if iem and thawed and distance <= ranges["iem"] and self._shoot(vessel, enemy, "iem", 0):
                dealings.frozen_until = now + rules.freeze_seconds
                return  # The move that it may be making comes first.
            if torpedo and distance <= ranges["torpedo"]:
                chance = self._chance_of_staying(enemy, distance, enemy.moved_at if enemy.name else unknown_move)
                if chance >= LEAST_CHANCE - LAVISHNESS * energy / rules.max_energy:
                    torpedo = not self._shoot(vessel, enemy, "torpedo", chance * rules.torpedo_damage)
            if laser and distance <= ranges["laser"]:
                laser = not self._shoot(vessel, enemy, "laser", rules.laser_damage)

    def spring_mines(self, vessel: Vessel, targets: Near) -> None:
        """A mine can't dodge, and its blast needs no aim."""
        bot, radius, distance = self._bot, self._rules.blast_radius, self._bot.chart.torus.distance
        if vessel.cooldown("torpedo") or "torpedo" not in self._weapons:
            return
        for mine in sorted(bot.chart.mines):
            if any(distance(mine, enemy.position) <= radius for _, enemy in targets) and self.clear(vessel, mine):
                return

    def clear(self, vessel: Vessel, mine: Cell) -> bool:
        """Shoot a mine, if its blast spares the fleet."""
        bot, radius = self._bot, self._rules.blast_radius
        safe = all(bot.chart.torus.distance(one.destination or one.position, mine) > radius for one in bot.vessels)
        if not (safe and "torpedo" in self._weapons and vessel.shot_is_clear(mine)):
            return False
        if fired := vessel.fire_torpedo(vessel.aim(mine)):
            self._note_line(vessel, mine)
        return fired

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
        if not (vessel.shot_is_clear(enemy, weapon) and getattr(vessel, f"fire_{weapon}")(vessel.aim(enemy))):
            return False
        dealings = self.dealings(enemy)
        dealings.damage += damage
        dealings.unseen_damage += damage
        if weapon == "torpedo":
            self._note_line(vessel, enemy.position)
        return True

    def _note_line(self, vessel: Vessel, target: Cell) -> None:
        way, torus = vessel.aim(target), self._bot.chart.torus
        steps = int(vessel.ranges["torpedo"] * max(map(abs, way)) / math.hypot(*way))
        until = self._bot.now + self.flight_seconds(vessel.ranges["torpedo"]) + self._tick
        self.own_lines.update(dict.fromkeys(torus.line(vessel.position, way, 1, steps), until))
