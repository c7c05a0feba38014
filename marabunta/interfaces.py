"""The seams between the world, the rules and those who hear what happens.

This module is the lowest layer, so it names the things of higher layers only as `Any`.
"""

from collections.abc import Sequence
from typing import Any

from zope.interface import Attribute, Interface


class INotificationSink(Interface):
    """Someone who hears: a pilot's connection, a spectator, the replay recorder or a house bot."""

    def notify(message: Any) -> None:
        """Take one immutable struct from `marabunta.protocol`. Never call back into the match from here."""


class IWorld(Interface):
    """What is where."""

    torus = Attribute("The geometry.")
    state = Attribute("Everything in the world, as plain data.")
    vessel_at = Attribute("The living vessel on each cell that has one.")
    mines_at = Attribute("The mines on each cell that has any.")
    resources_at = Attribute("The resources on each cell that has any.")
    asteroids = Attribute("The set of cells that hold an asteroid.")

    def listeners(cell: tuple[int, ...]) -> Sequence[Any]:
        """The living vessels whose radar reaches `cell`."""

    def sightings(vessel: Any) -> Sequence[Any]:
        """For each kind of object, the offsets of those that the vessel's radar reaches."""

    def move_vessel(vessel: Any, cell: tuple[int, ...]) -> None:
        """Put a vessel on a cell that holds no other."""


class IRules(Interface):
    """What a command or a tick does to a world."""

    def command(vessel: Any, command: Any) -> bool:
        """Apply a vessel's command now, and say whether it was carried out."""

    def tick() -> None:
        """Play one tick."""
