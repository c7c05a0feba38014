"""Who may come in: keys, paced for an address that keeps giving wrong ones, and the pages that may connect."""

from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from marabunta.protocol.values import ROLES
from marabunta.store.keys import KeyRing

FREE_MISTAKES = 3
FIRST_DELAY_SECONDS, LONGEST_DELAY_SECONDS = 0.25, 4
LONGEST_QUEUE_SECONDS = 20
UNGUESSABLE_LENGTH = 20
MEMORY_SECONDS = 60
REMEMBERED = 10_000


@dataclass
class Mistakes:
    count: int = 0
    last_at: float = 0
    last_turn_at: float = 0
    """When the latest try is checked. Tries that are made side by side wait for each other."""


class Auth:
    def __init__(self, clock: IReactorTime, keys: KeyRing) -> None:
        self._clock, self.keys = clock, keys
        self._mistakes: dict[tuple[str, str], Mistakes] = {}
        """By address and name. Oldest first."""

    async def admit(self, address: str, name: str, key: str | None) -> str | None:
        """The role or the team that the key opens. A right key waits too, or a quick answer would give it away."""
        if not (delay := self._delay(address, name)):
            return self._opens(address, name, key)
        now, mistakes = self._clock.seconds(), self._recent(self._guesser(address, name))
        # Nobody guesses a long key, so its owner need not queue behind a neighbour who tries to lock them out.
        if len(key or "") < UNGUESSABLE_LENGTH or not self.keys.opened(name, key):
            if mistakes.last_turn_at > now + LONGEST_QUEUE_SECONDS:
                await deferLater(self._clock, delay)
                return None  # Unchecked, so it tells nothing.
            mistakes.last_turn_at = max(mistakes.last_turn_at, now) + delay
            delay = mistakes.last_turn_at - now
        await deferLater(self._clock, delay)
        return self._opens(address, name, key)

    def _delay(self, address: str, name: str) -> float:
        excess = self._recent(self._guesser(address, name)).count - FREE_MISTAKES
        return min(FIRST_DELAY_SECONDS * 2.0 ** min(excess, 10), LONGEST_DELAY_SECONDS) if excess >= 0 else 0

    def _opens(self, address: str, name: str, key: str | None) -> str | None:
        opened, guesser = self.keys.opened(name, key), self._guesser(address, name)
        if opened:
            self._mistakes.pop(guesser, None)
        elif key and guesser[1] in self.keys.keys:  # Giving no key guesses nothing.
            self._count(guesser)
        return opened

    def _guesser(self, address: str, name: str) -> tuple[str, str]:
        return address, name if name in ROLES else self.keys.spelling(name) or name

    def _recent(self, guesser: tuple[str, str]) -> Mistakes:
        mistakes = self._mistakes.get(guesser)
        return mistakes if mistakes and self._clock.seconds() - mistakes.last_at < MEMORY_SECONDS else Mistakes()

    def _count(self, guesser: tuple[str, str]) -> None:
        mistakes = self._recent(guesser)
        mistakes.count, mistakes.last_at = mistakes.count + 1, self._clock.seconds()
        self._mistakes.pop(guesser, None)
        self._mistakes[guesser] = mistakes
        if len(self._mistakes) > REMEMBERED:
            del self._mistakes[next(iter(self._mistakes))]


def is_trusted_page(origin: str | None, host: str | None, allowed: Collection[str]) -> bool:
    """With keys off, any site that a player visits could otherwise play for them. Bots send no origin."""
    if origin is None or "*" in allowed or origin.lower() in (one.lower().rstrip("/") for one in allowed):
        return True
    try:
        page = urlsplit(origin).hostname or ""
        if page and (page == urlsplit(f"//{host or ''}").hostname or f".{page}".endswith(".localhost")):
            return True
        return ip_address(page).is_private
    except ValueError:
        return False
