"""`drifter` wanders, from beacon to beacon if there are any, and never shoots."""

from collections import defaultdict

from marabunta.bots.bot import Bot
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell

LINGERING = 4
"""It heads for the nearest of this many beacons drawn at random, which is often the one that it is in."""


class Drifter(Bot):
    pace = 2.0
    """Seconds between two moves of a vessel that has nothing better to do."""
    beacon_pace = 2.0
    """The same, where there are beacons."""

    def on_start(self) -> None:
        if self.beacons:
            self.pace = self.beacon_pace
        self.ready_at: dict[Vessel, float] = defaultdict(float)
        self._goals: dict[Vessel, Cell] = {}

    def on_tick(self, vessel: Vessel) -> None:
        if self.now < self.ready_at[vessel]:
            return
        if vessel.since_scan > self.pace:
            vessel.scan()
        else:
            self.wander(vessel)
            self.rest(vessel, self.pace)

    def rest(self, vessel: Vessel, seconds: float) -> None:
        if not self.by_turns:
            self.ready_at[vessel] = self.now + seconds * self.random.uniform(0.7, 1.3)

    def wander(self, vessel: Vessel) -> None:
        """Head for a distant cell, and choose another on arrival or at a dead end."""
        goal = self._goals.get(vessel)
        if not (goal and vessel.distance(goal) > 3 and vessel.move_toward(goal)):
            goal = self._goals[vessel] = self.next_goal(vessel)
            vessel.move_toward(goal)

    def next_goal(self, vessel: Vessel) -> Cell:
        if not self.beacons:
            return tuple(self.random.randrange(length) for length in self.chart.torus.size)
        return min(self.random.choices(self.beacons, k=LINGERING), key=vessel.distance).position
