"""Where a vessel in a fight moves: every cell within reach gets a cost, and the cheapest safe one is taken."""

import math
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Beacon, Contact
from marabunta.bots.house.gunnery import Gunnery, Near
from marabunta.bots.house.minefield import Minefield
from marabunta.bots.house.ways import Numbers, Ways, ways_within
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell

TRIES = 12
OUTSIDE = 8.1
"""For a cell outside its beacon."""
FAR_OUTSIDE = 1.2
"""And for each cell further."""
SECOND_INSIDE = 0.46
"""How much those two count while a friend is in the beacon."""
KEEP_AWAY = 16
FEAR = 0.52
"""For each cell that an enemy is nearer than that."""
OTHERS_FEAR = 0.78
"""Of the enemies that are not the target."""
EAGERNESS = 0.38
"""For each cell that the target is beyond the laser's range."""
IN_RANGE = 4.5
"""As many cells again, for being beyond it at all."""
STRENGTH_WEIGHT = 2.3
ENERGY_WEIGHT = 4.3
ENERGY_PIVOT = 21
FROZEN_WEIGHT = 4.3
"""These three make a vessel more eager and less afraid."""
TOO_CLOSE = 7.9
"""For a cell that an enemy's next mine would reach."""
PLANT = 7.8
"""For a cell from which a mine would reach a frozen enemy."""
LEAVE = 8.5
"""For getting clear of a mine that it can lay in reach of an enemy."""
BY_OWN_MINE = 8.0
BY_A_MINE = 38
"""Times the chance that a rival's mine is there."""
BY_A_FRIEND = 2.5
BEHIND_A_FRIEND = 2.4
EFFORT = 0.58
EXPOSURE = 3.0
"""What a move must gain while an enemy is near enough to hit a vessel that has just moved."""
HELPER_DISTANCE = 16
GUN_WORTH = 32
"""Hit points that a vessel's weapons count for, when strengths are compared."""
IN_LINE = 10
"""For a cell on the line of a torpedo that is coming."""


class Positioning:
    def __init__(self, bot: Bot, gunnery: Gunnery, minefield: Minefield) -> None:
        self._bot, self._rules, self._gunnery, self._minefield = bot, bot.rules, gunnery, minefield

    def choices(self, vessel: Vessel, near: Near, post: Beacon | None, danger: Cell | None) -> Iterator[Cell]:
        """The ways that are better than staying, best first. `danger` is the way to what must be dodged."""
        ways, target = ways_within(vessel.move_range, self._bot.chart.torus.axes), self._gunnery.by_priority(near)[0][1]
        costs = EFFORT * ways.lengths + self._for_enemies(vessel, ways, near, target)
        costs += self._for_mines(vessel, ways) + self._for_friends(vessel, ways, target)
        if post:
            outside = ways.gaps([vessel.aim(post)])[0] - post.radius
            manned = any(one.is_in(post) for one in self._bot.vessels if one is not vessel)
            costs += (SECOND_INSIDE if manned else 1) * (OUTSIDE * (outside > 0) + FAR_OUTSIDE * np.maximum(outside, 0))
        gap, nearest = near[0]
        if danger and any(danger):
            along = (ways.ends * danger).sum(1) / math.hypot(*danger)
            costs += IN_LINE * (ways.lengths**2 - along**2 < 0.8)
        elif self._gunnery.flight_seconds(gap) < self._rules.move_cooldown_seconds and not self._stays_frozen(nearest):
            costs[0] -= EXPOSURE
        best = np.argsort(costs, kind="stable")[:TRIES].tolist()
        return (ways.cells[place] for place in takewhile(bool, best))

    def _for_enemies(self, vessel: Vessel, ways: Ways, near: Near, target: Contact) -> Numbers:
        blast, enemies = self._rules.blast_radius, [enemy for _, enemy in near]
        gaps = dict(zip(enemies, ways.gaps([vessel.aim(enemy) for enemy in enemies]), strict=True))
        zeal = math.exp(self._advantage(vessel, near) + FROZEN_WEIGHT * self._stays_frozen(target))
        too_far = gaps[target] - vessel.ranges["laser"]
        costs: Numbers = zeal * EAGERNESS * (np.maximum(too_far, 0) + IN_RANGE * (too_far > 0))
        for enemy, gap in gaps.items():
            if not self._stays_frozen(enemy):
                fear = FEAR / zeal + OTHERS_FEAR * (enemy is not target)
                costs += fear * np.maximum(KEEP_AWAY - gap, 0) + TOO_CLOSE * (gap <= blast)
        if self._minefield.may_lay(vessel, within=self._rules.move_cooldown_seconds):
            if near[0][0] <= blast:
                costs -= LEAVE * (ways.lengths > blast)
            elif self._stays_frozen(target):
                costs -= PLANT * (gaps[target] <= blast)
        return costs

    def _for_mines(self, vessel: Vessel, ways: Ways) -> Numbers:
        costs, blast = BY_A_MINE * self._minefield.risks(vessel, ways), self._rules.blast_radius
        own = [mine for mine in self._bot.chart.own_mines if vessel.distance(mine) <= vessel.move_range + blast]
        if own:
            costs += BY_OWN_MINE * (ways.gaps(list(map(vessel.aim, own))) <= blast).sum(0)
        return costs

    def _for_friends(self, vessel: Vessel, ways: Ways, target: Contact) -> Numbers:
        costs, blast, aim = np.zeros(len(ways.cells)), self._rules.blast_radius, vessel.aim(target)
        for one in self._bot.vessels:
            if one is not vessel and vessel.distance(one) <= vessel.move_range + 2 * blast:
                friend = vessel.aim(one.destination or one.position)
                gap, to_target = ways.gaps([friend, aim])
                in_line = np.abs(to_target - math.dist(friend, aim)) > gap - 0.3
                costs += BY_A_FRIEND * (gap <= blast) + BEHIND_A_FRIEND * in_line
        return costs

    def _stays_frozen(self, enemy: Contact) -> bool:
        """Until a vessel that moves now can move again."""
        return self._gunnery.dealings(enemy).frozen_until > self._bot.now + self._rules.move_cooldown_seconds + 0.05

    def _advantage(self, vessel: Vessel, near: Near) -> float:
        """Above 0, it should close in."""
        nearest = near[0][1]
        helpers = [one for one in self._bot.vessels if one is vessel or one.distance(nearest) <= HELPER_DISTANCE]
        ours = sum([one.hp + GUN_WORTH for one in helpers])
        theirs = sum([self._gunnery.hull_of(enemy) + GUN_WORTH for _, enemy in near])
        energy = min(vessel.energy - ENERGY_PIVOT, ENERGY_PIVOT) / ENERGY_PIVOT
        return min(max(STRENGTH_WEIGHT * math.log(ours / theirs) + ENERGY_WEIGHT * (energy - 0.5), -3), 2)
