"""One of a bot's vessels: what it knows of itself, its geometry and its commands.

A command that would earn a penalty, or come too early, is not sent: it returns False instead.
"""

import math
from collections.abc import Callable, Container, Sequence
from typing import Any

from marabunta.bots.chart import Beacon, Chart, Contact, Target
from marabunta.protocol import commands
from marabunta.protocol.commands import Command, Move
from marabunta.protocol.snapshots import OwnVessel
from marabunta.protocol.values import Cell
from marabunta.rules.commands import command_table, prepare, weapon_paths
from marabunta.rules.numbers import EPSILON, HULL, RADAR, SPEED, Rules
from marabunta.world.torus import is_on_line, steps_in, way_after

MARGIN_TICKS = 3
"""Energy is reckoned between reports, and the server's ticks fall at other moments: this much of it is held back."""


class Vessel:
    def __init__(
        self,
        own: OwnVessel,
        rules: Rules,
        chart: Chart,
        fleet: list["Vessel"],
        send: Callable[["Vessel", Command, float], bool],
        in_lockstep: bool = False,
    ) -> None:
        self._table, self._paths = command_table(rules), weapon_paths(rules)
        self.number, self.name, self.stats = own.number, own.name, own.stats
        self.max_hp = rules.hit_points[own.stats[HULL]]
        self.move_range = rules.move_range[own.stats[SPEED]]
        # A line's last cell is rounded, and so may lie a little beyond its length.
        self._stride = self.move_range - (0.5 * chart.torus.axes if self.move_range >= 15 else 0)
        self.radar_range = rules.radar_range[own.stats[RADAR]]
        self.ranges = {
            row.short_name: row.ranges[own.stats[row.stat]] for row in self._table.values() if row.attack and row.ranges
        }
        self.hp, self.energy, self.frozen = own.hp, own.energy, own.frozen
        self.position = chart.torus.wrap(own.position)
        self.mines = 0
        """How many it has in place. Only lockstep tells."""
        self.has_attacked = False
        """By turns, a vessel attacks once a turn."""
        self.destination: Cell | None = None
        """Where the move that it has ordered leads."""
        self._way: Cell = ()
        self._torpedoes: dict[tuple[Cell, Sequence[float]], tuple[float, float]] = {}
        """By where from and which way: when each was fired, and its speed in cells a second."""
        self.scanned_at = -math.inf
        self._ready_at = dict.fromkeys((row.short_name for row in self._table.values()), -math.inf)
        self._margin = 0 if in_lockstep else MARGIN_TICKS * rules.energy_per_tick
        self._rules, self._chart, self._torus, self._fleet, self._send = rules, chart, chart.torus, fleet, send
        self._note_cooldowns(own.cooldowns)

    @property
    def since_scan(self) -> float:
        return self._chart.now - self.scanned_at

    def aim(self, target: Target) -> Cell:
        """The direction that passes through the target's cell, the shortest way round."""
        return self._torus.offset(self.position, self._chart.cell_of(target))

    def distance(self, target: Target) -> float:
        # Bots ask this more than anything else. Unlike an offset, a distance needs no wrapping first.
        return self._torus.distance(self.position, getattr(target, "position", target))  # type: ignore[arg-type]

    def in_range(self, target: Target, weapon: str = "torpedo") -> bool:
        return 0 < self.distance(target) <= self.ranges[weapon]

    def is_in(self, beacon: Beacon) -> bool:
        return self._torus.distance(self.position, beacon.position) <= beacon.radius

    def cooldown(self, command: str) -> float:
        """Seconds until a `"move"`, a `"mine"` or a weapon is accepted again: 0 if it is now."""
        left = self._ready_at[command] - self._chart.now
        return left if left > EPSILON else 0

    def nearest_enemy(self) -> Contact | None:
        return min(self._chart.enemies(), key=self.distance, default=None)

    def shot_is_clear(self, target: Target, weapon: str = "torpedo") -> bool:
        """Whether a shot reaches the target with nothing known in its way, and no friend."""
        if not self.in_range(target, weapon):
            return False
        chart, way, path = self._chart, self.aim(target), self._paths[weapon]
        if path == "piercing":  # It passes through everything, the target too.
            return not self._crosses_friend(self._torus.line(self.position, way, 1, steps_in(self.ranges[weapon], way)))
        if not (between := self._torus.path(self.position, way)[1:-1]):
            return True
        if path == "projectile" and self.destination in between:
            return False
        clear = chart.asteroids.isdisjoint(between) and chart.mines.isdisjoint(between)
        return clear and not self._crosses_friend(between) and (path != "beam" or chart.resources.isdisjoint(between))

    def path_is_clear(self, way: Cell, past_mines: bool = False) -> bool:
        """Whether a move is within reach, and runs through scanned cells with no asteroid, mine or vessel.

        Nor may it end where the fleet's ordered moves or its torpedoes have yet to pass. Unless `past_mines`, it
        must also keep too far from the rivals' mines to set them off.
        """
        chart = self._chart
        if not self._rules.can_reach(way, self.stats):
            return False
        line = self._torus.path(self.position, way)[1:]
        if not chart.covers(line):
            return False
        cells = set(line)
        if not (cells.isdisjoint(chart.asteroids) and cells.isdisjoint(chart.mines)):
            return False
        for contact in chart.contacts:
            if contact.position in cells:
                return False
        if self._crosses_fleet(cells) or (chart.mines and not past_mines and self._springs_a_mine(line)):
            return False
        return not (line and self._is_in_the_fleets_way(line[-1]))

    def move_toward(self, target: Target, stop_at: float = 0) -> bool:
        """Move as far as is safe toward the target, stopping `stop_at` cells short, and round what is in the way."""
        if self.cooldown("move") or self._chart.age(self.position) == math.inf:
            return False
        direction = self.aim(target)
        distance = math.hypot(*direction)
        length = min(distance - stop_at, self._stride)
        while length >= 1:
            straight = way_after(steps_in(length, direction), direction)
            for way in self._chart._charted_ways(self.position, straight):
                if math.dist(way, direction) < distance and self.path_is_clear(way):
                    return self.move(way)
            length /= 2
        return False

    def cost(self, command: Command) -> float:
        return self._table[type(command)].cost_of(command, self.stats)

    def can_afford(self, cost: float) -> bool:
        return not cost or self.energy >= cost + self._margin - EPSILON

    def move(self, way: Sequence[int]) -> bool:
        return self.order(Move(_plain(way)))

    def scan(self) -> bool:
        return self.order(commands.ScanRadar())

    def fire_torpedo(self, direction: Sequence[float]) -> bool:
        return any(direction) and self.order(commands.FireTorpedo(_plain(direction)))

    def fire_laser(self, direction: Sequence[float]) -> bool:
        return any(direction) and self.order(commands.FireLaser(_plain(direction)))

    def fire_iem(self, direction: Sequence[float]) -> bool:
        return any(direction) and self.order(commands.FireIem(_plain(direction)))

    def drop_mine(self, delay: float | None = None) -> bool:
        command = commands.DropMine(None if delay is None else float(delay))
        if dropped := self.mines < self._rules.mines_per_vessel and self.order(command):
            self._chart.mines.add(self.position)
            self._chart.own_mines.add(self.position)
        return dropped

    def broadcast(self, message: str, anonymous: bool = False) -> bool:
        return self.order(commands.Broadcast(message, anonymous))

    def self_destruct(self) -> bool:
        return self.order(commands.Autodestruction())

    def order(self, command: Command) -> bool:
        prepare(command, self._torus.axes, self._rules)
        row = self._table[type(command)]
        way: Any = command.direction if type(command) is Move else None
        cost = row.cost_of(command, self.stats)
        if (
            self.frozen
            or not self.hp
            or not self.can_afford(cost)
            or (row.cooldown and self.cooldown(row.short_name))
            or (self.has_attacked and row.attack)
            or (way and not self._rules.can_reach(way, self.stats))
            or not self._send(self, command, cost)
        ):
            return False
        if row.cooldown:
            self._ready_at[row.short_name] = self._chart.now + row.cooldown * self._rules.tick_ms / 1000
        if way:
            self.destination, self._way = self._torus.shift(self.position, way), way
        elif row.path == "projectile" and not self.has_attacked:  # By turns it has landed already.
            self._note_torpedo(command.direction)  # type: ignore[union-attr,arg-type]
        return True

    def _note_cooldowns(self, ticks: dict[str, int]) -> None:
        for row in self._table.values():
            if row.name in ticks:
                self._ready_at[row.short_name] = self._chart.now + ticks[row.name] * self._rules.tick_ms / 1000

    def _springs_a_mine(self, cells: list[Cell]) -> bool:
        chart, radius, distance = self._chart, self._rules.mine_trigger_radius, self._torus.distance
        if not (radius and cells and len(chart.mines) > len(chart.own_mines)):
            return False
        reach = radius + self.move_range
        near = [mine for mine in chart.mines - chart.own_mines if distance(self.position, mine) <= reach]
        return any(distance(cell, mine) <= radius for mine in near for cell in cells)

    def _note_torpedo(self, direction: Sequence[float]) -> None:
        rule = self._rules.torpedo_speed
        speed = min(math.hypot(*direction), self._rules.as_fired_max_speed) if isinstance(rule, str) else rule
        self._torpedoes[self.position, direction] = self._chart.now, speed * 1000 / self._rules.tick_ms

    def _is_in_the_fleets_way(self, cell: Cell) -> bool:
        """The moves of a tick come in an order that is drawn, so another vessel's may come after this one's."""
        offset = self._torus.offset
        for other in self._fleet:
            if other.destination and other is not self and cell in self._torus.path(other.position, other._way):
                return True
            for shot, (fired_at, speed) in list(other._torpedoes.items()) if other._torpedoes else ():
                flown, reach = (
                    (self._chart.now - fired_at - self._rules.tick_ms / 1000) * speed,
                    other.ranges["torpedo"],
                )
                if flown > reach:
                    del other._torpedoes[shot]
                elif flown < math.hypot(*(way := offset(shot[0], cell))) <= reach and is_on_line(way, shot[1]):
                    return True
        return False

    def _crosses_fleet(self, cells: Container[Cell]) -> bool:
        for other in self._fleet:
            if other is not self and (other.position in cells or other.destination in cells):
                return True
        return False

    def _crosses_friend(self, line: list[Cell]) -> bool:
        cells = set(line)
        return self._crosses_fleet(cells) or any(one.friendly and one.position in cells for one in self._chart.contacts)


def _plain(direction: Sequence[float]) -> tuple[float, ...]:
    """Numbers that JSON can carry, which numpy's are not."""
    return tuple(map(float, direction))
