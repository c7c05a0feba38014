"""Costs, penalties and their order."""

import pytest

from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.rules.fleet import checked_fleet, default_fleet, trimmed_fleet
from marabunta.rules.numbers import Rules
from tests.rules.table import battle, only, order, vessel

FAR = vessel("B", 50, 50)
UP = [0, 1]


@pytest.mark.parametrize(
    ("command", "cost"),
    [
        (order(0, "A:1", "move", [9, 12]), 5),
        (order(0, "A:1", "move", [3, 0]), 1),
        (order(0, "A:1", "scan_radar"), 5),
        (order(0, "A:1", "fire_torpedo", UP), 10),
        (order(0, "A:1", "drop_mine"), 10),
        (order(0, "A:1", "fire_iem", UP), 30),
        (order(0, "A:1", "fire_laser", UP), 50),
        (order(0, "A:1", "broadcast", "hi"), 40),
        (order(0, "A:1", "broadcast", "hi", anonymous=True), 80),
    ],
)
def test_what_a_command_costs(command, cost):
    assert battle([vessel("A", 0, 0, energy=cost), FAR], command, ticks=0) == []
    assert battle([vessel("A", 0, 0, energy=cost - 0.01), FAR], command, ticks=0) == [
        "0 A:1 damage 60",
        "0 A:1 low_energy",
    ]


def test_25_ticks_buy_a_torpedo_and_a_refusal_spends_nothing():
    shots = [(tick, "A:1", "fire_torpedo", UP) for tick in (24, 25, 26)]
    events = battle([vessel("A", 0, 0, energy=0), FAR], *shots, ticks=26)
    assert only("low_energy", events) == ["24 A:1 low_energy", "26 A:1 low_energy"]


def test_energy_stops_at_100():
    orders = [(50, "A:1", "fire_laser", UP)] * 2 + [(50, "A:1", "move", [1, 0])]
    assert battle([vessel("A", 0, 0), FAR], *orders, ticks=50) == ["50 A:1 damage 60", "50 A:1 low_energy"]


def test_a_move_too_long_costs_5_and_a_penalty():
    events = battle([vessel("A", 0, 0, energy=9), FAR], (0, "A:1", "move", [15, 1]), (0, "A:1", "scan_radar"))
    assert events == ["0 A:1 damage 60", "0 A:1 move_aborded", "0 A:1 damage 59", "0 A:1 low_energy"]


def test_being_frozen_is_checked_before_energy_and_stops_autodestruction_too():
    orders = (0, "B:1", "fire_iem", [-1, 0]), (0, "A:1", "scan_radar"), (0, "A:1", "autodestruction")
    assert battle([vessel("A", 0, 0, energy=0), vessel("B", 3, 0)], *orders) == [
        "0 A:1 iem_damage",
        *("0 A:1 damage 60", "0 A:1 iem_frozen"),
        *("0 A:1 damage 59", "0 A:1 iem_frozen"),
    ]


def test_a_vessel_that_its_penalty_destroys_gets_no_reply():
    events = battle([vessel("A", 0, 0, h=0, energy=0), FAR], (0, "A:1", "scan_radar"))
    assert events == ["0 A:1 damage 0", "0 A:1 end", "1 B:1 won"]


@pytest.mark.parametrize(("direction", "heard"), [([3.0, -1], [3, -1]), ([3], [3, 0]), ([3, 1, None], [3, 1])])
def test_a_direction_is_fitted_to_the_universe(direction, heard):
    assert battle([vessel("A", 0, 0), FAR], (0, "A:1", "move", direction)) == [f"1 A:1 move A:1 {heard}"]


@pytest.mark.parametrize(
    ("kind", "value", "fault"),
    [
        ("move", [0.5, 0], "whole numbers"),
        ("move", [None, 0], "null"),
        ("fire_laser", [0, 0, 1], "along zero"),
        ("broadcast", "é" * 129, "at most 128 characters"),
    ],
)
def test_invalid_commands(kind, value, fault):
    with pytest.raises(InvalidMessage, match=fault):
        battle([vessel("A", 0, 0), FAR], (0, "A:1", kind, value))


@pytest.mark.parametrize(
    ("fleet", "fault"),
    [
        ([], "1 to 6 vessels"),
        ([[0, 0, 0, 0]] * 7, "1 to 6 vessels"),
        ([[9, 9, 8, 0]], "costs 26 points"),
        ([[1, 1, 1]], "vessel 1 must be"),
        ([[0, 0, 0, 0], [10, 0, 0, 0]], "vessel 2 must be"),
        ([[-1, 0, 0, 0]], "vessel 1 must be"),
        ([[1.5, 0, 0, 0]], "vessel 1 must be"),
    ],
)
def test_invalid_fleets(fleet, fault):
    with pytest.raises(Refusal, match=fault):
        checked_fleet(fleet, Rules())


def test_fleets_fit_any_budget():
    assert checked_fleet([[9.0, 9, 7, 0]], Rules()) == [(9, 9, 7, 0)]
    assert trimmed_fleet([(5, 0, 0, 5), (5, 0, 0, 0), (1, 0, 0, 0)], Rules(fleet_points=15)) == [
        (5, 0, 0, 5),
        (5, 0, 0, 0),
    ]
    for points in range(30):
        rules = Rules(fleet_points=points)
        assert checked_fleet(default_fleet(rules), rules)
