from collections import Counter

from zope.interface.verify import verifyObject

from marabunta.rules.interfaces import IRules
from tests.match.playfield import STURDY, Playfield


def reveals(game, player, number=1):
    return [event for event in game.events(player, number) if event["type"] == "apocalypse"]


def test_a_battle_is_an_irules():
    assert verifyObject(IRules, Playfield("duel").play.battle)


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
