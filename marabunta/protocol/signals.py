"""Notifications that never go on the wire as they are: each kind of sink expresses them in its own way."""

from collections.abc import Sequence

from msgspec import Struct

from marabunta.protocol.events import ActiveScan, Kind

Sightings = Sequence[tuple[Kind, Sequence[Sequence[int]]]]


class Signal(Struct, gc=False):
    pass


class Scanned(Signal):
    """A whole radar scan, kept in bulk because it may hold thousands of objects."""

    sightings: Sightings

    def events(self) -> list[ActiveScan]:
        return [ActiveScan(what, offset) for what, offsets in self.sightings for offset in offsets]


class Refreshed(Signal):
    """The vessel changed in a way that the classic protocol has no event for: a thaw or a harvest, say."""


class Lost(Signal):
    """The vessel is gone, and `last` if its team has no other."""

    last: bool


class Goodbye(Signal):
    """Close the connection."""

    reason: str
    code: int = 1000
