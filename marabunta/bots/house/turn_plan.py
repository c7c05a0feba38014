"""How the house bots play by turns, where every shot lands and whoever steps into range is fired at first."""

from collections import Counter
from collections.abc import Collection

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Contact
from marabunta.bots.house.posts import Posts
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell

FLEET = [(2, 1, 0, 3), (2, 1, 0, 0), (2, 1, 0, 0), (2, 1, 0, 3), (2, 1, 0, 0), (3, 1, 0, 0)]
"""Each vessel brings a supply and an attack a turn, so there are as many as can be."""
SALVO = 3
"""Torpedoes at one enemy between two looks at it."""


class TurnPlan:
    def __init__(self, bot: Bot, weapons: Collection[str], hesitation: float = 0) -> None:
        """The more it hesitates, the more often a vessel sits a turn out."""
        self._planner = Posts(bot)
        self._bot, self._armed = bot, "torpedo" in weapons
        self._idle_chance = hesitation / (hesitation + 4)
        self._idle: list[Vessel] = []
        self._fired: Counter[Cell] = Counter()
        self._planned_at = -1.0

    def command(self, vessel: Vessel) -> None:
        bot = self._bot
        if bot.chart.age(vessel.position) > 0 and self._look(vessel.position):
            return
        if self._planned_at != bot.now:
            self._planned_at = bot.now
            self._idle = [one for one in bot.vessels if bot.random.random() < self._idle_chance]
            if bot.beacons:
                self._planner.plan()
        if vessel in self._idle:
            return
        enemies = [enemy for enemy in bot.chart.enemies() if enemy.seen_at == bot.now]
        may_fire = self._armed and not vessel.has_attacked
        if may_fire and (shootable := [enemy for enemy in enemies if vessel.shot_is_clear(enemy)]):
            fired = self._fired
            target = max(shootable, key=lambda enemy: (fired[enemy.position] < SALVO, fired[enemy.position]))
            if fired[target.position] >= SALVO and self._look(target.position):
                return
            if vessel.fire_torpedo(vessel.aim(target)):
                fired[target.position] += 1
                return
        self._move(vessel, enemies)

    def _move(self, vessel: Vessel, enemies: list[Contact]) -> None:
        bot, torus = self._bot, self._bot.chart.torus
        nearest, post = min(enemies, key=vessel.distance, default=None), self._planner.posts.get(vessel)
        if post and vessel.is_in(post):
            return
        if post:
            vessel.move_toward(post, stop_at=bot.random.uniform(0, post.radius - 1))
        elif not (nearest and vessel.move_toward(nearest, bot.random.uniform(0.3, 0.9) * vessel.ranges["torpedo"])):
            vessel.move_toward(tuple(map(bot.random.randrange, torus.size)))

    def _look(self, cell: Cell) -> bool:
        """Have the vessel that sees furthest scan the cell, for all."""
        able = [
            one for one in self._bot.vessels if self._bot.chart.torus.manhattan(one.position, cell) < one.radar_range
        ]
        if scanned := any(scout.scan() for scout in sorted(able, key=lambda one: (-one.radar_range, -one.energy))):
            self._fired.clear()
        return scanned
