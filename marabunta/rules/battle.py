"""The rules' front door: the checks on a command, and the stages of a tick."""

from collections.abc import Callable
from typing import Any

from zope.interface import implementer

from marabunta.interfaces import IRules
from marabunta.protocol import commands, feed
from marabunta.protocol.commands import Aimed, Broadcast, Command, DropMine, Move
from marabunta.protocol.events import IemFrozen, LowEnergy, MoveAborted
from marabunta.protocol.signals import Refreshed
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.rules import movement, senses, weapons
from marabunta.rules.battlefield import Battlefield
from marabunta.rules.numbers import EPSILON, Rules
from marabunta.world.things import Mine, Vessel


def _order_move(field: Battlefield, vessel: Vessel, command: Any) -> None:
    ordered = field.world.state.ordered_moves
    ordered.pop(vessel.id, None)  # A later move takes its own place in the order.
    ordered[vessel.id] = command.direction


EFFECTS: dict[type, Callable[[Battlefield, Vessel, Any], None]] = {
    commands.Move: _order_move,
    commands.FireTorpedo: weapons.fire_torpedo,
    commands.FireLaser: weapons.fire_laser,
    commands.FireIem: weapons.fire_iem,
    commands.DropMine: weapons.drop_mine,
    commands.Autodestruction: weapons.self_destruct,
    commands.ScanRadar: senses.scan,
    commands.Broadcast: senses.broadcast,
}
REPLIES: dict[feed.Fault, object] = {"frozen": IemFrozen(), "low_energy": LowEnergy(), "too_far": MoveAborted()}


def prepare(command: Command, axes: int, rules: Rules, path: str = "$") -> None:
    """Finish validating a command, now that its universe is known. Every command passes here first."""
    if isinstance(command, Aimed):
        commands.fit(command, axes, path)
    elif isinstance(command, Broadcast) and len(command.message) > rules.broadcast_length:
        raise InvalidMessage(f"{path}.message: a broadcast has at most {rules.broadcast_length} characters")


@implementer(IRules)
class Battle(Battlefield):
    def fault(self, vessel: Vessel, command: Command, cost: float) -> feed.Fault | None:
        """Why the command would earn a penalty, if it would."""
        if vessel.frozen:
            return "frozen"
        if vessel.energy < cost - EPSILON:
            return "low_energy"
        if type(command) is Move and not self.rules.can_reach(command.direction, vessel.stats):  # type: ignore[arg-type]
            return "too_far"
        return None

    def command(self, vessel: Vessel, command: Command) -> bool:
        rules = self.rules
        cost = rules.cost(command, vessel.stats)
        fault = self.fault(vessel, command, cost)
        if not fault and type(command) is DropMine and vessel.mines >= rules.mines_per_vessel:
            raise Refusal("too_many_mines", f"a vessel has at most {rules.mines_per_vessel} mines in place")
        if fault in (None, "too_far"):
            vessel.energy = max(vessel.energy - cost, 0)
        self.changes.append(feed.Commanded(vessel.id, command, int(vessel.energy * 100 + 0.5) / 100, fault))
        if fault:
            self.damage(vessel, rules.penalty_damage, "penalty")
            if vessel.hp:
                self.tell(vessel, REPLIES[fault])
            return False
        if isinstance(command, Aimed) and any(command.direction):
            vessel.heading = command.direction  # type: ignore[assignment]
        EFFECTS[type(command)](self, vessel, command)
        return True

    def tick(self) -> None:
        self._regain_energy()
        self.move_vessels(self.world.living)
        self.fly_torpedoes()
        self.world.state.ticks += 1

    def fly_torpedoes(self) -> None:
        for torpedo in list(self.world.state.torpedoes.values()):
            weapons.fly_torpedo(self, torpedo)

    def arm(self, mine: Mine) -> None:
        mine.armed = True
        self.changes.append(feed.MineArmed(mine.id))

    def thaw(self, vessel: Vessel) -> None:
        if vessel.hp:
            vessel.frozen = False
            self.changes.append(feed.Thawed(vessel.id))
            self.tell(vessel, Refreshed())

    def _regain_energy(self) -> None:
        gain, most = self.rules.energy_per_tick, self.rules.max_energy
        for vessel in self.world.living:
            energy = vessel.energy + gain
            vessel.energy = energy if energy < most else most

    def move_vessels(self, vessels: list[Vessel], *, harvesting: bool = True) -> None:
        """Make the ordered moves. Then those of `vessels` that had none move nowhere."""
        world, state = self.world, self.world.state
        ordered, state.ordered_moves = state.ordered_moves, {}
        for index, way in ordered.items():
            if (vessel := state.vessels[index]).hp:
                movement.move(self, vessel, way, harvesting=harvesting)
        resources, mines = world.resources_at, world.mines_at
        for vessel in vessels:
            if (vessel.at in resources or vessel.at in mines) and vessel.hp and vessel.id not in ordered:
                movement.stay(self, vessel, harvesting=harvesting)
