import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rules.table import battle, only, vessel

A, FAR = vessel("A", 0, 0), vessel("C", 50, 50)
EAST = [1, 0]
AS_FIRED = {"torpedo_speed": "as-fired"}


def hits(*args, **more):
    return only("damage", battle(*args, **more))


@pytest.mark.parametrize(
    ("attack", "target", "direction", "tick"),
    [
        (0, (3, 0), EAST, 1),
        (0, (4, 0), EAST, 2),
        (0, (12, 0), EAST, 4),
        (0, (13, 0), EAST, None),
        (1, (16, 0), EAST, 6),
        (1, (17, 0), EAST, None),
        (0, (2, 2), [1, 1], 1),
        (0, (3, 3), [1, 1], 2),
        (0, (8, 8), [1, 1], 4),
        (0, (9, 9), [1, 1], None),
        (0, (6, 8), [0.6, 0.8], 4),
        (0, (-7, 2), [-0.35, 0.1], 3),
        (0, (9, 0), [1e15, 0], 3),
        (0, (9, 0), [5e-324, 0], 3),
        (9, (48, 0), EAST, 16),
    ],
)
def test_when_a_torpedo_lands(attack, target, direction, tick):
    events = hits([vessel("A", 0, 0, a=attack), vessel("B", *target)], (0, "A:1", "fire_torpedo", direction), ticks=20)
    assert events == ([f"{tick} B:1 damage 41"] if tick else [])


def test_a_torpedo_shows_on_radar_until_the_tick_that_ends_its_range():
    scans = [(tick, "A:1", "scan_radar") for tick in range(5)]
    events = battle([vessel("A", 0, 0, r=1), FAR], (0, "A:1", "fire_torpedo", EAST), *scans)
    assert events == [f"{tick} A:1 active_scan torpedo [{3 * tick}, 0]" for tick in range(4)]


def test_a_torpedo_passes_its_own_vessel_in_its_first_tick_only():
    assert hits([A, FAR], (0, "A:1", "fire_torpedo", EAST), (0, "A:1", "move", [2, 0])) == []
    assert hits([A, FAR], (0, "A:1", "fire_torpedo", EAST), (0, "A:1", "move", [5, 0])) == ["2 A:1 damage 41"]


def test_a_torpedo_checks_the_cell_that_it_is_on():
    events = hits([A, vessel("B", 3, 5)], (0, "A:1", "fire_torpedo", EAST), (1, "B:1", "move", [0, -5]))
    assert events == ["2 B:1 damage 41"]


def test_a_torpedo_passes_a_resource_and_stops_on_an_asteroid():
    scenery = {"asteroids": [[5, 0]], "resources": [([2, 0], 9)]}
    assert battle([A, vessel("B", 6, 0)], (0, "A:1", "fire_torpedo", EAST), **scenery) == [
        "2 A:1 explosion [5, 0]",
        "2 B:1 explosion [-1, 0]",
    ]


@pytest.mark.parametrize(
    ("direction", "distance", "tick"),
    [([1, 0], 49, 49), ([1, 0], 50, None), ([10, 0], 95, 10), ([0.5, 0], 3, 6), ([1e9, 0], 300, 1), ([1e9, 0], 301, 2)],
)
def test_as_fired_a_torpedo_flies_at_the_length_of_its_direction_for_49_ticks(direction, distance, tick):
    shot = 0, "A:1", "fire_torpedo", direction
    events = hits([A, vessel("B", distance, 0)], shot, ticks=60, size=(1000, 10), rules=AS_FIRED)
    assert events == ([f"{tick} B:1 damage 41"] if tick else [])


def test_as_fired_a_torpedo_can_come_round_to_its_own_vessel():
    events = hits([A, vessel("B", 5, 5)], (0, "A:1", "fire_torpedo", [10, 0]), size=(50, 50), rules=AS_FIRED)
    assert events == ["5 A:1 damage 41"]


@given(
    st.lists(st.integers(-6, 6), min_size=2, max_size=4).filter(any),
    st.sampled_from(["fire_torpedo", "fire_laser", "fire_iem"]),
    st.booleans(),
)
def test_a_shot_at_a_scanned_offset_hits_in_any_dimension(offset, weapon, normalised):
    aim = [part / math.hypot(*offset) for part in offset] if normalised else offset
    fleets = [vessel("A", *[0] * len(offset), a=2), vessel("B", *offset)]
    events = battle(fleets, (0, "A:1", weapon, aim), size=[30] * len(offset))
    assert len(only("B:1 iem_damage" if weapon == "fire_iem" else "B:1 damage 41", events)) == 1


@pytest.mark.parametrize(
    ("target", "scenery", "events"),
    [
        (5, {}, ["0 B:1 damage 41"]),
        (6, {}, []),
        (5, {"asteroids": [[2, 0]]}, []),
        (5, {"resources": [([2, 0], 9)]}, []),
        (5, {"resources": [([0, 0], 99), ([5, 0], 99)]}, ["0 B:1 damage 41"]),
        (20, {"mines": [[5, 0]]}, ["0 A:1 explosion [5, 0]", "0 A:1 damage 41"]),
    ],
)
def test_a_laser_stops_at_the_first_thing_in_range(target, scenery, events):
    assert battle([A, vessel("B", target, 0)], (0, "A:1", "fire_laser", EAST), **scenery) == events


def test_a_beam_that_wraps_spares_its_vessel_and_freezes_another_once():
    gunner = vessel("A", 0, 0, a=9)
    assert battle([gunner, vessel("B", 2, 2)], (0, "A:1", "fire_laser", EAST), size=(5, 5)) == []
    assert battle([gunner, vessel("B", 2, 0)], (0, "A:1", "fire_iem", EAST), size=(5, 5)) == ["0 B:1 iem_damage"]


def test_an_iem_passes_through_everything_and_freezes_friends():
    fleets = [A, vessel("A", 3, 0), vessel("B", 12, 0), vessel("B", 13, 0)]
    events = battle(fleets, (0, "A:1", "fire_iem", EAST), asteroids=[[1, 0]], mines=[[2, 0]])
    assert events == ["0 A:2 iem_damage", "0 B:1 iem_damage"]


@pytest.mark.parametrize(("pulses", "thaw"), [([0], 50), ([0, 20], 70)])
def test_a_freeze_ends_five_seconds_after_the_last_pulse(pulses, thaw):
    orders = [(tick, "A:1", "fire_iem", EAST) for tick in pulses]
    orders += [(tick, "B:1", "scan_radar") for tick in (thaw - 1, thaw)]
    assert battle([A, vessel("B", 9, 0)], *orders, ticks=80)[len(pulses) :] == [
        f"{thaw - 1} B:1 damage 60",
        f"{thaw - 1} B:1 iem_frozen",
        f"{thaw} B:1 active_scan vessel [-9, 0]",
    ]


def test_a_frozen_vessel_makes_its_ordered_move_and_hears_nothing_until_the_tick_of_its_thaw():
    orders = (0, "B:1", "move", [0, 1]), (0, "A:1", "fire_iem", EAST)
    stirs = [(tick, "A:1", "move", [0, 0]) for tick in (48, 49)]
    events = battle([A, vessel("B", 5, 0)], *orders, *stirs, ticks=50)
    assert "1 A:1 move B:1 [0, 1]" in events
    assert [event for event in events if event.split()[1] == "B:1"] == ["0 B:1 iem_damage", "50 B:1 move A:1 [0, 0]"]


@pytest.mark.parametrize(("delay", "tick"), [(None, 30), (0.3, 3), (0.31, 4), (0.7, 7), (0, 1), (-5, 1), (1e15, None)])
def test_when_a_mine_arms(delay, tick):
    assert hits([A, FAR], (0, "A:1", "drop_mine", delay), ticks=40) == ([f"{tick} A:1 damage 41"] if tick else [])


def test_a_blast_includes_distance_5_and_the_vessel_hears_its_own_end():
    fleets = [A, vessel("B", 3, 4), vessel("B", 5, 1), vessel("A", 50, 50)]
    assert battle(fleets, (0, "A:1", "autodestruction")) == [
        *("0 A:1 explosion [0, 0]", "0 B:1 explosion [-3, -4]", "0 B:2 explosion [-5, -1]"),
        "0 B:1 damage 41",
    ]


def test_a_chain_runs_while_mines_are_within_5_and_each_goes_off_once():
    mines = [[10, 0], [15, 0], [15, 0], [18, 4], [24, 4]]
    events = battle([A, vessel("B", 18, 0, h=9, r=1)], (0, "A:1", "fire_torpedo", EAST), mines=mines)
    assert only("B:1", events) == [
        "4 B:1 explosion [-8, 0]",
        *("4 B:1 explosion [-3, 0]", "4 B:1 damage 176"),
        *("4 B:1 explosion [-3, 0]", "4 B:1 damage 156"),
        *("4 B:1 explosion [0, 4]", "4 B:1 damage 136"),
    ]


def test_an_unarmed_mine_that_was_blown_up_never_arms():
    orders = (0, "A:1", "drop_mine"), (0, "A:1", "move", [9, 0]), (1, "A:1", "fire_torpedo", [-1, 0])
    assert battle([A, FAR], *orders, (40, "A:1", "move", [-9, 0]), ticks=50) == [
        "1 A:1 move A:1 [9, 0]",
        "4 A:1 explosion [-9, 0]",
        "41 A:1 move A:1 [-9, 0]",
    ]


def test_a_chain_of_thousands():
    mines = [[x, 0] for x in range(10, 9000, 3)]
    events = hits([A, vessel("B", 9002, 0)], (0, "A:1", "fire_torpedo", EAST), mines=mines, size=(10_000, 50))
    assert events == ["4 B:1 damage 41"]


def test_a_vessel_has_only_so_many_mines_in_place():
    events = battle([A, FAR], *[(0, "A:1", "drop_mine")] * 3, rules={"mines_per_vessel": 2})
    assert events == ["0 A:1 invalid_msg ['$: vessel 1 has all the mines in place that it may']"]


def test_when_the_last_two_teams_fall_together_nobody_wins():
    events = battle([A, vessel("B", 1, 0, h=0)], (0, "A:1", "autodestruction"))
    assert only("won", events) == []
    assert only("end", events) == ["0 A:1 end", "0 B:1 end"]
