import math
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from marabunta.world.torus import Torus, steps_in, way_after
from tests.world.strategies import cells, tori

two_cells = tori.flatmap(lambda torus: st.tuples(st.just(torus), cells(torus), cells(torus)))
directions = st.lists(st.integers(-300, 300), min_size=2, max_size=4).filter(any).map(tuple)


@pytest.mark.parametrize(
    ("size", "start", "end", "offset"),
    [
        ((50, 50), (0, 0), (30, 24), (-20, 24)),
        ((50, 50), (0, 25), (25, 0), (-25, -25)),
        ((5, 5), (0, 0), (2, 3), (2, -2)),
        ((4, 7, 10), (3, 6, 9), (0, 0, 0), (1, 1, 1)),
    ],
)
def test_offsets(size, start, end, offset):
    assert Torus(size).offset(start, end) == offset


@given(two_cells)
def test_an_offset_is_the_shortest_way_round(case):
    torus, start, end = case
    offset = torus.offset(start, end)
    assert torus.shift(start, offset) == end
    assert all(-length / 2 <= part < length / 2 for part, length in zip(offset, torus.size, strict=True))
    assert torus.manhattan(start, end) == torus.manhattan(end, start) == sum(map(abs, offset))


@given(two_cells, st.lists(st.integers(-1000, 1000), min_size=4, max_size=4))
def test_no_place_is_special(case, shift):
    torus, start, end = case
    assert torus.offset(torus.shift(start, shift), torus.shift(end, shift)) == torus.offset(start, end)


@given(two_cells, st.sampled_from(["as scanned", "normalised", "tiny", "huge"]))
def test_an_exact_aim_reaches_its_cell_at_the_very_end_of_its_range(case, form):
    torus, start, target = case
    assume(start != target)
    offset, distance = torus.offset(start, target), torus.distance(start, target)
    scale = {"as scanned": 1, "normalised": 1 / distance, "tiny": 1e-200, "huge": 1e12}[form]
    aim = [part * scale for part in offset]
    assert torus.line(start, aim, 1, steps_in(distance, aim))[-1] == target
    assert target not in torus.line(start, aim, 1, steps_in(distance - 0.01, aim))


@given(directions, st.integers(0, 300))
def test_a_line_rounds_as_exact_arithmetic_does(direction, steps):
    longest = max(map(abs, direction))
    exact = [Fraction(steps * part, longest) for part in direction]
    rounded = tuple(int(math.copysign(math.ceil(abs(part) - Fraction(1, 2)), part)) for part in exact)
    torus = Torus((1000,) * len(direction))
    assert way_after(steps, direction) == rounded
    assert torus.line(torus.origin, direction, steps, steps) == [torus.wrap(rounded)]


def test_a_half_rounds_toward_the_start():
    torus = Torus((50, 50))
    assert torus.path((10, 10), (4, 2)) == [(10, 10), (11, 10), (12, 11), (13, 11), (14, 12)]
    assert torus.path((10, 10), (-4, -2)) == [(10, 10), (9, 10), (8, 9), (7, 9), (6, 8)]


@given(directions)
def test_a_path_goes_from_neighbour_to_neighbour_and_ends_where_it_was_sent(way):
    torus = Torus((17,) * len(way))
    path = torus.path(torus.origin, way)
    assert (path[0], path[-1]) == (torus.origin, torus.wrap(way))
    assert {max(map(abs, offset)) for offset in map(torus.offset, path, path[1:])} == {1}
