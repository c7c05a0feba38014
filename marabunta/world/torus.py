"""Geometry on a grid whose edges meet. The server and the bots' kit share it."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, TypeVar

from marabunta.protocol.values import Cell

TOLERANCE = 1e-9
# Adding this, then truncating, rounds to the nearest cell and sends a half toward the start.
_ALMOST_HALF = 0.5 - TOLERANCE
_LONGEST_KEPT_LINE, _LONGEST_KEPT_COLUMN = 16, 100
Thing = TypeVar("Thing")
Sweep = tuple[Cell, int, float]
"""A scan's centre, reach and time."""

# Most of a game's time goes here, and a loop over the axes would triple it. So each formula is given for axis `#`, and
# is written out for the number of axes, as `dataclasses` does for fields: {x#,} becomes `x0, x1` and {x#+} `x0 + x1`.
_FORMULAS = """
def bind(size, offsets, gaps):
    {length#,} = size
    {offsets#,} = offsets
    {gaps#,} = gaps

    def wrap(position):
        return {position[#] % length#,}

    def shift(cell, way):
        return {(cell[#] + way[#]) % length#,}

    def shift_all(cell, ways):
        {at#,} = cell
        return [({(at# + part#) % length#,}) for {part#,} in ways]

    def offset(start, end):
        return {offsets#[end[#] - start[#]],}

    def manhattan(start, end):
        return {gaps#[end[#] - start[#]]+}

    def distance(start, end):
        return hypot({gaps#[(end[#] - start[#]) % length#],})

    def offsets_within(centre, reach, cells):
        {at#,} = centre
        return [({offsets#[x# - at#],}) for {x#,} in cells if {gaps#[x# - at#]+} < reach]

    def beyond(centre, reach, cells):
        {at#,} = centre
        return set([cell for cell in cells for {x#,} in [cell] if {gaps#[x# - at#]+} >= reach])

    def listeners(cell, vessels):
        {at#,} = cell
        return [vessel for vessel in vessels for {x#,} in [vessel.at] if {gaps#[x# - at#]+} < vessel.radar]

    def first_to_cover(cell, sweeps):
        {at#,} = cell
        for ({x#,}), reach, time in sweeps:
            if (spare := reach - ({gaps#[x# - at#]+})) > 0:
                return spare, time
        return None

    def nearly_covering(cell, sweeps, margin):
        {at#,} = cell
        return [sweep for sweep in sweeps for {x#,} in [sweep[0]] if {gaps#[x# - at#]+} < sweep[1] + margin]

    return [value for value in locals().values() if callable(value)]
"""


class Torus:
    wrap: Callable[[Sequence[int]], Cell]
    shift: Callable[[Cell, Sequence[int]], Cell]
    shift_all: Callable[[Cell, Iterable[Sequence[int]]], list[Cell]]
    offset: Callable[[Cell, Cell], Cell]
    """The shortest way round between two wrapped cells: each component lies in [-n/2, n/2)."""
    manhattan: Callable[[Cell, Cell], int]
    distance: Callable[[Cell, Cell], float]
    offsets_within: Callable[[Cell, float, Iterable[Cell]], list[Cell]]
    """Given a centre and a reach: the offsets of the cells whose Manhattan distance is less."""
    beyond: Callable[[Cell, float, Iterable[Cell]], set[Cell]]
    """The other cells themselves."""
    listeners: Callable[[Cell, Iterable[Thing]], list[Thing]]
    """The vessels whose radar reaches a cell."""
    first_to_cover: Callable[[Cell, Iterable[Sweep]], tuple[int, float] | None]
    """Of the first sweep that covers a cell: how much reach it has to spare there, and its time."""
    nearly_covering: Callable[[Cell, Iterable[Sweep], int], list[Sweep]]
    """The sweeps that would cover a cell if they reached so much further."""

    def __init__(self, size: Cell) -> None:
        self.size = size
        self.axes = len(size)
        self.origin = (0,) * self.axes
        for formula in _binder(self.axes)(size, *zip(*map(_axis_tables, size), strict=True)):
            setattr(self, formula.__name__, formula)

    def __reduce__(self) -> tuple[Any, ...]:
        return Torus, (self.size,)

    def line(self, start: Cell, direction: Sequence[float], first: int, last: int) -> list[Cell]:
        """The cells of steps `first` to `last`, both included, along a direction that is not zero."""
        ways = _kept_ways if last - first <= _LONGEST_KEPT_LINE else _ways
        return self.shift_all(start, ways(tuple(direction), first, last))

    def path(self, start: Cell, way: Cell) -> list[Cell]:
        """The cells that a move covers, the first included."""
        ways = _short_path(tuple(way))
        return self.shift_all(start, ways) if ways else self.line(start, way, 0, max(map(abs, way)))


def steps_in(length: float, direction: Sequence[float]) -> int:
    """How many steps a line of this Euclidean length has."""
    return int(length / _step_length(tuple(direction)) + TOLERANCE)


def way_after(steps: int, direction: Sequence[float]) -> Cell:
    """Where a line is after some steps, from its start and not wrapped."""
    longest = max(map(abs, direction))
    return tuple([int(steps * (part / longest) + math.copysign(_ALMOST_HALF, part)) for part in direction])


def is_on_line(way: Cell, direction: Sequence[float]) -> bool:
    """Whether a line passes through the cell that is `way` from its start."""
    return way in _kept_ways(tuple(direction), steps := max(map(abs, way)), steps)


@lru_cache(maxsize=1024)
def _step_length(direction: tuple[float, ...]) -> float:
    longest = max(map(abs, direction))
    return math.hypot(*[component / longest for component in direction])


def _ways(direction: tuple[float, ...], first: int, last: int) -> Iterable[Cell]:
    """A line's steps from its start."""
    longest, column = max(map(abs, direction)), _kept_column if last - first <= _LONGEST_KEPT_COLUMN else _column
    return zip(*[column(component / longest, first, last) for component in direction], strict=True)


@lru_cache(maxsize=8192)
def _kept_ways(direction: tuple[float, ...], first: int, last: int) -> Iterable[Cell]:
    return list(_ways(direction, first, last))


@lru_cache(maxsize=4096)
def _short_path(way: Cell) -> Iterable[Cell] | None:
    steps = max(map(abs, way))
    return None if steps > _LONGEST_KEPT_LINE else _kept_ways(way, 0, steps) if steps else [way]


def _column(slope: float, first: int, last: int) -> list[int]:
    nudge = _ALMOST_HALF if slope > 0 else -_ALMOST_HALF
    return [int(step * slope + nudge) for step in range(first, last + 1)]


_kept_column = lru_cache(maxsize=4096)(_column)


@lru_cache(maxsize=64)
def _axis_tables(length: int) -> tuple[list[int], list[int]]:
    """The shortest offset for each difference of coordinates, and its size. Negative indexes wrap by themselves."""
    half = length // 2
    offsets = [(difference + half) % length - half for difference in range(length)]
    return offsets, [abs(offset) for offset in offsets]


@cache
def _binder(axes: int) -> Any:
    def written_out(found: re.Match[str]) -> str:
        return f"{found[2]} ".join(found[1].replace("#", str(axis)) for axis in range(axes))

    scope: dict[str, Any] = {"hypot": math.hypot}
    exec(compile(re.sub(r"\{(.+?)([,+])\}", written_out, _FORMULAS), f"{__file__}, for {axes} axes", "exec"), scope)
    return scope["bind"]
