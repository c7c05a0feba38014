"""A starter bot. It spreads its vessels over the beacons, scans as it goes, and fires at what it has just seen."""

from marabunta.bots import Bot, Vessel


class Starter(Bot):
    # Hull, attack, speed and radar, for each vessel. Left out, the fleet is the mode's default.
    # fleet = [(2, 1, 1, 2)] * 3

    # Each class attribute is a parameter: try `--param scan_every=1`.
    scan_every = 2.0
    scan_every_in_fight = 0.8
    fire_within = 12

    def on_start(self) -> None:
        self.goals: dict[Vessel, tuple[int, ...]] = {}

    def on_tick(self, vessel: Vessel) -> None:
        enemy = vessel.nearest_enemy()
        in_fight = enemy and vessel.distance(enemy) <= self.fire_within
        if enemy and in_fight:
            self.draw_mark(enemy, color="red")
            just_seen = self.now - enemy.seen_at < 0.35
            if just_seen and vessel.shot_is_clear(enemy) and vessel.fire_torpedo(vessel.aim(enemy)):
                self.log("vessel", vessel.number, "fires at", enemy.position)
                return
        if vessel.since_scan < (self.scan_every_in_fight if in_fight else self.scan_every):
            self.travel(vessel)
        elif not in_fight or vessel.can_afford(self.rules.scan_cost + self.rules.torpedo_cost):
            vessel.scan()  # In a fight, a scan is only worth its energy if there is enough left to act on it.

    def travel(self, vessel: Vessel) -> None:
        """To a beacon if the mode has any. Or else to an enemy, or somewhere to look for one."""
        torus = self.chart.torus
        if self.beacons:
            nearest_first = sorted(self.beacons, key=lambda beacon: torus.distance(torus.origin, beacon.position))
            beacon = nearest_first[self.vessels.index(vessel) % len(nearest_first)]
            goal, stop_at = beacon.position, beacon.radius - 2
        elif enemy := vessel.nearest_enemy():
            goal, stop_at = enemy.position, 7
        else:
            if vessel not in self.goals or vessel.distance(self.goals[vessel]) < 8:
                self.goals[vessel] = tuple(self.random.randrange(length) for length in torus.size)
            goal, stop_at = self.goals[vessel], 0
        if vessel.distance(goal) > stop_at + 1:
            self.draw_line(vessel.position, goal, color="gray")
            vessel.move_toward(goal, stop_at)
