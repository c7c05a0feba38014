"""`hunter` scans, closes in on the nearest enemy and fires torpedoes at where it saw it.

It fights at a pace that a spectator can follow, and that a first bot can beat.
"""

from marabunta.bots.chart import Contact
from marabunta.bots.house.drifter import Drifter
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Fleet
from marabunta.rules.fleet import default_fleet
from marabunta.rules.numbers import Rules


class Hunter(Drifter):
    fleet = [(2, 1, 0, 2)] * 5
    weapons: tuple[str, ...] = ("torpedo",)
    hesitation = 0.9
    pace = 2.0
    reload_seconds = 1.5
    """Between two attacks of the whole fleet."""
    firing_distance = 9

    @classmethod
    def fleet_for(cls, rules: Rules) -> Fleet:
        return default_fleet(rules) if rules.move_cooldown_seconds else super().fleet_for(rules)

    def on_start(self) -> None:
        super().on_start()
        self._loaded_at = 0.0
        for vessel in self.vessels:
            self.rest(vessel, self.pace)

    def roam(self, vessel: Vessel) -> None:
        if self.now < self.ready_at[vessel] or not vessel.can_afford(20):
            return
        target = vessel.nearest_enemy()
        if self.now - (target.seen_at if target else vessel.scanned_at) > self.pace and vessel.since_scan > 0.3:
            vessel.scan()
            return
        if target:
            self.engage(vessel, target)
        else:
            self.wander(vessel)
        self.rest(vessel, self.pace)

    @property
    def loaded(self) -> bool:
        return self.now >= self._loaded_at

    def reload(self) -> None:
        self._loaded_at = self.now + self.reload_seconds

    def engage(self, vessel: Vessel, target: Contact) -> None:
        if vessel.distance(target) <= self.firing_distance and vessel.shot_is_clear(target):
            if self.loaded and vessel.fire_torpedo(vessel.aim(target)):
                self.reload()
        elif not vessel.move_toward(target, stop_at=self.random.uniform(3, self.firing_distance - 2)):
            self.wander(vessel)
