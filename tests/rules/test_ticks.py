"""Timing by ticks, and the rules that only the modes with it use."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rules.table import battle, only, order, vessel

EAST, WEST = [1, 0], [-1, 0]
A, B = vessel("A", 0, 0), vessel("B", 4, 0)
FAR = vessel("C", 50, 50)


def by_ticks(vessels, *orders, **more):
    return battle(vessels, *orders, timing="tick", **more)


def test_a_command_waits_for_the_tick():
    assert by_ticks([A, B], (0, "A:1", "fire_laser", EAST)) == ["1 B:1 damage 41"]


def test_two_vessels_can_destroy_each_other():
    weak = [vessel("A", 0, 0, h=0), vessel("B", 4, 0, h=0), FAR, vessel("D", 70, 70)]
    events = by_ticks(weak, (0, "A:1", "fire_laser", EAST), (0, "B:1", "fire_laser", WEST))
    assert sorted(only("damage", events)) == ["1 A:1 damage 0", "1 B:1 damage 0"]


def test_two_vessels_can_freeze_each_other():
    events = by_ticks([A, B], (0, "A:1", "fire_iem", EAST), (0, "B:1", "fire_iem", WEST))
    assert sorted(events) == ["1 A:1 iem_damage", "1 B:1 iem_damage"]


@pytest.mark.parametrize("seed", range(4))
def test_a_vessel_that_is_destroyed_in_a_tick_still_shields_and_still_blows_up(seed):
    fleet = [vessel("A", 0, 0), vessel("A", 4, -8, a=1), vessel("B", 4, 0, h=0), vessel("B", 4, 1)]
    orders = (0, "A:1", "fire_laser", EAST), (0, "A:2", "fire_laser", [0, 1]), (0, "B:1", "autodestruction")
    hurt = {event.split()[1]: event.split()[-1] for event in only("damage", by_ticks(fleet, *orders, seed=seed))}
    assert (hurt["A:1"], hurt["B:2"]) == ("41", "41")  # The blast alone, and no laser through the wreck.


def test_a_beam_lands_before_the_move_and_a_torpedo_after_it():
    near = vessel("B", 2, 0)
    dodge = (0, "B:1", "move", [0, 1])
    assert only("damage", by_ticks([A, near], (0, "A:1", "fire_laser", EAST), dodge)) == ["1 B:1 damage 41"]
    assert only("damage", by_ticks([A, near], (0, "A:1", "fire_torpedo", EAST), dodge)) == []


def test_a_scan_reports_the_world_after_the_moves_and_only_once():
    orders = (0, "A:1", "scan_radar"), (0, "A:1", "scan_radar"), (0, "B:1", "move", [1, 1]), (0, "A:1", "move", WEST)
    assert only("active_scan", by_ticks([A, B], *orders)) == ["1 A:1 active_scan vessel [6, 1]"]


def test_commands_are_paid_for_before_energy_returns():
    poor = vessel("A", 0, 0, energy=4.8)
    assert by_ticks([poor, FAR], (0, "A:1", "scan_radar")) == ["1 A:1 damage 60", "1 A:1 low_energy"]


def test_who_wins_a_race_for_a_cell_depends_on_the_seed_and_not_on_the_seat():
    race = (0, "A:1", "move", [2, 0]), (0, "B:1", "move", [-2, 0])
    firsts = [only("move", by_ticks([A, B], *race, seed=seed, ticks=1))[0].split()[3] for seed in range(200)]
    assert 80 < firsts.count("A:1") < 120


@given(st.integers(0, 2**32))
def test_the_order_of_arrival_changes_nothing(seed):
    random = Random(seed)
    cells = random.sample([(x, y) for x in range(8) for y in range(8)], 6)
    fleet = [vessel("AB"[index % 2], *cell, h=random.randrange(3), a=1, r=1) for index, cell in enumerate(cells)]
    names = [f"{team}:{number}" for number in (1, 2, 3) for team in "AB"]

    def command(tick, name):
        kind = random.choice(["move", "fire_torpedo", "fire_laser", "fire_iem", "drop_mine", "scan_radar"] * 4 + ["x"])
        if kind in ("drop_mine", "scan_radar", "x"):
            return order(tick, name, kind.replace("x", "autodestruction"), 0.1 if kind == "drop_mine" else None)
        return order(tick, name, kind, [random.choice([-2, -1, 1, 2]), random.randint(-2, 2)])

    queues = [[command(tick, name) for _ in range(random.randrange(3))] for tick in range(8) for name in names]

    def arriving():
        """Each vessel's own commands keep their order."""
        turns = [iter(queue) for queue in queues]
        turns = [turn for turn, queue in zip(turns, queues, strict=True) for _ in queue]
        random.shuffle(turns)
        return [next(turn) for turn in turns]

    one, other = (by_ticks(fleet, *arriving(), size=(12, 12), rules={"freeze_seconds": 0.2}) for _ in range(2))
    assert one == other != []


def test_a_command_that_is_too_early_costs_nothing():
    shots = [(tick, "A:1", "fire_laser", EAST) for tick in (0, 4, 5)]
    events = by_ticks([A, B], *shots, rules={"laser_cooldown_seconds": 0.5})
    refusal = '5 A:1 invalid_msg ["$: vessel 1 must wait for that command\'s cooldown"]'
    assert events == ["1 B:1 damage 41", refusal, "6 B:1 damage 21"]


def test_a_vessel_is_immune_while_frozen_and_for_a_while_after():
    rules = {"freeze_seconds": 0.3, "immunity_seconds": 0.4, "iem_cost": 0}
    events = by_ticks([A, B], *[(tick, "A:1", "fire_iem", EAST) for tick in range(10)], rules=rules)
    assert events == ["1 B:1 iem_damage", "8 B:1 iem_damage"]


@pytest.mark.parametrize(("mover", "stop"), [("B:1", "[8, 0]"), ("A:2", "[15, 0]")])
def test_a_rival_sets_a_mine_off_by_passing_near_it(mover, stop):
    fleet = [vessel("A", 50, 50), vessel("B", 0, 0), vessel("A", 0, 4)]
    events = by_ticks(fleet, (0, mover, "move", [15, 0]), mines=[(10, 2)], rules={"mine_trigger_radius": 3})
    assert f"1 {mover} move {mover} {stop}" in events
    assert only("damage", events) == (["1 B:1 damage 41"] if mover == "B:1" else [])


def test_a_rivals_mine_shows_only_nearby():
    scans = (0, "A:1", "scan_radar"), (0, "B:1", "scan_radar")
    events = by_ticks([A, vessel("B", 0, 1)], *scans, mines=[(3, 0), (8, 0)], rules={"mine_radar_share": 0.5})
    assert sorted(only("mine", events)) == [
        "1 A:1 active_scan mine [3, 0]",
        "1 A:1 active_scan mine [8, 0]",
        "1 B:1 active_scan mine [3, -1]",
    ]


@pytest.mark.parametrize(("seconds", "hulls"), [(0, [41, 21, 1]), (0.3, [41, 21]), (1, [41])])
def test_after_a_blast_others_do_no_harm_for_a_while(seconds, hulls):
    moves = (0, "B:1", "move", [4, 0]), (5, "B:1", "move", [8, 0])
    fleet, mines = [vessel("A", 50, 50), vessel("B", 0, 0)], [(4, 0), (4, 0), (12, 0)]
    events = by_ticks(fleet, *moves, mines=mines, rules={"blast_immunity_seconds": seconds})
    assert [int(event.split()[-1]) for event in only("damage", events)] == hulls
