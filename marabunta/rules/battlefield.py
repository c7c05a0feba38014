"""The effects that commands and ticks are made of: noise, damage, destruction and blasts."""

from collections import deque
from typing import Protocol

from zope.interface import implementer

from marabunta.interfaces import INotificationSink
from marabunta.protocol import feed
from marabunta.protocol.events import Damage, PassiveScan
from marabunta.protocol.signals import Lost
from marabunta.protocol.values import Cell
from marabunta.rules.numbers import Rules
from marabunta.world.things import Mine, Resource, Vessel
from marabunta.world.world import World, by_id


class Fuses(Protocol):
    """What happens later depends on how time passes: by the clock, or by turns."""

    def mine_laid(self, mine: Mine, seconds: float) -> None: ...

    def mine_gone(self, mine: Mine) -> None: ...

    def freeze(self, vessel: Vessel) -> bool:
        """Plan the vessel's thaw, or answer False if it is immune."""


@implementer(INotificationSink)
class Nobody:
    """The sink of a vessel that has no pilot."""

    def notify(self, message: object) -> None:
        pass


NOBODY = Nobody()


class Battlefield:
    """A world under some rules, and those who hear what happens in it."""

    def __init__(self, world: World, rules: Rules, fuses: Fuses) -> None:
        self.world = world
        self.rules = rules
        self.fuses = fuses
        self.pilots: list[INotificationSink] = [NOBODY] * len(world.state.vessels)
        """By vessel id."""
        self.changes: list[feed.Change] = []
        """For spectators. Whoever runs the battle empties it."""
        self.beaten: list[Vessel] = []
        """The last vessel of each team that has just fallen. The match tells its pilot, once that is saved."""
        self.hulls_changed = False

    def tell(self, vessel: Vessel, event: object) -> None:
        self.pilots[vessel.id].notify(event)

    def explosion(self, cell: Cell, radius: float = 0) -> None:
        self.changes.append(feed.Exploded(cell, radius))
        offset = self.world.torus.offset
        for vessel in self.world.listeners(cell):
            if not vessel.frozen:
                self.tell(vessel, PassiveScan("explosion", offset(vessel.at, cell)))

    def damage(self, vessel: Vessel, amount: int, cause: feed.Cause, by: int | None = None) -> None:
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

    def destroy(self, vessel: Vessel, cause: feed.Cause, by: int | None = None) -> None:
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

    def blast(self, cell: Cell, cause: feed.Cause, by: int) -> None:
        self._chain(deque(self._sweep(cell, cause, by)))

    def detonate(self, cell: Cell) -> None:
        """Blow up the mines of a cell."""
        self._chain(deque(self.world.take_mines(cell)))

    def _chain(self, lit: deque[Mine]) -> None:
        # A mine leaves the world as soon as it is lit, so it goes off once and the queue needs no recursion.
        while lit:
            mine = lit.popleft()
            self.world.state.vessels[mine.owner].mines -= 1
            self.fuses.mine_gone(mine)
            self.changes.append(feed.MineGone(mine.id))
            self.explosion(mine.at, self.rules.blast_radius)
            lit += self._sweep(mine.at, "mine", mine.owner)

    def _sweep(self, cell: Cell, cause: feed.Cause, by: int) -> list[Mine]:
        """Hurt the vessels in one blast, and give the mines that it lights, oldest first."""
        world = self.world
        for vessel in world.vessels_in_blast(cell):
            self.damage(vessel, self.rules.blast_damage, cause, by)
        return sorted([mine for at in world.mined_cells_in_blast(cell) for mine in world.take_mines(at)], key=by_id)
