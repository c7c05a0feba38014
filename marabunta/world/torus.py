"""Geometry on a grid whose edges meet. The server and the bots' kit share it."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import add, getitem, mod, sub

from marabunta.protocol.values import Cell

TOLERANCE = 1e-9
# Adding this, then truncating, rounds to the nearest cell and sends a half toward the start.
_ALMOST_HALF = 0.5 - TOLERANCE
_NO_GAPS = [0] * 10_000


@lru_cache(maxsize=64)
def _axis_tables(length: int) -> tuple[list[int], list[int]]:
    """The shortest offset for each difference of coordinates, and its size. Negative indexes wrap by themselves."""
    half = length // 2
    offsets = [(difference + half) % length - half for difference in range(length)]
    return offsets, [abs(offset) for offset in offsets]


class Torus:
    def __init__(self, size: Cell) -> None:
        self.size = size
        self.axes = len(size)
        self.origin = (0,) * self.axes
        self._offsets = tuple(_axis_tables(length)[0] for length in size)
        self.gaps = tuple(_axis_tables(length)[1] for length in size)
        self.three_gaps = (*self.gaps[:2], self.gaps[-1] if self.axes > 2 else _NO_GAPS)
        """Of the first two axes, and of the last if it is another."""

    def wrap(self, position: Sequence[int]) -> Cell:
        return tuple(map(mod, position, self.size))

    def shift(self, cell: Cell, way: Sequence[int]) -> Cell:
        return tuple(map(mod, map(add, cell, way), self.size))

    def shift_all(self, cell: Cell, ways: Sequence[Sequence[int]]) -> Iterable[Cell]:
        """An axis at a time, which is several times quicker for a scan's worth."""
        axes = zip(cell, self.size, zip(*ways, strict=True), strict=True)
        return zip(*[[(at + part) % length for part in parts] for at, length, parts in axes], strict=True)

    def offset(self, start: Cell, end: Cell) -> Cell:
        """The shortest way round between two wrapped cells: each component lies in [-n/2, n/2)."""
        return tuple(map(getitem, self._offsets, map(sub, end, start)))

    def manhattan(self, start: Cell, end: Cell) -> int:
        return sum(map(getitem, self.gaps, map(sub, end, start)))

    def distance(self, start: Cell, end: Cell) -> float:
        return math.hypot(*self.offset(start, end))

    def offsets_within(self, centre: Cell, reach: int, cells: Iterable[Cell]) -> list[Cell]:
        """The offsets of the cells whose Manhattan distance from `centre` is less than `reach`."""
        x, y = centre[0], centre[1]
        across, down = self.gaps[:2]
        near = [self.offset(centre, cell) for cell in cells if across[cell[0] - x] + down[cell[1] - y] < reach]
        return near if self.axes == 2 else [offset for offset in near if sum(map(abs, offset)) < reach]

    def line(self, start: Cell, direction: Sequence[float], first: int, last: int) -> list[Cell]:
        """The cells of steps `first` to `last`, both included, along a direction that is not zero."""
        longest = max(map(abs, direction))
        steps = range(first, last + 1)
        columns = []
        for origin, component, length in zip(start, direction, self.size, strict=True):
            slope = component / longest
            nudge = _ALMOST_HALF if slope > 0 else -_ALMOST_HALF
            columns.append([(origin + int(step * slope + nudge)) % length for step in steps])
        return list(zip(*columns, strict=True))

    def path(self, start: Cell, way: Cell) -> list[Cell]:
        """The cells that a move covers, the first included."""
        steps = max(map(abs, way))
        if steps > 1:
            return self.line(start, way, 0, steps)
        return [start, self.shift(start, way)] if steps else [start]


def steps_in(length: float, direction: Sequence[float]) -> int:
    """How many steps a line of this Euclidean length has."""
    longest = max(map(abs, direction))
    return int(length / math.hypot(*[component / longest for component in direction]) + TOLERANCE)


def way_after(steps: int, direction: Sequence[float]) -> Cell:
    """Where a line is after some steps, from its start and not wrapped."""
    longest = max(map(abs, direction))
    return tuple(int(steps * (part / longest) + math.copysign(_ALMOST_HALF, part)) for part in direction)
