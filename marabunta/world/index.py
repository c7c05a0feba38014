"""Spatial indexes, so that a question costs what is near and not what exists."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, product
from operator import getitem
from typing import Generic, TypeVar

import numpy as np

from marabunta.protocol.values import Cell
from marabunta.world.torus import Torus

Thing = TypeVar("Thing")
FEW = 24  # Up to here, looking at everything beats looking up buckets.
FEW_FOR_NUMPY = 100  # And up to here, a plain loop beats setting up arrays.


@lru_cache(maxsize=64)
def _slabs(length: int, count: int) -> list[int]:
    return [coordinate * count // length for coordinate in range(length)]


@lru_cache(maxsize=4096)
def _neighbourhood(bucket: Cell, counts: Cell) -> list[Cell]:
    sides = [{(slab + step) % count for step in (-1, 0, 1)} for slab, count in zip(bucket, counts, strict=True)]
    return list(product(*sides))


class Grid(Generic[Thing]):
    """One thing a cell, in buckets at least `reach` wide: all that is within reach is in a neighbouring bucket."""

    def __init__(self, torus: Torus, reach: int) -> None:
        self.cells: dict[Cell, Thing] = {}
        self._counts = tuple(max(length // reach, 1) for length in torus.size)
        self._slabs = list(map(_slabs, torus.size, self._counts))
        self._buckets: dict[Cell, dict[Cell, Thing]] = {}
        # With three buckets an axis or fewer, every bucket is a neighbour of every other.
        self._bucketed = max(self._counts) > 3

    def put(self, cell: Cell, thing: Thing) -> None:
        self.cells[cell] = thing
        if self._bucketed:
            self._buckets.setdefault(self._bucket_of(cell), {})[cell] = thing

    def remove(self, cell: Cell) -> None:
        del self.cells[cell]
        if self._bucketed:
            bucket = self._bucket_of(cell)
            del self._buckets[bucket][cell]
            if not self._buckets[bucket]:
                del self._buckets[bucket]

    def around(self, cell: Cell) -> Iterable[Thing]:
        """All that is within reach and some that is not, in no set order."""
        if not self._bucketed or len(self.cells) <= FEW:
            return self.cells.values()
        buckets = map(self._buckets.get, _neighbourhood(self._bucket_of(cell), self._counts))
        return chain.from_iterable([bucket.values() for bucket in buckets if bucket])

    def _bucket_of(self, cell: Cell) -> Cell:
        return tuple(map(getitem, self._slabs, cell))


class FixedCells:
    """Cells that never move, in arrays: a radar sweep over thousands of asteroids is a few vector operations."""

    def __init__(self, torus: Torus, cells: Sequence[Cell]) -> None:
        self._torus, self._few = torus, cells if len(cells) <= FEW_FOR_NUMPY else None
        # The smaller the numbers, the more of them each instruction takes. Four half-axes of 10000 still fit.
        self._columns = np.fromiter(chain.from_iterable(cells), np.int16).reshape(-1, torus.axes).T.copy()
        self._size = np.array(torus.size, np.int16)[:, None]
        self._half = self._size // 2

    def offsets_within(self, centre: Cell, radar: int, forget: bool = False) -> Sequence[Sequence[int]]:
        """The offsets of those whose Manhattan distance from `centre` is less than `radar`. It may then forget them."""
        if self._few is not None:
            offsets = self._torus.offsets_within(centre, radar, self._few)
            if forget and offsets:
                self._few = list(self._torus.beyond(centre, radar, self._few))
            return offsets
        ways = self._columns - np.array(centre, np.int16)[:, None]
        gaps = np.abs(ways)
        np.minimum(gaps, self._size - gaps, out=gaps)
        near = np.add.reduce(gaps, 0, np.int16) < radar
        if not len(found := near.nonzero()[0]):
            return []
        if forget:
            self._columns = self._columns.take((~near).nonzero()[0], 1)
        return list(zip(*((ways.take(found, 1) + self._half) % self._size - self._half).tolist(), strict=True))
