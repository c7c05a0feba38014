"""How house bots find the enemy by turns, where whoever steps into range is fired at first."""

import math

from marabunta.bots.bot import Bot
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell

CHARGE_CHANCE = 0.15
"""At each turn of a stand-off. A fleet that always charged would hand the first volley to the second player."""
VEER_CHANCE = 0.25
STRIDE = 9
"""While searching: too short to blunder into the range of an enemy that radar missed."""
MARGIN = 4
"""Cells beyond torpedo range, since a move swerves round obstacles."""


class Approach:
    """A fleet searches in formation and stops just out of range, until the enemy comes or it charges as one."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._planned_at, self._charging = -1.0, False
        self._advance: Cell | None = None

    def keeps_formation(self, vessel: Vessel) -> bool:
        """Move the vessel with the fleet. False in real time and in a fight, where each vessel decides for itself."""
        bot = self._bot
        if not bot.by_turns:
            return False
        if self._planned_at != bot.now:
            self._plan()
        bloodied = any(other.has_attacked or other.hp < other.max_hp for other in bot.vessels)
        if (self._charging or bloodied) and bot.chart.enemies():
            return False
        if self._advance:
            vessel.move_toward(bot.chart.torus.shift(vessel.position, self._advance))
        return True

    def _plan(self) -> None:
        """One way for all: an enemy on the far side of the torus would otherwise split the fleet in two."""
        bot = self._bot
        self._planned_at = bot.now
        if pairs := [(vessel, enemy) for vessel in bot.vessels for enemy in bot.chart.enemies()]:
            vessel, enemy = min(pairs, key=lambda pair: pair[0].distance(pair[1]))
            to_go = vessel.distance(enemy) - vessel.ranges["torpedo"] - MARGIN
            self._advance = _scaled(vessel.aim(enemy), to_go) if to_go > 3 else None
        elif not self._advance or bot.random.random() < VEER_CHANCE:
            self._advance = _scaled(tuple(bot.random.gauss() for _ in bot.chart.torus.size), STRIDE)
        self._charging = not self._advance and bot.random.random() < CHARGE_CHANCE


def _scaled(direction: tuple[float, ...], length: float) -> Cell:
    return tuple(round(part * length / math.hypot(*direction)) for part in direction)
