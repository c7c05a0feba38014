from collections import Counter

import pytest

from tests.rules.table import battle, only, order, vessel

A = vessel("A", 0, 0)
FREE = {"broadcast_cost": 0}


def test_a_scan_shows_each_object_strictly_within_radar_range():
    scenery = {"asteroids": [[-4, 5], [5, 5]], "mines": [[0, 9], [0, 10]], "resources": [([97, 0], 5)]}
    events = battle([A, vessel("B", 2, 0), vessel("B", 10, 0)], (0, "A:1", "scan_radar"), **scenery)
    assert sorted(events) == [
        "0 A:1 active_scan asteroid [-4, 5]",
        "0 A:1 active_scan mine [0, 9]",
        "0 A:1 active_scan resource [-3, 0]",
        "0 A:1 active_scan vessel [2, 0]",
    ]


def test_a_scan_in_four_dimensions():
    fleets = [vessel("A", 0, 0, 0, 0), vessel("B", 3, 5, 2, 3), vessel("B", 3, 4, 2, 3)]
    events = battle(fleets, (0, "A:1", "scan_radar"), size=(6, 6, 7, 8))
    assert events == ["0 A:1 active_scan vessel [-3, -1, 2, 3]"]


@pytest.mark.parametrize(("anonymous", "emitter"), [(False, " A:1"), (True, "")])
def test_a_broadcast_gives_the_emitters_offset_from_the_receiver(anonymous, emitter):
    message = "🐜" * 128
    call = order(0, "A:1", "broadcast", message, anonymous=anonymous)
    events = battle([A, vessel("B", 1, -2)], call, size=(10_000, 10_000))
    assert events == [f"0 B:1 broadcast {message} [-1, 2]{emitter}"]


def test_the_chance_of_hearing_falls_to_nothing_at_a_quarter_of_the_longest_axis():
    fleets = [A, vessel("B", 3, 4), vessel("B", 0, 10), vessel("B", -15, 0), vessel("B", 20, 0)]
    events = battle(fleets, *[(0, "A:1", "broadcast", "hi")] * 1000, size=(80, 30), rules=FREE, ticks=0)
    heard = Counter(event.split()[1] for event in events)
    assert heard == pytest.approx({"B:1": 750, "B:2": 500, "B:3": 250}, abs=50)


def test_who_hears_a_broadcast_depends_on_the_seed_alone():
    def heard(seed):
        calls = [(tick, "A:1", "broadcast", "hi") for tick in range(40)]
        return only("broadcast", battle([A, vessel("B", 12, 0)], *calls, ticks=40, rules=FREE, seed=seed))

    assert heard(1) == heard(1) != heard(2)
