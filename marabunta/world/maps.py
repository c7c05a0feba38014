"""Map making: where asteroids, resources and vessels start."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, product, repeat
from random import Random
from typing import NamedTuple

import numpy as np

from marabunta.protocol.values import Cell, Refusal
from marabunta.world.torus import Torus

BATCH = 256
BEACON_TRIES = 12
"""The best of this many places is well apart from the rest, and still differs from map to map."""


class Scenery(NamedTuple):
    asteroids: int
    resources: int
    beacons_per_team: int = 0
    beacon_radius: float = 0
    zone_radius: int = 0


class Layout(NamedTuple):
    asteroids: list[Cell]
    resources: list[Cell]
    spawns: list[list[Cell]]
    """For each team, a cell for each vessel."""
    centres: list[Cell]
    """For each team, the cell that its players' positions are offsets from."""
    beacons: list[Cell]


def scattered(torus: Torus, seed: int, scenery: Scenery, fleets: Sequence[int]) -> Layout:
    """The arena's map: everything anywhere, on a cell of its own. A further fleet moves nothing that was there."""
    if scenery.asteroids + scenery.resources + sum(fleets) > math.prod(torus.size):
        raise Refusal("full", "the fleets do not fit in this universe")
    cells = _distinct(_random_cells(torus, seed))
    rocks, deposits = list(islice(cells, scenery.asteroids)), list(islice(cells, scenery.resources))
    spawns = [list(islice(cells, vessels)) for vessels in fleets]
    centres = [fleet[0] for fleet in spawns]
    beacons = _beacons(torus, Random(seed), scenery.beacons_per_team * len(fleets), [torus.origin], centres)
    return Layout(rocks, deposits, spawns, centres, beacons)


def fair(torus: Torus, seed: int, scenery: Scenery, fleets: Sequence[int]) -> Layout:
    """A room's map, which repeats with the shift from one team to the next: all teams see the same surroundings.

    The repetition is exact when the number of teams divides each axis, and within one cell otherwise.
    """
    random, (asteroids, resources, beacons_per_team, beacon_radius, zone_radius) = Random(seed), scenery
    shifts = _even_shifts(torus, random, len(fleets))
    taken: set[Cell] = set()

    def claim(candidates: Iterator[Cell], count: int) -> list[list[Cell]]:
        """Take cells whose every copy is free, and give the copies. A crowded map gets fewer."""
        orbits: list[list[Cell]] = []
        for cell in islice(candidates, 20 * count + 2000):
            if len(orbits) == count:
                break
            copies = [torus.shift(cell, shift) for shift in shifts]
            if taken.isdisjoint(copies):
                taken.update(copies)
                orbits.append(copies)
        return orbits

    anywhere = _random_cells(torus, seed)
    centre = next(anywhere)
    zone = _ball(torus.axes, zone_radius)
    in_zone = (torus.shift(centre, way) for way in random.sample(zone, min(len(zone), 200)))
    berths = claim(chain(in_zone, anywhere), max(fleets))
    centres = [torus.shift(centre, shift) for shift in shifts]
    beacons = _beacons(torus, random, beacons_per_team, shifts, centres)
    # Deployment zones stay clear, so that where a vessel may be placed gives nothing away. So do beacons.
    clear = (
        cell
        for cell in islice(anywhere, 20 * (asteroids + resources))
        if _beyond(torus, cell, centres, zone_radius) and (not beacons or _beyond(torus, cell, beacons, beacon_radius))
    )
    rocks = claim(clear, asteroids // len(fleets))
    deposits = claim(clear, math.ceil(resources / len(fleets)))
    spawns = [[berth[team] for berth in berths[:vessels]] for team, vessels in enumerate(fleets)]
    return Layout(list(chain(*rocks)), list(chain(*deposits)), spawns, centres, beacons)


def _beacons(torus: Torus, random: Random, count: int, shifts: list[Cell], centres: list[Cell]) -> list[Cell]:
    """`count` places with their copies, far from the spawn centres and from each other."""
    beacons: list[Cell] = []
    for _ in range(count):
        tries = [tuple(map(random.randrange, torus.size)) for _ in range(BEACON_TRIES)]
        best = max(tries, key=lambda cell: min((torus.distance(cell, other) for other in centres + beacons), default=0))
        beacons += [torus.shift(best, shift) for shift in shifts]
    return beacons


def _beyond(torus: Torus, cell: Cell, centres: list[Cell], radius: float) -> bool:
    return all(torus.distance(cell, centre) > radius for centre in centres)


def _even_shifts(torus: Torus, random: Random, teams: int) -> list[Cell]:
    """The multiples of a shift that comes back to the start after `teams` steps, and no sooner."""
    laps = [0]
    while math.gcd(teams, *laps) != 1:
        laps = [random.randrange(teams) for _ in torus.size]
    return [
        tuple(team * lap % teams * length // teams for lap, length in zip(laps, torus.size, strict=True))
        for team in range(teams)
    ]


@lru_cache(maxsize=16)
def _ball(axes: int, radius: int) -> list[Cell]:
    return [way for way in product(range(-radius, radius + 1), repeat=axes) if math.hypot(*way) <= radius]


def _random_cells(torus: Torus, seed: int) -> Iterator[Cell]:
    draw = np.random.default_rng(seed).integers
    batches = (zip(*[draw(length, size=BATCH).tolist() for length in torus.size], strict=True) for _ in repeat(None))
    return chain.from_iterable(batches)


def _distinct(cells: Iterator[Cell]) -> Iterator[Cell]:
    seen: set[Cell] = set()
    for cell in cells:
        if cell not in seen:
            seen.add(cell)
            yield cell
