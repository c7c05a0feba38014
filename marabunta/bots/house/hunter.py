"""`hunter` scans, closes in on the nearest enemy and fires torpedoes at where it saw it.

Where there are beacons it flies as a slow `Squadron`. By turns, each vessel keeps to a beacon of its own.

It fights at a pace that a spectator can follow, and that a first bot can beat.
"""

import math

from marabunta.bots.chart import Contact
from marabunta.bots.house.drifter import Drifter
from marabunta.bots.house.squadron import Squadron
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Fleet
from marabunta.rules.fleet import default_fleet
from marabunta.rules.numbers import Rules


class Hunter(Drifter):
    fleet = [(2, 1, 0, 2)] * 5
    pace = 2.0
    weapons: tuple[str, ...] = ("torpedo",)
    hesitation: float | None = 4.0
    """As a `Squadron`. None if it never flies as one."""
    reload_seconds = 1.5
    """Between two attacks of the whole fleet."""
    firing_distance = 9

    @classmethod
    def fleet_for(cls, rules: Rules) -> Fleet:
        return default_fleet(rules) if rules.move_cooldown_seconds else super().fleet_for(rules)

    def on_start(self) -> None:
        super().on_start()
        self._loaded_at = 0.0
        self._squadron = None
        if self.beacons and self.hesitation and not self.by_turns:
            self._squadron = Squadron(self, self.weapons, self.hesitation)
        for vessel in self.vessels:
            self.rest(vessel, self.pace)

    def on_tick(self, vessel: Vessel) -> None:
        if self._squadron:
            self._squadron.command(vessel)
            return
        if self.now < self.ready_at[vessel] or not (self.by_turns or vessel.can_afford(20)):
            return
        if self.beacons:
            self.patrol(vessel)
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

    def patrol(self, vessel: Vessel) -> None:
        if vessel.since_scan > self.pace / 2 and vessel.scan():
            return
        beacons = sorted(
            self.beacons,
            key=lambda beacon: math.hypot(*self.chart.torus.offset(self.chart.torus.origin, beacon.position)),
        )
        post, target = beacons[(vessel.number - 1) % len(beacons)], vessel.nearest_enemy()
        if target and vessel.in_range(target) and self.now - target.seen_at <= self.pace:
            self.attack(vessel, target)
        if not (vessel.is_in(post) or vessel.move_toward(post)):
            self.wander(vessel)
        self.rest(vessel, self.pace)

    def attack(self, vessel: Vessel, target: Contact) -> None:
        if vessel.shot_is_clear(target):
            vessel.fire_torpedo(vessel.aim(target))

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
