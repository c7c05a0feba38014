"""`make soak` plays ten thousand."""

from collections import Counter

from tests.contest.histories import play_history


def test_no_accident_of_a_contest_day_decides_a_tournament(tmp_path, no_fsync):
    seen = sum((play_history(tmp_path / str(seed), seed) for seed in range(20)), Counter())
    assert all(seen[event] for event in ("forfeit", "deserted", "displaced", "rule", "withdraw", "enter", "restart"))
