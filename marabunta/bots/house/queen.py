"""`queen` is the best that the house can do: a `Squadron` with every weapon."""

from marabunta.bots.bot import Bot
from marabunta.bots.house import turn_plan
from marabunta.bots.house.brawl import Brawl
from marabunta.bots.house.squadron import Squadron
from marabunta.bots.house.strategy import Strategy
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Fleet
from marabunta.rules.fleet import trimmed_fleet
from marabunta.rules.numbers import Rules

FLEET_FOR_A_FIGHT = [(2, 1, 0, 3), (3, 1, 0, 0), (2, 1, 0, 0), (2, 1, 0, 3), (2, 1, 0, 0), (2, 1, 0, 0)]
"""Where moves have no cooldown, a vessel needs no speed."""


class Queen(Bot):
    fleet = [(1, 2, 2, 1)] * 5
    weapons = ("torpedo", "laser", "iem", "mine")

    @classmethod
    def fleet_for(cls, rules: Rules) -> Fleet:
        if rules.move_cooldown_seconds:
            return trimmed_fleet(cls.fleet, rules)
        return trimmed_fleet(FLEET_FOR_A_FIGHT if rules.energy_per_tick else turn_plan.FLEET, rules)

    def on_start(self) -> None:
        self._plan: turn_plan.TurnPlan | Squadron
        if self.by_turns:
            self._plan = turn_plan.TurnPlan(self, self.weapons)
        else:
            self._plan = (Squadron if self.rules.move_cooldown_seconds else Brawl)(self, self.weapons, Strategy(self))

    def on_tick(self, vessel: Vessel) -> None:
        self._plan.command(vessel)
