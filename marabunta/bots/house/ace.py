"""`ace` fights as one fleet.

One vessel's scan serves them all. They gang up on one enemy, from so near that a torpedo lands within a tick, lead
it if it keeps a course, and use lasers on one that never stands still. A vessel that is short of energy dodges,
keeps away, and harvests.
"""

import math
from collections import Counter
from functools import cache, partial
from itertools import product

from marabunta.bots.chart import Contact
from marabunta.bots.house import turn_plan
from marabunta.bots.house.drifter import Drifter
from marabunta.bots.house.strategy import Strategy
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell, Fleet
from marabunta.rules.fleet import default_fleet, trimmed_fleet
from marabunta.rules.numbers import Rules

POINT_BLANK = 3
SALVO = 3
"""Torpedoes at one enemy between two looks at it."""
FRESH_SECONDS = 0.25
FIGHTING_ENERGY = 32
SAFE_DISTANCE = 14


class Ace(Drifter):
    fleet = [(3, 0, 1, 2), (3, 0, 1, 2), (3, 0, 0, 0), (3, 1, 1, 2), (3, 0, 0, 0)]
    weapons = ("torpedo", "laser", "iem")
    planner = Strategy
    hesitation = 0.65
    pace = 0.5

    @classmethod
    def fleet_for(cls, rules: Rules) -> Fleet:
        if rules.move_cooldown_seconds:
            return default_fleet(rules)
        return trimmed_fleet(cls.fleet if rules.energy_per_tick else turn_plan.FLEET, rules)

    def on_start(self) -> None:
        super().on_start()
        self._scanned_at = -math.inf
        self._least_to_fight = min(self.rules.torpedo_cost + self.rules.move_cost, FIGHTING_ENERGY)
        self._fired: Counter[Cell] = Counter()
        self._hit: set[Vessel] = set()
        self._hp = {vessel: vessel.hp for vessel in self.vessels}
        self._restless: Counter[str | None] = Counter()
        self._courses: dict[Contact, tuple[float, Cell | None, bool]] = {}

    def roam(self, vessel: Vessel) -> None:
        if vessel.hp < self._hp[vessel]:
            self._hit.add(vessel)
            self._hp[vessel] = vessel.hp
        if vessel.energy < self._least_to_fight and vessel not in self._hit and self.chart.now < self.ready_at[vessel]:
            return  # It is resting, as most are at most ticks.
        enemies = self.chart.enemies()
        if not enemies:
            if vessel.can_afford(FIGHTING_ENERGY):
                super().roam(vessel)
        elif vessel.can_afford(FIGHTING_ENERGY) or self._within_reach(vessel, enemies):
            self._attack(vessel, min(enemies, key=partial(self._effort, vessel)))
        elif vessel in self._hit or self.chart.now >= self.ready_at[vessel]:
            self._recover(vessel, min(enemies, key=vessel.distance))

    def _effort(self, vessel: Vessel, enemy: Contact) -> float:
        stale = self.chart.now - enemy.seen_at
        return vessel.distance(enemy) + 4 * self._fired.get(enemy.position, 0) + (stale if stale < 10 else 10)

    def _within_reach(self, vessel: Vessel, enemies: list[Contact]) -> bool:
        return vessel.can_afford(self._least_to_fight) and min(map(vessel.distance, enemies)) <= POINT_BLANK

    def _attack(self, vessel: Vessel, target: Contact) -> None:
        stale = self.now - target.seen_at
        if vessel.distance(target) > POINT_BLANK or not vessel.shot_is_clear(target):
            if stale > 1 and self._look(target.position):
                return
            if vessel.move_toward(target, stop_at=1.5):
                return
            if vessel.since_scan > 1 and self.chart.age(target.position) > 1:
                vessel.scan()  # In a large universe, what stops it is the edge of the chart.
            elif not self._look(target.position):
                self._dodge(vessel, target)
        elif stale > FRESH_SECONDS or self._fired[target.position] >= SALVO:
            if not self._look(target.position) and vessel in self._hit:
                self._dodge(vessel, target)
        else:
            self._fire(vessel, target)
            self._dodge(vessel, target, away=False)

    def _fire(self, vessel: Vessel, target: Contact) -> None:
        lead = self._lead(target)
        if lead is None and vessel.shot_is_clear(target, "laser"):
            vessel.fire_laser(vessel.aim(target))
        elif lead is not None:
            while self._fired[target.position] < SALVO and vessel.fire_torpedo(vessel.aim(lead)):
                self._fired[target.position] += 1

    def _lead(self, target: Contact) -> Cell | None:
        """Where the target will be after the next tick's moves, or None if it jinks at every tick."""
        if not target.last_move or self.now - target.moved_at > 0.05:
            return target.position
        moved_at, last_move, _ = self._courses.get(target, (-math.inf, None, False))
        if target.moved_at > moved_at:
            self._restless[target.name] = self._restless[target.name] + 1 if self.now - moved_at < 0.15 else 0
            self._courses[target] = target.moved_at, target.last_move, last_move == target.last_move
        if not self._restless[target.name]:
            return target.position
        return self.chart.torus.shift(target.position, target.last_move) if self._courses[target][2] else None

    def _look(self, cell: Cell) -> bool:
        """Have the vessel that can best afford it scan the cell, for all."""
        if self.now - self._scanned_at < 0.15:
            return True
        able = [one for one in self.vessels if self.chart.torus.manhattan(one.position, cell) < one.radar_range]
        for scout in sorted(able, key=lambda one: (-one.radar_range, -one.energy)):
            if scout.scan():
                self._scanned_at = self.now
                self._fired.clear()
                return True
        return False

    def _recover(self, vessel: Vessel, threat: Contact) -> None:
        if vessel in self._hit or vessel.distance(threat) < SAFE_DISTANCE:
            self._dodge(vessel, threat)
            self.rest(vessel, self.pace)
        elif self.chart.resources and vessel.position not in self.chart.resources:
            self._harvest(vessel)

    def _harvest(self, vessel: Vessel) -> bool:
        free = self.chart.resources - {other.destination or other.position for other in self.vessels}
        if not (resource := min(free, key=vessel.distance, default=None)):
            return False
        self.rest(vessel, self.pace)
        way = vessel.aim(resource)
        return vessel.move(way) if vessel.path_is_clear(way) else vessel.move_toward(resource)

    def _dodge(self, vessel: Vessel, threat: Contact, away: bool = True) -> None:
        self._hit.discard(vessel)
        reach = 3 if away else 1
        ways = self.random.choices(_ways_within(reach, len(vessel.position)), k=6)
        if away:
            ways.sort(key=partial(math.dist, vessel.aim(threat)), reverse=True)
        for way in ways:
            if any(way) and vessel.path_is_clear(way):
                vessel.move(way)
                return


@cache
def _ways_within(reach: int, axes: int) -> list[Cell]:
    return list(product(range(-reach, reach + 1), repeat=axes))
