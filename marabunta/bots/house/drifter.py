"""`drifter` wanders and never shoots.

Where there are beacons, and by turns, it and the bots built on it follow the same plans as `queen`. They differ only
in their weapons, their planner and how long they hesitate, which makes them a staircase.
"""

from collections import defaultdict

from marabunta.bots.bot import Bot
from marabunta.bots.house.posts import Posts
from marabunta.bots.house.squadron import Squadron
from marabunta.bots.house.turn_plan import TurnPlan
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell


class Drifter(Bot):
    pace = 2.0
    """Seconds between two moves of a vessel that has nothing better to do."""
    weapons: tuple[str, ...] = ()
    planner: type[Posts] = Posts
    hesitation = 2.0
    """In a plan: how many seconds a vessel may do nothing after each move, in a typical round."""

    def on_start(self) -> None:
        self._plan: TurnPlan | Squadron | None = None
        if self.by_turns or self.beacons:
            # Good and bad rounds let a rival that is a little weaker win some, so that its author sees progress.
            hesitation = self.hesitation * self.random.uniform(0.2, 1.8)
            if self.by_turns:
                self._plan = TurnPlan(self, self.weapons, hesitation)
            else:
                self._plan = Squadron(self, self.weapons, self.planner(self), hesitation)
        self.ready_at: dict[Vessel, float] = defaultdict(float)
        self._goals: dict[Vessel, Cell] = {}
        self._looked: set[Vessel] = set()

    def on_tick(self, vessel: Vessel) -> None:
        if self._plan:
            self._plan.command(vessel)
        else:
            self.roam(vessel)

    def roam(self, vessel: Vessel) -> None:
        """In real time, with no beacons."""
        if self.now < self.ready_at[vessel]:
            return
        # One that must save up for each command would otherwise find every scan stale, and never move.
        if vessel.since_scan > self.pace and vessel not in self._looked:
            if vessel.scan():
                self._looked.add(vessel)
        else:
            self._looked.discard(vessel)
            self.wander(vessel)
            self.rest(vessel, self.pace)

    def rest(self, vessel: Vessel, seconds: float) -> None:
        self.ready_at[vessel] = self.now + seconds * self.random.uniform(0.7, 1.3)

    def wander(self, vessel: Vessel) -> None:
        """Head for a distant cell, and choose another on arrival or at a dead end."""
        goal = self._goals.get(vessel)
        if not (goal and vessel.distance(goal) > 3 and vessel.move_toward(goal)):
            goal = self._goals[vessel] = tuple(self.random.randrange(length) for length in self.chart.torus.size)
            vessel.move_toward(goal)
