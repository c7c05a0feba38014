"""The clock rules, at their real durations. Numbered tests follow the cases in docs/tactics.md."""

import pytest

from marabunta.protocol.notices import TurnChanged
from marabunta.protocol.values import Refusal
from tests.match.playfield import TurnField

THREE = ("ada", "bob", "cy")
MISS = {"direction": [1, 0]}


@pytest.fixture
def game():
    return TurnField()


def energies(game, player):
    return [vessel.energy for vessel in game.play.living(player)]


def test_1_and_2_each_player_has_30_minutes_that_run_on_their_turn_and_the_match_has_no_clock(game):
    assert (game.cause, game.turn.clocks_ms) == ("started", {"ada": 1_800_000, "bob": 1_800_000})
    game.wait(12.345)
    assert (game.clock_of(game.first), game.clock_of(game.second)) == (1787.655, 1800)
    assert game.timeline.left("phase") is None


def test_3_the_idle_timer_restarts_at_the_last_supply_and_at_each_attack_that_fires(game):
    game.play_until(game.first, "REINFORCEMENT").wait(20)
    game.reinforce(2)
    assert game.turn.idle_left_ms == 40_000
    game.reinforce(1)
    assert game.turn.idle_left_ms == 60_000
    for number in (1, 2):
        game.wait(59)
        game.command(game.first, number, "fire_torpedo", **MISS)
        assert (game.cause, game.turn.idle_left_ms) == ("acted", 60_000)


def test_3_a_scan_a_mine_a_broadcast_or_an_attack_that_does_not_fire_leaves_the_idle_timer_running(game):
    game.play_until(game.first, "OPERATIONS").command(game.first, 1, "fire_torpedo", **MISS)
    game.wait(50)
    game.command(game.first, 1, "scan_radar")
    game.command(game.first, 1, "drop_mine")
    game.command(game.first, 1, "broadcast", message="still here")
    game.command(game.first, 2, "fire_laser", **MISS)
    assert game.events(game.first, 2)[-1] == {"type": "low_energy"}
    again = {"vessel": 1, "command": {"type": "autodestruction"}}
    assert game.refusal(game.first, "vessel.command", **again) == "already_attacked"
    assert game.idle_left == 10


def test_4_1_a_a_player_deploys_every_vessel_in_time(game):
    game.wait(59.999)
    game.deploy()
    assert (game.stage, game.cause) == ((game.second, "DEPLOYMENT"), "acted")
    assert (game.clock_of(game.first), game.idle_left) == (1740.001, 60)


def test_4_1_b_the_computer_deploys_the_rest(game):
    game.wait(30)
    game.send(game.first, "turn.deploy", vessel=2, position=[3, 4])
    game.wait(29.999)
    assert game.stage == (game.first, "DEPLOYMENT")
    game.wait(0.001)
    assert (game.stage, game.cause, game.clock_of(game.first)) == ((game.second, "DEPLOYMENT"), "idle", 1740)
    torus, centre = game.play.battle.world.torus, game.record.centres[game.first]
    assert torus.offset(centre, game.vessel(game.first, 2).at) == (3, 4)
    assert torus.distance(centre, game.vessel(game.first, 1).at) <= 5


def test_4_1_c_the_computer_deploys_everything(game):
    game.wait(60)
    assert (game.stage, game.cause, game.clock_of(game.first)) == ((game.second, "DEPLOYMENT"), "idle", 1740)
    torus, centre = game.play.battle.world.torus, game.record.centres[game.first]
    assert [torus.distance(centre, vessel.at) <= 5 for vessel in game.play.living(game.first)] == [True, True]
    game.deploy()
    assert game.stage == (game.first, "REINFORCEMENT")


def test_4_2_a_a_player_places_every_supply_in_time(game):
    game.play_until(game.first, "REINFORCEMENT").wait(59.999)
    game.reinforce()
    assert (game.stage, game.idle_left, energies(game, game.first)) == ((game.first, "OPERATIONS"), 60, [65, 20])


def test_4_2_b_the_computer_places_the_rest_and_there_are_no_operations(game):
    game.play_until(game.first, "REINFORCEMENT").wait(30)
    game.reinforce(2)
    game.wait(30)
    assert (game.stage, game.cause) == ((game.second, "REINFORCEMENT"), "idle")
    assert (energies(game, game.first), game.clock_of(game.first)) == ([50, 35], 1740)


def test_4_2_c_the_computer_places_everything_and_there_are_no_operations(game):
    game.play_until(game.first, "REINFORCEMENT").wait(60)
    assert (game.stage, game.cause) == ((game.second, "REINFORCEMENT"), "idle")
    assert (energies(game, game.first), game.clock_of(game.first)) == ([50, 35], 1740)


def test_4_3_a_idle_operations_pass_the_turn(game):
    game.play_until(game.first, "OPERATIONS").wait(59.999)
    assert game.stage == (game.first, "OPERATIONS")
    game.wait(0.001)
    assert (game.stage, game.cause, game.clock_of(game.first)) == ((game.second, "REINFORCEMENT"), "idle", 1740)


def test_4_3_b_an_attack_or_the_closing_move_starts_a_new_minute(game):
    game.play_until(game.first, "OPERATIONS").wait(59)
    game.command(game.first, 1, "fire_torpedo", **MISS)
    game.wait(59)
    game.end_turn(moves=[{"vessel": 1, "direction": [1, 0]}])
    assert (game.stage, game.cause) == ((game.second, "REINFORCEMENT"), "acted")
    assert (game.clock_of(game.first), game.idle_left) == (1682, 60)


@pytest.mark.parametrize("go", [TurnField.drop, TurnField.leave])
def test_5_1_the_computer_reinforces_for_an_absent_player_who_pays_60_seconds_a_turn(game, go):
    go(game.play_until(game.first, "OPERATIONS"), game.second)
    for left, supplied in ((1740, [50, 35]), (1680, [65, 65])):
        game.end_turn()
        game.wait(4.999)
        assert (game.turn.player, game.clock_of(game.second)) == (game.second, left + 60)
        game.wait(0.001)
        assert (game.stage, game.cause, game.clock_of(game.second)) == ((game.first, "REINFORCEMENT"), "offline", left)
        assert (energies(game, game.second), game.vessel(game.second).tally.shots) == (supplied, 0)
        game.reinforce()
    game.come_back(game.second)
    game.end_turn()
    game.wait(59)
    assert (game.turn.player, game.clock_of(game.second)) == (game.second, 1621)


def test_5_1_a_return_before_the_takeover_costs_nothing(game):
    game.drop(game.second)
    game.deploy()
    game.wait(4.9)
    game.come_back(game.second)
    assert (game.stage, game.cause) == ((game.second, "DEPLOYMENT"), "resumed")
    assert (game.clock_of(game.second), game.idle_left) == (1800, 60)


def test_5_1_a_drop_during_ones_own_turn_is_left_to_the_idle_timer(game):
    game.wait(10)
    game.drop(game.first)
    game.wait(20)
    game.come_back(game.first)
    assert game.idle_left == 30
    game.drop(game.first)
    game.wait(30)
    assert (game.cause, game.clock_of(game.first)) == ("idle", 1740)


def test_5_1_nobody_returns_to_a_spent_clock_and_the_computer_goes_on_reinforcing(game):
    game.play_until(game.first, "OPERATIONS").drop(game.second)
    for turn in range(1, 32):
        game.vessel(game.second).energy = 0
        game.end_turn()
        game.wait(5)
        assert game.clock_of(game.second) == max(1800 - 60 * turn, 0)
        assert game.vessel(game.second).energy > 0
        game.reinforce()
    with pytest.raises(Refusal) as refused:
        game.come_back(game.second)
    assert refused.value.code == "clock_spent"


def test_5_2_an_idle_player_pays_only_the_time_that_went_by(game):
    game.play_until(game.first, "REINFORCEMENT").wait(7)
    game.reinforce()
    game.wait(60)
    assert (game.cause, game.turn.clocks_ms[game.first]) == ("idle", 1_733_000)


def test_6_reaching_zero_during_operations_passes_the_turn(game):
    game.spend_clock(game.first, down_to=10).reinforce()
    game.wait(10)
    assert (game.stage, game.cause, game.clock_of(game.first)) == ((game.second, "REINFORCEMENT"), "clock_spent", 0)


def test_6_a_connected_player_at_zero_still_reinforces_under_the_idle_timer_but_has_no_operations(game):
    game.spend_clock(game.first, down_to=10).wait(10)
    assert (game.stage, game.cause, game.clock_of(game.first)) == ((game.first, "REINFORCEMENT"), "clock_spent", 0)
    game.reinforce()
    assert (game.stage, game.cause) == ((game.second, "REINFORCEMENT"), "clock_spent")

    game.play_until(game.first, "REINFORCEMENT").vessel(game.first).energy = 0
    game.wait(60)
    assert (game.turn.player, game.cause, game.clock_of(game.first)) == (game.second, "idle", 0)
    assert game.vessel(game.first).energy == 45


def test_7_the_match_ends_when_the_last_connected_player_runs_out_of_time(game):
    game.spend_clock(game.first, down_to=10).drop(game.second)
    game.wait(9.999)
    assert game.record.state == "ROUND_ONGOING"
    game.wait(0.001)
    assert (game.record.state, game.cause, game.clock_of(game.second)) == ("ROUND_ENDING", "clock_spent", 1800)
    game.wait(3)
    assert (game.record.result.ending, game.record.result.winner) == ("time", game.first)


def test_7_two_silent_players_have_an_hour_between_them_and_then_damage_decides(game):
    game.hit(game.second, game.first, 40)
    game.wait(3599.999)
    assert game.record.state == "ROUND_ONGOING"
    game.wait(3.001)
    assert (game.record.result.ending, game.record.result.winner) == ("time", game.second)


def test_7_a_house_bots_clock_does_not_keep_the_match_going():
    game = TurnField(("ada", "house"))
    game.spend_clock("ada", down_to=10).wait(13)
    assert game.record.result.ending == "time"


@pytest.mark.parametrize("returns", [False, True])
def test_7_if_the_last_player_with_time_drops_the_match_waits_a_minute_for_them(game, returns):
    game.spend_clock(game.first, down_to=10).wait(10)
    game.drop(game.second)
    number = game.turn.number
    game.wait(59.999)
    assert (game.turn.number > number, game.record.result) == (True, None)
    if returns:
        game.come_back(game.second)
    game.wait(0.001)
    result = game.record.result
    assert (result and (result.ending, result.winner)) == (None if returns else ("abandoned", game.first))


def test_time_is_up_once_everyone_has_had_the_most_turns(game):
    game.play_until(game.first, "REINFORCEMENT")
    for _ in range(2 * 200):
        assert game.record.state == "ROUND_ONGOING"
        game.reinforce()
        game.end_turn()
    assert game.record.rounds[-1].ending == "time"


def test_an_action_that_comes_with_its_timeout_is_too_late_and_the_supplies_count_once(game):
    game.play_until(game.first, "REINFORCEMENT")
    refusals = []

    def late():
        with pytest.raises(Refusal) as refused:
            game.send(game.first, "turn.reinforce", vessel=1, kind="energy", amount=3)
        refusals.append(refused.value.code)

    game.clock.callLater(60 - 1e-5, late)  # The same millisecond, ahead of the match's own alarm.
    game.wait(60)
    assert (refusals, sum(energies(game, game.first)), game.turn.number) == (["not_your_turn"], 85, 4)


def test_the_first_player_is_drawn_by_lot():
    assert {TurnField(THREE, drawn_seed=seed).first for seed in range(20)} == set(THREE)


def test_a_player_who_surrenders_passes_the_turn_and_gets_no_other():
    game = TurnField(THREE)
    game.surrender(game.first)
    game.play_until(game.third, "OPERATIONS").end_turn()
    players = [notice.turn.player for notice in game.spectator.of(TurnChanged)]
    assert (players.count(game.first), game.turn.player) == (1, game.second)


def test_a_beaten_player_may_watch_house_bots_finish():
    game = TurnField(("ada", "house1", "house2"))
    game.play_until("house1", "OPERATIONS").wipe_out("ada")
    game.wait(600)
    assert game.record.state == "ROUND_ONGOING"


def test_a_pause_costs_nobody_any_time(game):
    game.wait(10)
    game.match.together(game.match.set_paused, True)
    game.wait(5000)
    game.match.together(game.match.set_paused, False)
    assert (game.cause, game.clock_of(game.first), game.idle_left) == ("resumed", 1790, 50)
