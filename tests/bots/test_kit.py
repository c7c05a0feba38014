import math
import subprocess
import sys
from random import Random

import pytest

from marabunta import bots
from marabunta.protocol.events import Damage
from tests.bots.bridge import Bridge


def public(thing):
    return " ".join(name for name in dir(thing) if not name.startswith("_"))


def test_the_public_face():
    game = Bridge()
    game.scan()
    assert bots.__all__ == ["Beacon", "Bot", "Chart", "Contact", "Session", "Vessel"]
    assert public(game.bot) == (
        "beacons by_turns chart draw_label draw_line draw_mark fleet fleet_for heard hulls log losses now on_deploy "
        "on_event on_reinforce on_start on_tick points random rules target_points team vessels"
    )
    assert public(game.one) == (
        "aim broadcast can_afford cooldown cost destination distance drop_mine energy fire_iem fire_laser "
        "fire_torpedo frozen has_attacked hp in_range is_in max_hp mines move move_range move_toward name "
        "nearest_enemy number order path_is_clear "
        "position radar_range ranges scan scanned_at self_destruct shot_is_clear since_scan stats"
    )
    assert public(game.chart) == (
        "age asteroids cell_of contacts covers enemies heard heard_by mines note_allies note_move note_scan now "
        "own_mines resources torpedoes torus"
    )
    assert public(game.chart.contacts[0]) == "friendly last_move moved_at name position seen_at watcher"
    assert public(bots.Session(bots.Bot, print)) == (
        "captain give_up hear login match name on_free play_again quick_match seated token"
    )


def test_a_bots_author_loads_no_twisted():
    code = "import sys, marabunta.bots; print([name for name in sys.modules if name.startswith('twisted')])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_energy_and_position_follow_the_servers_through_random_play_with_no_penalty():
    game, random = Bridge(enemies=((20, 20), (30, 30))), Random(1)
    game.hit("bob", "ada", 999, number=2)
    truth, sent = game.vessel("ada"), 0
    for _ in range(600):
        way = random.randint(-16, 16), 0
        orders = [game.one.scan, lambda way=way: game.one.move(way), lambda: game.one.fire_laser((0, 1))]
        sent += random.choice(orders)()
        game.tick(random.randint(1, 3))
        assert game.one.energy == pytest.approx(truth.energy, abs=0.02)
        assert game.one.position == truth.at
    assert (game.penalties, sent > 100, game.bot.vessels) == ([], True, [game.one])


def test_a_frozen_vessel_sends_nothing_until_it_thaws():
    game = Bridge()
    game.command("bob", 1, "fire_iem", direction=[-1, 0])
    game.tick(49)
    assert (game.one.frozen, game.one.scan(), game.one.self_destruct()) == (True, False, False)
    game.tick()
    assert (game.one.scan(), game.penalties) == (True, [])


def test_a_scan_fills_the_chart_for_the_whole_fleet_and_leaves_out_our_own():
    game = Bridge(asteroids=[(57, 2), (25, 0)])
    game.command("bob", 1, "drop_mine")
    game.scan()
    game.tick(5)
    assert (game.chart.asteroids, game.chart.mines) == ({(57, 2)}, {(10, 0)})
    assert [contact.position for contact in game.chart.enemies()] == [(10, 0)]
    assert (game.one.aim((57, 2)), game.two.aim(game.two.nearest_enemy())) == ((-3, 2), (10, -8))
    assert (game.chart.age((19, 0)), game.chart.age((20, 0))) == (pytest.approx(0.5), math.inf)


def test_a_contact_gets_its_name_from_two_scans_and_is_then_followed_for_free():
    game = Bridge()
    game.scan()
    game.command("bob", 1, "move", direction=[-2, 3])
    game.tick()
    game.scan()
    game.command("bob", 1, "move", direction=[1, 1])  # Both our vessels hear it.
    game.tick()
    (contact,) = game.chart.contacts
    assert (contact.name, contact.position, contact.last_move) == ("bob:1", (9, 4), (1, 1))


def test_a_contact_that_a_scan_no_longer_finds_is_forgotten():
    game = Bridge()
    game.scan()
    game.hit("ada", "bob", 999)
    game.scan()
    assert (game.one.nearest_enemy(), game.chart.resources) == (None, {(10, 0)})


@pytest.mark.parametrize(
    ("enemy", "weapon", "clear"),
    [
        ((0, 44), "torpedo", True),
        ((0, 43), "torpedo", False),
        ((0, 50), "laser", True),
        ((0, 49), "laser", False),
        ((10, 0), "torpedo", False),
        ((10, 0), "iem", True),
        ((10, 4), "torpedo", True),
    ],
)
def test_a_shot_is_clear_exactly_when_it_lands(enemy, weapon, clear):
    game = Bridge(enemies=(enemy, (30, 30)), asteroids=[(5, 0)])
    game.scan()
    assert game.one.shot_is_clear(enemy, weapon) is clear
    getattr(game.one, f"fire_{weapon}")(game.one.aim(enemy))
    game.tick(8)
    assert bool(game.vessel("bob").tally.damage_taken or game.vessel("bob").frozen) is clear


def test_a_friend_blocks_a_shot_and_an_iem_even_beyond_the_target():
    one = Bridge().one
    assert [one.shot_is_clear((0, 12)), one.shot_is_clear((0, 4)), one.shot_is_clear((0, 4), "iem")] == [0, 1, 0]


def test_a_path_is_clear_only_through_scanned_empty_cells():
    game = Bridge(asteroids=[(55, 0)])
    assert not game.one.path_is_clear((3, 3))
    game.scan()
    ways = {(3, 3): 1, (-4, 0): 1, (-5, 0): 0, (12, 0): 0, (0, 9): 0, (0, -15): 1, (0, -16): 0, (10, -10): 0}
    assert {way: game.one.path_is_clear(way) for way in ways} == ways


def test_move_toward_goes_round_an_asteroid():
    game = Bridge(enemies=((12, 0), (30, 30)), asteroids=[(6, 0)])
    game.scan()
    assert game.one.move_toward(game.one.nearest_enemy(), stop_at=3)
    game.tick()
    assert (game.one.hp, game.one.distance((12, 0)) < 4) == (61, True)


def test_move_toward_gives_up_at_the_edge_of_the_chart():
    game = Bridge()
    game.scan()
    for _ in range(20):
        moved = game.one.move_toward((35, 0))
        game.tick()
    assert (moved, game.one.position) == (False, (41, 0))


def test_events_come_after_the_state_accounts_for_them():
    game = Bridge()
    game.hit("bob", "ada", 5)
    game.tick()
    assert (game.bot.heard, game.one.hp) == ([Damage(56)], 56)


def test_a_move_does_not_end_where_a_friend_has_yet_to_pass():
    game = Bridge()
    game.scan()
    assert game.two.path_is_clear((-2, -6))
    assert game.one.move((-4, 4))
    assert (game.two.path_is_clear((-2, -6)), game.two.path_is_clear((-4, -7))) == (False, True)


def test_a_move_does_not_end_ahead_of_the_fleets_own_torpedo():
    game = Bridge(enemies=((10, 0), (30, 30)))
    game.scan()
    assert game.one.fire_torpedo((-1, 0))
    assert (game.one.path_is_clear((-6, 0)), game.two.path_is_clear((-6, -8))) == (False, False)
    assert game.one.path_is_clear((-6, 1))
    game.tick(5)
    assert game.one.path_is_clear((-6, 0))
    assert game.one.shot_is_clear((10, 0))
    assert game.one.move((5, 0))
    assert not game.one.shot_is_clear((10, 0))
