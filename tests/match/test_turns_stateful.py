"""Random play, silence, drops and returns."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from marabunta.protocol.notices import MatchEnded, TurnChanged
from marabunta.protocol.values import Refusal
from tests.match.playfield import TurnField

NAMES = ("ada", "bob", "cy", "house")
players = st.integers(0, 3)
directions = st.tuples(st.integers(-9, 9), st.integers(-9, 9)).filter(any)
weapons = st.sampled_from(["fire_torpedo", "fire_laser", "fire_iem"])
commands = st.one_of(
    st.builds(dict, type=weapons, direction=directions),
    st.builds(dict, type=st.sampled_from(["scan_radar", "drop_mine", "autodestruction"])),
)
while_ongoing = precondition(lambda self: self.ongoing)


class Turns(RuleBasedStateMachine):
    game = None

    @initialize(seats=st.integers(2, 4), seed=st.integers(0, 99), seconds=st.sampled_from([70, 200, 1800]))
    def start(self, seats, seed, seconds):
        self.game = TurnField(NAMES[:seats], drawn_seed=seed, personal_seconds=seconds, size=(12, 12), max_turns=12)
        self.names = NAMES[:seats]
        self.clocks = self.read_clocks()

    @property
    def ongoing(self):
        return self.game.record.state == "ROUND_ONGOING"

    def read_clocks(self):
        return {name: self.game.clock_of(name) for name in self.names}

    def next_request(self, direction=(1, 0)):
        """One that moves the turn on."""
        turns = self.game.record.turns
        living = self.game.play.living(turns.player)
        if turns.phase == "DEPLOYMENT":
            number = next(vessel.number for vessel in living if vessel.id not in turns.acted)
            return "turn.deploy", {"vessel": number, "position": [part // 3 for part in direction]}
        if turns.phase == "REINFORCEMENT":
            return "turn.reinforce", {"vessel": living[0].number, "kind": "energy", "amount": turns.supplies}
        return "turn.end", {"moves": [{"vessel": living[0].number, "direction": direction}]}

    def try_request(self, kind, fields):
        player = self.game.record.turns.player
        if self.game.record.seat(player).connected:
            assert self.game.refusal(player, kind, **fields) not in ("not_your_turn", "failed")

    @while_ongoing
    @rule(directions=st.lists(directions, min_size=1, max_size=6))
    def play(self, directions):
        for direction in directions:
            if self.ongoing:
                self.try_request(*self.next_request(direction))

    @while_ongoing
    @rule(vessel=st.integers(1, 2), command=commands)
    def operate(self, vessel, command):
        self.try_request("vessel.command", {"vessel": vessel, "command": command})

    @rule(seconds=st.sampled_from([0.001, 4.999, 5, 30, 59.999, 60, 61]))
    def keep_silent(self, seconds):
        """One deadline at a time, so that each stretch of time belongs to one turn."""
        game, end = self.game, self.game.clock.seconds() + seconds
        while self.ongoing:
            player, before, began = game.turn.player, self.read_clocks(), game.clock.seconds()
            told = len(game.spectator.of(TurnChanged))
            rang = game.clock.run_next(end)
            if not rang:
                game.wait(end - game.clock.seconds())
            lost = {name: before[name] - left for name, left in self.read_clocks().items() if left != before[name]}
            assert lost.keys() <= {player}
            causes = [notice.cause for notice in game.spectator.of(TurnChanged)[told:]]
            most = 60 if "offline" in causes or not self.ongoing else game.clock.seconds() - began
            assert lost.get(player, 0) <= most + 1e-3
            if not rang:
                return

    @while_ongoing
    @rule()
    def act_at_the_very_moment_of_the_timeout(self):
        game = self.game
        left, clock = game.timeline.left("idle"), game.timeline.left("clock")
        if left is None or (clock is not None and clock < left):
            return
        player, number, (kind, fields) = game.turn.player, game.turn.number, self.next_request()

        def act():
            with pytest.raises(Refusal):
                game.send(player, kind, **fields)

        game.clock.callLater(left / 1000 - 1e-5, act)  # The same millisecond, ahead of the match's own alarm.
        game.wait(left / 1000)
        assert not self.ongoing or game.turn.number == number + 1

    @while_ongoing
    @rule(player=players, how=st.sampled_from(["drop", "drop", "leave", "come_back", "come_back", "surrender"]))
    def come_or_go(self, player, how):
        name = self.names[player % len(self.names)]
        seat = self.game.record.seat(name)
        if seat.house or seat.status == "surrendered":
            return
        if how == "come_back" and not seat.links and not self.clocks[name]:
            with pytest.raises(Refusal, match="clock is spent"):
                self.game.come_back(name)
        else:
            getattr(self.game, how)(name)

    @invariant()
    def clocks_only_run_down_to_zero(self):
        before, self.clocks = self.clocks, self.read_clocks()
        assert all(0 <= self.clocks[name] <= before[name] for name in self.names)

    @invariant()
    def one_living_player_has_the_turn_and_a_timer_will_end_it(self):
        if self.ongoing:
            game, turns = self.game, self.game.record.turns
            assert (game.turn.player, game.turn.phase) == (turns.player, turns.phase)
            assert game.play.living(turns.player)
            assert {name for name, clock in turns.clocks.items() if clock.running_since is not None} <= {turns.player}
            assert [game.timeline.left(timer) for timer in ("idle", "takeover")].count(None) == 1
            for other in set(self.names) - {turns.player}:
                assert game.refusal(other, "turn.end") == "not_your_turn"

    def teardown(self):
        if game := self.game:
            game.wait(4 * 13 * 60 + 60)
            (ended,) = game.spectator.of(MatchEnded)
            assert ended.result.ending in ("elimination", "points", "time", "surrender", "abandoned")
            assert game.clock.getDelayedCalls() == []
            numbers = list(dict.fromkeys(notice.turn.number for notice in game.spectator.of(TurnChanged)))
            assert numbers == list(range(1, len(numbers) + 1))


TestTurns = Turns.TestCase
TestTurns.settings = settings(max_examples=60, stateful_step_count=40)
