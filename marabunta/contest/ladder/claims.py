"""Which runner holds which game, and for how long.

Claims are not stored. After a restart, each runner's next call says what it holds. If two runners play one game,
the first result counts.
"""

from collections import Counter
from dataclasses import dataclass, field

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from marabunta.contest.ladder.jobs import Claim
from marabunta.protocol.ladder import GAME_PREFIX, RunnerView
from marabunta.protocol.values import printable
from marabunta.wall_time import wall_time

RETRY_SECONDS, LONGEST_RETRY_SECONDS = 2, 60
log = Logger()


@dataclass
class _KnownRunner:
    view: RunnerView
    lapses_at: float = 0
    games: dict[str, float] = field(default_factory=dict)
    """Each with the time at which it was given out."""


class Claims:
    def __init__(self, clock: IReactorTime, seconds: float) -> None:
        self._clock, self._seconds = clock, seconds
        self._runners: dict[str, _KnownRunner] = {}
        self._failures: Counter[str] = Counter()
        self._retries: dict[str, tuple[float, str]] = {}
        """By game: when it may be tried again, and which runner failed at it."""

    @property
    def now(self) -> float:
        return self._clock.seconds()

    def renew(self, claim: Claim, address: str) -> None:
        """What the runner does not name, it has never received or has finished with."""
        self._forget_silent()
        if claim.runner not in self._runners:
            log.info("Runner {name} is here, from {address}", name=printable(claim.name), address=address)
            self._runners[claim.runner] = _KnownRunner(RunnerView(claim.name, address, 0, 0, 0, 0, 0, None, 0))
        runner = self._runners[claim.runner]
        runner.games = {game: runner.games.get(game, self.now) for game in claim.holding}
        runner.lapses_at = self.now + self._seconds
        runner.view.jobs, runner.view.seen_at = claim.jobs, wall_time(self._clock)

    def grant(self, runner: str, game: str) -> None:
        if runner in self._runners:
            self._runners[runner].games[game] = self.now

    def held(self) -> set[str]:
        self._forget_silent()
        return {game for runner in self._runners.values() for game in runner.games}

    def barred(self, runner: str) -> set[str]:
        """The games that are held, or that wait after a failure. Other runners get to try those first."""
        now = self.now
        resting = {game for game, (at, who) in self._retries.items() if now < at + RETRY_SECONDS * (who == runner)}
        return self.held() | resting

    def finished(self, runner: str, game: str) -> float:
        """When it began, if that is known, or else now."""
        self.forget(game)
        if not (known := self._runners.get(runner)):
            return self.now
        known.view.finished += 1
        return known.games.pop(game, self.now)

    def failed(self, runner: str, game: str, cause: str) -> int:
        """How many times runners have now failed at the game."""
        self._failures[game] += 1
        wait = min(RETRY_SECONDS * 2 ** min(self._failures[game] - 1, 10), LONGEST_RETRY_SECONDS)
        self._retries[game] = self.now + wait, runner
        if known := self._runners.get(runner):
            known.games.pop(game, None)
            known.view.failures, known.view.last_failure = known.view.failures + 1, cause
        return self._failures[game]

    def forget(self, game: str) -> None:
        self._failures.pop(game, None)
        self._retries.pop(game, None)

    def failing(self) -> set[str]:
        """The games at which a runner has failed, and that are still to be played."""
        return set(self._failures)

    def runners(self) -> list[RunnerView]:
        self._forget_silent()
        for runner in self._runners.values():
            runner.view.playing = sum(game.startswith(GAME_PREFIX) for game in runner.games)
            runner.view.live = len(runner.games) - runner.view.playing
        return [runner.view for runner in self._runners.values()]

    def _forget_silent(self) -> None:
        for key in [key for key, runner in self._runners.items() if runner.lapses_at <= self.now]:
            log.warn("Runner {name} is gone; its claims lapse", name=printable(self._runners.pop(key).view.name))
