from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marabunta.protocol.values import Refusal
from marabunta.rules.numbers import Rules
from marabunta.world import maps
from marabunta.world.torus import Torus

seeds = st.integers(0, 2**52)


def everything(layout):
    return [*layout.asteroids, *layout.resources, *chain(*layout.spawns)]


def fair(size, seed, fleets):
    return maps.fair(Torus(size), seed, maps.Scenery(*Rules().scenery(size), zone_radius=5), fleets)


@pytest.mark.parametrize(
    ("size", "scenery"), [((50, 50), (25, 2)), ((4, 4), (0, 0)), ((100,) * 3, (5000, 100)), ((10,) * 4, (100, 10))]
)
def test_how_much_scenery_a_universe_has(size, scenery):
    assert Rules().scenery(size) == scenery


@given(seeds)
def test_a_scattered_map_can_fill_every_cell_once(seed):
    assert len(set(everything(maps.scattered(Torus((4, 5)), seed, maps.Scenery(5, 3), [6, 6])))) == 20


def test_fleets_that_do_not_fit_are_refused():
    with pytest.raises(Refusal, match="do not fit"):
        maps.scattered(Torus((10, 10)), 1, maps.Scenery(1, 0), [5] * 20)


@given(seeds)
def test_a_further_fleet_moves_nothing(seed):
    before, after = (
        everything(maps.scattered(Torus((50, 50)), seed, maps.Scenery(25, 2), fleets)) for fleets in ([6], [6, 3])
    )
    assert after[:-3] == before


@given(seeds, st.integers(2, 6), st.sampled_from([(60, 60), (60, 120), (60, 60, 60)]))
def test_on_a_fair_map_every_team_sees_the_same_surroundings(seed, teams, size):
    torus = Torus(size)
    layout = maps.fair(torus, seed, maps.Scenery(36, 3, 2, 4, 5), [3] * teams)

    def view(team):
        kinds = (
            layout.asteroids,
            layout.resources,
            chain(*layout.spawns),
            layout.spawns[team],
            layout.centres,
            layout.beacons,
        )
        return [{torus.offset(layout.centres[team], cell) for cell in cells} for cells in kinds]

    assert all(view(team) == view(0) for team in range(teams))
    assert len(set(layout.centres)) == teams
    assert 36 - teams < len(layout.asteroids) <= 36
    assert len(layout.resources) >= 3


@given(seeds, st.lists(st.integers(1, 6), min_size=2, max_size=6))
def test_fleets_start_in_their_zones_which_hold_nothing_else(seed, fleets):
    torus, layout = Torus((60, 60)), fair((60, 60), seed, fleets)
    for centre, spawns, vessels in zip(layout.centres, layout.spawns, fleets, strict=True):
        assert len(spawns) == vessels
        assert {cell for cell in everything(layout) if torus.distance(centre, cell) <= 5} == set(spawns)


@given(
    seeds, st.sampled_from([(2, (7, 7)), (2, (4, 13)), (5, (11, 11)), (6, (13, 12)), (6, (7, 7, 7)), (4, (5, 5, 4))])
)
def test_the_smallest_fair_maps_that_a_mode_allows_hold_every_fleet(seed, case):
    teams, size = case
    layout = fair(size, seed, [6] * teams)
    assert list(map(len, layout.spawns)) == [6] * teams
    assert len(set(everything(layout))) == len(everything(layout))


def test_the_seed_decides_the_map_and_the_shift():
    assert fair((60, 60), 1, [6, 6]) == fair((60, 60), 1, [6, 6]) != fair((60, 60), 2, [6, 6])
    shifts = {Torus((60, 60)).offset(*fair((60, 60), seed, [1, 1]).centres) for seed in range(30)}
    assert shifts == {(-30, 0), (0, -30), (-30, -30)}
