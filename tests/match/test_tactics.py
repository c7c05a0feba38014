"""What happens in a turn."""

import pytest

from marabunta.protocol.values import InvalidMessage
from marabunta.world.things import Resource
from tests.match.playfield import STURDY, Playfield, TurnField

EAST = {"direction": [1, 0]}
SCAN = {"vessel": 1, "command": {"type": "scan_radar"}}


@pytest.fixture
def game():
    return TurnField()


@pytest.fixture
def face_off(game):
    """The first player's operations, with the two flagships 10 cells apart."""
    game.play_until(game.first, "OPERATIONS")
    for player, x in ((game.first, 0), (game.second, 10)):
        game.place(player, 1, (x, 0))
        game.place(player, 2, (x, 20))
    return game


def test_each_request_belongs_to_a_player_and_a_phase(game):
    requests = {
        "DEPLOYMENT": ("turn.deploy", {"vessel": 1, "position": [0, 0]}),
        "REINFORCEMENT": ("turn.reinforce", {"vessel": 1, "kind": "hull", "amount": 1}),
        "OPERATIONS": ("turn.end", {}),
    }
    for phase in requests:
        game.play_until(game.first, phase)
        for its_phase, (kind, fields) in [*requests.items(), ("OPERATIONS", ("vessel.command", SCAN))]:
            assert game.refusal(game.second, kind, **fields) == "not_your_turn"
            if its_phase != phase:
                assert game.refusal(game.first, kind, **fields) == "wrong_phase"
    assert game.refusal(game.first, "vessel.command", vessel=1, command={"type": "move", **EAST}) == "wrong_phase"


@pytest.mark.parametrize(
    ("vessel", "position", "code"),
    [
        (2, [5, 1], "outside_zone"),
        (2, [3, 4], "occupied"),
        (2, [0, 0, 0], "invalid_position"),
        (1, [0, 0], "already_deployed"),
        (3, [0, 0], "unknown_vessel"),
        (0, [0, 0], "unknown_vessel"),
    ],
)
def test_refused_deployments(game, vessel, position, code):
    game.send(game.first, "turn.deploy", vessel=1, position=[3, 4])
    assert game.refusal(game.first, "turn.deploy", vessel=vessel, position=position) == code


def test_a_vessel_that_is_not_deployed_yet_makes_room(game):
    one, two = game.vessel(game.first, 1), game.vessel(game.first, 2)
    swapped = two.at, one.at
    position = game.play.battle.world.torus.offset(game.record.centres[game.first], two.at)
    game.send(game.first, "turn.deploy", vessel=1, position=position)
    assert (one.at, two.at) == swapped


@pytest.mark.parametrize(("vessels", "supplies"), [(1, 3), (3, 3), (5, 5)])
def test_one_supply_a_living_vessel_and_three_at_least(vessels, supplies):
    game = TurnField(fleet=[STURDY] * 5)
    game.play_until(game.second, "DEPLOYMENT")
    for number in range(vessels + 1, 6):
        game.hit(game.second, game.first, 999, number)
    assert game.play_until(game.first, "REINFORCEMENT").turn.supplies == supplies


def test_a_supply_is_15_energy_or_3_hull_and_the_excess_is_wasted(game):
    flagship = game.play_until(game.first, "REINFORCEMENT").vessel(game.first)
    game.hit(game.second, game.first, 4)
    for amount in (0, -1, 4):
        assert game.refusal(game.first, "turn.reinforce", vessel=1, kind="hull", amount=amount) == "invalid_amount"
    game.reinforce(1, kind="hull")
    assert flagship.hp == 60
    game.reinforce(1, kind="hull")
    game.reinforce(1)
    assert (flagship.hp, flagship.energy) == (61, 35)
    game.wait(59)
    assert flagship.energy == 35
    for _ in range(2):
        game.end_turn()
        game.play_until(game.first, "OPERATIONS")
    assert flagship.energy == 100


def test_the_computer_repairs_only_once_the_tanks_are_full(game):
    game.play_until(game.first, "REINFORCEMENT").hit(game.second, game.first, 30, number=2)
    one, two = game.vessel(game.first, 1), game.vessel(game.first, 2)
    one.energy, two.energy = 80, 95
    game.wait(60)
    assert (one.energy, two.energy, two.hp) == (95, 95, 37)


def test_a_torpedo_lands_at_once_and_a_vessel_attacks_once_a_turn(face_off):
    game = face_off
    game.command(game.first, 1, "fire_torpedo", **EAST)
    assert game.vessel(game.second).hp == 41
    laser = {"vessel": 1, "command": {"type": "fire_laser", **EAST}}
    assert game.refusal(game.first, "vessel.command", **laser) == "already_attacked"
    game.end_turn()
    game.play_until(game.first, "OPERATIONS").send(game.first, "vessel.command", **laser)
    assert game.vessel(game.second).hp == 21


@pytest.mark.parametrize("second_move", [(1, [0, 1]), (2, [15, 1])])
def test_one_bad_move_refuses_the_whole_end_of_turn(face_off, second_move):
    moves = [{"vessel": vessel, "direction": way} for vessel, way in ((1, [1, 0]), second_move)]
    assert face_off.refusal(face_off.first, "turn.end", moves=moves) == "invalid_move"


def test_a_malformed_direction_is_named_by_its_whole_path(face_off):
    with pytest.raises(InvalidMessage, match=r"^\$\.moves\[0\]\.direction: a move takes whole numbers"):
        face_off.end_turn(moves=[{"vessel": 1, "direction": [0.5, 0]}])
    with pytest.raises(InvalidMessage, match=r"^\$\.command\.direction: a weapon"):
        face_off.command(face_off.first, 1, "fire_laser", direction=[0, 0])


def test_closing_moves_cost_energy_and_collide_as_in_real_time(face_off):
    game = face_off
    game.end_turn(moves=[{"vessel": 1, "direction": [15, 0]}])
    flagship = game.vessel(game.first)
    assert (flagship.at, flagship.energy, flagship.hp, game.vessel(game.second).hp) == ((9, 0), 60, 46, 46)


def test_mines_arm_after_the_closing_moves_whatever_their_delay(face_off):
    game = face_off
    game.command(game.first, 1, "drop_mine", delay=0.1)
    game.wait(30)
    game.end_turn(moves=[{"vessel": 1, "direction": [0, 9]}])
    game.play_until(game.second, "OPERATIONS").end_turn(moves=[{"vessel": 1, "direction": [-12, 0]}])
    assert (game.vessel(game.first).hp, game.vessel(game.second).hp, game.vessel(game.second).at) == (61, 41, (0, 0))


def test_a_vessel_that_ends_its_turn_on_a_resource_takes_a_seconds_harvest(face_off):
    game, world = face_off, face_off.play.battle.world
    passed, reached = Resource(101, (1, 20), 500), Resource(102, (3, 20), 500)
    world.add_resource(passed)
    world.add_resource(reached)
    game.end_turn(moves=[{"vessel": 2, "direction": [3, 0]}])
    game.play_until(game.first, "REINFORCEMENT")
    assert (game.vessel(game.first, 2).energy, passed.energy, reached.energy) == (39, 500, 480)


def test_an_iem_freezes_for_one_turn_then_gives_one_turn_of_immunity(face_off):
    game, frozen = face_off, []
    for _ in range(4):
        game.play_until(game.first, "OPERATIONS").command(game.first, 1, "fire_iem", **EAST)
        game.play_until(game.second, "OPERATIONS")
        frozen.append(game.refusal(game.second, "turn.end", moves=[{"vessel": 1, "direction": [0, 0]}]))
    assert frozen == ["invalid_move", None, "invalid_move", None]


def test_the_last_kill_ends_the_round_at_once(face_off):
    game = face_off
    game.hit(game.first, game.second, 999, number=2)
    game.hit(game.first, game.second, 60)
    game.command(game.first, 1, "fire_torpedo", **EAST)
    assert game.record.state == "ROUND_ENDING"
    game.wait(3)
    assert (game.record.result.ending, game.record.result.winner) == ("elimination", game.first)
    assert game.clock.getDelayedCalls() == []


def test_a_player_who_blows_up_their_last_vessel_passes_the_turn():
    game = TurnField(("ada", "bob", "cy"), fleet=[STURDY])
    game.play_until(game.first, "OPERATIONS").command(game.first, 1, "autodestruction")
    assert game.stage == (game.second, "REINFORCEMENT")


def test_a_surrender_during_the_countdown_ends_the_match():
    game = Playfield("tactics", begun=False)
    game.surrender("ada")
    game.wait(6)
    assert (game.record.result.ending, game.record.result.winner) == ("surrender", "bob")
