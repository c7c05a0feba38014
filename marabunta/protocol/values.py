"""The small values that messages share, and the two ways to turn a request down."""

import re
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

Cell = tuple[int, ...]
"""A position, or an offset between two positions."""
Stats = tuple[int, int, int, int]
"""Hull, attack, speed and radar."""
Fleet = Sequence[Stats]

# JSON has one kind of number and real clients send 3.0 for 3, so integers arrive as bounded floats.
Number = Annotated[float, Meta(ge=-1e15, le=1e15)]
FleetOrder = list[list[Number]]
Size = Annotated[tuple[Annotated[int, Meta(ge=4, le=10_000)], ...], Meta(min_length=2, max_length=4)]
Word = Annotated[str, Meta(max_length=200)]

HOUSE_PREFIX = "house:"
ADMIN, SPECTATOR = "admin", "spectator"
RUNNER = "role:runner"
"""The name of the key that runners use. No team can have it."""
ROLES = (ADMIN, SPECTATOR, RUNNER)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Message(Struct, tag_field="type", rename="camel", gc=False):
    """A JSON object with a `type`. Messages form trees, so the garbage collector can skip them."""


class Data(Struct, rename="camel"):
    """A part of a message."""


class InvalidMessage(ValueError):
    """A malformed message. The text reads `$.field: fault`."""


class Refusal(Exception):
    """A well-formed request that is turned down, with nothing changed."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can come back from a worker process."""
        return Refusal, (self.code, self.message)


def name_fault(name: str) -> str | None:
    """Why this can't be a team's name, if it can't."""
    if not 1 <= len(name) <= 40:
        return "a name has 1 to 40 characters"
    if _CONTROLS.search(name) or not set(name).isdisjoint(":<>"):
        return "a name has no ':', '<', '>' or control character"
    if name in (ADMIN, SPECTATOR):
        return f"the name '{name}' is reserved"
    return None


def check_name(name: str, field: str) -> None:
    if fault := name_fault(name):
        raise InvalidMessage(f"$.{field}: {fault}")


def printable(text: str) -> str:
    """With control characters spelt out, so that a client's text can't start a line of its own or steer a terminal."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)
