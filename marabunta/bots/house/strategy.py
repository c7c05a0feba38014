"""Which beacon each vessel of a fleet goes to, in real time.

A plan is worth the seconds of scoring that it should win at each beacon, less the rival's, and the hulls that its
fights should trade. A fleet that is losing takes worse odds.
"""

import math
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from marabunta.bots.bot import Bot
from marabunta.bots.house.census import Census
from marabunta.bots.house.posts import Posts
from marabunta.bots.vessel import Vessel

HORIZON_SECONDS = 22
FIGHT_SECONDS = 3.0
ENGAGED_DISTANCE = 7.2
"""With a vessel this near a defended beacon, the attack has begun."""
LATE_SECONDS = 22
"""A vessel that is this far from a fight under way counts for a third."""
DEFENDER = 1.7
"""Times its power, for the side that waits with full energy behind its mines."""
SURENESS = 2.6
"""How sharply the odds follow the ratio of powers."""
RAID_CHANCE = 0.18
"""For each loose enemy: that a beacon is attacked."""
OPENING_SECONDS = 25
"""Before this, the rival is busy taking free beacons, and raids are rarer."""
RAID_SHARE = 0.64
"""Of the other loose enemies, that come along."""
RAID_SECONDS = 15
GIVEAWAY = 0.14
"""The chance that the rival takes a beacon that is left empty."""
HULL_WORTH = 1.6
"""Beacons, for a hundred hit points."""
LOYALTY = 3.0
"""Seconds, for a vessel that keeps its post, so that plans don't flicker."""
LEAD_SECONDS = 47
"""Of one beacon's scoring: a lead that is worth most of the prudence, and a lag most of the boldness."""
BOLDNESS = 0.2
PRUDENCE = 1.1
PATIENCE_SECONDS = 9.9
"""A fleet that has not led for this long minds its hulls half as much, and attacks."""
URGE = 5.6
"""Seconds that it then adds for an attack that it would win."""
WINNERS_LOSS = 0.24
"""The share of its hull that the winner of an even fight loses."""
MOST_PLANS, MOST_MOVERS = 8000, 6
STAGE_DISTANCE = 33
"""From a defended beacon, where attackers wait for each other and for energy."""
STAGE_LAG = 2.2
READY_ENERGY = 76

Table = NDArray[np.float64]
"""By beacon, then by group of vessels."""


class Strategy(Posts):
    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._census = Census(bot)
        self._seconds = self._boldness = self._impatience = self._hopeful_at = 0.0
        self._patience = PATIENCE_SECONDS * bot.random.uniform(0.5, 1.5)

    def plan(self) -> None:
        """Try every way to post the vessels or, where those are too many, some of the vessels."""
        bot = self._bot
        self._census.update()
        self._weigh_the_score()
        posts = {one: self.posts.get(one) or min(bot.beacons, key=one.distance) for one in bot.vessels}
        count = min(len(posts), MOST_MOVERS, max(int(math.log(MOST_PLANS, max(len(bot.beacons), 2))), 1))
        movers = bot.random.sample(bot.vessels, count) if count < len(posts) else bot.vessels
        others = [one for one in posts if one not in movers]
        plans, groups_of, groups = _plans(count, len(bot.beacons))
        members = np.empty((len(bot.beacons), len(groups), len(posts)))
        members[:, :, :count] = groups
        for place, one in enumerate(others, count):
            members[:, :, place] = [[posts[one] is beacon] for beacon in bot.beacons]
        # Rounded, so that no processor's last digit decides between two plans.
        worth = self._worth([*movers, *others], members).round(4)
        best = np.take_along_axis(worth, groups_of, 1).sum(0).argmax()
        self.posts = posts | {one: bot.beacons[place] for one, place in zip(movers, plans[best], strict=True)}

    def should_wait(self, vessel: Vessel) -> bool:
        """Short of a defended beacon, so that its attackers go in together and with energy."""
        post = self.posts.get(vessel)
        if not post or not self._census.at[post] or self._seconds < 2 * FIGHT_SECONDS:
            return False
        group = [one for one in self._bot.vessels if self.posts.get(one) is post]
        gaps = [one.distance(post) for one in group]
        if vessel.distance(post) > STAGE_DISTANCE or min(gaps) < STAGE_DISTANCE - 1.5 * vessel.move_range:
            return False
        ready = sum(one.energy for one in group) >= READY_ENERGY * len(group) * self._bot.rules.max_energy / 100
        return max(gaps) > STAGE_DISTANCE + STAGE_LAG or not ready

    def _weigh_the_score(self) -> None:
        bot, per_second = self._bot, 1000 / self._bot.rules.tick_ms
        ours, theirs = bot.points[bot.team], max(points for team, points in bot.points.items() if team != bot.team)
        left = ((bot.target_points or math.inf) - max(ours, theirs)) / per_second / (len(bot.beacons) / 2)
        self._seconds = min(left, HORIZON_SECONDS)
        held = sum(1 if one.holder == bot.team else -1 for one in bot.beacons if one.holder)
        lead = (ours - theirs) / per_second + held * self._seconds / 2
        self._boldness = -math.tanh(lead / LEAD_SECONDS) * (PRUDENCE if lead > 0 else BOLDNESS)
        if lead > 0 or not theirs:
            self._hopeful_at = bot.now
        self._impatience = min((bot.now - self._hopeful_at) / self._patience, 2) ** 2

    def _worth(self, vessels: list[Vessel], members: NDArray[np.float64]) -> Table:
        """`members` says, for each beacon and group, which vessels are in it."""
        bot, seconds, loose = self._bot, self._seconds, self._census.loose
        gaps = np.array([[[one.distance(beacon) for one in vessels]] for beacon in bot.beacons])
        speeds = [max(one.move_range - 0.4, 0.1) / (bot.rules.move_cooldown_seconds or 1) for one in vessels]
        delays = np.maximum(gaps - bot.rules.beacon_radius, 0) / speeds
        enemies = np.array([[self._census.at[beacon]] for beacon in bot.beacons])
        defended, manned = enemies > 0, members.any(2)
        engaged = (members * (gaps < ENGAGED_DISTANCE)).any(2)

        # A beacon with no enemy may be raided. An attack waits for its last vessel, unless it has begun.
        first, last = np.where(members, delays, seconds).min(2), (members * delays).max(2)
        start = np.where(defended, np.where(engaged, 0, last), first + RAID_SECONDS)
        shares = members * np.exp(-np.maximum(delays - start[:, :, None], 0) / LATE_SECONDS)
        edges = [[DEFENDER if one.holder == bot.team else 1 if one.contested else 1 / DEFENDER] for one in bot.beacons]
        chance, trade = self._fight(
            shares.sum(2),
            (shares * [one.hp for one in vessels]).sum(2),
            np.where(defended, enemies, 1 + RAID_SHARE * max(loose - 1, 0)),
            np.where(defended, edges, DEFENDER),
        )
        attack = (2 * chance - 1) * np.maximum(seconds - start - FIGHT_SECONDS, 0) - np.minimum(start, seconds) + trade
        attack += URGE * self._impatience * chance
        held = np.maximum(seconds - first, 0)
        raid = trade - 2 * (1 - chance) * np.maximum(held - RAID_SECONDS, 0)
        hold = held + min(RAID_CHANCE * loose, 1) * min(bot.now / OPENING_SECONDS, 1) ** 2 * raid
        left = np.where(defended, -seconds, -GIVEAWAY * min(loose, 1) * max(seconds - RAID_SECONDS, 0))
        loyal = members * [[[self.posts.get(one) is beacon for one in vessels]] for beacon in bot.beacons]
        worth: Table = np.where(manned, np.where(defended, attack, hold), left) + LOYALTY * loyal.sum(2)
        return worth

    def _fight(self, guns: Table, hull: Table, enemies: Table, edge: Table) -> tuple[Table, Table]:
        """The chance to win, and what the hulls that are traded are worth. Power is guns times hull."""
        their_hull = enemies * self._census.hull
        ratio = (edge * guns * hull + 1) / (enemies * their_hull + 1) * math.exp(self._boldness)
        chance = 1 / (1 + ratio**-SURENESS)
        lost = hull * (1 - chance + chance * np.minimum(WINNERS_LOSS / ratio, 1))
        won = their_hull * (chance + (1 - chance) * np.minimum(WINNERS_LOSS * ratio, 1))
        return chance, (won - lost) / 100 * HULL_WORTH / (1 + self._impatience) * self._seconds


@cache
def _plans(vessels: int, beacons: int) -> tuple[list[tuple[int, ...]], NDArray[np.int64], NDArray[np.int64]]:
    """Each plan, as a beacon for each vessel; its group at each beacon; and each group's vessels, a bit each."""
    plans, bits = list(product(range(beacons), repeat=vessels)), np.arange(vessels)
    groups_of = ((np.array(plans) == np.arange(beacons)[:, None, None]) << bits).sum(2)
    return plans, groups_of, np.arange(2**vessels)[:, None] >> bits & 1
