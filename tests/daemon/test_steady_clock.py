import time
from types import SimpleNamespace

import pytest
from twisted.internet.task import Clock
from twisted.logger import capturedLogs, formatEvent

from marabunta.daemon import steady_clock
from tests.contest.hall import Hall


@pytest.fixture
def machine(monkeypatch):
    """`work` passes time in which the reactor runs, and `uptime` may be moved on without it."""
    machine = SimpleNamespace(uptime=50.0, boot_date=time.time(), stalls=[], reactor=Clock())
    fake = SimpleNamespace(clock_gettime=lambda _: machine.uptime, time=lambda: machine.boot_date + machine.uptime)
    monkeypatch.setattr(steady_clock, "time", fake)
    machine.reactor.timeout = lambda: 60
    machine.clock = steady_clock.SteadyClock(machine.reactor)
    machine.clock.on_stall = machine.stalls.append

    def work(seconds):
        for _ in range(round(seconds * 10)):
            machine.uptime += machine.reactor.timeout()
            machine.reactor.seconds()
            machine.reactor.advance(0)
            machine.clock.report_steps()

    machine.work = work
    return machine


def test_no_timer_runs_during_a_stall(machine):
    timer = machine.reactor.callLater(2, lambda: None)
    machine.work(1)
    machine.uptime += 60
    machine.work(0.8)
    assert (timer.active(), machine.stalls) == (True, [pytest.approx(60.1)])
    machine.work(0.3)
    assert not timer.active()


def test_a_stall_costs_no_time_to_turn_up(machine, tmp_path, monkeypatch):
    monkeypatch.setattr("tests.support.rig.VirtualClock", lambda: machine.reactor)
    hall = Hall(tmp_path)
    hall.begin("knockout", ["a", "b"], no_show_seconds=10)
    hall.come("a")
    machine.work(4)
    machine.uptime += 600
    machine.work(5.5)
    assert hall.stored() == []
    machine.work(1)
    assert [(game.winner, game.ending) for game in hall.stored()] == [("a", "forfeit")]


def test_a_step_of_the_system_clock_moves_no_timer_and_is_logged(machine):
    began = machine.reactor.seconds()
    machine.boot_date -= 3600
    with capturedLogs() as events:
        machine.work(1)
    assert (machine.reactor.seconds() - began, machine.stalls) == (pytest.approx(1, abs=0.01), [])
    assert list(map(formatEvent, events)) == ["The system clock stepped by -3600 s; matches keep their own time"]
