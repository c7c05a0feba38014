"""The seam between the world and the rules."""

from collections.abc import Container, Mapping
from random import Random

from zope.interface import Attribute, Interface

from marabunta.protocol.signals import Sightings
from marabunta.protocol.values import Cell
from marabunta.world.things import Mine, Resource, Vessel, WorldState
from marabunta.world.torus import Torus


class IWorld(Interface):
    """What is where. The rules know no more of a world than this."""

    torus: Torus = Attribute("The geometry.")
    state: WorldState = Attribute("Everything in the world, as plain data.")
    living: list[Vessel] = Attribute("The vessels that are left.")
    fleet_sizes: Mapping[str, int] = Attribute("How many vessels each team has, for the teams that have any.")
    vessel_at: Mapping[Cell, Vessel] = Attribute("The living vessel on each cell that has one.")
    mines_at: Mapping[Cell, list[Mine]] = Attribute("The mines on each cell that has any.")
    resources_at: Mapping[Cell, list[Resource]] = Attribute("The resources on each cell that has any.")
    asteroids: Container[Cell] = Attribute("The cells that hold an asteroid.")

    def listeners(cell: Cell) -> list[Vessel]:
        """The living vessels whose radar reaches `cell`."""

    def sightings(vessel: Vessel, mine_share: float, only_new_asteroids: bool = False) -> Sightings:
        """For each kind of object, the offsets of those in radar range. Rivals' mines show within a share of it."""

    def vessels_in_blast(cell: Cell) -> list[Vessel]:
        """In the order of their ids."""

    def mined_cells_in_blast(cell: Cell) -> list[Cell]:
        """In no set order."""

    def move_vessel(vessel: Vessel, cell: Cell) -> None:
        """Put a vessel on a cell that holds no other."""

    def swap_vessels(one: Vessel, other: Vessel) -> None:
        """Each takes the other's cell."""

    def remove_vessel(vessel: Vessel) -> None:
        """It stays in `state`, with no hit points."""

    def add_mine(mine: Mine) -> None:
        """A cell may hold several."""

    def take_mines(cell: Cell) -> list[Mine]:
        """Remove all the mines of a cell."""

    def add_resource(resource: Resource) -> None:
        """A cell may hold several."""

    def remove_resource(resource: Resource) -> None:
        """Once it is used up."""

    def new_id() -> int:
        """For a mine, a torpedo or a resource."""

    def chance() -> Random:
        """A source of randomness that follows from `state` alone."""
