"""How a fleet plays for beacons: where each vessel moves, and where it lays its mines.

`queen` is all of it. The other house bots play in the same way, with fewer weapons and slower reactions. The weights
were found by playing many games against the tricks in the balance benchmark.
"""

import math
from collections.abc import Collection

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Beacon, Contact
from marabunta.bots.house.gunnery import Gunnery, Near
from marabunta.bots.house.lookout import Lookout
from marabunta.bots.house.posts import assign_posts
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell

PLAN_SECONDS = 0.97
MINE_ENERGY = 31
MINE_DISTANCE = 9.7
"""From a beacon's centre."""
PLANT_ENERGY = 8.0
PLANT_DISTANCE = 7.1
"""From here, even an enemy that is not frozen is worth a mine."""
SCREEN_DISTANCE = 10
"""With an enemy this near, a vessel leaves a mine behind whenever it can."""
CAUTION_DISTANCE = 25
"""This near a beacon that the enemy has been in, a vessel scans for mines before each move."""
WARY_STRIDE = 2.5
FLIGHT_PULL = 0.33
"""How much a vessel that flees still minds its post."""
WATCH_ENERGY = 36
"""Above this, a vessel in a fight scans for torpedoes and dodges those that it sees."""
LEAST_REST = 0.87
MORE_REST = 1.6
"""Otherwise it steps aside after a time that the enemy can't learn."""

# What makes a cell a bad one to fight from.
OUTSIDE = 7.0
FAR_OUTSIDE = 1.2
KEEP_AWAY = 13
FEAR = 0.58
CLOSE_IN = 6.5
EAGERNESS = 0.86
STRONGER = 1.1
"""From this ratio of strength, a vessel closes in instead of keeping away."""
BY_A_MINE = 5.8
BY_A_TRAIL = 8.1
BY_A_FRIEND = 5.0
EFFORT = 0.19
EXPOSURE = 3.9
"""What a move must gain while an enemy is near enough to hit a vessel that has just moved."""


class Squadron:
    def __init__(self, bot: Bot, weapons: Collection[str], hesitation: float = 0) -> None:
        """`hesitation` is how many seconds a vessel may do nothing after each move."""
        self.bot, self.chart, self._rules, self._torus = bot, bot.chart, bot.rules, bot.chart.torus
        self._gunnery = Gunnery(bot, weapons)
        self._lookout = Lookout(bot, self._gunnery)
        self._lays_mines = "mine" in weapons and bool(bot.rules.mine_trigger_radius)
        self._hesitation = hesitation
        self._now = self._planned_at = -math.inf
        self._posts: dict[Vessel, Beacon] = {}
        self._mined: set[Beacon] = set()
        """Those that the enemy has been in."""
        self._enemy_hull = max(bot.hulls.values()) / self._rules.fleet_vessels
        self._moves_at = dict.fromkeys(bot.vessels, 0.0)
        self._steps_aside_at, self._wakes_at = self._moves_at.copy(), self._moves_at.copy()
        self._safe_until = self._moves_at.copy()
        self._hp = {vessel: vessel.hp for vessel in bot.vessels}
        self._mines: dict[Vessel, list[Cell]] = {vessel: [] for vessel in bot.vessels}
        self._rally: Cell | None = None

    def command(self, vessel: Vessel) -> None:
        now = self.chart.now
        if now != self._now:
            self._now = now
            if self.bot.beacons and now >= self._planned_at + PLAN_SECONDS:
                self._planned_at, self._posts = now, assign_posts(self.bot, self._posts)
                self._mined.update(one for one in self.bot.beacons if one.holder not in (None, self.bot.team))
            self._lookout.survey(now)
        if now < self._wakes_at[vessel]:
            return
        near = self._lookout.near.get(vessel)
        if near and (targets := self._lookout.known(near)):
            if self.chart.mines:
                self._gunnery.spring_mines(vessel, targets)
            self._gunnery.fire(vessel, targets, self._lookout.unknown_move)
        if many := self._lookout.outnumbered.get(vessel):
            self._flee(vessel, many)
        elif near:
            self.manoeuvre(vessel, near)
        elif now >= self._moves_at[vessel]:
            self.travel(vessel)

    def manoeuvre(self, vessel: Vessel, near: Near) -> None:
        now, (gap, nearest) = self._now, near[0]
        if vessel.cooldown("move") or self._plant_mine(vessel, gap, nearest):
            return
        threatened = gap <= vessel.ranges["torpedo"] + 1 and self._gunnery.dealings(nearest).frozen_until < now
        danger = self._lookout.incoming(vessel) if threatened else None
        if danger and len(near) == 1:
            self._safe_until[vessel] = now + self._rules.torpedo_cooldown_seconds - 0.3
        elif threatened and not danger and now >= self._safe_until[vessel]:
            notice = self._gunnery.flight_seconds(gap) - 0.15
            if vessel.energy > WATCH_ENERGY and notice > 0.1:
                if vessel.since_scan >= notice:
                    vessel.scan()
            elif now >= self._steps_aside_at[vessel]:
                danger = vessel.aim(nearest)
        if danger or now >= self._moves_at[vessel]:
            self._moves_at[vessel] = now + 0.3
            self._take_position(vessel, near, danger)

    def travel(self, vessel: Vessel) -> None:
        post = self._posts.get(vessel)
        hurt, self._hp[vessel] = vessel.hp < self._hp[vessel], vessel.hp
        if post and vessel.is_in(post):
            self._guard(vessel, post, hurt)
            return
        goal = post.position if post else self._search(vessel)
        ahead = self._torus.shift(vessel.position, _scaled(vessel.aim(goal), 2 * min(vessel.move_range, 8)))
        wary = post in self._mined and vessel.distance(goal) < MINE_DISTANCE + vessel.move_range
        stop_at = max(vessel.distance(goal) - WARY_STRIDE, 0) if wary else 0
        if vessel.move_toward(goal, stop_at) or self._clear_the_way(vessel) or self.sidestep(vessel):
            self._moved(vessel)
            if self.chart.age(ahead) > 3 and not self._is_wary(vessel):
                vessel.scan()
        elif vessel.since_scan > 0.3:
            vessel.scan()

    def sidestep(self, vessel: Vessel, length: float = 4) -> bool:
        way = self._anywhere(min(vessel.move_range, length))
        return any(way) and not vessel.cooldown("move") and vessel.path_is_clear(way) and vessel.move(way)

    def may_move(self, vessel: Vessel) -> bool:
        return self._now >= self._moves_at[vessel]

    def rest(self, vessel: Vessel, seconds: float) -> None:
        self._moves_at[vessel] = self._now + seconds - 0.01

    def _plant_mine(self, vessel: Vessel, gap: float, enemy: Contact) -> bool:
        """Hop beside an enemy that is frozen or near, then away, leaving a mine that its next move sets off."""
        rules, reach, toward = self._rules, vessel.move_range, vessel.aim(enemy)
        if gap > rules.mine_trigger_radius + 2 * reach or vessel.energy < PLANT_ENERGY or not self._may_lay(vessel):
            return False
        if any(self._torus.distance(mine, enemy.position) <= rules.blast_radius for mine in self.chart.mines):
            return False
        if gap <= rules.mine_trigger_radius:
            ways = [_scaled(toward, -reach, math.inf), *[self._anywhere(reach + 0.9) for _ in range(8)]]
            ways = [way for way in ways if math.hypot(*way) > rules.blast_radius]
            post = self._posts.get(vessel)
            ways.sort(key=lambda way: math.dist(way, vessel.aim(post)) if post else 0)
        else:
            hops = math.ceil((gap - rules.mine_trigger_radius + 0.5) / reach)
            frozen_for = self._gunnery.dealings(enemy).frozen_until - self._now
            if frozen_for < hops * rules.move_cooldown_seconds and gap > PLANT_DISTANCE:
                return False
            ways = [_scaled(toward, min(gap - 2, reach))]
        for way in ways:
            if self._is_safe(vessel, way) and vessel.move(way):
                self._moved(vessel, with_a_mine=gap <= rules.mine_trigger_radius)
                return True
        return False

    def _flee(self, vessel: Vessel, many: list[Contact]) -> None:
        if vessel.cooldown("move"):
            return
        threats, post, reach = [vessel.aim(enemy) for enemy in many], self._posts.get(vessel), vessel.move_range
        goal = vessel.aim(post) if post else self._torus.origin
        ways = [_scaled([sum(parts) for parts in zip(*threats, strict=True)], -reach), _scaled(goal, reach)]
        ways += [self._anywhere(reach + 0.5) for _ in range(10)]

        def safety(way: Cell) -> float:
            return min(math.dist(way, threat) for threat in threats) - FLIGHT_PULL * math.dist(way, goal)

        for way in sorted(ways, key=safety, reverse=True)[:5]:
            if any(way) and self._is_safe(vessel, way) and vessel.move(way):
                self._moved(vessel, with_a_mine=True)
                break
        if vessel.since_scan > 1 or not vessel.destination:
            vessel.scan()

    def _take_position(self, vessel: Vessel, near: Near, danger: Cell | None) -> None:
        """`danger` is the way to what must be dodged."""
        bot, dist, post = self.bot, math.dist, self._posts.get(vessel)
        gap, nearest = near[0]
        ours = sum([friend.hp + 40 for friend in bot.vessels if friend.distance(nearest) <= gap + 8])
        theirs = sum([max(self._enemy_hull - self._gunnery.dealings(one).damage, 10) + 40 for _, one in near])
        eager = ours >= STRONGER * theirs or self._gunnery.dealings(nearest).frozen_until > self._now + 1
        goal = vessel.aim(post) if post else None
        threats = [vessel.aim(enemy) for _, enemy in near]
        mines = [way for mine in self.chart.mines if math.hypot(*(way := vessel.aim(mine))) < 12]
        friends = [vessel.aim(one.destination or one.position) for one in bot.vessels if one is not vessel]
        friends = [way for way in friends if math.hypot(*way) < 12]
        blast, trigger = self._rules.blast_radius, self._rules.mine_trigger_radius
        trail = self._lookout.trail_near(vessel, vessel.move_range + trigger) if trigger else []

        def unease(way: Cell) -> float:
            cost = EFFORT * math.hypot(*way)
            if goal and post and (outside := dist(way, goal) - post.radius) > 0:
                cost += OUTSIDE + FAR_OUTSIDE * outside
            if eager:
                cost += EAGERNESS * abs(dist(way, threats[0]) - CLOSE_IN)
            else:
                cost += FEAR * sum([max(KEEP_AWAY - dist(way, threat), 0) for threat in threats])
            cost += BY_A_MINE * sum([dist(way, mine) <= blast for mine in mines])
            cost += BY_A_TRAIL * (any(way) and any(dist(way, cell) <= trigger for cell in trail))
            return cost + BY_A_FRIEND * sum([dist(way, friend) <= blast for friend in friends])

        reach = vessel.move_range
        ways = [_scaled(threats[0], min(gap - CLOSE_IN, reach) if eager else -reach)]
        ways += [_scaled(goal, reach), _scaled(goal, reach / 2)] if goal else []
        ways += [self._anywhere(length) for length in (1.5, 1.5, 2.5, 2.5, reach * 0.7, reach, reach, reach)]
        exposed = self._gunnery.flight_seconds(gap) < self._rules.move_cooldown_seconds
        staying = math.inf if danger else unease(self._torus.origin) - EXPOSURE * exposed
        for cost, way in sorted([(unease(way), way) for way in ways]):
            if cost >= staying:
                return
            if any(way) and not (danger and _in_line(way, danger)) and self._is_safe(vessel, way) and vessel.move(way):
                self._moved(vessel, with_a_mine=gap < SCREEN_DISTANCE)
                return
        if vessel.since_scan > 0.5:
            vessel.scan()

    def _is_safe(self, vessel: Vessel, way: Cell) -> bool:
        end = self._torus.shift(vessel.position, way)
        return self._gunnery.own_lines.get(end, 0) < self._now and vessel.path_is_clear(way)

    def _moved(self, vessel: Vessel, with_a_mine: bool = False) -> None:
        """It has ordered a move: leave a mine behind, and look where it lands."""
        now, random = self._now, self.bot.random.random
        self.rest(vessel, self._rules.move_cooldown_seconds or 1)
        self._steps_aside_at[vessel] = now + LEAST_REST + MORE_REST * random()
        if self._hesitation:
            self._wakes_at[vessel] = now + self._hesitation * random()
        worth_it = with_a_mine or (vessel.energy >= MINE_ENERGY and self._is_worth_mining(vessel))
        if worth_it and self._may_lay(vessel) and vessel.drop_mine(0):
            self._mines[vessel].append(vessel.position)
        if self._is_wary(vessel):
            vessel.scan()

    def _is_wary(self, vessel: Vessel) -> bool:
        if not self._rules.mine_trigger_radius or not vessel.destination:
            return False
        return any(self._torus.distance(vessel.destination, one.position) < CAUTION_DISTANCE for one in self._mined)

    def _clear_the_way(self, vessel: Vessel) -> bool:
        return any(self._gunnery.clear(vessel, mine) for mine in sorted(self.chart.mines - self.chart.own_mines))

    def _guard(self, vessel: Vessel, post: Beacon, hurt: bool) -> None:
        """Mine the beacon's edge while all is quiet, and wait in its middle."""
        self.rest(vessel, 0.5)
        if hurt or post.contested:
            vessel.scan()
            moved = self.sidestep(vessel, 2)
        elif vessel.energy >= MINE_ENERGY and self._may_lay(vessel) and vessel.distance(post) < post.radius - 2:
            moved = vessel.move_toward(self._torus.shift(post.position, self._anywhere(post.radius)))
            if not moved:
                vessel.scan()
        else:
            moved = vessel.distance(post) > 2 and vessel.move_toward(post)
        if moved:
            self._moved(vessel)

    def _may_lay(self, vessel: Vessel) -> bool:
        if not self._lays_mines or vessel.cooldown("mine"):
            return False
        self._mines[vessel] = laid = [mine for mine in self._mines[vessel] if mine in self.chart.own_mines]
        return len(laid) < self._rules.mines_per_vessel

    def _is_worth_mining(self, vessel: Vessel) -> bool:
        blast = self._rules.blast_radius
        by_a_beacon = any(blast <= vessel.distance(beacon) < MINE_DISTANCE for beacon in self.bot.beacons)
        return by_a_beacon and all(vessel.distance(mine) > blast for mine in self.chart.mines)

    def _search(self, vessel: Vessel) -> Cell:
        """With no beacon to go to, the fleet sweeps the universe together."""
        if not self._rally or vessel.distance(self._rally) < 6:
            self._rally = tuple(map(self.bot.random.randrange, self._torus.size))
        return self._rally

    def _anywhere(self, length: float) -> Cell:
        random = self.bot.random.random
        return _scaled([random() - 0.5 for _ in self._torus.size], length, stretch=math.inf)


def _scaled(direction: Collection[float], length: float, stretch: float = 1) -> Cell:
    """A way of that length at most, and no longer than `stretch` times the direction."""
    factor = min(length / (math.hypot(*direction) or 1), stretch)
    return tuple([int(part * factor) for part in direction])


def _in_line(way: Cell, direction: Cell) -> bool:
    along = sum(part * other for part, other in zip(way, direction, strict=True)) / (math.hypot(*direction) or 1)
    return math.hypot(*way) ** 2 - along**2 < 0.8
