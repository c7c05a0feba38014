"""Restarts, and timers that are due but have not fired."""

import pytest

from marabunta.protocol import requests
from marabunta.protocol.api import NewTournament
from tests.support.rig import Rig, now


def skip_ahead(rig, seconds):
    """Time passes, and no timer has had its turn yet."""
    rig.clock._now += seconds


def cup(rig):
    now(rig.tournaments.create(NewTournament("cup", "knockout", ["a", "b"])))
    now(rig.tournaments.start("cup"))
    return next(match for match in rig.matches.values() if match.record.kind == "official")


def test_moving_a_seat_that_is_just_being_freed_harms_no_match(tmp_path):
    rig = Rig(tmp_path)
    seat, arena = rig.register("a"), rig.lobby.arena.waiting
    skip_ahead(rig, 60)
    rig.lobby.seats.send_on(seat, reserved := rig.lobby.reserved.reserve(["a", "b"]))
    assert (arena.record.waiting, reserved.record.seats, rig.seat_of("a")) == (True, [], None)


def test_a_forfeit_that_falls_on_a_shutdown_happens_after_it(tmp_path):
    rig = Rig(tmp_path)
    cup(rig)
    skip_ahead(rig, 120)
    rig.stop()
    rig = Rig(tmp_path)
    rig.clock.advance(121)
    assert rig.tournaments.view("cup").state == "finished"


def test_a_closed_game_leaves_its_successor_alone(tmp_path):
    rig = Rig(tmp_path)
    closed = cup(rig)
    now(rig.tournaments.pause("cup"))
    now(rig.tournaments.start("cup"))
    closed.on_change(closed)  # As when its last checkpoint lands late.
    assert closed.id in rig.lobby.listing.rooms
    rig.clock.advance(121)
    assert now(rig.results.get(closed.id)).ending == "forfeit"


@pytest.mark.parametrize(("points", "size"), [(25, (9, 9, 9)), (3, (50, 50))])
def test_a_waiting_arena_takes_new_settings_as_soon_as_its_fleets_allow(tmp_path, points, size):
    rig = Rig(tmp_path)
    rig.register("a")
    rig.stop()
    rig = Rig(tmp_path, f"[modes.arena]\nsize = [9, 9, 9]\nfleet_points = {points}")
    assert rig.lobby.arena.waiting.record.mode.size == size
    rig.clock.advance(61)
    assert rig.lobby.arena.waiting.record.mode.size == (9, 9, 9)


def test_quick_match_passes_over_a_paused_room(tmp_path):
    rig = Rig(tmp_path)
    paused = rig.lobby.joining.serve(rig.login("a"), requests.CreateMatch("duel"))
    paused.set_paused(True)
    assert rig.lobby.joining.serve(rig.login("b"), requests.QuickMatch("duel")) is not paused


def test_a_drop_as_the_last_round_ends_does_not_undo_a_match_won_on_score(tmp_path):
    rig = Rig(tmp_path, "[modes.duel]\nround_seconds = 1")
    ada, bob = rig.login("ada"), rig.login("bob")
    match = rig.lobby.joining.serve(ada, requests.CreateMatch("duel"))
    rig.lobby.joining.serve(bob, requests.JoinMatch(match.id))
    rig.lobby.seat_requests.serve(ada, requests.StartMatch())
    for _ in range(2):
        rig.clock.advance(3)
        match._lifecycle.play.fleets["bob"][0].hp -= 1
        if match.record.round_number == 2:
            rig.lobby.logins.logout(ada)
        rig.clock.advance(4)
    assert (match.record.result.winner, match.record.scores) == ("ada", {"ada": 2})
