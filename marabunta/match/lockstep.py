"""Lockstep: a bot hears one message a tick. By ticks, the match waits for its answer, out of its bank."""

from marabunta.match.play import Parts
from marabunta.match.record import Seat
from marabunta.match.reports import Reports
from marabunta.protocol.lockstep import TickDone
from marabunta.protocol.values import Refusal
from marabunta.rules.numbers import to_ms


class Lockstep:
    def __init__(self, parts: Parts, reports: Reports) -> None:
        self._record, self._timeline, self._notifications, self._clock, _, self._on_answer = parts
        self._reports, self._mode = reports, parts.record.mode
        self._sent_at_ms = parts.timeline.now
        self._free_until: dict[Seat, float] = {}
        """By the clock. A bot has a whole tick to answer from when it was told, however late the server is."""
        self._waited_until: float | None = None
        """How much of the present wait has been charged."""
        self.answered_at = 0.0
        """When any bot last answered, in time or not."""

    def begin(self) -> None:
        for seat in self._record.seats:
            seat.bank_ms, seat.unanswered = to_ms(self._mode.bank_seconds), None

    def send_ticks(self) -> None:
        self.forget_unanswered()
        self._sent_at_ms, self._waited_until = self._timeline.now, None
        for seat in self._record.seats:
            if seat.lockstep and self._mode.in_lockstep(seat.lockstep):
                tick = self._reports.take_tick(seat)
                if tick.vessels or tick.lost:
                    seat.unanswered = tick
                    self.send_again(seat)

    def send_again(self, seat: Seat) -> None:
        """To a bot that has come back. It is waited for as if it had never gone."""
        if seat.unanswered and self._mode.in_lockstep(seat.lockstep):
            self._notifications.to_player(seat, seat.unanswered)
            self._free_until.setdefault(seat, self._clock.seconds() + self._mode.rules.tick_ms / 1000)

    def forget_unanswered(self) -> None:
        self._free_until.clear()
        for seat in self._record.seats:
            if seat.unanswered:
                self._on_answer(seat, self._sent_at_ms, seat.unanswered, None)
                seat.unanswered = None

    def resume(self) -> None:
        """A pause is nobody's wait."""
        self._waited_until = None

    def take(self, seat: Seat, answer: TickDone, current: int) -> bool:
        """Whether the answer is in time. A late one counts as a person's commands would."""
        tick, self.answered_at = seat.unanswered, self._clock.seconds()
        if tick and answer.tick == tick.tick:
            seat.unanswered = None
            self._on_answer(seat, self._sent_at_ms, tick, answer)
            return True
        if self._mode.in_lockstep(seat.lockstep) and not 0 <= answer.tick < current:
            fault = "is answered already" if answer.tick == current else "has not been played"
            raise Refusal("wrong_tick", f"tick {answer.tick} {fault}; the match is at tick {current}")
        self._on_answer(seat, self._timeline.now, None, answer)
        return False

    def all_have_answered(self) -> bool:
        """Asked when a tick is due, and again until it is so. The time between two askings comes out of the banks."""
        late = [seat for seat in self._record.seats if seat.unanswered and self._is_waited_for(seat)]
        if not late:
            return True
        now = self._clock.seconds()
        if self._waited_until is not None:
            for seat in late:
                waited = now - max(self._waited_until, self._free_until.get(seat, 0))
                seat.bank_ms = max(round(seat.bank_ms - max(waited, 0) * 1000, 3), 0)
        self._waited_until = now
        return not any(seat.bank_ms for seat in late)

    def _is_waited_for(self, seat: Seat) -> bool:
        assert seat.unanswered
        return bool(seat.bank_ms and seat.lockstep and seat.connected and seat.unanswered.vessels)
