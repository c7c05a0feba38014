from tests.rules.table import battle, only, vessel

A, FAR = vessel("A", 0, 0), vessel("B", 25, 25)


def test_a_move_is_heard_as_the_shortest_way_round():
    events = battle([vessel("A", 0, 0, s=1), FAR], (0, "A:1", "move", [30, 0]), size=(50, 50))
    assert events == ["1 A:1 move A:1 [-20, 0]"]


def test_a_move_is_heard_by_radars_that_reach_its_start():
    events = battle([A, vessel("B", 4, 5), vessel("B", 5, 5)], (0, "A:1", "move", [6, 0]))
    assert events == ["1 A:1 move A:1 [6, 0]", "1 B:1 move A:1 [6, 0]"]


def test_a_later_move_replaces_the_first_and_goes_to_the_back():
    orders = (0, "A:1", "move", [0, 9]), (0, "B:1", "move", [0, 1]), (0, "A:1", "move", [3, 0])
    events = battle([A, vessel("B", 3, 0)], *orders)
    assert [event for event in events if event.startswith("1 A:1")] == [
        "1 A:1 move B:1 [0, 1]",
        "1 A:1 move A:1 [3, 0]",
    ]


def test_a_collision_stops_one_cell_short_and_hurts_both():
    events = battle([A, vessel("B", 12, 0)], (0, "A:1", "move", [15, 0]))
    assert only("A:1", events) == [
        *("1 A:1 move A:1 [11, 0]", "1 A:1 explosion [1, 0]"),
        *("1 A:1 explosion [0, 0]", "1 A:1 damage 46"),
    ]
    assert only("B:1", events) == ["1 B:1 explosion [0, 0]", "1 B:1 explosion [-1, 0]", "1 B:1 damage 46"]


def test_an_asteroid_takes_all_hit_points():
    events = battle([vessel("A", 0, 0, h=9), FAR], (0, "A:1", "move", [9, 0]), asteroids=[[4, 0]])
    assert events == ["1 A:1 move A:1 [4, 0]", "1 A:1 explosion [0, 0]", "1 A:1 damage 0", "1 A:1 end", "1 B:1 won"]


def test_an_armed_mine_stops_a_move_and_an_unarmed_one_does_not():
    events = battle([A, FAR], (0, "A:1", "drop_mine"), (0, "A:1", "move", [15, 0]), mines=[[8, 0]])
    assert events == ["1 A:1 move A:1 [8, 0]", "1 A:1 explosion [0, 0]", "1 A:1 damage 41"]


def test_a_resource_fills_a_vessel_and_is_drawn_even_when_it_is_full():
    events = battle([vessel("A", 0, 0, energy=93), FAR], resources=[([0, 0], 12)])
    assert events == ["3 A:1 resource_fullcharge", "6 A:1 resource_depleted"]


def test_a_move_harvests_the_cells_that_it_covers_and_none_beyond_a_collision():
    resources = [([x, 0], 2) for x in (0, 2, 5)]
    events = battle([A, vessel("B", 4, 0)], (0, "A:1", "move", [6, 0]), resources=resources)
    assert only("resource_depleted", events) == ["1 A:1 resource_depleted"] * 2


def test_a_wreck_holds_the_hit_points_of_a_new_vessel_and_gives_a_half_a_tick():
    orders = (0, "B:2", "autodestruction"), (0, "A:1", "move", [9, 0])
    events = battle([A, FAR, vessel("B", 9, 0, h=1)], *orders, ticks=60)
    assert only("resource_depleted", events) == ["42 A:1 resource_depleted"]


def test_moves_in_three_and_four_dimensions():
    cube = [vessel("A", 0, 0, 0), vessel("B", 10, 10, 10)]
    events = battle(cube, (0, "A:1", "move", [-6, 3, 6]), size=(20,) * 3, asteroids=[[16, 2, 4]])
    assert events[:3] == ["1 A:1 move A:1 [-4, 2, 4]", "1 A:1 explosion [0, 0, 0]", "1 A:1 damage 0"]
    tesseract = [vessel("A", 0, 0, 0, 0), vessel("B", 10, 10, 10, 0)]
    events = battle(tesseract, (0, "A:1", "move", [8, 8, 8, 6]), (0, "A:1", "move", [8, 8, 8, 5]), size=(20,) * 4)
    assert events == ["0 A:1 damage 60", "0 A:1 move_aborded", "1 A:1 move A:1 [8, 8, 8, 5]"]
