"""Checks keys, and slows down an address that keeps giving wrong ones for a name."""

from twisted.internet.interfaces import IReactorTime

from marabunta.store.keys import KeyRing

FREE_MISTAKES = 3
FIRST_DELAY_SECONDS, LONGEST_DELAY_SECONDS = 0.25, 4
MEMORY_SECONDS = 60
REMEMBERED = 10_000


class Auth:
    def __init__(self, clock: IReactorTime, keys: KeyRing) -> None:
        self._clock, self.keys = clock, keys
        self._mistakes: dict[tuple[str, str], tuple[int, float]] = {}
        """By address and name: how many, and when the last was. Oldest first."""

    def delay(self, address: str, name: str) -> float:
        """How long the next try must wait. A right key waits too, or a quick answer would give it away."""
        excess = self._count(address, name) - FREE_MISTAKES
        return min(FIRST_DELAY_SECONDS * 2.0 ** min(excess, 10), LONGEST_DELAY_SECONDS) if excess >= 0 else 0

    def opens(self, address: str, name: str, key: str | None) -> bool:
        opened, count = self.keys.opens(name, key), self._count(address, name)
        if opened or (key and name in self.keys.keys):  # Giving no key guesses nothing.
            self._mistakes.pop((address, name), None)
            if not opened:
                self._mistakes[address, name] = count + 1, self._clock.seconds()
        if len(self._mistakes) > REMEMBERED:
            del self._mistakes[next(iter(self._mistakes))]
        return opened

    def _count(self, address: str, name: str) -> int:
        count, last = self._mistakes.get((address, name), (0, 0))
        return count if self._clock.seconds() - last < MEMORY_SECONDS else 0
