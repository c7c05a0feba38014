"""What a pilot can tell a vessel to do."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from marabunta.protocol.values import InvalidMessage, Message, Number

Direction = Annotated[tuple[Number | None, ...], Meta(max_length=16)]


class VesselOrder(Message, forbid_unknown_fields=True):
    pass


class Aimed(VesselOrder):
    direction: Direction


class Move(Aimed, tag="move"):
    pass


class FireTorpedo(Aimed, tag="fire_torpedo"):
    pass


class FireLaser(Aimed, tag="fire_laser"):
    pass


class FireIem(Aimed, tag="fire_iem"):
    pass


class DropMine(VesselOrder, tag="drop_mine", omit_defaults=True):
    delay: Number | None = None


class ScanRadar(VesselOrder, tag="scan_radar"):
    pass


class Broadcast(VesselOrder, tag="broadcast"):
    message: str
    anonymous: bool = False


class Autodestruction(VesselOrder, tag="autodestruction"):
    pass


Command = Move | FireTorpedo | FireLaser | FireIem | DropMine | ScanRadar | Broadcast | Autodestruction
BeamWeapon = Literal["laser", "iem"]
Cause = Literal["torpedo", "laser", "mine", "autodestruction", "collision", "asteroid", "penalty", "surrender"]


def fit(command: Aimed, axes: int, path: str = "$") -> None:
    """Give a direction the universe's number of axes, as whole numbers for a move."""
    direction: Any = command.direction
    if len(direction) != axes:
        direction = (*direction, *(0,) * axes)[:axes]
    if None in direction:
        raise InvalidMessage(f"{path}.direction: null is not a number")
    if type(command) is Move:
        whole = tuple(map(int, direction))
        if whole != direction:
            raise InvalidMessage(f"{path}.direction: a move takes whole numbers")
        direction = whole
    elif not any(direction):
        raise InvalidMessage(f"{path}.direction: a weapon can't be aimed along zero")
    command.direction = direction
