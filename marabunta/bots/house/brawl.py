"""How `queen` fights where moves have no cooldown.

There a one-cell step dodges any torpedo for next to nothing, so what counts is energy, and the IEM that ends that.
"""

from marabunta.bots.house.gunnery import Near
from marabunta.bots.house.squadron import Squadron
from marabunta.bots.vessel import Vessel

HUNGRY = 70
ATTACK_ENERGY = 45
DODGE_DISTANCE = 22
FIGHTING_DISTANCE = 10


class Brawl(Squadron):
    def manoeuvre(self, vessel: Vessel, near: Near) -> None:
        gap, nearest = near[0]
        if not self.may_move(vessel) or (gap > 6 and self._harvest(vessel)):
            return
        eager = gap > FIGHTING_DISTANCE + 3 and vessel.can_afford(ATTACK_ENERGY)
        if eager and not vessel.move_toward(nearest, FIGHTING_DISTANCE) and vessel.since_scan > 1:
            vessel.scan()  # In a large universe, what stops it is the edge of the chart.
        elif not eager and gap <= DODGE_DISTANCE:
            self.sidestep(vessel, 1.5)
        self.rest(vessel, 0.1 if gap < 7 else 0.2)

    def travel(self, vessel: Vessel) -> None:
        if not self._harvest(vessel) and (vessel.can_afford(ATTACK_ENERGY) or not self.chart.asteroids):
            super().travel(vessel)

    def _harvest(self, vessel: Vessel) -> bool:
        resources, full = self.chart.resources, vessel.energy > self.bot.rules.max_energy - 5
        if vessel.position in resources:
            return not full
        if vessel.energy > HUNGRY or not resources:
            return False
        taken = {other.destination or other.position for other in self.bot.vessels}
        resource = min(resources - taken, key=vessel.distance, default=None)
        if not resource or vessel.distance(resource) > 2 * vessel.move_range:
            return False
        way = vessel.aim(resource)
        return vessel.move(way) if vessel.path_is_clear(way) else vessel.move_toward(resource)
