"""Moved to `narration`."""

from marabunta.match.narration import narrate

__all__ = ["narrate"]
