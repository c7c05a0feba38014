"""`sapper` freezes an enemy with an IEM, lays mines beside it, and sets them off from a safe distance."""

from marabunta.bots.chart import Contact
from marabunta.bots.house.hunter import Hunter
from marabunta.bots.vessel import Vessel
from marabunta.protocol.values import Cell

MINES_A_TRAP = 3


class Sapper(Hunter):
    weapons = ("torpedo", "iem", "mine")
    hesitation = 0.95
    pace = 1.5
    reload_seconds = 4

    def on_start(self) -> None:
        super().on_start()
        self._traps: dict[Vessel, Cell] = {}
        self._frozen_until: dict[Contact, float] = {}

    def engage(self, vessel: Vessel, target: Contact) -> None:
        if vessel in self._traps:
            self._spring(vessel, self._traps[vessel])
        elif vessel.distance(target) <= self.rules.blast_radius - 1 and self._alone(vessel, vessel.position):
            if self.loaded:
                self._lay_trap(vessel)
        elif not self._freeze(vessel, target) and not vessel.move_toward(target, stop_at=2):
            super().engage(vessel, target)

    def _freeze(self, vessel: Vessel, target: Contact) -> bool:
        thawed = self.now >= self._frozen_until.get(target, 0)
        enough = vessel.can_afford(self.rules.iem_cost + (MINES_A_TRAP + 2) * self.rules.mine_cost)
        if thawed and enough and vessel.shot_is_clear(target, "iem") and vessel.fire_iem(vessel.aim(target)):
            self._frozen_until[target] = self.now + self.rules.freeze_seconds
            return True
        return False

    def _lay_trap(self, vessel: Vessel) -> None:
        mine_and_escape = self.rules.mine_cost + self.rules.move_cost + self.rules.torpedo_cost
        for _ in range(MINES_A_TRAP):
            # Unarmed mines blow up when they are shot, and can't hurt a sapper that fails to get away.
            if vessel.can_afford(mine_and_escape) and vessel.drop_mine(delay=60):
                self._traps[vessel] = vessel.position
                self.reload()
        self._back_off(vessel, vessel.position)

    def _spring(self, vessel: Vessel, trap: Cell) -> None:
        if trap not in self.chart.mines or vessel.distance(trap) > 2 * vessel.ranges["torpedo"]:
            del self._traps[vessel]
        elif vessel.distance(trap) <= self.rules.blast_radius or not vessel.shot_is_clear(trap):
            self._back_off(vessel, trap)
        elif not self._alone(vessel, trap) or vessel.fire_torpedo(vessel.aim(trap)):
            del self._traps[vessel]

    def _back_off(self, vessel: Vessel, trap: Cell) -> None:
        torus, reach = self.chart.torus, int(self.rules.blast_radius) + 3
        for _ in range(12):
            cell = torus.shift(trap, [self.random.randint(-reach, reach) for _ in torus.size])
            if torus.distance(cell, trap) > self.rules.blast_radius + 1 and vessel.path_is_clear(vessel.aim(cell)):
                vessel.move(vessel.aim(cell))
                return

    def _alone(self, vessel: Vessel, cell: Cell) -> bool:
        """Whether a blast on the cell spares the rest of the fleet."""
        return all(other is vessel or other.distance(cell) > self.rules.blast_radius for other in self.vessels)
