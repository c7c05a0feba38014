"""Try it: marabunta simulate examples/first_bot.py cadet --mode league"""

from marabunta.bots import Bot, Vessel


class FirstBot(Bot):
    def on_tick(self, vessel: Vessel) -> None:
        enemy = vessel.nearest_enemy()
        if not vessel.can_afford(20):
            return
        if vessel.since_scan > 2:
            vessel.scan()
        elif enemy and vessel.distance(enemy) < 10 and vessel.shot_is_clear(enemy):
            vessel.fire_torpedo(vessel.aim(enemy))
        elif self.beacons:
            vessel.move_toward(self.beacons[vessel.number % len(self.beacons)], stop_at=3)
        else:
            vessel.move_toward(enemy or tuple(map(self.random.randrange, self.chart.torus.size)), stop_at=4)
