"""Which beacon each vessel of a fleet goes to, for `ace` and `queen`."""

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Beacon
from marabunta.bots.vessel import Vessel

REACH = 22
"""An enemy this near a beacon will have a say in it."""
MEMORY_SECONDS = 6
EXTRA_VESSEL = 45
"""Cells of travel that are worth one vessel less."""
LOYALTY = 12
"""Cells that a vessel's present post counts as nearer, so that plans don't flicker."""


class Posts:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.of: dict[Vessel, Beacon] = {}

    def plan(self) -> None:
        """The cheapest beacons first, each with one vessel more than the enemy has there. The rest join an attack."""
        bot, before = self._bot, self.of
        travel = {
            (vessel, beacon): vessel.distance(beacon) - LOYALTY * (before.get(vessel) is beacon)
            for vessel in bot.vessels
            for beacon in bot.beacons
        }
        enemies = {beacon: self._enemies_at(beacon) for beacon in bot.beacons}
        free, open_beacons, self.of = list(bot.vessels), list(bot.beacons), {}
        last = None
        while free and open_beacons:
            offers = []
            for beacon in open_beacons:
                party = sorted(free, key=lambda vessel: travel[vessel, beacon])[: enemies[beacon] + 1]
                short = enemies[beacon] + 1 - len(party)
                cost = max(travel[vessel, beacon] for vessel in party) + EXTRA_VESSEL * (enemies[beacon] + short)
                offers.append((cost, short, beacon, party))
            _, short, beacon, party = min(offers, key=lambda offer: offer[0])
            if short and last and (enemies[last] or short > 1):
                break
            self.of |= dict.fromkeys(party, beacon)
            free = [vessel for vessel in free if vessel not in party]
            open_beacons.remove(beacon)
            last = beacon
        taken = list(dict.fromkeys(self.of.values()))
        for vessel in free:
            self.of[vessel] = min(taken, key=lambda beacon: travel[vessel, beacon] - EXTRA_VESSEL * enemies[beacon])

    def _enemies_at(self, beacon: Beacon) -> int:
        bot, distance = self._bot, self._bot.chart.torus.distance
        theirs = beacon.contested or beacon.holder not in (None, bot.team)
        memory = MEMORY_SECONDS * (2 if bot.by_turns else 1)
        seen = sum(
            bot.now - enemy.seen_at < memory and distance(enemy.position, beacon.position) <= REACH
            for enemy in bot.chart.enemies()
        )
        return max(seen, theirs)
