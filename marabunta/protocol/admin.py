"""The bodies of the organiser's routes for who is here: keys, live matches and the universe."""

from typing import Annotated

from msgspec import Meta

from marabunta.protocol.api import Body
from marabunta.protocol.snapshots import RoomView
from marabunta.protocol.values import Data, Size, Word

Seconds = Annotated[float, Meta(ge=0, le=10_000_000)]


class Names(Body):
    names: Annotated[list[Word], Meta(min_length=1)]


class KeyImport(Body):
    text: str
    """A `keys.json`, or names one a line."""


class Universe(Body):
    size: Size
    apocalypse_seconds: Seconds | None = None
    apocalypse_interval_seconds: Seconds = 60


class Presence(Data):
    name: str
    address: str
    connections: int
    match: str | None


class Trouble(Data):
    """Why a team was last refused or closed."""

    name: str
    reason: str
    at: float


class Overview(Data):
    connections: int
    players: list[Presence]
    troubles: list[Trouble]
    matches: list[RoomView]
    universe: Universe
    alerts: list[str]
    """What needs the organiser now, such as a result that the disk refuses."""
    keyless: dict[str, list[str]]
    """By unfinished tournament, the entered teams that have no key while keys are needed."""
