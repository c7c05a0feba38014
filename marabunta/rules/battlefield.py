"""The effects that commands and ticks are made of: noise, damage, destruction and blasts."""

from collections import deque
from collections.abc import Callable

from marabunta.interfaces import NOBODY, INotificationSink
from marabunta.protocol import feed
from marabunta.protocol.commands import Cause
from marabunta.protocol.events import Damage, PassiveScan
from marabunta.protocol.signals import Lost
from marabunta.protocol.values import Cell
from marabunta.rules.interfaces import Fuses, Work
from marabunta.rules.numbers import Rules
from marabunta.world.interfaces import IWorld
from marabunta.world.things import Mine, Resource, Vessel, by_id

Landing = Callable[[], None]
MINES_AT_A_TIME = 50
"""Of a chain: a few milliseconds of work, even with a crowd in earshot."""


class Battlefield:
    """A world under some rules, and those who hear what happens in it."""

    def __init__(self, world: IWorld, rules: Rules, fuses: Fuses) -> None:
        self.world = world
        self.rules = rules
        self.fuses = fuses
        self.pilots: list[INotificationSink] = [NOBODY] * len(world.state.vessels)
        self.changes: list[feed.Change] = []
        self.beaten: list[Vessel] = []
        self.hulls_changed = False
        self.lit: deque[Mine] = deque()
        """They have left the world, so each goes off once. `burn` must follow whatever lights one."""

    def tell(self, vessel: Vessel, event: object) -> None:
        self.pilots[vessel.id].notify(event)

    def explosion(self, cell: Cell, radius: float = 0) -> None:
        self.changes.append(feed.Exploded(cell, radius))
        offset = self.world.torus.offset
        for vessel in self.world.listeners(cell):
            if not vessel.frozen:
                self.tell(vessel, PassiveScan("explosion", offset(vessel.at, cell)))

    def damage(self, vessel: Vessel, amount: int, cause: Cause, by: int | None = None) -> None:
        amount = min(amount, vessel.hp)
        if not amount:
            return
        vessel.hp -= amount
        vessel.tally.damage_taken += amount
        if by is not None and (attacker := self.world.state.vessels[by]).team != vessel.team:
            attacker.tally.damage_dealt += amount
            attacker.tally.kills += not vessel.hp
        self.hulls_changed = True
        self.changes.append(feed.Damaged(vessel.id, amount, vessel.hp, cause, by))
        self.tell(vessel, Damage(vessel.hp))
        if not vessel.hp:
            self.destroy(vessel, cause, by)

    def destroy(self, vessel: Vessel, cause: Cause, by: int | None = None) -> None:
        world = self.world
        vessel.hp = 0
        vessel.tally.losses += 1
        world.remove_vessel(vessel)
        world.state.ordered_moves.pop(vessel.id, None)
        self.hulls_changed = True
        self.changes.append(feed.Destroyed(vessel.id, cause, by))
        if cause != "surrender":  # A fleet that gives up leaves nothing for its allies to feed on.
            wreck = Resource(world.new_id(), vessel.at, vessel.max_hp, wreck=True)
            world.add_resource(wreck)
            self.changes.append(feed.ResourceAdded(feed.ResourceView(wreck.id, wreck.at, wreck=True)))
        if vessel.team in world.fleet_sizes:
            self.tell(vessel, Lost(last=False))
        else:
            self.beaten.append(vessel)

    def blast(self, cell: Cell, cause: Cause, by: int) -> None:
        """Hurt the vessels in one blast, and light its mines, oldest first."""
        world, rules, ticks = self.world, self.rules, self.world.state.ticks
        for vessel in world.vessels_in_blast(cell):
            if ticks >= vessel.blast_proof_until:
                vessel.blast_proof_until = ticks + rules.ticks(rules.blast_immunity_seconds)
                self.damage(vessel, rules.blast_damage, cause, by)
        if cells := world.mined_cells_in_blast(cell):
            self.lit += sorted([mine for at in cells for mine in world.take_mines(at)], key=by_id)

    def light(self, cell: Cell) -> None:
        if cell in self.world.mines_at:
            self.lit += self.world.take_mines(cell)

    def burn(self) -> Work:
        """Blow up the mines that are lit, and those that they light."""
        burnt = 0
        while self.lit:
            mine = self.lit.popleft()
            self.world.state.vessels[mine.owner].mines -= 1
            self.fuses.mine_gone(mine)
            self.changes.append(feed.MineGone(mine.id))
            self.explosion(mine.at, self.rules.blast_radius)
            self.blast(mine.at, "mine", mine.owner)
            burnt += 1
            if burnt % MINES_AT_A_TIME == 0 and self.lit:
                yield
