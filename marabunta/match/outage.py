"""In real time, a tournament's game stands still while nobody plays it: beacons and clocks must not decide it."""

from marabunta.match.lockstep import Lockstep
from marabunta.match.play import Parts, Play
from marabunta.match.record import Seat

SILENCE_SECONDS = 2
"""A cut cable closes no socket. It shows when, for this long, no lockstep bot or network has answered."""


class OutageWatch:
    def __init__(self, parts: Parts, play: Play, lockstep: Lockstep) -> None:
        self._record, self._play, self._lockstep = parts.record, play, lockstep
        self._clock, self._by_ticks = parts.clock, parts.record.mode.by_ticks
        self._silent_since: float | None = None
        self._stood_at: float | None = None
        """When the game was last found to stand still, if that is at no bank's expense."""
        self._banks_when_heard: dict[Seat, float] = {}
        self._played_at = parts.clock.seconds()

    def resume(self) -> None:
        """A pause is no part of an outage."""
        self._silent_since = self._stood_at = None
        self._played_at = self._clock.seconds()

    def may_tick(self) -> bool:
        record, now = self._record, self._clock.seconds()
        if self._stood_at is not None:
            record.outage_ms += (now - self._stood_at) * 1000
            self._stood_at = None
        if record.outage:
            if self._play.outage_left_ms > 0 and not self._is_over():
                self._stood_at = now
                return False
            self._play.note_outage(False)
            self._lockstep.resume()
        for seat in record.seats:
            if not seat.unanswered or seat not in self._banks_when_heard:
                self._banks_when_heard[seat] = seat.bank_ms
        answered = not self._by_ticks or self._lockstep.all_have_answered()
        if any(map(self._is_playing, record.seats)) or len(self._play.battle.teams_left) < 2:
            self._silent_since, self._played_at = None, now
            return answered
        connected = any(seat.connected for seat in record.seats)
        if self._play.outage_left_ms <= 0:
            # A late answer is a sign of life, and a bot may think for its whole bank: else its rival could void the
            # game by using up the allowance and keeping quiet.
            unheard = now - max(self._played_at, self._lockstep.answered_at)
            if not connected or unheard >= record.mode.bank_seconds + SILENCE_SECONDS:
                self._play.end_round("abandoned")
                return False
            return answered and unheard < SILENCE_SECONDS
        self._silent_since = now if self._silent_since is None else self._silent_since
        if not connected or now - self._silent_since >= SILENCE_SECONDS:
            self._begin(now - self._silent_since)
        if answered or record.outage:
            self._stood_at = now
        return False

    def _begin(self, silence: float) -> None:
        self._record.outage_ms += silence * 1000
        self._silent_since = None
        self._play.note_outage(True)
        if self._by_ticks:
            for seat, bank_ms in self._banks_when_heard.items():  # They paid until the silence showed for what it is.
                seat.bank_ms = bank_ms
            self._play.excuse(self._record.mode.abandon_seconds)

    def _is_over(self) -> bool:
        """By ticks, the first one back gets no head start. By arrival, its commands would not wait anyway."""
        play = self._play
        back = [self._is_playing(seat) for seat in self._record.seats if play.living(seat.name)]
        return len(play.battle.teams_left) < 2 or (all if self._by_ticks else any)(back)

    def _is_playing(self, seat: Seat) -> bool:
        return bool(seat.house) or (seat.within_reach and not (self._by_ticks and seat.lockstep and seat.unanswered))
