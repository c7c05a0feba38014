"""The seams between the world, the rules and those who hear what happens.

This module is the lowest layer, so it names the things of higher layers only as `Any`.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from zope.interface import Attribute, Interface

Cell = tuple[int, ...]


class INotificationSink(Interface):
    """Someone who hears: a pilot's connection, a spectator, the replay recorder or a house bot."""

    def notify(message: Any) -> None:
        """Take one immutable struct from `marabunta.protocol`. Never call back into the match from here."""


class IWorld(Interface):
    """What is where. The rules know no more of a world than this."""

    torus = Attribute("The geometry.")
    state = Attribute("Everything in the world, as plain data.")
    living = Attribute("The vessels that are left.")
    fleet_sizes = Attribute("How many vessels each team has, for the teams that have any.")
    vessel_at = Attribute("The living vessel on each cell that has one.")
    mines_at = Attribute("The mines on each cell that has any.")
    resources_at = Attribute("The resources on each cell that has any.")
    asteroids = Attribute("The set of cells that hold an asteroid.")

    def listeners(cell: Cell) -> Sequence[Any]:
        """The living vessels whose radar reaches `cell`."""

    def sightings(vessel: Any) -> Sequence[Any]:
        """For each kind of object, the offsets of those that the vessel's radar reaches."""

    def vessels_in_blast(cell: Cell) -> Sequence[Any]:
        """In the order of their ids."""

    def mined_cells_in_blast(cell: Cell) -> Sequence[Cell]:
        """In no set order."""

    def move_vessel(vessel: Any, cell: Cell) -> None:
        """Put a vessel on a cell that holds no other."""

    def remove_vessel(vessel: Any) -> None:
        """It stays in `state`, with no hit points."""

    def add_mine(mine: Any) -> None:
        """A cell may hold several."""

    def take_mines(cell: Cell) -> Sequence[Any]:
        """Remove all the mines of a cell."""

    def add_resource(resource: Any) -> None:
        """A cell may hold several."""

    def remove_resource(resource: Any) -> None:
        """Once it is used up."""

    def new_id() -> int:
        """For a mine, a torpedo or a resource."""

    def chance() -> Random:
        """A source of randomness that follows from `state` alone."""


class IRules(Interface):
    """What a command or a tick does to a world."""

    def command(vessel: Any, command: Any) -> bool:
        """Apply a vessel's command now, and say whether it was carried out."""

    def tick() -> None:
        """Play one tick."""

    def arm(mine: Any) -> None:
        """When, is for the caller to say: by the clock, or by turns."""

    def thaw(vessel: Any) -> None:
        """Likewise."""
