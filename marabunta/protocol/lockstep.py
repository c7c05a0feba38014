"""Lockstep: a bot hears one message a tick, and answers with one.

Positions are offsets from the team's spawn centre, as in every message to a player.
"""

from typing import Annotated

from msgspec import Meta

from marabunta.protocol.commands import Command
from marabunta.protocol.events import Event
from marabunta.protocol.requests import Count, Request
from marabunta.protocol.snapshots import Ally, BeaconView
from marabunta.protocol.values import Cell, Data, Message, Number

MOST_ORDERS = 200
MOST_DRAWINGS = 100
LONGEST_LOG = 2000
LONGEST_LABEL = 60
Point = Annotated[tuple[Number, ...], Meta(min_length=2, max_length=4)]
Colour = Annotated[str, Meta(pattern="^(#[0-9a-fA-F]{6}|[a-z]{3,20})$")]


class TickVessel(Data, gc=False):
    vessel: int
    hp: int
    energy: float
    position: Cell
    frozen: bool
    cooldowns: dict[str, int]
    """By command, how many ticks must pass before it is accepted. Those that are ready now are left out."""
    scanned: bool
    """`events` holds a whole radar scan, even if that found nothing."""
    events: list[Event]
    mines: int = 0
    """How many it has in place."""


class RefusedOrder(Data, gc=False):
    vessel: int
    command: Command
    code: str
    message: str


class Tick(Message, tag="tick", omit_defaults=True):
    tick: int
    bank_ms: int
    vessels: list[TickVessel]
    """Those that are alive."""
    lost: list[TickVessel]
    """Those that were destroyed in this tick, with their last events."""
    refused: list[RefusedOrder]
    beacons: list[BeaconView]
    points: dict[str, int]
    """By team. Empty in a mode with no beacons."""
    allies: list[Ally] = []


class Order(Data, forbid_unknown_fields=True, gc=False):
    vessel: Count
    command: Command


class Shape(Message, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    color: Colour | None = None


class Mark(Shape, tag="mark"):
    at: Point
    radius: Annotated[float, Meta(ge=0, le=10_000)] = 0


class Line(Shape, tag="line"):
    at: Point
    to: Point


class Label(Shape, tag="label"):
    at: Point
    text: Annotated[str, Meta(max_length=LONGEST_LABEL)]


Drawing = Mark | Line | Label


class TickDone(Request, tag="tick.done"):
    tick: Count
    commands: Annotated[list[Order], Meta(max_length=MOST_ORDERS)] = []
    log: Annotated[str, Meta(max_length=LONGEST_LOG)] = ""
    draw: Annotated[list[Drawing], Meta(max_length=MOST_DRAWINGS)] = []
