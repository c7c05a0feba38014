"""A battle in words, from its feed: for `marabunta replay` and for classic observers."""

from collections.abc import Sequence
from typing import Protocol

from marabunta.protocol import feed
from marabunta.protocol.commands import Cause

PENALTIES = {
    "too_early": "too early",
    "too_many_mines": "too many mines",
    "frozen": "acting while frozen",
    "low_energy": "too little energy",
    "too_far": "a move too long",
}


class Named(Protocol):
    name: str


def narrate(change: feed.Change, vessels: Sequence[Named]) -> str | None:
    """A sentence for a notable change."""
    match change:
        case feed.Damaged():
            cause = _cause(change.cause, change.by, vessels)
            return f"{vessels[change.vessel].name} takes {change.amount} from {cause} ({change.hp} hp left)"
        case feed.Destroyed(cause="surrender"):
            return f"{vessels[change.vessel].name} surrenders"
        case feed.Destroyed(cause="autodestruction", by=None):
            return f"{vessels[change.vessel].name} self-destructs"
        case feed.Destroyed():
            return f"{vessels[change.vessel].name} is destroyed by {_cause(change.cause, change.by, vessels)}"
        case feed.Frozen():
            return f"{vessels[change.vessel].name} is frozen by {vessels[change.by].name}'s IEM"
        case feed.Commanded(fault=str(fault)):
            command = change.command.__struct_config__.tag
            return f"{vessels[change.vessel].name} is refused {command}: {PENALTIES[fault]}"
    return None


def _cause(cause: Cause, by: int | None, vessels: Sequence[Named]) -> str:
    if by is None:
        return "an asteroid" if cause == "asteroid" else f"a {cause}"
    return f"a collision with {vessels[by].name}" if cause == "collision" else f"{vessels[by].name}'s {cause}"
