from itertools import combinations

import pytest

from marabunta.protocol.api import NewTournament
from marabunta.protocol.values import Refusal
from tests.contest.hall import NO_SHOW, Hall, names
from tests.support.rig import now

FORMATS = ["round-robin", "swiss", "knockout"]
GAMES = {"round-robin": {5: 10, 8: 28, 13: 78}, "swiss": {5: 6, 8: 12, 13: 24}, "knockout": {5: 4, 8: 7, 13: 12}}


@pytest.mark.parametrize("count", [5, 8, 13])
@pytest.mark.parametrize("format_", FORMATS)
def test_each_format_runs_to_a_champion(hall, format_, count):
    hall.begin(format_, names(count)[::-1])  # The best team has the worst seed.
    view = hall.play_out()
    assert view.champion == "t00"
    met = [frozenset(team.name for team in game.teams) for game in hall.stored()]
    assert len(met) == len(set(met)) == GAMES[format_][count]
    assert [match.record.kind for match in hall.matches.values() if match.record.label] == []
    if format_ == "round-robin":
        assert set(met) == set(map(frozenset, combinations(names(count), 2)))
        assert [(row.team, row.wins) for row in view.standings] == list(
            zip(names(count), range(count)[::-1], strict=True)
        )


def test_house_bots_fight_a_tournament_by_themselves(tmp_path, no_fsync):
    hall = Hall(tmp_path, "[modes.arena]\nofficial_round_seconds = 2\n")
    hall.begin("knockout", ["house:hunter", "house:hunter-2", "house:drifter"])
    hall.clock.advance(5)
    assert hall.view.champion == hall.view.rounds[1][0].winner
    assert len(hall.stored()) == 2


def test_games_run_side_by_side_and_advancing_again_makes_no_second_game(hall):
    hall.begin("swiss", names(8))
    hall.come(*names(8))
    games = hall.games
    now(hall.tournaments.start("cup"))
    assert hall.games == games
    assert [match.record.waiting for match in games.values()] == [False] * 4
    assert sum(match.record.kind == "official" for match in hall.matches.values()) == 4


def test_a_series_stops_once_it_cannot_be_caught_up(hall):
    hall.begin("knockout", ["a", "b"], best_of=5)
    losers = iter("abaa")
    view = hall.play_out(lambda teams: next(losers))
    assert [game.winner for game in view.rounds[0][0].games] == list("babb")
    assert view.champion == "b"


def test_a_no_show_forfeits_after_the_stated_time(hall):
    hall.begin("round-robin", ["absent", "here"])
    hall.come("here")
    hall.clock.advance(NO_SHOW - 1)
    assert hall.view.champion is None
    hall.clock.advance(1)
    assert (hall.view.champion, hall.stored()[0].ending) == ("here", "forfeit")


@pytest.mark.parametrize("format_", FORMATS)
def test_when_neither_comes_both_lose_and_nobody_is_crowned(hall, format_):
    hall.begin(format_, ["b", "a"], no_show_seconds=5)
    hall.clock.advance(5)
    assert [(row.team, row.wins, row.draws) for row in hall.view.standings] == [("b", 0, 0), ("a", 0, 0)]
    assert (hall.view.state, hall.view.champion, hall.view.podium) == ("finished", None, [])


def test_a_pause_lets_started_games_end_and_nobody_forfeits(hall):
    hall.begin("round-robin", list("abcd"))
    hall.come("a", "d", "b")
    now(hall.tournaments.pause("cup"))
    assert list(hall.games) == [("a", "d")]
    hall.lose("d")
    hall.clock.advance(2 * NO_SHOW)
    assert (hall.games, len(hall.stored())) == ({}, 1)
    now(hall.tournaments.start("cup"))
    assert [seat.name for seat in hall.games["b", "c"].record.seats] == ["b"]
    assert hall.play_out().champion == "a"


@pytest.mark.parametrize("mode", ["arena", "duel"])
@pytest.mark.parametrize("practice_seconds", [0, 11])
def test_bots_are_fetched_from_practice(hall, mode, practice_seconds):
    hall.come("a", *["b"] * bool(practice_seconds), mode=mode)
    hall.clock.advance(practice_seconds)
    hall.begin("knockout", ["a", "b"], mode=mode)
    hall.come("a", "b", mode=mode)
    assert not hall.games["a", "b"].record.waiting
    assert [result.ending for result in hall.stored()] == ["called_away"] * bool(practice_seconds)


def test_a_person_is_not_pulled_out_of_a_battle(hall):
    hall.come("a", "x", bot=False)
    hall.clock.advance(6)
    hall.begin("knockout", ["a", "b"])
    assert hall.players["a"].seat.status == "playing"


def test_a_team_still_in_a_paused_tournaments_game_does_not_forfeit_in_the_next(hall):
    hall.begin("knockout", ["a", "b"], name="heat")
    hall.come("a", "b")
    now(hall.tournaments.pause("heat"))
    hall.begin("knockout", ["a", "c"], no_show_seconds=1)
    hall.come("c")
    hall.clock.advance(3)
    hall.lose("b")
    assert hall.play_out().champion == "a"


@pytest.mark.parametrize("crash", [False, True])
@pytest.mark.parametrize("format_", FORMATS)
def test_a_tournament_goes_on_after_every_restart(tmp_path, no_fsync, format_, crash):
    hall = Hall(tmp_path)
    hall.begin(format_, names(5))
    while hall.view.state != "finished":
        hall.come(*names(5))
        running = {teams: match.id for teams, match in hall.games.items() if not match.record.waiting}
        rounds = hall.view.rounds
        if not crash:
            hall.stop()
        hall = Hall(tmp_path, start_time=hall.clock.seconds() + 60)
        hall.come(*names(5))
        assert running.items() <= {teams: match.id for teams, match in hall.games.items()}.items()
        assert hall.view.rounds == rounds
        hall.lose(max(min(running)))
    assert (hall.view.champion, len(hall.stored())) == ("t00", GAMES[format_][5])
    assert Hall(tmp_path).view == hall.view


def test_a_tournament_whose_mode_is_gone_tells_the_organiser(tmp_path, no_fsync):
    hall = Hall(tmp_path, '[modes.final]\nlike = "duel"\n')
    hall.begin("knockout", ["a", "b"], mode="final")
    assert list(Hall(tmp_path).alerts.standing) == ["Tournament cup can't go on"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "cup"}, "already a tournament"),
        ({"name": "a<b"}, "the tournament's name"),
        ({"teams": ["a"]}, "2 to 256 teams"),
        ({"teams": names(257)}, "2 to 256 teams"),
        ({"teams": ["a", "a"]}, "a is entered twice"),
        ({"teams": ["Zoé  Crew", "zoe\u0301 crew"]}, "Zoé Crew is entered twice"),
        ({"teams": ["a", "\u200d"]}, "can't be blank"),
        ({"third_place": True}, "only a knockout"),
        ({"top": 2}, "needs a tournament or the ladder"),
        ({"teams": ["house:ace", "house:ace"]}, "call the second house:ace-2"),
        ({"teams": ["a", "house:nobody"]}, "the house bots are"),
        ({"teams": ["a", "admin"]}, "reserved"),
        ({"mode": "duo"}, "can't be played by two"),
        ({"mode": "chess"}, "the modes are"),
    ],
)
def test_a_mistake_is_named_and_creates_nothing(hall, changes, cause):
    hall.begin("swiss", ["a", "b"])
    with pytest.raises(Refusal, match=cause):
        now(hall.tournaments.create(NewTournament(**{"name": "x", "format": "swiss", "teams": ["a", "b"]} | changes)))
    assert hall.tournaments.names() == ["cup"]


def test_deleting_a_paused_tournament_frees_its_teams(hall, tmp_path):
    hall.begin("swiss", list("abc"))
    hall.come(*"abc")
    now(hall.tournaments.create(NewTournament("second", "swiss", ["a", "d"])))
    with pytest.raises(Refusal, match="cup is running"):
        now(hall.tournaments.delete("cup"))
    now(hall.tournaments.pause("cup"))
    now(hall.tournaments.delete("cup"))
    assert ([hall.seat_of(team) for team in "abc"], [one.ending for one in hall.stored()]) == ([None] * 3, ["aborted"])
    assert Hall(tmp_path).tournaments.names() == ["second"]


def test_games_whose_tournament_was_never_stored_hold_no_team_after_a_crash(hall, tmp_path):
    hall.begin("swiss", list("abc"))
    hall.come(*"abc")
    hall.stop()
    now(hall.results._run(lambda connection: connection.execute("DELETE FROM documents")))
    hall = Hall(tmp_path)
    assert [hall.seat_of(team) for team in "abc"] == [None] * 3


def test_a_game_that_keeps_failing_waits_for_a_ruling(hall):
    hall.begin("knockout", ["a", "b"])
    for _ in range(3):
        game = hall.games["a", "b"]
        game.cut_short("failed")
        hall.clock.advance(0)
    assert (hall.games, len(hall.alerts.standing)) == ({}, 1)
    now(hall.rulings.correct(game.id, "b", "by lot"))
    assert (hall.view.champion, hall.alerts.standing) == ("b", {})


@pytest.mark.parametrize("no_show_seconds", [30, NO_SHOW])
@pytest.mark.parametrize("returns", [False, True])
def test_a_team_that_dropped_off_the_bench_has_the_whole_no_show_time(hall, no_show_seconds, returns):
    hall.begin("knockout", ["a", "b"], no_show_seconds=no_show_seconds)
    now(hall.tournaments.pause("cup"))
    hall.come("a", "b")
    hall.drop("a")
    now(hall.tournaments.start("cup"))
    hall.clock.advance(no_show_seconds - 1)
    assert hall.games["a", "b"].record.waiting
    if returns:
        hall.come("a")
        assert not hall.games["a", "b"].record.waiting
    else:
        hall.clock.advance(1)
        assert (hall.view.champion, hall.stored()[0].ending) == ("b", "forfeit")


@pytest.mark.parametrize("came_before_the_draw", [False, True])
def test_a_match_reserved_by_hand_does_not_keep_a_team_from_its_game(hall, came_before_the_draw):
    reserved = hall.lobby.reserved.reserve(["a", "typo"])
    hall.come(*["a"] * came_before_the_draw)
    hall.begin("knockout", ["a", "b"])
    hall.come("a", "b")
    assert (hall.games["a", "b"].record.waiting, reserved.record.waiting) == (False, True)


def test_the_table_shows_what_broke_each_tie(hall):
    hall.begin("swiss", list("abcd"))
    rows = [(row.team, row.points, row.opponents, row.mutual, row.games) for row in hall.play_out().standings]
    assert rows == [("a", 2, 2, 0, 2), ("b", 1, 2, 0, 0), ("c", 1, 2, 0, 0), ("d", 0, 2, 0, -2)]


def test_a_person_has_a_few_seconds_to_see_that_the_game_is_about_to_start(hall):
    hall.begin("knockout", ["a", "house:ace"])
    hall.come("a", bot=False)
    hall.clock.advance(4.9)
    assert hall.games["a", "house:ace"].record.waiting
    hall.clock.advance(0.1)
    assert not hall.games["a", "house:ace"].record.waiting


def test_too_long_a_list_is_refused_before_its_names_are_read(hall):
    with pytest.raises(Refusal, match="2 to 256 teams, and this one would have 257"):
        hall.begin("swiss", ["<no name>"] * 257)
