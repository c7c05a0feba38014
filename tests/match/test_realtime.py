from collections import Counter

import pytest
from twisted.internet.defer import Deferred

from marabunta.match.engine import Match
from marabunta.protocol.feed import MineGone
from marabunta.protocol.notices import AlliesChanged, SpectateFrame
from marabunta.protocol.values import Refusal
from marabunta.world.things import Mine
from tests.match.playfield import STURDY, Playfield


def reveals(game, player, number=1):
    return [event for event in game.events(player, number) if event["type"] == "apocalypse"]


def test_the_apocalypse_gives_every_other_living_vessels_offset_at_each_interval():
    game = Playfield("blitz")
    for player, number, cell in (("ada", 1, (0, 0)), ("ada", 2, (1, 2)), ("bob", 1, (40, 29))):
        game.place(player, number, cell)
    game.hit("ada", "bob", 999, number=2)
    game.wait(29.999)
    assert reveals(game, "ada") == []
    game.wait(0.001)
    assert reveals(game, "ada") == [
        {"type": "apocalypse", "vessel": "ada:2", "position": [1, 2]},
        {"type": "apocalypse", "vessel": "bob:1", "position": [-20, 29]},
    ]
    game.wait(9.999)
    assert (len(reveals(game, "ada")), reveals(game, "bob", 2)) == (4, [])


def test_a_crowd_hears_the_apocalypse_over_several_ticks_and_keeps_its_rhythm():
    teams = [f"team{number}" for number in range(14)]
    game = Playfield("arena", teams, fleet=[STURDY] * 5, apocalypse_seconds=1)
    game.wait(1)
    assert [len(reveals(game, team)) for team in (teams[0], teams[-1])] == [69, 0]
    game.wait(4.999)
    assert Counter(len(reveals(game, team, 5)) for team in teams) == {69: 14}
    game.wait(0.001)
    assert len(reveals(game, teams[0])) == 138


def test_the_arena_has_no_apocalypse_and_no_time_limit():
    game = Playfield("arena")
    game.wait(700)
    assert (game.events("ada"), game.record.state) == ([], "ROUND_ONGOING")


def test_a_new_round_restores_the_map_and_the_vessels_and_clears_timers():
    game = Playfield("duel", max_asteroids=36, max_resources=3, start_energy=100)

    def world():
        state = game.record.world
        vessels = [(one.at, one.heading, one.hp, one.energy, one.frozen) for one in state.vessels]
        return vessels, state.asteroids, [(one.at, one.energy) for one in state.resources.values()], dict(state.mines)

    before = world()
    game.command("ada", 1, "drop_mine", delay=7)
    game.command("ada", 1, "fire_laser", direction=[0, 1])
    game.wipe_out("bob")
    game.wait(20)
    assert (game.record.round_number, world()) == (2, before)


def test_turn_requests_are_refused():
    assert Playfield("duel").refusal("ada", "turn.end") == "wrong_state"


def test_a_deadline_between_two_ticks_fires_on_time():
    game = Playfield("arena", freeze_seconds=0.25)
    game.place("ada", 1, (0, 0))
    game.place("bob", 1, (1, 0))
    game.command("ada", 1, "fire_iem", direction=[1, 0])
    game.clock.advance(0.249)  # Only the match's own timers may wake it.
    assert game.vessel("bob").frozen
    game.clock.advance(0.002)
    assert not game.vessel("bob").frozen


def test_match_time_stands_still_during_a_save(monkeypatch):
    game, save = Playfield("duel"), Deferred()
    monkeypatch.setattr(game.match._saver, "checkpoint", lambda match: save)
    game.wipe_out("bob")
    game.wait(60)
    assert (game.record.state, game.match.view().left_ms) == ("ROUND_ENDING", 3000)
    save.callback(None)
    game.wait(3)
    assert game.record.round_number == 2


def mined(count):
    game = Playfield("arena", size=(2000, 50))
    for player, cell in (("ada", (0, 0)), ("bob", (count, 3))):
        game.place(player, 1, cell)
        game.place(player, 2, (cell[0], 25))
    world = game.play.battle.world
    for x in range(1, count + 1):
        world.add_mine(Mine(world.new_id(), 0, (x, 0), armed=True))
    game.command("ada", 1, "autodestruction")
    return game


def test_a_long_chain_of_mines_goes_off_in_slices_and_commands_wait_for_its_end():
    game, order = mined(1000), []
    game.command("bob", 1, "scan_radar")
    game.match.after_commands(game.record.seat("bob"), 2, lambda: order.append("no command waits"))
    game.command("bob", 2, "scan_radar")
    game.match.after_commands(game.record.seat("bob"), 2, lambda: order.append(len(game.record.world.mines)))
    assert len(game.record.world.mines) > 900
    game.clock.advance(0)
    frames = game.spectator.of(SpectateFrame)
    gone = [sum(isinstance(change, MineGone) for change in frame.changes) for frame in frames]
    assert (sum(gone), max(gone), {frame.ms for frame in frames}) == (1000, 100, {0})
    assert (order, game.vessel("bob").hp, game.vessel("bob", 2).energy) == (["no command waits", 0], 0, 95)


@pytest.mark.parametrize("look", [Match.saved, lambda match: match.set_paused(True)])
def test_nothing_is_saved_in_the_middle_of_a_chain(look):
    game = mined(300)
    look(game.match)
    assert (game.record.world.mines, game.vessel("bob").hp) == ({}, 0)


def test_a_careful_command_is_refused_where_another_is_penalised():
    game = Playfield("arena", start_energy=0)
    with pytest.raises(Refusal, match="too little energy"):
        game.send("ada", "vessel.command", vessel=1, command={"type": "scan_radar"}, careful=True)
    assert game.vessel("ada").hp == 61
    game.command("ada", 1, "scan_radar")
    assert game.vessel("ada").hp == 60


def test_after_a_stall_a_vessel_is_excused_until_it_is_full_again():
    game = Playfield("arena", start_energy=0)
    game.match.excuse(3)
    game.wait(10)
    with pytest.raises(Refusal, match="too little energy"):
        game.command("ada", 1, "fire_laser", direction=[0, 1])
    game.wait(15.1)
    for _ in range(3):
        game.command("ada", 1, "broadcast", message="")
    assert game.vessel("ada").hp == 60


def test_a_player_is_told_where_allies_are_and_nothing_of_rivals():
    game = Playfield("duo", ("ada", "bob", "cy", "dee"))
    game.command("cy", 1, "move", direction=[0, 0])
    game.wait(0.1)
    (told,) = game.ears["ada"].of(AlliesChanged)
    assert [ally.name for ally in told.allies] == ["cy:1", "cy:2"]
    assert game.ears["bob"].of(AlliesChanged) == []
