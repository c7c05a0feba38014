"""One scheduler for all tournaments: where each team is due, and when it may forfeit."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from marabunta.contest.scheduler import HELD_AFTER_SECONDS, OPENED_AT_ONCE, DueGame, Plan, game_mode
from marabunta.protocol import notices, requests
from marabunta.protocol.values import Refusal
from tests.contest.hall import NO_SHOW, Hall, names
from tests.support.rig import now


def state_of(hall, *teams):
    return hall.game.scheduler.game_state(hall.games[teams].id)


def test_a_rematch_and_a_final_take_turns_with_the_team_that_they_share(hall):
    teams = ["ann", "ben", "cy", "di"]
    hall.begin("swiss", teams, name="heats")
    disputed = next(one for one in hall.play_out(name="heats").rounds[0] if "ann" in one.teams)
    hall.begin("knockout", teams)
    hall.come(*teams)
    now(hall.rulings.rematch(disputed.games[0].match, "a cable was cut"))
    hall.lose("cy")
    hall.lose("di")
    for _ in range(2):
        hall.come(*teams)
        (game,) = [match for match in hall.games.values() if "ann" in match.record.reserved]
        hall.clock.advance(2 * NO_SHOW)
        hall.lose(max(game.record.reserved))
    assert (hall.view.champion, hall.tournaments.view("heats").state) == ("ann", "finished")
    assert {result.ending for result in hall.stored()} == {"surrender", "void"}


def test_two_tournaments_in_two_modes_share_their_teams(hall):
    hall.begin("round-robin", list("abc"), mode="duel")
    hall.begin("round-robin", list("bcd"), name="plate", mode="blitz")
    for _ in range(20):
        hall.come(*"abcd")
        hall.clock.advance(1)
        due = [team for teams in hall.games for team in teams]
        assert len(due) == len(set(due))
        for teams in [teams for teams, match in hall.games.items() if not match.record.waiting]:
            hall.lose(max(teams))
    assert (hall.view.champion, hall.tournaments.view("plate").champion) == ("a", "b")
    assert [result.ending for result in hall.stored() if result.label] == ["surrender"] * 6


def test_a_fleet_from_one_tournaments_bench_is_cut_down_for_anothers_game(hall):
    hall.begin("swiss", ["a", "b"], mode="duel")
    now(hall.tournaments.pause("cup"))
    hall.come("a", mode="duel")
    hall.begin("swiss", ["a", "c"], name="plate", mode="blitz")
    assert (hall.match_of("a"), len(hall.seat_of("a").fleet)) == (hall.games["a", "c"], 3)


def test_a_game_waits_unopened_while_its_team_plays_a_match_reserved_by_hand(hall):
    hall.lobby.reserved.reserve(["a", None])
    hall.come("a", "z")
    hall.begin("knockout", ["a", "b"])
    hall.come("b")
    hall.clock.advance(3 * NO_SHOW)
    assert (hall.stored(), [game.wait for game in hall.view.rounds[0][0].games]) == ([], ["queued"])
    hall.lose("z")
    assert hall.play_out().rounds[0][0].games[0].ending == "surrender"


def test_a_rematch_that_nobody_must_come_to_gives_way_to_a_game_that_is_due(hall):
    hall.begin("knockout", ["a", "gone"], name="heats")
    now(hall.rulings.rematch(hall.play_out(name="heats").rounds[0][0].games[0].match, "why"))
    hall.drop("gone")
    hall.come("a")
    hall.begin("knockout", ["a", "b"])
    assert (hall.play_out().champion, list(hall.games)) == ("a", [("a", "gone")])


@pytest.mark.parametrize("restart", [False, True])
def test_an_outage_between_games_holds_the_tournament_until_the_teams_are_back(hall, tmp_path, restart):
    hall.begin("round-robin", list("abcd"))
    hall.come(*"abcd")
    hall.lose("c"), hall.lose("d")
    hall.drop(*"abcd")
    if restart:
        hall.stop()
        hall = Hall(tmp_path)
    hall.clock.advance(HELD_AFTER_SECONDS - 2)
    assert hall.alerts.standing == {}
    hall.clock.advance(5 * NO_SHOW)
    assert ({state_of(hall, *teams) for teams in hall.games}, len(hall.stored())) == ({"held"}, 2)
    assert list(hall.alerts.standing) == ["Tournament cup is on hold"]
    hall.play_out()
    assert ({result.ending for result in hall.stored()}, hall.alerts.standing) == ({"surrender"}, {})


def test_teams_that_have_only_had_a_bye_are_waited_for_through_an_outage_and_a_restart(hall, tmp_path):
    hall.begin("knockout", list("abcde"))
    hall.come(*"abcde")
    hall.drop(*"abc")
    hall.lose("e")
    hall.drop(*"de")
    hall.clock.advance(70)
    hall.stop()
    hall = Hall(tmp_path, start_time=80)
    hall.clock.advance(2 * NO_SHOW)
    assert (len(hall.stored()), state_of(hall, "b", "c")) == (1, "held")


def test_once_one_team_is_back_the_other_has_the_whole_no_show_time(hall):
    hall.begin("knockout", ["a", "b"])
    hall.come("a", "b")
    hall.drop("a", "b")
    hall.clock.advance(500)
    hall.come("b")
    hall.clock.advance(NO_SHOW - 1)
    assert (hall.view.state, hall.alerts.standing) == ("running", {})
    hall.clock.advance(2)
    assert hall.view.champion == "b"


def test_a_restart_gives_the_no_show_time_again(hall, tmp_path):
    hall.begin("knockout", ["a", "b"])
    hall.come("b")
    hall.clock.advance(NO_SHOW - 1)
    hall.stop()
    hall = Hall(tmp_path)
    hall.come("b")
    hall.clock.advance(NO_SHOW - 1)
    hall.come("a")
    assert state_of(hall, "a", "b") == "running"


def test_a_fleet_whose_pilot_is_still_dialling_does_not_forfeit(hall):
    hall.begin("knockout", ["a", "b"])
    hall.come("b")
    hall.clock.advance(NO_SHOW - 0.1)
    hall.register("a")
    hall.clock.advance(0.2)
    assert state_of(hall, "a", "b") == "running"


def test_the_tournament_chooses_who_moves_first(hall):
    hall.begin("knockout", ["a", "b"], mode="tactics", best_of=4)
    for loser in "abab":
        (order,) = hall.games
        hall.come(*reversed(order))
        assert hall.match_of("a").view().turn.player == order[0]
        hall.lose(loser)


def test_a_large_round_opens_over_several_turns(hall):
    hall.begin("knockout", names(8 * OPENED_AT_ONCE))
    assert 0 < len(hall.games) < 4 * OPENED_AT_ONCE
    hall.clock.advance(0)
    assert len(hall.games) == 4 * OPENED_AT_ONCE


def test_starting_now_is_previewed_without_changing_anything(hall):
    hall.begin("knockout", list("abc"))
    hall.come("b")
    preview = hall.referee.preview_start(game := hall.games["b", "c"])
    assert (preview.outcome, preview.present, preview.absent, preview.winner) == ("forfeit", ["b"], ["c"], "b")
    assert (preview.last_game, game.record.waiting) == (False, True)
    game.together(hall.referee.force_start, game)
    hall.clock.advance(0)
    preview = hall.referee.preview_start(hall.games["a", "b"])
    assert preview.message == "a and b will forfeit, and nobody wins. It is the last game due in cup."


def test_only_a_runner_takes_a_seat_in_a_submitted_game_and_the_team_plays_on_elsewhere(hall):
    scheduler, mode = hall.game.scheduler, game_mode(hall.lobby.modes["league"])
    due = [DueGame("g", ["a", "b"])]
    plan = Plan(
        mode=mode, bench_id="bench", no_show_seconds=None, due=due, still_in="ab", undecided="g", submitted=True
    )
    scheduler.follow("frozen", plan)
    hall.come("a")
    (game,), own = scheduler.submitted_games(), hall.match_of("a")
    with pytest.raises(Refusal, match="reserved"):
        hall.ask(hall.login("b"), requests.JoinMatch("g"))
    with pytest.raises(Refusal, match="no submitted game"):
        hall.seat_runner("a", own.id)
    first, _ = hall.seat_runner("a", "g", fleet=[[1, 1, 1, 1]]), hall.seat_runner("b", "g")
    assert (game.record.waiting, first.seat.fleet, hall.match_of("a")) == (False, [(1, 1, 1, 1)], own)
    assert hall.seat_runner("a", "g").seat is first.seat
    with pytest.raises(Refusal, match="only the game"):
        hall.ask(first, requests.QuickMatch("arena"))


def test_nobody_forfeits_while_a_submitted_game_waits_for_a_runner(hall):
    async def entries(teams):
        return dict.fromkeys(teams, 1)

    hall.tournaments.entries.ladder = SimpleNamespace(mode=hall.lobby.modes["league"], entries=entries)
    hall.begin("knockout", ["a", "b"], submitted=True)
    hall.clock.advance(3 * NO_SHOW)
    assert (hall.stored(), state_of(hall, "a", "b")) == ([], "waiting")


def test_a_bench_looks_like_a_match_and_gives_up_on_a_fleet_that_has_gone(hall):
    hall.begin("swiss", ["a", "b"])
    now(hall.tournaments.pause("cup"))
    hall.come("a")
    player, bench = hall.players["a"], hall.match_of("a")
    hall.ask(player, requests.SetFleet([[1, 2, 3, 4]]))
    seen = player.sink.of(notices.StateChanged)[-1]
    assert (seen.match.kind, seen.match.label, seen.you.vessels[0].stats) == ("bench", "cup", (1, 2, 3, 4))
    room = hall.lobby.listing.rooms[bench.id]
    assert (room.players, room.awaited) == (["a"], ["b"])
    for request, code in [(requests.StartMatch(), "not_creator"), (requests.EndTurn(), "wrong_state")]:
        with pytest.raises(Refusal) as refused:
            hall.ask(player, request)
        assert refused.value.code == code
    hall.drop("a")
    hall.clock.advance(61)
    assert (hall.seat_of("a"), list(hall.folder.checkpoints.glob("*.json"))) == (None, [])


def test_a_bench_that_the_first_release_saved_keeps_its_seats(hall, tmp_path):
    saved = (Path(__file__).parents[1] / "lobby" / "bench_checkpoint_v1.json").read_text()
    bench = json.loads(saved)["match"]
    tournament = {"name": "cup", "format": "swiss", "mode": "arena", "best_of": 1, "no_show_seconds": 120}
    tournament |= {"teams": ["Ants", "Bees"], "salt": "7cc348bb51a86029", "state": "paused"}
    with hall.database.connection as database:
        database.execute("INSERT INTO documents VALUES ('tournament', 'cup', ?)", [json.dumps(tournament)])
    hall.folder.checkpoint(bench["id"]).write_text(saved)
    hall = Hall(tmp_path)
    assert hall.login("Ants", token=bench["seats"][0]["token"], bot=True).seat is hall.seat_of("Ants")
    assert hall.seat_of("Bees").pilot_tokens == bench["seats"][1]["pilot_tokens"]
    hall.board(hall.seat_of("Bees"))
    now(hall.tournaments.start("cup"))
    assert state_of(hall, "Ants", "Bees") == "running"


def test_a_key_takes_the_spelling_under_which_its_team_was_entered(hall):
    hall.begin("swiss", ["ada", "bob"])
    assert list(now(hall.keys.add(["Ada", "Cy"]))) == ["ada", "Cy"]
