"""A simple way to choose the beacon that each vessel of a fleet goes to. Every cost is in cells of travel."""

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Beacon
from marabunta.bots.vessel import Vessel

REACH = 17
"""An enemy this near a beacon will have a say in it."""
MEMORY_SECONDS = 4.6
LOYALTY = 9.5
"""Off the cost of a vessel's present post, so that plans don't flicker."""
CROWDING = 120
"""For each vessel that the beacon already has."""
HELP = 350
"""Off that, where they are no more than the enemies there."""
DEFENDED = 12
OUTNUMBERED = 11
"""For each enemy more than we would have there."""
CROWD = 3
AVOID = 320
"""For a beacon with that many enemies: holding the others beats them sooner than a fight would."""
SPREAD = 240
"""For the last beacon that has none of ours: a majority is enough, and leaves vessels to fight in pairs."""
OPENING_POINTS = 100
FRAILTY = 9.0
"""For a vessel with no hull left to go where the enemy is."""


class Posts:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.posts: dict[Vessel, Beacon] = {}

    def plan(self) -> None:
        """The cheapest pair of a vessel and a beacon first, then the next."""
        bot = self._bot
        enemies = {beacon: _enemies_at(bot, beacon) for beacon in bot.beacons}
        ours = dict.fromkeys(bot.beacons, 0)
        travel = {
            (vessel, beacon): vessel.distance(beacon)
            - LOYALTY * (self.posts.get(vessel) is beacon)
            + FRAILTY * bool(enemies[beacon]) * (1 - vessel.hp / vessel.max_hp)
            for vessel in bot.vessels
            for beacon in bot.beacons
        }

        def cost(pair: tuple[Vessel, Beacon]) -> float:
            there, against = ours[pair[1]], enemies[pair[1]]
            company = CROWDING * there - HELP * (0 < there <= against)
            risk = DEFENDED * bool(against) + OUTNUMBERED * max(against - there - 1, 0) + AVOID * (against >= CROWD)
            last = not there and sum(not count for count in ours.values()) == 1 < len(ours) - 1
            return travel[pair] + company + risk + SPREAD * last

        self.posts = {}
        for _ in bot.vessels:
            vessel, beacon = min((pair for pair in travel if pair[0] not in self.posts), key=cost)
            self.posts[vessel] = beacon
            ours[beacon] += 1

    def should_wait(self, vessel: Vessel) -> bool:
        """On its way to its post."""
        return False


def _enemies_at(bot: Bot, beacon: Beacon) -> int:
    distance, since = bot.chart.torus.distance, bot.now - MEMORY_SECONDS
    seen = sum(one.seen_at > since and distance(one.position, beacon.position) <= REACH for one in bot.chart.enemies())
    theirs = [one for one in bot.beacons if one.contested or one.holder not in (None, bot.team)]
    if theirs == [beacon] and not seen and max(bot.points.values()) > OPENING_POINTS:
        # A rival that holds nothing else is all in one place, unless little is left of it.
        rivals = sum(hull for team, hull in bot.hulls.items() if team != bot.team)
        return CROWD if rivals > 0.8 * bot.hulls[bot.team] else 1
    return max(seen, beacon in theirs)
