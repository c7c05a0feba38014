"""`hunter` scans, closes in on the nearest enemy and fires torpedoes at where it saw it.

It fights at a pace that a spectator can follow, and that a first bot can beat.
"""

from marabunta.bots.chart import Contact
from marabunta.bots.house.approach import Approach
from marabunta.bots.house.drifter import Drifter
from marabunta.bots.vessel import Vessel


class Hunter(Drifter):
    fleet = [(2, 1, 0, 2)] * 5
    pace = 2.0
    reload_seconds = 1.5
    """Between two attacks of the whole fleet."""
    firing_distance = 9

    def on_start(self) -> None:
        super().on_start()
        self._approach = Approach(self)
        self._loaded_at = 0.0
        for vessel in self.vessels:
            self.rest(vessel, self.pace)

    def on_tick(self, vessel: Vessel) -> None:
        if self.now < self.ready_at[vessel] or not (self.by_turns or vessel.can_afford(20)):
            return
        target = vessel.nearest_enemy()
        if self.now - (target.seen_at if target else vessel.scanned_at) > self.pace and vessel.since_scan > 0.3:
            vessel.scan()
            return
        if not (target and vessel.in_range(target)) and self._approach.keeps_formation(vessel):
            return
        if target:
            self.engage(vessel, target)
        else:
            self.wander(vessel)
        self.rest(vessel, self.pace)

    @property
    def loaded(self) -> bool:
        return self.by_turns or self.now >= self._loaded_at

    def reload(self) -> None:
        self._loaded_at = self.now + self.reload_seconds

    def engage(self, vessel: Vessel, target: Contact) -> None:
        # By turns a torpedo arrives at once, so there is no need to get close.
        near = self.by_turns or vessel.distance(target) <= self.firing_distance
        if near and vessel.shot_is_clear(target):
            if self.loaded and vessel.fire_torpedo(vessel.aim(target)):
                self.reload()
        elif not vessel.move_toward(target, stop_at=self.random.uniform(3, self.firing_distance - 2)):
            self.wander(vessel)
