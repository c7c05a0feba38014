"""A fleet that fights as one: it shares its scans, spreads over the beacons, and backs off from a losing fight.

`queen` is all of it. `ace`, `sapper` and `hunter` play for beacons in the same way, with fewer weapons and slower
reactions.
"""

import math
from collections.abc import Collection

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Beacon, Contact
from marabunta.bots.house.gunnery import Gunnery
from marabunta.bots.house.posts import Posts
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell

PLAN_SECONDS = 1.0
FORGET_SECONDS = 3.0
"""An enemy that has been neither seen nor heard for this long is no longer fought."""
LOOK_SECONDS = 1.2
QUICK_LOOK_SECONDS = 0.25
FIGHT_DISTANCE = 24
MINE_ENERGY = 70
CHOICES = 7
Near = list[tuple[float, Contact]]


class Squadron:
    def __init__(self, bot: Bot, weapons: Collection[str], hesitation: float = 0) -> None:
        """`hesitation` is how many seconds a vessel may do nothing after each move."""
        self.bot, self.chart, self._rules, self._torus = bot, bot.chart, bot.rules, bot.chart.torus
        self._posts, self._gunnery = Posts(bot), Gunnery(bot, weapons)
        self._lays_mines = "mine" in weapons and bool(bot.rules.mine_trigger_radius)
        self._hesitation = hesitation
        self._now = self._planned_at = self._unknown_move = -math.inf
        self._holders: list[str | None] = []
        self._enemies: list[Contact] = []
        self._near: dict[Vessel, Near] = {}
        self._moves_at = dict.fromkeys(bot.vessels, 0.0)
        self._wakes_at = dict.fromkeys(bot.vessels, 0.0)
        self._hp = {vessel: vessel.hp for vessel in bot.vessels}
        self._mines: dict[Vessel, list[Cell]] = {vessel: [] for vessel in bot.vessels}
        self._rally: Cell | None = None
        self._layout: list[Cell] = []

    def command(self, vessel: Vessel) -> None:
        now = self.chart.now
        if now != self._now:
            self._survey(now)
        if now < self._wakes_at[vessel]:
            return
        if near := self._near.get(vessel):
            self._fight(vessel, near)
        elif now >= self._moves_at[vessel]:
            self.travel(vessel)

    def _survey(self, now: float) -> None:
        """Once a tick, for the whole fleet."""
        bot, chart = self.bot, self.chart
        self._now = now
        if bot.beacons and now >= self._planned_at + PLAN_SECONDS:
            self._planned_at = now
            self._posts.plan()
        enemies = [one for one in chart.contacts if now - one.seen_at < FORGET_SECONDS and not one.friendly]
        if chart.heard:
            named = [enemy.name for enemy in enemies]
            self._unknown_move = max([at for name, at in chart.heard.items() if name not in named], default=-math.inf)
        layout = [one.position for one in enemies] + [one.position for one in bot.vessels] if enemies else []
        if layout != self._layout or enemies != self._enemies:
            self._layout, self._enemies, distance = layout, enemies, self._torus.distance
            reach = FIGHT_DISTANCE if bot.beacons else math.inf
            self._near = {
                vessel: [(gap, one) for one in enemies if (gap := distance(vessel.position, one.position)) <= reach]
                for vessel in bot.vessels
            }
        if enemies or self._unknown_move > now - QUICK_LOOK_SECONDS:
            self._look(now)

    def _look(self, now: float) -> None:
        """One scan serves every vessel near it, so the fleet takes turns to pay for them."""
        unsure = self._unknown_move > now - QUICK_LOOK_SECONDS
        scanned: list[Vessel] = []
        for vessel in self.bot.vessels:
            if vessel.scanned_at >= now - (QUICK_LOOK_SECONDS if unsure else LOOK_SECONDS):
                scanned.append(vessel)
        manhattan = self._torus.manhattan
        for vessel in self.bot.vessels:
            near = self._near.get(vessel)
            if vessel in scanned or not (near or self.chart.heard_by.get(vessel.number) == now):
                continue
            watched = min(near, key=lambda one: one[0])[1].position if near else vessel.position
            if near and not unsure and manhattan(vessel.position, watched) >= vessel.radar_range:
                continue
            covered = any(manhattan(other.position, watched) < other.radar_range * 0.8 for other in scanned)
            if not covered and (near or vessel.since_scan > 0.5) and vessel.scan():
                scanned.append(vessel)

    def _fight(self, vessel: Vessel, near: Near) -> None:
        if targets := [one for one in near if one[1].name or one[1].seen_at >= self._unknown_move]:
            if self.chart.mines:
                self._gunnery.spring_mines(vessel, targets)
            self._gunnery.fire(vessel, targets, reserve=self._rules.scan_cost)
        if self._now >= self._moves_at[vessel] and not vessel.cooldown("move"):
            self.manoeuvre(vessel, near)

    def manoeuvre(self, vessel: Vessel, near: Near) -> None:
        bot, gunnery = self.bot, self._gunnery
        gap, nearest = min(near, key=lambda one: one[0])
        ours = sum(friend.hp + 40 for friend in bot.vessels if friend.distance(nearest) <= gap + 12)
        theirs = sum(max(140 - gunnery.record(enemy).damage, 50) for distance, enemy in near if distance <= gap + 12)
        post = self._posts.of.get(vessel)
        if ours < 0.7 * theirs or vessel.energy < self._rules.torpedo_cost:
            wanted = 20.0
        else:
            wanted = min(vessel.ranges["laser"] - 1, 8)
        goal = vessel.aim(post) if post else None
        threats = [vessel.aim(enemy) for _, enemy in near]
        mines = [vessel.aim(mine) for mine in self.chart.mines if vessel.distance(mine) < 20]
        blast = self._rules.blast_radius

        def unease(way: Cell) -> float:
            closest = min(math.dist(way, threat) for threat in threats)
            cost = abs(closest - wanted) if wanted < 20 else 2 * max(wanted - closest, 0)
            if goal and post and (outside := math.dist(way, goal) - post.radius) > 0:
                cost += 4 + 1.2 * outside
            return cost + 0.1 * math.hypot(*way) + 8 * any(math.dist(way, mine) <= blast for mine in mines)

        toward, reach = vessel.aim(nearest), vessel.move_range
        ways = [_scaled(toward, max(min(gap - wanted, reach), -reach)), *([_scaled(goal, reach)] if goal else [])]
        random, stride = bot.random.random, min(reach, 8)
        ways += [_scaled([random() - 0.5 for _ in toward], stride * (0.3 + random()), 99) for _ in range(CHOICES)]
        for way in sorted(ways, key=unease):
            if any(way) and vessel.path_is_clear(way) and vessel.move(way):
                if wanted == 20 and self._lays_mines and math.hypot(*way) > blast and gap < 16:
                    self._lay_mine(vessel)
                break
        else:
            vessel.scan()
        self.rest(vessel, 0.3 * random())

    def travel(self, vessel: Vessel) -> None:
        post = self._posts.of.get(vessel)
        hurt, self._hp[vessel] = vessel.hp < self._hp[vessel], vessel.hp
        if post and vessel.is_in(post):
            self._guard(vessel, post, hurt)
            return
        goal = post.position if post else self._search(vessel)
        ahead = self._torus.shift(vessel.position, _scaled(vessel.aim(goal), 2 * min(vessel.move_range, 8)))
        if self.chart.age(ahead) > (1 if post and vessel.distance(post) < 25 else 3) and vessel.since_scan > 0.5:
            vessel.scan()
        if vessel.move_toward(goal) or self.sidestep(vessel):
            self.rest(vessel)
        elif vessel.since_scan > 0.3:
            vessel.scan()

    def _guard(self, vessel: Vessel, post: Beacon, hurt: bool) -> None:
        """Mine the beacon's edge while all is quiet, and wait in its middle."""
        self._moves_at[vessel] = self._now + 0.3
        if hurt or post.contested:
            vessel.scan()
            self.sidestep(vessel)
        elif self._lays_mines and vessel.energy >= MINE_ENERGY and self._may_lay(vessel):
            if vessel.distance(post) >= post.radius - 1.5 and self._lay_mine(vessel):
                vessel.move_toward(post)
            elif not vessel.cooldown("move"):
                edge = _scaled([self.bot.random.random() - 0.5 for _ in post.position], post.radius, 99)
                if not vessel.move_toward(self._torus.shift(post.position, edge)):
                    vessel.scan()
        elif any(vessel.distance(mine) <= self._rules.blast_radius for mine in self.chart.own_mines):
            if not vessel.move_toward(post):
                self.sidestep(vessel)
        else:
            self._moves_at[vessel] = self._now + 0.5

    def _may_lay(self, vessel: Vessel) -> bool:
        self._mines[vessel] = laid = [mine for mine in self._mines[vessel] if mine in self.chart.own_mines]
        return len(laid) < self._rules.mines_per_vessel and not vessel.cooldown("mine")

    def _lay_mine(self, vessel: Vessel) -> bool:
        apart = all(vessel.distance(mine) > self._rules.blast_radius for mine in self.chart.mines)
        if laid := apart and self._may_lay(vessel) and vessel.drop_mine(0):
            self._mines[vessel].append(vessel.position)
        return laid

    def _search(self, vessel: Vessel) -> Cell:
        """With no beacon to go to, the fleet sweeps the universe together."""
        if not self._rally or vessel.distance(self._rally) < 6:
            self._rally = tuple(map(self.bot.random.randrange, self._torus.size))
        return self._rally

    def sidestep(self, vessel: Vessel, length: float = 4) -> bool:
        way = _scaled([self.bot.random.random() - 0.5 for _ in vessel.position], min(vessel.move_range, length), 99)
        return any(way) and not vessel.cooldown("move") and vessel.path_is_clear(way) and vessel.move(way)

    def rest(self, vessel: Vessel, seconds: float = 0) -> None:
        if self._hesitation:
            self._wakes_at[vessel] = self._now + self._hesitation * self.bot.random.random()
        pause = self._rules.move_cooldown_seconds or (0 if seconds else 1)
        self._moves_at[vessel] = self._now + pause + seconds - 0.01


def _scaled(direction: Collection[float], length: float, stretch: float = 1) -> Cell:
    """A way of that length at most, and no longer than `stretch` times the direction."""
    factor = length / (math.hypot(*direction) or 1)
    factor = stretch if factor > stretch else factor
    return tuple([int(part * factor) for part in direction])
