import pytest

from marabunta.match.modes import build_modes, mode_named
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.rules.numbers import Rules


@pytest.mark.parametrize(
    ("name", "seats", "size", "fleet", "ends"),
    [
        ("arena", (2, 2, 128), (50, 50), (6, 25), (1, 1, 0)),
        ("duel", (2, 2, 2), (60, 60), (6, 25), (2, 5, 180)),
        ("duo", (4, 4, 4), (60, 60), (3, 15), (3, 7, 180)),
        ("blitz", (2, 4, 6), (60, 60), (3, 15), (1, 1, 90)),
        ("tactics", (2, 4, 6), (60, 60), (6, 25), (1, 1, 0)),
    ],
)
def test_the_built_in_modes(name, seats, size, fleet, ends):
    mode = build_modes()[name]
    assert ((mode.min_seats, mode.seats, mode.max_seats), mode.size) == (seats, size)
    assert (mode.rules.fleet_vessels, mode.rules.fleet_points) == fleet
    assert (mode.score_limit, mode.max_rounds, mode.round_seconds) == ends


def test_a_new_mode_inherits_its_parents_settings_and_overrides():
    tables = {
        "cube": {"like": "sprint", "size": [20, 20, 20], "seats": 3, "rules": {"scan_cost": 0}},
        "sprint": {"like": "duel", "round_seconds": 0.5},
        "duel": {"score_limit": 3, "laser_damage": 7},
    }
    modes = build_modes(Rules(torpedo_damage=9, laser_damage=8), tables)
    cube = modes["cube"]
    assert (cube.size, cube.seats, cube.round_seconds, cube.score_limit) == ((20, 20, 20), 3, 0.5, 3)
    assert (cube.rules.scan_cost, cube.rules.laser_damage, cube.rules.torpedo_damage) == (0, 7, 9)
    assert (modes["duel"].rules.scan_cost, modes["arena"].rules.laser_damage) == (5, 8)


def test_an_official_match_always_ends():
    assert [mode.official().round_seconds for mode in build_modes().values()] == [600, 180, 180, 180, 90, 0]


@pytest.mark.parametrize(
    ("tables", "fault"),
    [
        ({"new": {}}, r"modes\.new\.like"),
        ({"new": {"like": "nothing"}}, r"modes\.new\.like"),
        ({"a": {"like": "b"}, "b": {"like": "a"}}, "must name another mode"),
        ({"duel": {"rounds": 3}}, r"modes\.duel.*unknown field `rounds`"),
        ({"duel": {"name": "brawl"}}, r"modes\.duel\.name"),
        ({"duel": {"tie": "both"}}, r"modes\.duel\.tie"),
        ({"duel": {"round_seconds": -1}}, r"modes\.duel\.round_seconds"),
        ({"duel": {"scan_cost": "free"}}, r"modes\.duel\.scan_cost"),
        ({"duel": {"rules": 3}}, r"modes\.duel\.rules"),
        ({"duel": {"size": [4, 4]}}, r"modes\.duel\.size: a fair map"),
        ({"duo": {"seats": 5}}, r"modes\.duo\.seats: must be a multiple"),
        ({"duo": {"teams": ["red", "red"]}}, r"modes\.duo\.teams"),
        ({"tactics": {"start_energy": 101}}, r"modes\.tactics\.start_energy"),
        ({"arena": {"turn_based": True}}, r"modes\.arena\.turn_based"),
        ({"arena": {"like": "duo"}}, r"modes\.arena\.teams"),
        ({"": {"like": "duel"}}, "a mode's name"),
    ],
)
def test_a_wrong_table_is_refused_by_its_key(tables, fault):
    with pytest.raises(InvalidMessage, match=fault):
        build_modes(tables=tables)


def test_an_unknown_mode_lists_the_known():
    with pytest.raises(Refusal, match="arena, league, duel, duo, blitz, tactics"):
        mode_named(build_modes(), "Duel")


def test_a_classic_arena_has_one_round():
    with pytest.raises(InvalidMessage, match=r"modes\.arena\.max_rounds"):
        build_modes(tables={"arena": {"max_rounds": 3}})


def test_settings_that_suited_the_first_modes_suit_the_later_rules():
    modes = build_modes(Rules(max_energy=25, start_energy=25), {"slow": {"like": "duel", "turn_based": True}})
    assert (modes["league"].rules.start_energy, modes["slow"].rules.iem_cooldown_seconds) == (25, 0)
