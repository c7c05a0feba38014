"""The moves that a vessel can make, as arrays, so that all of them are weighed at once."""

import math
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marabunta.protocol.values import Cell

MOST_WAYS = 160
MOST_TRIED = 20 * MOST_WAYS
Numbers = NDArray[np.float64]


class Ways(NamedTuple):
    cells: list[Cell]
    """The first is to stay."""
    ends: Numbers
    lengths: Numbers

    def gaps(self, places: list[Cell], share: float = 1) -> Numbers:
        """For each place, how far it is from the end of each way, or from that share of it."""
        gaps: Numbers = np.sqrt(((self.ends * share - np.array(places)[:, None]) ** 2).sum(2))
        return gaps


@cache
def ways_within(reach: int, axes: int) -> Ways:
    """A sample, where there are too many."""
    random, span = Random(0), range(-reach, reach + 1)
    if len(span) ** axes <= MOST_TRIED:
        tried = list(product(span, repeat=axes))
        random.shuffle(tried)
    else:
        tried = [tuple(random.choices(span, k=axes)) for _ in range(MOST_TRIED)]
    cells = [(0,) * axes, *[way for way in tried if 0 < math.hypot(*way) <= reach][:MOST_WAYS]]
    ends = np.array(cells, float)
    return Ways(cells, ends, np.sqrt((ends**2).sum(1)))
