"""The whole world and its changes: what spectators see and replays store.

Positions are absolute. `vessel` and `by` are indexes into `WorldView.vessels`.
"""

from collections.abc import Sequence
from typing import Any, Literal

from marabunta.protocol.commands import BeamWeapon, Cause, Command
from marabunta.protocol.snapshots import BeaconView
from marabunta.protocol.values import Cell, Data, Message, Stats

Fault = Literal["frozen", "low_energy", "too_far", "too_early", "too_many_mines"]


class VesselView(Data):
    name: str
    player: str
    team: str
    stats: Stats
    at: Cell
    heading: Sequence[float]
    hp: int
    max_hp: int
    energy: float
    radar: int
    frozen: bool


class MineView(Data):
    id: int
    vessel: int
    at: Cell
    armed: bool


class TorpedoView(Data):
    id: int
    vessel: int
    at: Cell
    direction: Sequence[float]


class ResourceView(Data):
    id: int
    at: Cell
    wreck: bool


class WorldView(Data):
    size: Cell
    rules: dict[str, Any]
    asteroids: Sequence[Cell]
    vessels: list[VesselView]
    mines: list[MineView]
    torpedoes: list[TorpedoView]
    resources: list[ResourceView]
    beacons: list[BeaconView] = []


class Commanded(Message, tag="commanded", omit_defaults=True):
    """A command, with the energy that it left. One without a `fault` that has a direction sets the heading.

    Between reports, energy grows by the rules' `energy_per_tick` at each tick of an ongoing round.
    """

    vessel: int
    command: Command
    energy: float
    fault: Fault | None = None
    free: bool = False
    """It was refused for its `fault` at no cost, with no penalty."""


class Moved(Message, tag="moved"):
    vessel: int
    to: Cell
    way: Cell
    """The displacement as flown, which may be longer than the shortest way round."""


class Supplied(Message, tag="supplied"):
    """By a harvest or a reinforcement."""

    vessel: int
    hp: int
    energy: float


class TorpedoLaunched(Message, tag="torpedoLaunched"):
    torpedo: TorpedoView


class TorpedoFlew(Message, tag="torpedoFlew"):
    id: int
    to: Cell
    gone: bool


class MineLaid(Message, tag="mineLaid"):
    mine: MineView


class MineArmed(Message, tag="mineArmed"):
    id: int


class MineGone(Message, tag="mineGone"):
    id: int


class ResourceAdded(Message, tag="resourceAdded"):
    resource: ResourceView


class ResourceGone(Message, tag="resourceGone"):
    id: int


class Beam(Message, tag="beam"):
    vessel: int
    weapon: BeamWeapon
    at: Cell
    way: Cell
    """From `at` to the beam's end, not wrapped."""


class Exploded(Message, tag="exploded"):
    at: Cell
    radius: float
    """Of the blast, or 0 for a plain impact."""


class Damaged(Message, tag="damaged"):
    vessel: int
    amount: int
    hp: int
    cause: Cause
    by: int | None


class Destroyed(Message, tag="destroyed"):
    vessel: int
    cause: Cause
    by: int | None


class Frozen(Message, tag="frozen"):
    vessel: int
    by: int


class Thawed(Message, tag="thawed"):
    vessel: int


Change = (
    Commanded
    | Moved
    | Supplied
    | TorpedoLaunched
    | TorpedoFlew
    | MineLaid
    | MineArmed
    | MineGone
    | ResourceAdded
    | ResourceGone
    | Beam
    | Exploded
    | Damaged
    | Destroyed
    | Frozen
    | Thawed
)
