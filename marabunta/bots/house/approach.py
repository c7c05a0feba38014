"""How house bots close in by turns, where whoever steps into range is fired at first."""

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Contact
from marabunta.bots.vessel import Vessel

CHARGE_CHANCE = 0.2
"""At each turn of a stand-off. A fleet that always charged would hand the first volley to the second player."""
MARGIN = 2


class Approach:
    """A fleet waits just out of range, until the enemy comes or it charges as one."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._decided_at, self._charging = -1.0, False

    def close_in(self, vessel: Vessel, target: Contact, stop_at: float) -> bool:
        """False at a dead end."""
        if not self._bot.by_turns or self._charges():
            return vessel.move_toward(target, stop_at)
        out_of_range = vessel.ranges["torpedo"] + MARGIN
        return vessel.distance(target) < out_of_range + MARGIN or vessel.move_toward(target, out_of_range)

    def _charges(self) -> bool:
        bot = self._bot
        if self._decided_at != bot.now:
            self._decided_at, self._charging = bot.now, bot.random.random() < CHARGE_CHANCE
        return self._charging or any(vessel.has_attacked or vessel.hp < vessel.max_hp for vessel in bot.vessels)
