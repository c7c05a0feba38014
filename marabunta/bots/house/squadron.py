"""How a fleet plays for beacons: at each tick, whether a vessel fights, flees, travels or guards.

`queen` is all of it. The other house bots play in the same way, with fewer weapons, slower reactions and simpler plans.
The weights, here and in the parts that it uses, were tuned by playing many games with each a little higher or lower.
"""

import math
from collections.abc import Collection

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Beacon, Contact
from marabunta.bots.house.gunnery import Gunnery, Near
from marabunta.bots.house.lookout import Lookout
from marabunta.bots.house.minefield import MINED_DISTANCE, Minefield
from marabunta.bots.house.positioning import Positioning
from marabunta.bots.house.posts import Posts
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell

PLAN_SECONDS = 0.97
MINE_ENERGY = 38
"""Below this, a vessel lays no mine to guard a beacon."""
SCREEN_DISTANCE = 10
"""With an enemy this near, a vessel leaves a mine behind whenever it can."""
FLIGHT_PULL = 0.5
"""How much a vessel that flees still minds its post."""
WATCH_ENERGY = 54
"""Above this, a vessel in a fight scans for torpedoes and dodges those that it sees."""
LEAST_REST = 0.41
MORE_REST = 1.4
"""Otherwise it steps aside after a time that the enemy can't learn."""


class Squadron:
    def __init__(self, bot: Bot, weapons: Collection[str], planner: Posts, hesitation: float = 0) -> None:
        """`hesitation` is how many seconds a vessel may do nothing after each move."""
        self.bot, self.chart, self._rules, self._torus = bot, bot.chart, bot.rules, bot.chart.torus
        self._gunnery = Gunnery(bot, weapons)
        self._minefield = Minefield(bot, "mine" in weapons)
        self._lookout = Lookout(bot, self._gunnery, self._minefield)
        self._positioning = Positioning(bot, self._gunnery, self._minefield)
        self._planner, self._hesitation = planner, hesitation
        self._now = self._planned_at = -math.inf
        self._moves_at = dict.fromkeys(bot.vessels, 0.0)
        self._steps_aside_at, self._wakes_at = self._moves_at.copy(), self._moves_at.copy()
        self._safe_until = self._moves_at.copy()
        self._hp = {vessel: vessel.hp for vessel in bot.vessels}
        self._rally: Cell | None = None

    def command(self, vessel: Vessel) -> None:
        now = self.chart.now
        if now != self._now:
            self._now = now
            if self.bot.beacons and now >= self._planned_at + PLAN_SECONDS:
                self._planned_at = now
                self._planner.plan()
                self._minefield.note_holders()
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
        if vessel.cooldown("move"):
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
        post = self._planner.posts.get(vessel)
        hurt, self._hp[vessel] = vessel.hp < self._hp[vessel], vessel.hp
        if post and vessel.is_in(post):
            self._guard(vessel, post, hurt)
            return
        if self._planner.should_wait(vessel):
            self.rest(vessel, 0.2)
            if vessel.since_scan > 2:
                vessel.scan()
            return
        goal = post.position if post else self._search(vessel)
        ahead = self._torus.shift(vessel.position, _scaled(vessel.aim(goal), 2 * min(vessel.move_range, 8)))
        stop_at = 0.0
        if post and self._minefield.mined_beacon(vessel, vessel.move_range) is post:
            stop_at = min(vessel.distance(goal) - self._minefield.safe_stride(vessel) - 0.5, MINED_DISTANCE)
        if vessel.move_toward(goal, stop_at) or self._clear_the_way(vessel) or self.sidestep(vessel):
            self._moved(vessel)
            if self.chart.age(ahead) > 3 and not self._minefield.mined_beacon(vessel, vessel.move_range):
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

    def _flee(self, vessel: Vessel, many: list[Contact]) -> None:
        if vessel.cooldown("move"):
            return
        threats, post, reach = [vessel.aim(enemy) for enemy in many], self._planner.posts.get(vessel), vessel.move_range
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
        for way in self._positioning.choices(vessel, near, self._planner.posts.get(vessel), danger):
            if self._is_safe(vessel, way, past_mines=True) and vessel.move(way):
                clear = math.hypot(*way) > self._rules.blast_radius
                self._moved(vessel, with_a_mine=clear and near[0][0] < SCREEN_DISTANCE)
                return

    def _is_safe(self, vessel: Vessel, way: Cell, past_mines: bool = False) -> bool:
        end = self._torus.shift(vessel.position, way)
        return self._gunnery.own_lines.get(end, 0) < self._now and vessel.path_is_clear(way, past_mines)

    def _moved(self, vessel: Vessel, with_a_mine: bool = False) -> None:
        """It has ordered a move: leave a mine behind, and look where it lands."""
        now, random = self._now, self.bot.random.random
        self.rest(vessel, self._rules.move_cooldown_seconds or 1)
        self._steps_aside_at[vessel] = now + LEAST_REST + MORE_REST * random()
        if self._hesitation:
            self._wakes_at[vessel] = now + self._hesitation * random()
        mines = self._minefield
        if mines.may_lay(vessel) if with_a_mine else self._has_a_spare_mine(vessel) and mines.is_worth_guarding(vessel):
            mines.lay(vessel)
        if mines.mined_beacon(vessel, vessel.move_range):
            vessel.scan()

    def _has_a_spare_mine(self, vessel: Vessel) -> bool:
        return vessel.energy >= MINE_ENERGY and self._minefield.may_guard(vessel)

    def _clear_the_way(self, vessel: Vessel) -> bool:
        return any(self._gunnery.clear(vessel, mine) for mine in sorted(self.chart.mines - self.chart.own_mines))

    def _guard(self, vessel: Vessel, post: Beacon, hurt: bool) -> None:
        """Mine the beacon's edge while all is quiet, and wait in its middle. In one that may be mined, keep still."""
        self.rest(vessel, 0.5)
        if hurt or post.contested:
            vessel.scan()
            moved = self.sidestep(vessel, 2)
        elif self._minefield.mined_beacon(vessel, 0):
            moved = False
        elif self._has_a_spare_mine(vessel) and vessel.distance(post) < post.radius - 2:
            moved = vessel.move_toward(self._torus.shift(post.position, self._anywhere(post.radius)))
            if not moved:
                vessel.scan()
        else:
            moved = vessel.distance(post) > 2 and vessel.move_toward(post)
        if moved:
            self._moved(vessel)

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
