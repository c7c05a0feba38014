import pytest

from marabunta.protocol.notices import ObjectiveChanged, StateChanged
from tests.match.playfield import Playfield, TurnField


def enter(game, player, number, beacon, off_centre=0):
    at = game.record.world.beacons[beacon].at
    game.place(player, number, game.play.battle.world.torus.shift(at, (off_centre, *(0,) * (len(at) - 1))))


@pytest.mark.parametrize("size", [(120, 120), (60, 60, 60), (40, 40, 40, 40)])
def test_a_team_scores_while_it_alone_is_in_a_beacon(size):
    game = Playfield("league", size=size)
    enter(game, "ada", 1, 0, off_centre=6)
    enter(game, "ada", 2, 0)
    enter(game, "bob", 1, 1, off_centre=7)
    game.wait(1)
    assert game.record.points == {"ada": 10, "bob": 0}
    enter(game, "bob", 1, 0, off_centre=1)
    game.wait(1)
    told = game.spectator.of(ObjectiveChanged)[-1]
    assert (told.points, told.holders[0], told.contested[0]) == ({"ada": 10, "bob": 0}, None, True)
    game.hit("ada", "bob", 999)
    game.wait(0.1)
    assert game.record.points == {"ada": 11, "bob": 0}


def test_each_player_sees_the_beacons_from_their_own_spawn_centre():
    game = Playfield("league")
    seen = [{beacon.at for beacon in ear.of(StateChanged)[-1].you.beacons} for ear in game.ears.values()]
    assert seen[0] == seen[1]
    assert len(seen[0]) == 6


def test_the_round_ends_at_the_target():
    game = Playfield("league", target_points=25)
    enter(game, "bob", 1, 0)
    game.hit("ada", "bob", 50)
    game.wait(10)
    result = game.record.result
    assert (result.ending, result.winner, result.rounds[0].ms) == ("points", "bob", 2500)
    assert result.rounds[0].points == {"ada": 0, "bob": 25}


def test_at_time_up_points_count_before_damage():
    game = Playfield("league", round_seconds=2)
    enter(game, "bob", 1, 0)
    game.hit("ada", "bob", 50)
    game.wait(10)
    assert (game.record.result.ending, game.record.result.winner) == ("time", "bob")


def test_elimination_beats_points():
    game = Playfield("league")
    enter(game, "bob", 1, 0)
    game.wait(5)
    game.wipe_out("bob")
    game.wait(5)
    assert (game.record.result.ending, game.record.result.winner) == ("elimination", "ada")


def test_a_fixed_seed_fixes_the_map_and_the_bots_seeds_and_is_not_rated():
    def opening(drawn, players, **settings):
        game = Playfield("league", players, drawn_seed=drawn, **settings)
        game.match.cut_short("aborted")
        seeds = [ear.of(StateChanged)[-1].you.seed for ear in game.ears.values()]
        return game.record.world.beacons, seeds, game.record.result.rated

    fixed = opening(1, ("ada", "bob"), seed=5)
    assert fixed == opening(2, ("cy", "dee"), seed=5)
    assert (fixed[2], len({*fixed[1], 5})) == (False, 3)
    assert opening(1, ("ada", "bob"))[2]


def test_by_turns_a_beacon_scores_only_if_it_is_still_held_when_the_turn_comes_round():
    game = TurnField(seats=2, target_points=1)
    game.play_until(game.first, "OPERATIONS")
    enter(game, game.first, 1, 0)
    game.play_until(game.second, "OPERATIONS")
    assert sum(game.record.points.values()) == 0
    game.play_until(game.first, "OPERATIONS")
    assert (game.record.points[game.first], game.record.rounds) == (1, [])
    game.end_turn()
    assert game.record.rounds[0].winner == game.first


@pytest.mark.parametrize("points", [[0, 1], [0, 0, 0]])
def test_by_turns_the_second_of_two_has_a_head_start(points):
    record = TurnField(("ada", "bob", "cy")[: len(points)], seats=len(points)).record
    assert [record.points[name] for name in record.turns.order] == points
