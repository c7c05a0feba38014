import msgspec
import pytest

from marabunta.match.engine import Match, Unsaved
from marabunta.match.record import MatchRecord
from marabunta.protocol.lockstep import Tick
from marabunta.protocol.notices import RoundStarted, VesselEvents
from tests.match.playfield import Playfield

SCAN = {"vessel": 1, "command": {"type": "scan_radar"}}


class Stepped(Playfield):
    """Ada is in lockstep, and Bob is a person."""

    def __init__(self, mode="duel", lockstep=("ada",), **settings):
        super().__init__(mode, lockstep=lockstep, **settings)

    def tick(self, player="ada"):
        return self.ears[player].of(Tick)[-1]

    def answer(self, *commands, player="ada"):
        self.send(player, "tick.done", tick=self.tick(player).tick, commands=commands)

    def step(self, *commands):
        self.answer(*commands)
        self.wait(0.1)
        return self.tick()

    def restart(self):
        record = msgspec.json.decode(msgspec.json.encode(self.match.saved()), type=MatchRecord)
        self.match.suspend()
        self.clock.advance(50)
        self.record, self.match = record, Match(record, self.clock, Unsaved())
        self.match.restore()


def move(number, *way):
    return {"vessel": number, "command": {"type": "move", "direction": way}}


def test_tick_zero_follows_the_start_and_ticks_replace_vessel_events():
    game = Stepped()
    assert [type(message) for message in game.ears["ada"].heard[-2:]] == [RoundStarted, Tick]
    tick = game.step(SCAN)
    assert (tick.tick, tick.bank_ms, [one.scanned for one in tick.vessels]) == (1, 10_000, [True, False])
    assert (tick.vessels[0].energy, game.ears["ada"].of(VesselEvents)) == (15.4, [])


def test_the_match_keeps_its_pace_however_soon_the_answers_come():
    game = Stepped()
    game.answer()
    game.wait(0.099)
    assert game.tick().tick == 0


def test_a_wait_comes_out_of_the_bank_of_whoever_is_late():
    game = Stepped(lockstep=("ada", "bob"))
    game.wait(0.35)
    game.answer(player="bob")
    game.wait(1)
    assert (game.tick().tick, game.match.view().left_ms > 179_900) == (0, True)
    game.answer()
    assert (game.tick().tick, game.tick().bank_ms, game.tick("bob").bank_ms) == (1, 8750, 9750)
    game.answer(player="bob")
    assert game.step().bank_ms == 8750


def test_with_an_empty_bank_a_bot_is_no_longer_waited_for_and_its_late_commands_cost_no_penalty():
    game = Stepped(bank_seconds=1)
    game.wait(2.1)
    assert (game.tick().tick, game.tick().bank_ms) == (11, 0)
    laser = {"vessel": 2, "command": {"type": "fire_laser", "direction": [0, 1]}}
    game.send("ada", "tick.done", tick=3, commands=[SCAN, laser])
    game.wait(0.1)
    tick = game.tick()
    assert (tick.vessels[0].scanned, tick.vessels[1].hp, tick.refused[0].code) == (True, 61, "low_energy")


def test_each_round_has_a_new_bank():
    game = Stepped(bank_seconds=1)
    game.wait(2)
    game.wipe_out("bob")
    game.wait(6.1)
    assert (game.tick().tick, game.tick().bank_ms) == (0, 1000)


def test_refused_commands_come_back_with_their_reasons():
    game = Stepped("league")
    tick = game.step(move(1, 0.5, 0), move(3, 1, 0), move(2, 0, 0), move(2, 0, 0), move(1, 99, 0))
    assert sorted((one.vessel, one.code) for one in tick.refused) == [
        (1, "invalid_command"),
        (1, "too_far"),
        (2, "too_early"),
        (3, "unknown_vessel"),
    ]
    assert tick.vessels[1].cooldowns == {"move": game.record.mode.rules.move_cooldown_seconds * 10 - 1}
    assert game.step().refused == []


def test_a_tick_is_answered_once_and_not_in_advance():
    game = Stepped()
    assert game.refusal("ada", "tick.done", tick=1) == "wrong_tick"
    game.answer()
    assert game.refusal("ada", "tick.done", tick=0, commands=[SCAN]) == "wrong_tick"


def test_a_vessel_takes_only_so_many_commands_a_tick():
    tick = Stepped().step(*[move(1, 0, 0)] * 40)
    assert [one.code for one in tick.refused] == ["too_many_commands"] * 7


def test_a_lost_vessel_is_reported_once():
    game = Stepped()
    tick = game.step({"vessel": 1, "command": {"type": "autodestruction"}})
    assert ([one.vessel for one in tick.vessels], [one.vessel for one in tick.lost]) == ([2], [1])
    assert game.step().lost == []


def test_a_pause_costs_nothing_and_keeps_an_answer():
    game = Stepped()
    game.wait(0.6)
    game.match.set_paused(True)
    game.wait(100)
    game.answer(SCAN)
    game.match.set_paused(False)
    game.wait(0.1)
    assert (game.tick().tick, game.tick().bank_ms, game.tick().vessels[0].scanned) == (1, 9500, True)


def test_pauses_do_not_change_how_many_ticks_a_round_has():
    def ticks(pauses):
        game = Stepped(lockstep=(), round_seconds=2)
        for _ in range(pauses):
            game.wait(0.07)
            game.match.set_paused(True)
            game.match.set_paused(False)
        game.wait(3)
        return game.record.world.ticks

    assert ticks(0) == ticks(9) == 19


def test_a_bot_that_drops_is_not_waited_for_and_gets_the_open_tick_when_it_is_back():
    game = Stepped()
    game.wait(0.3)
    game.drop("ada")
    game.wait(1.05)
    game.come_back("ada")
    assert (game.tick().tick, game.tick().bank_ms) == (11, 9800)
    assert game.step().bank_ms == 9800


@pytest.mark.parametrize("answered", [False, True])
def test_a_restart_loses_no_tick_and_no_answer(answered):
    game = Stepped()
    before = game.step(SCAN)
    if answered:
        game.answer(move(2, 1, 0))
    game.ears["ada"].heard.clear()
    game.restart()
    game.come_back("ada")
    game.wait(5)
    if not answered:
        assert msgspec.json.encode(game.tick()) == msgspec.json.encode(before)
        game.answer(move(2, 1, 0))
    game.come_back("bob")
    game.wait(0.1)
    tick = game.tick()
    assert (tick.tick, tick.bank_ms, tick.vessels[1].position[0] - before.vessels[1].position[0]) == (2, 10_000, 1)


def test_in_the_arena_nobody_is_waited_for_and_a_scan_is_told_from_where_the_vessel_is():
    game = Stepped("arena")
    for player, number, cell in (("ada", 1, (0, 0)), ("ada", 2, (25, 25)), ("bob", 1, (5, 0)), ("bob", 2, (25, 20))):
        game.place(player, number, cell)
    assert game.step(SCAN, move(1, 0, 2)).vessels[0].events[-1].position == (5, -2)
    game.wait(1)
    assert (game.tick().tick, game.tick().bank_ms) == (11, 10_000)


def test_a_pilots_reply_follows_the_scan_before_it():
    game, seen = Stepped(lockstep=()), []
    game.command("ada", 1, "scan_radar")
    game.match.after_commands(game.record.seat("ada"), 1, lambda: seen.append(game.vessel("ada").energy))
    assert seen == []
    game.wait(0.1)
    assert seen == [15.4]
