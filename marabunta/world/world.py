"""What is where: a world's plain data, with the indexes that answer questions about it."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from copy import copy
from functools import partial
from random import Random

from zope.interface import implementer

from marabunta.protocol.signals import Sightings
from marabunta.protocol.values import Cell
from marabunta.world.index import FixedCells, Grid
from marabunta.world.interfaces import IWorld
from marabunta.world.things import Mine, Resource, Torpedo, Vessel, WorldState, by_id
from marabunta.world.torus import Torus


@implementer(IWorld)
class World:
    def __init__(self, state: WorldState, blast_radius: float) -> None:
        self.state = state
        self.torus = Torus(state.size)
        self.living = [vessel for vessel in state.vessels if vessel.hp]
        self.fleet_sizes = Counter(vessel.team for vessel in self.living)
        """By team, for the teams that are left."""
        self.asteroids = set(state.asteroids)
        self._asteroid_field = FixedCells(self.torus, state.asteroids)
        self._uncharted: dict[str, FixedCells] = defaultdict(partial(copy, self._asteroid_field))
        """By player."""

        self._blast_radius = blast_radius
        blast_reach = math.floor(blast_radius) + 1
        self._vessels: Grid[Vessel] = Grid(self.torus, max([blast_reach, *(vessel.radar for vessel in self.living)]))
        self._mines: Grid[list[Mine]] = Grid(self.torus, blast_reach)
        self.vessel_at = self._vessels.cells
        self.mines_at = self._mines.cells
        self.resources_at: dict[Cell, list[Resource]] = {}
        for vessel in self.living:
            self._vessels.put(vessel.at, vessel)
        for mine in state.mines.values():
            self.add_mine(mine)
        for resource in state.resources.values():
            self.add_resource(resource)

    def new_id(self) -> int:
        self.state.next_id += 1
        return self.state.next_id

    def chance(self) -> Random:
        self.state.draws += 1
        return Random(f"{self.state.seed}/{self.state.draws}")

    def move_vessel(self, vessel: Vessel, cell: Cell) -> None:
        self._vessels.remove(vessel.at)
        self._vessels.put(cell, vessel)
        vessel.at = cell

    def swap_vessels(self, one: Vessel, other: Vessel) -> None:
        one.at, other.at = other.at, one.at
        self._vessels.put(one.at, one)
        self._vessels.put(other.at, other)

    def remove_vessel(self, vessel: Vessel) -> None:
        self._vessels.remove(vessel.at)
        self.living = [other for other in self.living if other is not vessel]  # A tick may be walking the old list.
        self.fleet_sizes[vessel.team] -= 1
        if not self.fleet_sizes[vessel.team]:
            del self.fleet_sizes[vessel.team]
            self.state.fallen[vessel.team] = self.state.ticks

    def add_mine(self, mine: Mine) -> None:
        self.state.mines[mine.id] = mine
        if mine.at not in self.mines_at:
            self._mines.put(mine.at, [])
        self.mines_at[mine.at].append(mine)

    def take_mines(self, cell: Cell) -> list[Mine]:
        """Remove all the mines of a cell, which always go off together."""
        mines = self.mines_at[cell]
        self._mines.remove(cell)
        for mine in mines:
            del self.state.mines[mine.id]
        return mines

    def add_resource(self, resource: Resource) -> None:
        self.state.resources[resource.id] = resource
        self.resources_at.setdefault(resource.at, []).append(resource)

    def remove_resource(self, resource: Resource) -> None:
        del self.state.resources[resource.id]
        self.resources_at[resource.at].remove(resource)
        if not self.resources_at[resource.at]:
            del self.resources_at[resource.at]

    def listeners(self, cell: Cell) -> list[Vessel]:
        return self.torus.listeners(cell, self._vessels.around(cell))

    def vessels_in_blast(self, cell: Cell) -> list[Vessel]:
        distance, radius = self.torus.distance, self._blast_radius
        return sorted([one for one in self._vessels.around(cell) if distance(cell, one.at) <= radius], key=by_id)

    def mined_cells_in_blast(self, cell: Cell) -> list[Cell]:
        distance, radius = self.torus.distance, self._blast_radius
        return [stack[0].at for stack in self._mines.around(cell) if distance(cell, stack[0].at) <= radius]

    def sightings(self, vessel: Vessel, mine_share: float, only_new_asteroids: bool = False) -> Sightings:
        centre, radar = vessel.at, vessel.radar
        asteroids = self._uncharted[vessel.player] if only_new_asteroids else self._asteroid_field

        def seen(things: Collection[Vessel | Mine | Torpedo | Resource]) -> list[Cell]:
            return self.torus.offsets_within(centre, radar, [thing.at for thing in things]) if things else []

        mines: Collection[Mine] = self.state.mines.values()
        if mines and mine_share < 1:
            owners, manhattan, near = self.state.vessels, self.torus.manhattan, radar * mine_share
            mines = [one for one in mines if owners[one.owner].team == vessel.team or manhattan(centre, one.at) < near]
        return (
            ("asteroid", asteroids.offsets_within(centre, radar, forget=only_new_asteroids)),
            ("mine", seen(mines)),
            ("vessel", sorted(seen([other for other in self._vessels.around(centre) if other is not vessel]))),
            ("torpedo", seen(self.state.torpedoes.values())),
            ("resource", seen(self.state.resources.values())),
        )
