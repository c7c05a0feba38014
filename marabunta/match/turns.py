"""Whose turn it is, and for how long: the personal clocks, the idle timer and the computer's takeover."""

from abc import abstractmethod
from collections.abc import Callable
from random import Random

from marabunta.match import views
from marabunta.match.play import Parts, Play
from marabunta.match.record import Seat, TurnState
from marabunta.match.tactics_clock import PersonalClock
from marabunta.protocol.notices import TurnCause, TurnChanged
from marabunta.protocol.snapshots import Ending, Phase
from marabunta.protocol.values import Refusal
from marabunta.rules.numbers import to_ms


class TurnTaking(Play):
    """The passing of turns. A subclass says what happens in one."""

    def __init__(self, parts: Parts, end_round: Callable[[Ending], None]) -> None:
        super().__init__(parts, end_round)
        self.timeline.handlers.update(idle=self._idle, clock=self._clock_ran_out, takeover=self._take_over)
        self.timeline.handlers["outage"] = self._outage_ran_out
        self._last_heard = self.record.turns.number if self.record.turns else 0, self.timeline.now
        """The turn and the time of the last request from a player whose turn it was."""

    @abstractmethod
    def open_turn(self) -> None:
        """Set the phase and the supplies of the turn that begins."""

    @abstractmethod
    def close_turn(self) -> None:
        """Place what the player left unplaced, then play the end of the turn."""

    @property
    def turns(self) -> TurnState:
        assert self.record.turns
        return self.record.turns

    def begin(self) -> None:
        order = [seat.name for seat in self.record.seats]
        if not self.record.label:  # A tournament has its teams take the first turn in turn.
            Random(f"{self.world.seed}/order").shuffle(order)
        clocks = {seat.name: PersonalClock(to_ms(self.mode.personal_seconds)) for seat in self.record.seats}
        self.record.turns = TurnState(order, clocks, dict.fromkeys(order, 0), player=order[-1])
        if self.objective.counts_points and len(self.record.points) == 2:
            (second,) = self.record.points.keys() - {self.record.seat(order[0]).team}
            self.record.points[second] = min(self.mode.head_start_points, self.mode.target_points - 1)
        if len(self.battle.teams_left) > 1:
            self._next_turn()
        else:  # The others gave up during the countdown.
            self.timeline.set("phase", 0)

    def announce(self, resumed: bool) -> None:
        self.watch_for_outage()  # Nobody may have come back after a restart.
        self.tell("resumed" if resumed else "started")

    def tell(self, cause: TurnCause) -> None:
        self.notifications.frame()
        if turn := views.turn_view(self.record, self.notifications.timers()):
            self.notifications.to_all(TurnChanged(cause, turn))

    def time_left(self, player: str) -> int:
        return self.turns.clocks[player].left(self.timeline.now)

    def check_turn(self, player: str, phase: Phase) -> None:
        if player != self.turns.player:
            raise Refusal("not_your_turn", f"it is {self.turns.player}'s turn")
        self._last_heard = self.turns.number, self.timeline.now
        if phase is not self.turns.phase:
            raise Refusal("wrong_phase", f"that belongs to {phase}, and this is {self.turns.phase}")

    def restart_idle_timer(self) -> None:
        if not self.record.outage:
            self.timeline.set("idle", to_ms(self.mode.idle_seconds))

    def holds_match_open(self, seat: Seat) -> bool:
        """Once only house bots are left, a beaten player may watch them to the end."""
        only_bots = all(other.house or not self.living(other.name) for other in self.record.seats)
        return super().holds_match_open(seat) and (only_bots or self._can_play(seat))

    def may_return(self, seat: Seat) -> bool:
        return not self.record.turns or self.time_left(seat.name) > 0

    def seat_changed(self, seat: Seat) -> None:
        if self.end_if_one_is_left():
            return
        self.watch_for_outage()
        if seat.name != self.turns.player:
            return
        if not self.living(seat.name):
            self.pass_turn("acted")
        elif seat.connected and self.timeline.left("takeover") is not None:
            self.timeline.cancel("takeover")
            self._start_timers()
            self.tell("resumed")

    def pass_turn(self, cause: TurnCause) -> None:
        turns = self.turns
        self._stop_timers()
        self.close_turn()
        self.notifications.frame()
        if self.end_if_one_is_left():
            return
        # A team scores what it still holds when its turn comes, once every rival has had the chance to answer.
        if self.objective.tick({self.record.seat(self._next_player()).team}):
            self.notifications.objective()
        last_to_play = [name for name in turns.order if self.living(name)][-1]
        if (self._next_player() == last_to_play or not self.objective.counts_points) and self.end_if_decided():
            return
        if all(turns.turns_had[name] > self.mode.max_turns for name in turns.order if self.living(name)):
            self.end_round("time")
            return
        self.notifications.wait_for_a_save()
        self._next_turn()
        self.watch_presence()
        self.notifications.snapshot()
        self.tell(cause)

    def _next_player(self) -> str:
        order = self.turns.order
        after = order.index(self.turns.player) + 1
        return next(name for name in order[after:] + order[:after] if self.living(name))

    def _next_turn(self) -> None:
        turns = self.turns
        turns.player = self._next_player()
        turns.number += 1
        turns.turns_had[turns.player] += 1
        self.open_turn()
        if not self.record.outage:
            self._time_turn()

    def watch_for_outage(self) -> None:
        """Once both sides of a tournament's game are cut off, no timer of a turn runs until both are back."""
        record = self.record
        if record.outage:
            if all(seat.within_reach for seat in record.seats if self._can_play(seat)):
                self._end_outage()
        elif record.label and self.outage_left_ms > 0 and not any(one.within_reach for one in record.seats):
            self._stop_timers()
            self.timeline.set("outage", round(self.outage_left_ms))
            self.note_outage(True)

    def _outage_ran_out(self, _: object) -> None:
        if any(seat.within_reach for seat in self.record.seats):
            self._end_outage()
        else:
            self.end_round("abandoned")

    def _end_outage(self) -> None:
        self.record.outage_ms = to_ms(self.mode.abandon_seconds) - (self.timeline.left("outage") or 0)
        self.timeline.cancel("outage")
        self.note_outage(False)
        self._time_turn()
        self.tell("resumed")

    def _time_turn(self) -> None:
        if self.record.seat(self.turns.player).connected:
            self._start_timers()
        else:
            self.timeline.set("takeover", to_ms(self.mode.takeover_seconds))

    def _stop_timers(self) -> None:
        turns = self.turns
        for timer in ("idle", "clock", "takeover"):
            self.timeline.cancel(timer)
        turns.clocks[turns.player] = turns.clocks[turns.player].stopped(self.timeline.now)

    def _start_timers(self) -> None:
        turns = self.turns
        turns.clocks[turns.player] = turns.clocks[turns.player].started(self.timeline.now)
        if left := self.time_left(turns.player):
            self.timeline.set("clock", left)
        self.restart_idle_timer()

    def _idle(self, _: object) -> None:
        self._time_out("idle")

    def _take_over(self, _: object) -> None:
        turns = self.turns
        turns.clocks[turns.player] = turns.clocks[turns.player].charged(to_ms(self.mode.offline_penalty_seconds))
        self._time_out("offline")

    def _time_out(self, cause: TurnCause) -> None:
        """A bot can hang with its socket open. Once each has let a whole turn go by, nobody is playing the game."""
        seats, (turn, at) = self.record.seats, self._last_heard
        silent = self.turns.number - turn >= len(seats) and self.timeline.now - at >= to_ms(self.mode.abandon_seconds)
        if silent and self.record.label and all(seat.bot and not seat.house for seat in seats):
            self.end_round("abandoned")
        else:
            self.pass_turn(cause)

    def _clock_ran_out(self, _: object) -> None:
        seats = self.record.seats
        counted = [seat for seat in seats if not seat.house] or seats
        seat = self.record.seat(self.turns.player)
        if seat in counted and seat.connected and not any(one.connected and self._can_play(one) for one in counted):
            self.tell("clock_spent")
            self.end_round("time")
        elif self.turns.phase is Phase.OPERATIONS:
            self.pass_turn("clock_spent")
        else:
            self.watch_presence()
            self.notifications.relist()
            self.tell("clock_spent")

    def _can_play(self, seat: Seat) -> bool:
        return bool(self.living(seat.name)) and self.may_return(seat)
