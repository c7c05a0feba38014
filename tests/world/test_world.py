"""The indexes give the same answers as looking at everything."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st
from zope.interface.verify import verifyObject

from marabunta.rules.fleet import new_vessel
from marabunta.rules.numbers import Rules
from marabunta.world import maps
from marabunta.world.interfaces import IWorld
from marabunta.world.things import Mine, WorldState
from marabunta.world.torus import Torus
from marabunta.world.world import World

SIZES = [(20, 20), (83, 41), (200, 200), (45, 50, 47), (44, 44, 8, 44)]


def crowded_world(size, seed):
    """After many moves and some deaths, so that the indexes have a history."""
    torus, random = Torus(size), Random(seed)
    layout = maps.scattered(torus, seed, maps.Scenery(60, 90), [80])
    vessels = [new_vessel(n, "A", "A", n + 1, (0, 0, 0, 0), at, Rules()) for n, at in enumerate(layout.spawns[0])]
    world = World(WorldState(size, layout.asteroids, vessels, {}), blast_radius=5)
    for cell in layout.resources:
        world.add_mine(Mine(world.new_id(), 0, cell))
    for vessel in random.choices(vessels, k=200):
        if (cell := torus.shift(vessel.at, [random.randint(-15, 15) for _ in size])) not in world.vessel_at:
            world.move_vessel(vessel, cell)
    for vessel in vessels[:10]:
        world.remove_vessel(vessel)
    return world


def test_a_world_is_an_iworld():
    assert verifyObject(IWorld, crowded_world((20, 20), 0))


@given(st.sampled_from(SIZES), st.integers(0, 1000))
def test_who_hears_and_who_is_in_a_blast(size, seed):
    world, random = crowded_world(size, seed), Random(seed)
    torus = world.torus
    for near in [*world.vessel_at][:10] + [*world.mines_at][:10]:
        cell = torus.shift(near, [random.randint(-5, 5) for _ in size])
        assert set(world.listeners(cell)) == {one for one in world.living if torus.manhattan(cell, one.at) < 10}
        assert world.vessels_in_blast(cell) == [one for one in world.living if torus.distance(cell, one.at) <= 5]
        assert set(world.mined_cells_in_blast(cell)) == {at for at in world.mines_at if torus.distance(cell, at) <= 5}


@given(st.sampled_from(SIZES), st.integers(0, 1000))
def test_what_a_radar_sees(size, seed):
    world = crowded_world(size, seed)
    for vessel in world.living[:5]:
        seen = {kind: sorted(map(tuple, offsets)) for kind, offsets in world.sightings(vessel, 1)}
        others = world.vessel_at.keys() - {vessel.at}
        for kind, cells in {"asteroid": world.asteroids, "mine": world.mines_at, "vessel": others}.items():
            offsets = [world.torus.offset(vessel.at, cell) for cell in cells]
            assert seen[kind] == sorted(offset for offset in offsets if sum(map(abs, offset)) < 10)
