"""Which shot is worth its energy, for `ace` and `queen`.

A beam is sure if the target's cell is known. A torpedo is sure if it lands before the target can move: because it is
frozen, or because its move is cooling down.
"""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Contact
from marabunta.bots.vessel import Vessel

SITTING_SECONDS = 0.6
"""An enemy that could have moved for this long, and has not, is likely to stay."""
SALVO = 60
"""Damage on its way to one enemy. More waits for another look at it."""


@dataclass(slots=True)
class Record:
    """What we have done to one enemy."""

    damage: int = 0
    frozen_until: float = -math.inf
    unseen_damage: int = 0
    looked_at: float = -math.inf


class Gunnery:
    def __init__(self, bot: Bot, weapons: Collection[str]) -> None:
        self._bot, self._weapons, self._rules = bot, weapons, bot.rules
        self._tick = bot.rules.tick_ms / 1000
        speed = bot.rules.torpedo_speed
        self._speed = speed if isinstance(speed, int) else 3
        self._records: dict[object, Record] = defaultdict(Record)

    def record(self, enemy: Contact) -> Record:
        if enemy.name and enemy in self._records:  # It has just got its name.
            self._records[enemy.name] = self._records.pop(enemy)
        return self._records[enemy.name or enemy]

    def is_frozen(self, enemy: Contact) -> bool:
        return self.record(enemy).frozen_until > self._bot.now

    def fire(self, vessel: Vessel, targets: list[tuple[float, Contact]], reserve: float) -> None:
        """`targets` are those whose cell is known, with their distances."""
        rules, spare, weapons = self._rules, vessel.energy - reserve, self._weapons
        iem = "iem" in weapons and spare >= rules.iem_cost and not vessel.cooldown("iem")
        torpedo = "torpedo" in weapons and spare >= rules.torpedo_cost and not vessel.cooldown("torpedo")
        laser = "laser" in weapons and spare >= rules.laser_cost + rules.torpedo_cost and not vessel.cooldown("laser")
        if not (iem or torpedo or laser):
            return
        now, ranges = self._bot.now, vessel.ranges
        for distance, enemy in sorted(targets, key=lambda one: one[0] - self.record(one[1]).damage):
            record = self.record(enemy)
            if record.looked_at < enemy.seen_at:
                record.unseen_damage, record.looked_at = (
                    0,
                    max(enemy.seen_at, now + distance / self._speed * self._tick),
                )
            if record.unseen_damage >= SALVO:
                continue
            thawed = now >= record.frozen_until + rules.immunity_seconds
            if iem and thawed and distance <= ranges["iem"] and self._shoot(vessel, enemy, "iem"):
                record.frozen_until, iem = now + rules.freeze_seconds, False
                return  # The move that it may be making comes first.
            if torpedo and distance <= ranges["torpedo"] and self._will_stay(enemy, distance):
                torpedo = not self._shoot(vessel, enemy, "torpedo", rules.torpedo_damage)
            if laser and distance <= ranges["laser"] and vessel.energy - reserve >= rules.laser_cost:
                laser = not self._shoot(vessel, enemy, "laser", rules.laser_damage)

    def spring_mines(self, vessel: Vessel, targets: list[tuple[float, Contact]]) -> None:
        """A mine can't dodge, and its blast needs no aim."""
        bot, radius, distance = self._bot, self._rules.blast_radius, self._bot.chart.torus.distance
        if vessel.cooldown("torpedo") or "torpedo" not in self._weapons:
            return
        for mine in sorted(bot.chart.mines):
            if (
                any(distance(mine, enemy.position) <= radius for _, enemy in targets)
                and all(friend.distance(mine) > radius + 1 for friend in bot.vessels)
                and vessel.shot_is_clear(mine)
                and vessel.fire_torpedo(vessel.aim(mine))
            ):
                bot.chart.mines.discard(mine)
                bot.chart.own_mines.discard(mine)
                return

    def _will_stay(self, enemy: Contact, distance: float) -> bool:
        now, cooldown = self._bot.now, self._rules.move_cooldown_seconds
        lands = now + math.ceil(distance / self._speed) * self._tick
        free_at = max(enemy.moved_at + cooldown, self.record(enemy).frozen_until + self._tick)
        return lands < free_at - self._tick / 2 or now > free_at + SITTING_SECONDS

    def _shoot(self, vessel: Vessel, enemy: Contact, weapon: str, damage: int = 0) -> bool:
        if not (vessel.shot_is_clear(enemy, weapon) and getattr(vessel, f"fire_{weapon}")(vessel.aim(enemy))):
            return False
        record = self.record(enemy)
        record.damage += damage
        record.unseen_damage += damage
        return True
