"""What a fleet knows of the enemies around it, and when another scan is worth its energy."""

import math

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Contact
from marabunta.bots.house.gunnery import Gunnery, Near
from marabunta.bots.house.minefield import Minefield
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell

FORGET_SECONDS = 4.3
"""An enemy that has been neither seen nor heard for this long is no longer fought."""
LOOK_SECONDS = 1.1
QUICK_LOOK_SECONDS = 0.097
"""Between two scans for a vessel that was heard and has no name yet."""
FIGHT_DISTANCE = 19
ALARM_DISTANCE = 24
HELP_DISTANCE = 16
"""A vessel is outnumbered when two more enemies are within the first than friends within the second."""


class Lookout:
    def __init__(self, bot: Bot, gunnery: Gunnery, minefield: Minefield) -> None:
        self._bot, self._chart, self._torus, self._gunnery = bot, bot.chart, bot.chart.torus, gunnery
        self.near: dict[Vessel, Near] = {}
        self.outnumbered: dict[Vessel, list[Contact]] = {}
        """By whom."""
        self.unknown_move = -math.inf
        """When an enemy that is not on the chart by name was last heard."""
        self._minefield = minefield
        self._enemies: list[Contact] = []
        self._layout: list[Cell] = []
        self._lost: set[Contact] = set()
        """Those that may have moved unheard: out of earshot, or while all who could hear them were frozen."""

    def survey(self, now: float) -> None:
        """Once a tick, for the whole fleet."""
        bot, chart = self._bot, self._chart
        enemies = [one for one in chart.contacts if now - one.seen_at < FORGET_SECONDS and not one.friendly]
        if enemies:
            self._note_the_unheard(enemies, now)
        if chart.heard:
            named = [enemy.name for enemy in enemies if enemy not in self._lost]
            self.unknown_move = max([at for name, at in chart.heard.items() if name not in named], default=-math.inf)
        layout = [one.position for one in enemies] + [one.position for one in bot.vessels] if enemies else []
        if layout != self._layout or enemies != self._enemies:
            self._layout, self._enemies = layout, enemies
            self.near = {vessel: self._near_to(vessel) for vessel in bot.vessels}
            self.outnumbered = {vessel: many for vessel in bot.vessels if (many := self._too_many_for(vessel))}
            for enemy in dict.fromkeys(enemy for near in self.near.values() for _, enemy in near):
                self._gunnery.watch(enemy)
        self._minefield.survey(enemies)
        if enemies or self.unknown_move > now - QUICK_LOOK_SECONDS:
            self._look(now)

    def known(self, near: Near) -> Near:
        """Those whose cell is certain."""
        return [
            one for one in near if one[1] not in self._lost and (one[1].name or one[1].seen_at >= self.unknown_move)
        ]

    def incoming(self, vessel: Vessel) -> Cell | None:
        """The way to an enemy's torpedo that the latest scan shows between an enemy and the vessel."""
        now, distance = self._chart.now, self._torus.distance
        for torpedo in self._chart.torpedoes if vessel.scanned_at == now else ():
            if self._gunnery.own_lines.get(torpedo, 0) < now:
                gap = distance(vessel.position, torpedo)
                if any(gap + distance(torpedo, one.position) < far + 3 for far, one in self.near[vessel]):
                    return vessel.aim(torpedo)
        return None

    def _note_the_unheard(self, enemies: list[Contact], now: float) -> None:
        self._lost.intersection_update(self._chart.contacts)
        for enemy in enemies:
            around = [
                one
                for one in self._bot.vessels
                if self._torus.manhattan(one.position, enemy.position) < one.radar_range
            ]
            if any(one.scanned_at == now for one in around):
                self._lost.discard(enemy)
            elif all(one.frozen for one in around) and self._gunnery.dealings(enemy).frozen_until < now:
                self._lost.add(enemy)

    def _near_to(self, vessel: Vessel) -> Near:
        distance, reach = self._torus.distance, FIGHT_DISTANCE if self._bot.beacons else math.inf
        near = [(gap, one) for one in self._enemies if (gap := distance(vessel.position, one.position)) <= reach]
        return sorted(near, key=lambda one: one[0])

    def _too_many_for(self, vessel: Vessel) -> list[Contact]:
        if len(self._enemies) < 3 or not self._bot.beacons:
            return []
        many = [enemy for enemy in self._enemies if vessel.distance(enemy) <= ALARM_DISTANCE]
        friends = sum(vessel.distance(friend) <= HELP_DISTANCE for friend in self._bot.vessels)
        return many if len(many) >= friends + 2 else []

    def _look(self, now: float) -> None:
        """One scan serves every vessel near it."""
        manhattan = self._torus.manhattan
        unsure = self.unknown_move > now - QUICK_LOOK_SECONDS or any(
            enemy in self._lost and manhattan(vessel.position, enemy.position) < vessel.radar_range
            for vessel, near in self.near.items()
            for _, enemy in near
        )
        since = now - (QUICK_LOOK_SECONDS if unsure else LOOK_SECONDS)
        scanned = [vessel for vessel in self._bot.vessels if vessel.scanned_at >= since]
        for vessel in self._bot.vessels:
            near = self.near.get(vessel)
            if vessel in scanned or not (near or self._chart.heard_by.get(vessel.number) == now):
                continue
            watched = near[0][1].position if near else vessel.position
            if near and not unsure and manhattan(vessel.position, watched) >= vessel.radar_range:
                continue
            covered = any(manhattan(other.position, watched) < other.radar_range * 0.8 for other in scanned)
            if not covered and (near or vessel.since_scan > 0.5) and vessel.scan():
                scanned.append(vessel)
