import pytest
from twisted.internet.task import Clock

from marabunta.match.record import Schedule
from marabunta.match.timeline import MAX_CATCH_UP, Timeline


class Diary:
    """A timeline that ticks every 100 ms, and what fired when."""

    def __init__(self, saved=None):
        self.clock, self.fired = Clock(), []
        self.timeline = timeline = Timeline(self.clock, saved or Schedule(), self.wake, lambda: None)
        timeline.handlers["fuse"] = lambda subject: self.fired.append((timeline.now, subject))
        timeline.start_ticks(100, lambda: self.fired.append((timeline.now, "tick")))

    def wake(self):
        self.timeline.advance()
        self.timeline.set_alarm()

    def wait(self, *steps):
        self.wake()
        self.clock.pump(steps)
        return self.fired


@pytest.mark.parametrize("steps", [[0.01] * 30, [0.3], [0.149, 0.151]])
def test_a_late_timer_never_changes_the_order(steps):
    diary = Diary()
    for delay, subject in [(200, "on a tick"), (150, "first"), (150, "second")]:
        diary.timeline.set("fuse", delay, subject)
    assert diary.wait(*steps, 0.001) == [
        (100, "tick"),
        (150, "first"),
        (150, "second"),
        (200, "on a tick"),
        (200, "tick"),
        (300, "tick"),
    ]


def test_after_a_long_stall_match_time_slips_rather_than_rushes():
    assert len(Diary().wait(60)) <= MAX_CATCH_UP


def test_match_time_stands_still_until_every_hold_is_released():
    diary = Diary()
    diary.timeline.set("fuse", 50, "boom")
    diary.timeline.hold("one")
    diary.timeline.hold("other")
    diary.timeline.release("one")
    assert diary.wait(10) == []
    diary.timeline.release("other")
    assert diary.wait(0.1) == [(50, "boom"), (100, "tick")]


def test_deadlines_are_replaced_cancelled_and_saved():
    diary = Diary()
    for _ in range(500):
        diary.timeline.set("fuse", 10, "moved")
    diary.timeline.set("fuse", 170, "moved")
    diary.timeline.set("fuse", 20, "cancelled")
    diary.timeline.cancel("fuse", "cancelled")
    assert diary.wait(0.1) == [(100, "tick")]
    assert Diary(diary.timeline.saved()).wait(0.1) == [(170, "moved"), (200, "tick")]


def test_no_timer_outlives_a_stop():
    diary = Diary()
    diary.timeline.set("fuse", 500)
    diary.timeline.give_up_after(30, diary.wake)
    diary.wake()
    diary.timeline.stop()
    assert diary.clock.getDelayedCalls() == []
