"""A player's personal clock: an immutable value in milliseconds, given the time from outside."""

from msgspec import Struct


class PersonalClock(Struct, frozen=True):
    banked_ms: int
    running_since: int | None = None

    def left(self, now: int) -> int:
        used = 0 if self.running_since is None else now - self.running_since
        return max(self.banked_ms - used, 0)

    def started(self, now: int) -> "PersonalClock":
        return PersonalClock(self.left(now), now)

    def stopped(self, now: int) -> "PersonalClock":
        return PersonalClock(self.left(now))

    def charged(self, ms: int) -> "PersonalClock":
        return PersonalClock(max(self.banked_ms - ms, 0), self.running_since)
