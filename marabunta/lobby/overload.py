"""Whether the server can take another match, judged by how punctual the running ones are."""

from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

from marabunta.protocol.values import Refusal

LATE_SECONDS = 0.025
"""A quarter of a tick: play is still at full speed, but there is little room left."""
WINDOW_SECONDS = 2


class Overload:
    """Overloaded means that most ticks were late in the last whole window. One hiccup is not enough."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self.on_tick: Callable[[float], None] = lambda lateness: None
        self._window = 0
        self._late_less_punctual = 0
        self._overloaded = False

    def note(self, lateness: float) -> None:
        self._turn_window()
        self._late_less_punctual += 1 if lateness > LATE_SECONDS else -1
        self.on_tick(lateness)

    def check(self) -> None:
        self._turn_window()
        if self._overloaded:
            raise Refusal("overloaded", "the server is too busy for another match; try again soon")

    def _turn_window(self) -> None:
        window = int(self._clock.seconds() / WINDOW_SECONDS)
        if window != self._window:
            self._overloaded = window == self._window + 1 and self._late_less_punctual > WINDOW_SECONDS
            self._window, self._late_less_punctual = window, 0
