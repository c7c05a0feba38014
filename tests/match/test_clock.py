from hypothesis import given
from hypothesis import strategies as st

from marabunta.match.tactics_clock import PersonalClock

ms = st.integers(0, 4_000_000)


def test_it_runs_only_between_a_start_and_a_stop():
    clock = PersonalClock(1000).started(now=50).stopped(now=350)
    assert clock.left(now=9999) == 700
    assert clock.started(now=10_000).left(now=10_001) == 699


@given(ms, ms, ms, ms)
def test_time_and_charges_add_up_and_stop_at_zero(banked, began, used, charge):
    running = PersonalClock(banked).started(began)
    assert running.stopped(began + used).charged(charge) == PersonalClock(max(banked - used - charge, 0))
    assert running.left(began) == banked
