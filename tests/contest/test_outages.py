"""A tournament's game that both sides are cut off from, by closed sockets or in silence."""

import pytest

from marabunta.bots import Bot
from marabunta.bots.match_driver import MatchDriver
from marabunta.protocol import requests
from marabunta.protocol.commands import ScanRadar
from marabunta.protocol.lockstep import Order, TickDone
from marabunta.protocol.notices import StateChanged
from tests.bots.programs import program
from tests.cli.game_commands import marabunta  # noqa: F401
from tests.contest.hall import NO_SHOW, Hall


def league_game(hall, **login):
    """Between a, which stands in a beacon, and b."""
    hall.begin("knockout", ["a", "b"], mode="league")
    hall.players = {team: hall.login(team, bot=True, **login) for team in "ab"}
    hall.come("a", "b", mode="league")
    play = hall.match_of("a")._lifecycle.play
    play.battle.world.move_vessel(play.fleets["a"][0], play.world.beacons[0].at)
    return play.record


def answer(hall, teams, seconds):
    """These lockstep bots answer each tick, and the others are silent."""
    for _ in range(round(seconds * 10)):
        for team in teams:
            if tick := hall.seat_of(team).unanswered:
                hall.ask(hall.players[team], TickDone(tick.tick))
        hall.clock.advance(0.1)


def tactics_game(hall):
    hall.begin("knockout", ["a", "b"], mode="tactics")
    hall.come("a", "b", mode="tactics")
    return hall.match_of("a")


def seconds_used(match):
    match.wake()
    return [round(match.record.mode.personal_seconds - ms / 1000) for ms in match.view().turn.clocks_ms.values()]


def test_a_game_stands_still_until_both_sides_are_back(hall):
    game = league_game(hall)
    hall.drop("a", "b")
    hall.clock.advance(45)
    hall.come("a")
    hall.clock.advance(5)
    hall.come("b")
    hall.clock.advance(1)
    assert 0 < game.points["a"] < 50


def test_an_outage_that_closes_no_socket_decides_nothing(hall):
    game = league_game(hall, lockstep=True)
    game.points["a"] = game.mode.target_points - 100
    hall.clock.advance(60)
    hall.drop("a", "b")
    hall.clock.advance(60)
    assert [(one.ending, one.counts) for one in hall.stored()] == [("abandoned", False)]


@pytest.mark.parametrize("last_heard", ["", "a"])
def test_an_outage_that_closes_no_socket_costs_no_bank(hall, last_heard):
    game = league_game(hall, lockstep=True)
    answer(hall, "ab", 1)
    answer(hall, last_heard, 0.1)
    answer(hall, "", 30)
    answer(hall, "a", 12)  # TCP tries again later and later, so the two come back apart.
    assert game.world.ticks <= 12
    answer(hall, "ab", 1)
    assert (game.world.ticks > 18, [seat.bank_ms for seat in game.seats]) == (True, [10_000] * 2)


def test_two_bots_that_are_slow_together_pay_for_it(hall):
    game = league_game(hall, lockstep=True)
    answer(hall, "", 1.1)
    answer(hall, "ab", 1)
    assert [seat.bank_ms for seat in game.seats] == [pytest.approx(9000, abs=110)] * 2


def test_an_outage_gives_back_nothing_that_a_bot_spent_on_thinking(hall):
    game = league_game(hall, lockstep=True)
    answer(hall, "a", 4.1)
    answer(hall, "ab", 1)
    answer(hall, "", 20)
    answer(hall, "ab", 1)
    assert [seat.bank_ms for seat in game.seats] == [10_000, pytest.approx(6000, abs=110)]


@pytest.mark.parametrize("dropped", ["", "a"])
def test_a_game_in_which_neither_side_is_heard_again_counts_for_nothing(hall, dropped):
    game = league_game(hall, lockstep=True)
    answer(hall, "ab", 1)
    hall.drop(*dropped)
    hall.clock.advance(65)
    assert [(one.ending, one.excluded) for one in hall.stored()] == [("abandoned", "deserted")]
    hall.clock.advance(5 * NO_SHOW)
    assert (game.world.ticks <= 12, hall.view.waiting, len(hall.stored())) == (True, "outage", 1)
    assert list(hall.alerts.standing) == ["Tournament cup is on hold"]


@pytest.mark.parametrize("silent_for", [55, 70])
def test_a_silent_side_cannot_void_the_game_of_a_rival_that_takes_its_time(hall, silent_for):
    league_game(hall, lockstep=True)
    answer(hall, "", 3)
    answer(hall, "a", silent_for)
    while not hall.stored():
        answer(hall, "a", 0.1)
        hall.clock.advance(9)
    assert [one.counts for one in hall.stored()] == [True]


def test_two_bots_that_are_always_late_finish_their_game(hall):
    league_game(hall, lockstep=True)
    while not hall.stored():
        ticks = {team: hall.seat_of(team).unanswered for team in "ab"}
        hall.clock.advance(5)
        for team, tick in ticks.items():
            if tick and not hall.stored():
                hall.ask(hall.players[team], TickDone(tick.tick))
        assert hall.clock.seconds() < 600
    assert [one.counts for one in hall.stored()] == [True]


def test_two_bots_that_come_to_every_try_and_never_play_raise_an_alert_with_the_way_out(hall):
    league_game(hall, lockstep=True)
    for _ in range(2):
        hall.clock.advance(65)
        hall.come("a", "b", mode="league")
    alert = str(hall.alerts.standing)
    assert ("withdraw" in alert, f"correct {hall.stored()[0].id}" in alert) == (True, True)
    hall.order("withdraw", "a")
    assert (hall.view.champion, hall.alerts.standing) == ("b", {})


def test_by_turns_a_game_that_no_network_comes_back_to_counts_for_nothing(hall):
    match = tactics_game(hall)
    for seat in match.record.seats:
        match.note_reach(seat, False)
    hall.clock.advance(61)
    assert [(one.ending, one.excluded) for one in hall.stored()] == [("abandoned", "deserted")]


@pytest.mark.parametrize(("bot", "one_plays"), [(True, False), (True, True), (False, False)])
def test_by_turns_a_game_in_which_both_bots_let_their_turns_go_by_counts_for_nothing(hall, bot, one_plays):
    hall.begin("knockout", ["a", "b"], mode="tactics")
    hall.come("a", "b", mode="tactics", bot=bot)
    hall.clock.advance(15)
    first = hall.match_of("a").record.turns.order[0]
    if one_plays:
        vessel = hall.players[first].sink.of(StateChanged)[-1].you.vessels[0]
        hall.ask(hall.players[first], requests.Deploy(vessel.number, vessel.position))
    hall.clock.advance(130)
    assert [one.excluded for one in hall.stored()] == ["deserted"] * (bot and not one_plays)


@pytest.mark.parametrize("first_back", [0, 1])
def test_by_turns_an_outage_costs_no_clock_and_no_turn(hall, first_back):
    match = tactics_game(hall)
    order = match.record.turns.order
    hall.clock.advance(30)
    hall.drop("a", "b")
    hall.clock.advance(45)
    hall.come(order[first_back])
    hall.clock.advance(10)
    hall.come(*order)
    hall.clock.advance(2)
    assert (match.record.turns.number, seconds_used(match)) == (1, [32, 0])


def test_by_turns_the_first_one_back_cannot_pass_the_turn_to_have_its_rival_charged(hall):
    match = tactics_game(hall)
    first, second = match.record.turns.order
    hall.drop("a", "b")
    hall.come(first)
    for vessel in hall.players[first].sink.heard[-1].you.vessels:
        hall.ask(hall.players[first], requests.Deploy(vessel.number, vessel.position))
    hall.clock.advance(50)
    assert (match.record.turns.player, seconds_used(match)) == (second, [0, 0])
    hall.clock.advance(16)
    assert (match.record.turns.player, seconds_used(match)[1]) == (first, 60)


def test_by_turns_a_bot_that_keeps_dropping_holds_its_game_up_only_for_a_while(hall):
    match = tactics_game(hall)
    first, second = match.record.turns.order
    hall.drop(second)
    for _ in range(7):
        hall.drop(first)
        hall.clock.advance(1)
        hall.come(first)
        hall.clock.advance(9)
    assert seconds_used(match) == [10, 0]


@pytest.mark.parametrize(("dropped", "away_after"), [("ab", 20), ("", 70)])
def test_by_turns_a_restart_in_an_outage_costs_nothing(hall, tmp_path, dropped, away_after):
    tactics_game(hall)
    hall.drop(*dropped)
    hall.clock.advance(20 if dropped else 0)
    hall.stop()
    hall = Hall(tmp_path, start_time=100)
    hall.clock.advance(away_after)
    hall.come("a", "b")
    hall.clock.advance(3)
    assert seconds_used(hall.match_of("a")) == [3, 0]


@pytest.mark.parametrize("how", ["league", "silent", "tactics"])
def test_the_organiser_sees_an_outage_for_as_long_as_it_lasts(hall, how):
    tactics_game(hall) if how == "tactics" else league_game(hall, lockstep=how == "silent")
    match = hall.match_of("a")
    hall.drop(*([] if how == "silent" else "ab"))
    hall.clock.advance(15)
    assert (match.room.outage, list(hall.alerts.standing)) == (True, ["Tournament cup is on hold"])
    hall.come("a", "b")
    answer(hall, "ab", 2)
    assert (match.room.outage, hall.alerts.standing) == (False, {})


@pytest.mark.parametrize("mode", ["league", "tactics"])
def test_an_outage_that_nobody_comes_back_from_counts_for_nothing(hall, mode):
    tactics_game(hall) if mode == "tactics" else league_game(hall)
    hall.drop("a", "b")
    hall.clock.advance(61)
    assert [(one.ending, one.counts) for one in hall.stored()] == [("abandoned", False)]


def test_an_abort_in_an_outage_and_then_a_restart_forfeit_nobody(hall, tmp_path):
    league_game(hall)
    match = hall.match_of("a")
    hall.drop("a", "b")
    hall.referee.abort(match)
    hall.clock.advance(1)
    hall.stop()
    hall = Hall(tmp_path, start_time=100)
    hall.clock.advance(3 * NO_SHOW)
    assert ([one.ending for one in hall.stored()], hall.view.waiting) == (["aborted"], "outage")


@pytest.mark.parametrize("scans_after_it", [True, False])
def test_a_rerun_names_a_restart_that_came_before_the_difference(hall, tmp_path, marabunta, scans_after_it):  # noqa: F811
    def scan():
        hall.ask(hall.players["a"], TickDone(hall.seat_of("a").unanswered.tick, [Order(1, ScanRadar())]))

    hall.begin("knockout", ["a", "b"], mode="league")
    hall.players = {team: hall.login(team, bot=True, lockstep=True) for team in "ab"}
    hall.come("a", "b", mode="league")
    if not scans_after_it:
        scan()
    answer(hall, "ab", 1)
    tick = hall.match_of("a").record.world.ticks
    hall.stop()
    hall = Hall(tmp_path, start_time=100)
    hall.players = {team: hall.login(team, bot=True, lockstep=True, token=hall.seat_of(team).token) for team in "ab"}
    scan()
    answer(hall, "ab", 1)
    replay = hall.folder.replay(hall.lose("b"), "official")
    hall.clock.advance(11)  # The last tick waits out a's bank.
    said = marabunta("simulate", program(tmp_path / "idle"), "--rerun", replay, "--as", "a").out
    assert f"other commands at tick {tick * scans_after_it} " in said
    assert (f"The server restarted at tick {tick}," in said) == scans_after_it


def test_a_kit_bot_that_has_moved_on_plays_a_restored_game_with_a_new_instance(hall, tmp_path):
    started = []

    class Counted(Bot):
        def on_start(self):
            started.append(self)

    driver = MatchDriver(Counted, lambda answer: None)
    later = Hall(tmp_path / "later")
    league_game(later, lockstep=True)
    league_game(hall, lockstep=True)
    answer(hall, "ab", 1)
    hall.stop()
    hall = Hall(tmp_path, start_time=100)
    back = hall.login("a", bot=True, lockstep=True, token=hall.seat_of("a").token)
    for message in later.players["a"].sink.heard + back.sink.heard:
        driver.hear(message)
    assert len(started) == 2
