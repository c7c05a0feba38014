"""The rules' front door: the checks on a command, and the stages of a tick or a turn."""

from collections.abc import Collection, Mapping, Sequence

from zope.interface import implementer

from marabunta.protocol import feed
from marabunta.protocol.commands import Aimed, Autodestruction, Command, DropMine, Move, ScanRadar
from marabunta.protocol.events import IemFrozen, LowEnergy, MoveAborted
from marabunta.protocol.signals import Declined, Refreshed
from marabunta.protocol.values import Cell, Refusal
from marabunta.rules import movement, senses, weapons
from marabunta.rules.battlefield import Battlefield
from marabunta.rules.commands import CommandRule, command_table, reason_for
from marabunta.rules.interfaces import Fuses, IRules, Queued, SupplyKind, Work
from marabunta.rules.numbers import EPSILON, Rules
from marabunta.world.interfaces import IWorld
from marabunta.world.things import Mine, Vessel, WorldState
from marabunta.world.world import World

PENALTIES: dict[feed.Fault, object] = {"frozen": IemFrozen(), "low_energy": LowEnergy(), "too_far": MoveAborted()}
"""The faults that cost a hit point, and what the vessel then hears."""
Accepted = list[tuple[Vessel, Command]]


@implementer(IRules)
class Battle(Battlefield):
    def __init__(self, world: IWorld, rules: Rules, fuses: Fuses) -> None:
        super().__init__(world, rules, fuses)
        self.teams_left: Collection[str] = world.fleet_sizes
        self._table = command_table(rules)

    # Commands take effect on arrival.

    def command(self, vessel: Vessel, command: Command, careful: bool = False) -> bool:
        row = self._table[type(command)]
        if self._pay(vessel, command, row, careful):
            return False
        if land := row.effect(self, vessel, command):
            land()
        return True

    def aftermath(self) -> Work | None:
        return self.burn() if self.lit else None

    def tick(self) -> Work:
        self._regain_energy()
        yield from self._move_vessels(self.world.living)
        if self.world.state.torpedoes:
            yield from self._fly_torpedoes()
        self.world.state.ticks += 1

    # Commands wait for the tick.

    def tick_with(self, orders: Mapping[int, Sequence[Queued]]) -> Work:
        accepted = self._pay_for_all(orders) if orders else []
        if accepted:
            yield from self._fire_together([one for one in accepted if type(one[1]) is not ScanRadar])
        yield from self._move_vessels(self.world.living)
        if self.world.state.torpedoes:
            yield from self._fly_torpedoes()
        for vessel, scan in {vessel: scan for vessel, scan in accepted if type(scan) is ScanRadar}.items():
            if vessel.hp:
                senses.scan(self, vessel, scan)
        self._regain_energy()
        self.world.state.ticks += 1

    def _pay_for_all(self, orders: Mapping[int, Sequence[Queued]]) -> Accepted:
        """The commands that pass their checks, with the vessels in an order that is drawn from the seed."""
        accepted: Accepted = []
        ids = sorted(orders)
        if len(ids) > 1:
            self.world.chance().shuffle(ids)
        for index in ids:
            vessel = self.world.state.vessels[index]
            for order in orders[index]:
                if not vessel.hp:
                    break
                try:
                    fault = self._pay(vessel, order.command, self._table[type(order.command)], order.careful)
                except Refusal as refusal:
                    self.tell(vessel, Declined(order.command, refusal.code, refusal.message, order.ref))
                    continue
                if fault:
                    self.tell(vessel, Declined(order.command, fault, reason_for(fault, vessel), penalised=True))
                    continue
                accepted.append((vessel, order.command))
                if type(order.command) is Autodestruction:  # It has only one hull to blow up.
                    break
        return accepted

    def _fire_together(self, accepted: Accepted) -> Work:
        landings = [self._table[type(command)].effect(self, vessel, command) for vessel, command in accepted]
        for land in filter(None, landings):
            land()
        if self.lit:
            yield from self.burn()

    # By turns.

    def deploy(self, vessel: Vessel, centre: Cell, offset: Cell, placed: Collection[int]) -> None:
        world, torus, radius = self.world, self.world.torus, self.rules.zone_radius
        if len(offset) != torus.axes:
            raise Refusal("invalid_position", f"a position has {torus.axes} components here")
        cell = torus.shift(centre, offset)
        if cell != vessel.at and torus.distance(centre, cell) > radius:
            raise Refusal("outside_zone", f"deploy within {radius} cells of your zone's centre")
        other = world.vessel_at.get(cell, vessel)
        if other.player != vessel.player or other.id in placed or cell in world.asteroids:
            raise Refusal("occupied", "that cell is taken")
        way = torus.offset(vessel.at, cell)
        if other is vessel:
            world.move_vessel(vessel, cell)
        else:
            world.swap_vessels(vessel, other)
            self.changes.append(feed.Moved(other.id, other.at, torus.offset(cell, other.at)))
            self.tell(other, Refreshed())
        self.changes.append(feed.Moved(vessel.id, cell, way))
        self.tell(vessel, Refreshed())

    def supply(self, vessel: Vessel, kind: SupplyKind, amount: int) -> None:
        if kind == "energy":
            vessel.energy = min(vessel.energy + amount * self.rules.supply_energy, self.rules.max_energy)
        else:
            vessel.hp = min(vessel.hp + amount * self.rules.supply_hull, vessel.max_hp)
            self.hulls_changed = True
        self.changes.append(feed.Supplied(vessel.id, vessel.hp, vessel.shown_energy))
        self.tell(vessel, Refreshed())

    def operate(self, vessel: Vessel, command: Command, careful: bool = False) -> bool:
        done = self.command(vessel, command, careful)
        finish(self.burn())
        while self.world.state.torpedoes:
            finish(self._fly_torpedoes())
        self.tell(vessel, Refreshed())
        self.world.state.ticks += 1
        return done

    def move_fault(self, vessel: Vessel, move: Move) -> feed.Fault | None:
        row = self._table[Move]
        return self._fault(vessel, move, row, row.cost_of(move, vessel.stats))

    def end_turn(self, player: str) -> None:
        state, fleet = self.world.state, [vessel for vessel in self.world.living if vessel.player == player]
        finish(self._move_vessels(fleet, harvesting=False))
        state.ticks += 1
        for mine in state.mines.values():
            if not mine.armed and state.vessels[mine.owner].player == player:
                self.arm(mine)
        for vessel in fleet:
            if vessel.hp:
                movement.harvest(self, vessel, [vessel.at], ticks=1000 / self.rules.tick_ms)

    # However time passes.

    def arm(self, mine: Mine) -> None:
        mine.armed = True
        self.changes.append(feed.MineArmed(mine.id))

    def thaw(self, vessel: Vessel) -> None:
        if vessel.hp:
            vessel.frozen = False
            vessel.immune_until = self.world.state.ticks + self.rules.ticks(self.rules.immunity_seconds)
            self.changes.append(feed.Thawed(vessel.id))
            self.tell(vessel, Refreshed())

    def reveal_all_to(self, vessel: Vessel) -> None:
        senses.reveal_all_to(self, vessel)

    def penalise(self, vessel: Vessel) -> None:
        self.damage(vessel, self.rules.penalty_damage, "penalty")

    def surrender(self, vessel: Vessel) -> None:
        self.destroy(vessel, "surrender")

    def _fault(self, vessel: Vessel, command: Command, row: CommandRule, cost: float) -> feed.Fault | None:
        if vessel.frozen:
            return "frozen"
        if row.cooldown and self.world.state.ticks < vessel.ready_at.get(row.name, 0):
            return "too_early"
        if vessel.energy < cost - EPSILON:
            return "low_energy"
        if type(command) is Move:
            return None if self.rules.can_reach(command.direction, vessel.stats) else "too_far"  # type: ignore[arg-type]
        if type(command) is DropMine and vessel.mines >= self.rules.mines_per_vessel:
            return "too_many_mines"
        return None

    def _pay(self, vessel: Vessel, command: Command, row: CommandRule, careful: bool) -> feed.Fault | None:
        """Check a command and pay for it. Gives the fault that earned a penalty, if one did."""
        cost = row.cost_of(command, vessel.stats)
        fault = self._fault(vessel, command, row, cost)
        free = fault is not None and (careful or fault not in PENALTIES)
        if not fault or (fault == "too_far" and not free):
            vessel.energy = max(vessel.energy - cost, 0)
        self.changes.append(feed.Commanded(vessel.id, command, int(vessel.energy * 100 + 0.5) / 100, fault, free))
        if fault:
            if free:
                raise Refusal(fault, reason_for(fault, vessel))
            self.penalise(vessel)
            if vessel.hp:
                self.tell(vessel, PENALTIES[fault])
            return fault
        if row.cooldown:
            vessel.ready_at[row.name] = self.world.state.ticks + row.cooldown
        if isinstance(command, Aimed):
            if any(command.direction):
                vessel.heading = command.direction  # type: ignore[assignment]
        elif type(command) is DropMine:
            vessel.mines += 1
        return None

    def _regain_energy(self) -> None:
        gain, most = self.rules.energy_per_tick, self.rules.max_energy
        for vessel in self.world.living:
            energy = vessel.energy + gain
            vessel.energy = energy if energy < most else most

    def _move_vessels(self, vessels: list[Vessel], *, harvesting: bool = True) -> Work:
        """Make the ordered moves. Then those of `vessels` that had none move nowhere."""
        world, state = self.world, self.world.state
        ordered, state.ordered_moves = state.ordered_moves, {}
        for index, way in ordered.items():
            if (vessel := state.vessels[index]).hp:
                movement.move(self, vessel, way, harvesting=harvesting)
                if self.lit:
                    yield from self.burn()
        resources, mines = world.resources_at, world.mines_at
        for vessel in vessels:
            if (vessel.at in resources or vessel.at in mines) and vessel.hp and vessel.id not in ordered:
                movement.stay(self, vessel, harvesting=harvesting)
                if self.lit:
                    yield from self.burn()

    def _fly_torpedoes(self) -> Work:
        for torpedo in list(self.world.state.torpedoes.values()):
            weapons.fly_torpedo(self, torpedo)
            if self.lit:
                yield from self.burn()


def finish(work: Work) -> None:
    for _ in work:
        pass


def new_battle(state: WorldState, rules: Rules, fuses: Fuses) -> IRules:
    return Battle(World(state, rules.blast_radius), rules, fuses)
