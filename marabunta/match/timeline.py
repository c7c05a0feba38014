"""The one owner of a match's timers.

Deadlines are integers of match time. A timer for the ticks and one for the next deadline only wake the match, which
then fires all that is due, in order: a late timer never changes an outcome. Match time stands still while it is held.
"""

import heapq
import math
from collections.abc import Callable
from itertools import count
from typing import Any, Literal

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from marabunta.match.record import Schedule

Subject = int | str
Hold = Literal["saving", "organiser", "restart", "chain", "stopped"]
MAX_CATCH_UP = 5
"""Ticks. After a longer stall, match time slips: nobody could have played a rush of ticks."""


class Timeline:
    def __init__(
        self, clock: IReactorTime, saved: Schedule, wake: Callable[[], object], after_each: Callable[[], None]
    ) -> None:
        self.now = saved.now
        self.handlers: dict[str, Callable[[Any], None]] = {}
        """By kind of deadline. Each is given the deadline's subject."""
        self.holds: set[Hold] = set()
        self.on_lateness: Callable[[float], None] | None = None
        """Told how many seconds late each tick is."""
        self.on_slip: Callable[[float], None] = lambda seconds: None
        """Told when the server fell so far behind that match time slipped."""
        self.may_tick: Callable[[], bool] | None = None
        """Asked when a tick is due. Until it agrees, match time stands just short of that tick."""
        self.waiting = False
        self._clock, self._wake, self._after_each = clock, wake, after_each
        self._origin = clock.seconds() - self.now / 1000
        self._order = count()
        self._heap: list[tuple[int, int, str, Subject]] = []
        self._live: dict[tuple[str, Subject], tuple[int, int, str, Subject]] = {}
        self._alarm: IDelayedCall | None = None
        self._alarm_at: int | None = None
        self._patience: IDelayedCall | None = None
        self._beat: IDelayedCall | None = None
        self._beats_from = 0.0
        self._tick: Callable[[], None] | None = None
        self._tick_ms = 0
        self._next_tick = math.inf if saved.next_tick is None else saved.next_tick
        for at, kind, subject in saved.deadlines:
            self.set(kind, at - self.now, subject)

    def saved(self) -> Schedule:
        deadlines = [(at, kind, subject) for at, _, kind, subject in sorted(self._live.values())]
        return Schedule(self.now, deadlines, int(self._next_tick) if self._tick else None)

    def set(self, kind: str, delay_ms: int, subject: Subject = 0) -> None:
        """Set a deadline, in place of any other of this kind and subject."""
        entry = self._live[kind, subject] = (self.now + delay_ms, next(self._order), kind, subject)
        heapq.heappush(self._heap, entry)
        if len(self._heap) > 2 * len(self._live) + 64:
            self._heap[:] = sorted(self._live.values())

    def ensure(self, kind: str, delay_ms: int, wanted: bool, subject: Subject = 0) -> None:
        """Keep a deadline running for as long as a condition holds."""
        if not wanted:
            self.cancel(kind, subject)
        elif (kind, subject) not in self._live:
            self.set(kind, delay_ms, subject)

    def cancel(self, kind: str, subject: Subject = 0) -> None:
        self._live.pop((kind, subject), None)

    def cancel_all(self, but: str | None = None) -> None:
        self._live = {key: entry for key, entry in self._live.items() if key[0] == but}
        self._tick, self._next_tick = None, math.inf
        self._restart_ticks()

    def left(self, kind: str, subject: Subject = 0) -> int | None:
        entry = self._live.get((kind, subject))
        return entry[0] - self.now if entry else None

    def start_ticks(self, period_ms: int, tick: Callable[[], None]) -> None:
        self._tick_ms, self._tick = period_ms, tick
        if self._next_tick == math.inf:
            self._next_tick = self.now + period_ms
        self._restart_ticks()

    def hold(self, reason: Hold) -> None:
        self.holds.add(reason)
        self._restart_ticks()

    def release(self, reason: Hold) -> None:
        if reason in self.holds:
            self.holds.discard(reason)
            self._restart_ticks()

    def give_up_after(self, seconds: float, action: Callable[[], object]) -> None:
        """The one timer that runs while match time is held."""
        self._patience = self._clock.callLater(seconds, action)

    def stop(self) -> None:
        self.hold("stopped")
        self.set_alarm()
        if self._patience and self._patience.active():
            self._patience.cancel()

    def advance(self) -> None:
        """Fire all that is due. A deadline that falls on a tick fires before that tick."""
        seconds, heap = self._clock.seconds(), self._heap
        while not self.holds:
            target = int((seconds - self._origin) * 1000 + 0.5)
            late = target - self._next_tick
            if late > 0 and late > MAX_CATCH_UP * self._tick_ms and not self.waiting:
                self._origin += (late // self._tick_ms) * self._tick_ms / 1000
                self._report(late)
                self.on_slip(late / 1000)
            elif heap and heap[0][0] <= target and heap[0][0] < self._next_tick:
                self._fire_deadline()
            elif late < 0:
                if target > self.now:
                    self.now = target
                return
            elif self.may_tick and not self.may_tick():
                if not self.waiting:
                    self._report(late)
                self._origin, self.waiting = seconds - self._next_tick / 1000, True
                return
            elif heap and heap[0][0] == self._next_tick:
                self._fire_deadline()
            else:
                self._fire_tick(late)

    def _fire_deadline(self) -> None:
        entry = heapq.heappop(self._heap)
        if self._live.get(entry[2:]) is entry:
            del self._live[entry[2:]]
            self.now = max(self.now, entry[0])
            self.handlers[entry[2]](entry[3])
            self._after_each()

    def _fire_tick(self, late_ms: float) -> None:
        assert self._tick
        self.now = int(self._next_tick)
        self._next_tick += self._tick_ms
        if self.waiting:  # The pace starts afresh from here.
            self._restart_ticks()
        else:
            self._report(late_ms)
        self._tick()
        self._after_each()

    def set_alarm(self) -> None:
        """Arrange to be woken for the next deadline."""
        at = self._heap[0][0] if self._heap and not (self.holds or self.waiting) else None
        if at != self._alarm_at:
            if self._alarm and self._alarm.active():
                self._alarm.cancel()
            self._alarm_at = at
            if at is not None:
                self._alarm = self._clock.callLater(
                    max(self._origin + at / 1000 - self._clock.seconds(), 0), self._ring
                )

    def _ring(self) -> None:
        self._alarm_at = None
        self._wake()

    def _report(self, late_ms: float) -> None:
        if self.on_lateness:
            self.on_lateness(late_ms / 1000)

    def _restart_ticks(self) -> None:
        """Tie match time to the clock afresh, with the next tick a whole period away.

        That tick keeps its place in match time, so a pause changes nothing about what falls before which tick.
        """
        self._origin = self._clock.seconds() - (self._next_tick - self._tick_ms if self._tick else self.now) / 1000
        self._alarm_at, self.waiting = -1, False
        if self._beat:
            self._beat.cancel()
        self._beat, self._beats_from = None, self._clock.seconds()
        if self._tick and not self.holds:
            self._beat = self._clock.callLater(self._tick_ms / 1000, self._on_beat)

    def _on_beat(self) -> None:
        """Like a `LoopingCall`, it keeps its phase and skips what it missed, but it makes no Deferred at each tick."""
        period, since = self._tick_ms / 1000, self._clock.seconds() - self._beats_from
        self._beat = self._clock.callLater(period - (since + 1e-4) % period + 1e-4, self._on_beat)
        self._wake()
