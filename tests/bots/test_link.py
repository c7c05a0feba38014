"""The simulator's link, in a mode timed by arrival."""

import pytest

from marabunta.bots import Bot
from marabunta.bots.simulator import simulate
from marabunta.match.modes import build_modes
from marabunta.protocol.events import ActiveScan
from marabunta.protocol.values import Refusal

ARENA = build_modes()["arena"].changed(size=(12, 12), round_seconds=1)


class QuickDraw(Bot):
    """It scans at the start, and fires as soon as the answer comes."""

    fleet = [(0, 9, 0, 9)]

    def on_start(self):
        self.vessels[0].scan()

    def on_event(self, vessel, event):
        if isinstance(event, ActiveScan) and event.what == "vessel":
            vessel.fire_laser(event.position)


class Ponderer(QuickDraw):
    """It fires at its next thought."""

    def on_event(self, vessel, event):
        pass

    def on_tick(self, vessel):
        if enemy := vessel.nearest_enemy():
            vessel.fire_laser(vessel.aim(enemy))


def share(bots, latency_ms=0):
    report = simulate(bots, 60, mode=ARENA, latency_ms=latency_ms)
    assert report.faults == [0, 0]
    return report.wins[0] / sum(report.wins)


def test_a_scan_is_answered_at_once_as_on_a_server():
    assert share([QuickDraw, Ponderer]) > 0.9


def test_the_shorter_link_wins_a_race_and_equal_links_favour_no_seat():
    assert share([QuickDraw] * 2, [0, 10]) > 0.9
    assert share([QuickDraw] * 2, [10, 0]) < 0.1
    report = simulate([QuickDraw] * 2, 100, mode=ARENA, latency_ms=10)
    assert 0.35 < report.first_wins / sum(report.wins) < 0.65


def test_by_ticks_a_link_changes_nothing():
    def outcome(latency_ms):
        report = simulate(["ace", "hunter"], 2, mode=build_modes()["duel"].changed(max_rounds=1), latency_ms=latency_ms)
        return report.wins, report.game_seconds

    assert outcome(0) == outcome([60, 0])


@pytest.mark.parametrize("latency_ms", [-1, float("nan"), [1, 2, 3]])
def test_an_impossible_latency_is_refused(latency_ms):
    with pytest.raises(Refusal, match="one for each of the 2"):
        simulate(["ace", "ace"], 1, latency_ms=latency_ms)
