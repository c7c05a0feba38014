"""Where the rival's vessels probably are, from scans, from who holds each beacon and from the public totals."""

import math

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Beacon

REACH = 17
"""An enemy this near a beacon will have a say in it."""
FRESH_SECONDS = 3.9
MEMORY_SECONDS = 14
"""After this long, half of the extra vessels that were seen at a beacon are taken to have left."""
AT_HOME = 0.58
"""The share of the vessels that nobody has seen which are in the beacons that their team holds."""


class Census:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.at: dict[Beacon, float] = {}
        self.loose = 0.0
        """Those that could turn up anywhere."""
        self.hull = 0.0
        """Of an average one."""
        self._lost_before = dict(bot.losses)
        """In earlier rounds."""
        self._counted: dict[Beacon, tuple[int, float]] = {}

    def update(self) -> None:
        bot, now, torus = self._bot, self._bot.now, self._bot.chart.torus
        rivals = [team for team, hull in bot.hulls.items() if hull and team != bot.team]
        alive = max(sum(bot.rules.fleet_vessels - bot.losses[team] + self._lost_before[team] for team in rivals), 1)
        self.hull = sum(bot.hulls[team] for team in rivals) / alive
        seen = [enemy.position for enemy in bot.chart.enemies() if now - enemy.seen_at < FRESH_SECONDS]
        doubts: dict[Beacon, float] = {}
        for beacon in bot.beacons:
            count = sum(torus.distance(cell, beacon.position) <= REACH for cell in seen)
            if count or not (beacon.contested or beacon.holder not in (None, bot.team)):
                self.at[beacon] = count
                self._counted[beacon] = (count, now) if count else (1, -math.inf)
            else:
                count, then = self._counted.get(beacon, (1, -math.inf))
                doubts[beacon] = 1 - 0.5 ** ((now - then) / MEMORY_SECONDS)
                self.at[beacon] = 1 + (count - 1) * (1 - doubts[beacon])
        self.loose = unseen = max(alive - sum(self.at.values()), 0)
        for beacon, doubt in doubts.items():
            more = AT_HOME * unseen * doubt / max(len(doubts), 2)
            self.at[beacon] += more
            self.loose -= more
