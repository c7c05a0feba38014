"""What the hosts of arenas, rooms and official matches have in common."""

from collections.abc import Callable

from marabunta.match.engine import Match

Host = Callable[[Match, set[str]], None]
"""Looks after a match that has not started, given which of `HOST_TIMERS` just rang. It is called after each change.

A timer only asks for that call. So a match never starts in the middle of a step that is about to seat someone.
"""


def count_down_to_start(match: Match, seconds: float, wanted: bool) -> None:
    """Keep the start timer running while it is wanted, and show the players when that changes."""
    match.keep_timer("start", seconds, wanted)
