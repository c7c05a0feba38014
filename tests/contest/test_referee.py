import pytest

from marabunta.protocol.admin import Universe
from marabunta.protocol.values import Refusal
from tests.contest.hall import NO_SHOW, Hall
from tests.support.rig import now


def test_a_forced_start_gives_the_game_to_the_team_that_is_there(hall):
    hall.begin("knockout", ["a", "b"])
    hall.come("b")
    game = hall.games["a", "b"]
    game.together(hall.referee.force_start, game)
    hall.clock.advance(0)
    assert hall.view.champion == "b"


def test_a_forced_start_fills_a_room_with_bots(hall):
    hall.come("a", mode="duel")
    room = hall.match_of("a")
    room.together(hall.referee.force_start, room)
    assert (room.record.waiting, [bool(seat.house) for seat in room.record.seats]) == (False, [False, True])
    with pytest.raises(Refusal, match="has started"):
        room.together(hall.referee.force_start, room)


def test_the_bench_is_not_a_game(hall):
    hall.begin("knockout", ["a", "b"])
    (bench,) = hall.lobby.registry.benches.values()
    with pytest.raises(Refusal, match="not a game"):
        hall.referee.find(bench.id)


def test_pausing_a_waiting_game_stops_its_no_show_time(hall):
    hall.begin("knockout", ["a", "b"])
    game = hall.games["a", "b"]
    game.set_paused(True)
    hall.clock.advance(2 * NO_SHOW)
    assert hall.stored() == []


def test_an_aborted_game_counts_for_nobody_and_is_played_again(hall):
    hall.begin("knockout", ["a", "b"])
    hall.come("a", "b")
    game = hall.games["a", "b"]
    game.together(hall.referee.abort, game)
    assert now(hall.results.standings(None)) == []
    assert [game.ending for game in hall.play_out().rounds[0][0].games] == ["aborted", "surrender"]


def test_a_correction_sends_the_other_team_through_and_is_recorded(hall, tmp_path):
    hall.begin("knockout", list("abcdefgh"))
    first = hall.play_out().rounds[0][0]
    now(hall.rulings.correct(first.games[0].match, "h", "a cheated", confirm=True))
    now(hall.tournaments.start("cup"))
    hall.clock.advance(0)
    assert list(hall.games) == [("h", "d")]
    assert hall.play_out().champion == "b"
    (record,) = now(hall.results.corrections())
    assert (record.reason, record.before.winner, record.after.winner) == ("a cheated", "a", "h")
    assert Hall(tmp_path).view == hall.view


def test_a_correction_stops_a_game_that_should_not_be_played(hall):
    hall.begin("knockout", list("abc"))
    hall.come("a", "b", "c")
    first = hall.lose("c")
    hall.come("b")
    final = hall.games["a", "b"]
    now(hall.rulings.correct(first, "c", "b cheated", confirm=True))
    now(hall.tournaments.start("cup"))
    hall.clock.advance(0)
    assert (final.record.result.ending, list(hall.games)) == ("aborted", [("a", "c")])


def test_a_rematch_waits_for_teams_that_are_in_their_next_game(hall):
    hall.begin("round-robin", list("abcd"), no_show_seconds=2)
    disputed = hall.play_out(until=hall.stored).rounds[0][0].games[0].match
    hall.come(*"abcd")
    now(hall.rulings.rematch(disputed, "the network failed"))
    hall.clock.advance(5)
    view = hall.play_out()
    assert [game.ending for game in view.rounds[0][0].games] == ["void", "surrender"]
    assert (
        [row.wins for row in view.standings] == [row.wins for row in now(hall.results.standings(None))] == [3, 2, 1, 0]
    )


def test_a_ruling_can_be_a_draw_but_must_name_a_team_that_played(hall):
    hall.begin("swiss", ["a", "b"])
    game = hall.play_out().rounds[0][0].games[0].match
    with pytest.raises(Refusal, match="the teams of that match are a, b"):
        now(hall.rulings.correct(game, "c", "why"))
    now(hall.rulings.correct(game, None, "why"))
    assert [row.points for row in hall.view.standings] == [0.5, 0.5]
    assert len(now(hall.results.corrections())) == 1


def test_the_universe_outlasts_a_restart_until_the_settings_change(hall, tmp_path):
    now(hall.referee.set_universe(chosen := Universe((20, 30), 60, 10)))
    hall.begin("swiss", ["a", "b"])
    assert hall.games["a", "b"].record.mode.size == (20, 30)
    assert Hall(tmp_path).lobby.arena.universe == chosen
    assert Hall(tmp_path, "[modes.arena]\nsize = [70, 70]\n").lobby.arena.universe.size == (70, 70)
