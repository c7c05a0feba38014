"""Try it: marabunta simulate examples/first_bot.py hunter"""

from marabunta.bots import Bot, Vessel


class FirstBot(Bot):
    fleet = [(3, 2, 0, 3)] * 3  # Hull, attack, speed and radar, for each vessel.

    def on_tick(self, vessel: Vessel) -> None:
        enemy = vessel.nearest_enemy()
        if not vessel.can_afford(20):
            return
        if vessel.since_scan > 3:
            vessel.scan()
        elif enemy is None:
            vessel.move_toward(tuple(self.random.randrange(length) for length in self.chart.torus.size))
        elif vessel.distance(enemy) < 8 and vessel.shot_is_clear(enemy):
            vessel.fire_torpedo(vessel.aim(enemy))
        else:
            vessel.move_toward(enemy, stop_at=4)
