"""Notifications that never go on the wire as they are: each kind of sink expresses them in its own way."""

from collections.abc import Sequence
from itertools import repeat

from msgspec import Struct

from marabunta.protocol.commands import Command
from marabunta.protocol.events import ActiveScan, Kind
from marabunta.protocol.requests import Ref
from marabunta.protocol.values import Stats

Sightings = Sequence[tuple[Kind, Sequence[Sequence[int]]]]


class Signal(Struct, gc=False):
    pass


class Scanned(Signal):
    """A whole radar scan, kept in bulk because it may hold thousands of objects."""

    sightings: Sightings

    def events(self) -> list[ActiveScan]:
        events: list[ActiveScan] = []
        for what, offsets in self.sightings:
            if offsets:
                events += map(ActiveScan, repeat(what), offsets)
        return events


class Refreshed(Signal):
    """The vessel changed in a way that the classic protocol has no event for: a thaw or a harvest, say."""


class Declined(Signal):
    """A command was not carried out, and its sender could not be told when it arrived."""

    command: Command
    code: str
    message: str
    ref: Ref = None
    penalised: bool = False
    """The vessel's own events have told of it already."""


class Boarded(Signal):
    """A pilot has taken one vessel."""

    stats: Stats
    hp: int


class BattleOn(Signal):
    pass


class BattleOver(Signal):
    won: bool


class NoResult(Signal):
    """The match closed without a result, or the disk has yet to take it."""

    pending: bool


class Replaced(Signal):
    """Another connection has taken this one's place."""


class Lost(Signal):
    """The vessel is gone, and `last` if its team has no other."""

    last: bool


class Goodbye(Signal):
    """Close the connection."""

    reason: str
    code: int = 1000
