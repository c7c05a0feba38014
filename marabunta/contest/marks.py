"""Tells the store which results their tournaments have set aside, so that histories and ratings agree with tables."""

from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.interfaces import IDelayedCall, IReactorTime

from marabunta.contest.progress import Progress
from marabunta.protocol.api import Excluded
from marabunta.store.alerts import Alerts
from marabunta.store.files import StoreError
from marabunta.store.results import Exclusion, Results

RETRY_SECONDS = 1
ALERT = "Histories and ratings have yet to follow a ruling; trying again"


class Marks:
    def __init__(self, clock: IReactorTime, results: Results, alerts: Alerts) -> None:
        self._clock, self._results, self._alerts = clock, results, alerts
        self._unsaved: dict[str, Exclusion] = {}
        self._one_at_a_time = DeferredLock()
        self._retry: IDelayedCall | None = None

    def note(self, progress: Progress, game: str) -> None:
        self._unsaved[game] = Exclusion(exclusion(progress, game), progress.stage_of(game))

    def save_soon(self) -> None:
        if self._unsaved and not self._one_at_a_time.locked:
            Deferred.fromCoroutine(self.save()).addErrback(lambda failure: failure.trap(StoreError))

    async def save(self) -> None:
        """A `StoreError` means that the organiser is alerted, and the tries go on."""
        async with self._one_at_a_time:
            try:
                while batch := dict(self._unsaved):
                    await self._results.mark(batch)
                    self._unsaved = {game: mark for game, mark in self._unsaved.items() if batch.get(game) is not mark}
            except StoreError as fault:
                self._alerts.sound(ALERT, fault)
                self.stop()
                self._retry = self._clock.callLater(RETRY_SECONDS, self.save_soon)
                raise
            self._alerts.clear(ALERT)
        await self._results.catch_up()

    async def discard(self, progress: Progress) -> None:
        """All of a tournament's results stop counting, or, after a `StoreError`, none does."""
        await self.save()
        await self._results.mark({game: Exclusion("deleted", progress.stage_of(game)) for game in progress.games})

    def stop(self) -> None:
        if self._retry and self._retry.active():
            self._retry.cancel()


def exclusion(progress: Progress, game: str) -> Excluded | None:
    return "displaced" if game in progress.displaced else progress.games[game].excluded
