"""The service that holds the lobby and the tournaments."""

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from marabunta.contest import referee
from marabunta.contest.rulings import Rulings
from marabunta.contest.scheduler import Scheduler
from marabunta.contest.show import Show
from marabunta.contest.tournaments import Tournaments
from marabunta.daemon.settings import Settings
from marabunta.lobby.lobby import Lobby
from marabunta.store.store import Store


class Contest(Service):
    """The lobby and the contest, over a store."""

    def __init__(self, clock: IReactorTime, store: Store, settings: Settings) -> None:
        server, self._store = settings.server, store
        modes = settings.built_modes()
        self.lobby = Lobby(
            clock,
            store.saver,
            modes,
            settings.limits,
            sparring=server.sparring,
            house_rooms=server.house_rooms,
            keys=store.keys,
            alerts=store.alerts,
        )
        self.scheduler = Scheduler(self.lobby, store.alerts)
        self.tournaments = Tournaments(
            self.lobby, self.scheduler, store.results, store.documents, store.alerts, server.no_show_seconds
        )
        self.show = Show(self.lobby, store.results, store.documents)
        self.referee = referee.Referee(self.lobby, store.documents, self.scheduler)
        self.rulings = Rulings(self.lobby, self.tournaments, store.results, store.documents)

    async def resume(self) -> None:
        """Go on from what the store holds. All is read first, so that no match ends while the rest is loading."""
        store = self._store
        checkpoints = await store.saver.unfinished()
        overrides = await store.documents.all(referee.DOCUMENT, referee.Override)
        await self.tournaments.load()
        unfollowed = await self.rulings.unfollowed()
        await self.show.load()
        self.referee.resume(overrides)
        self.lobby.open(checkpoints)
        self.tournaments.resume()
        self.rulings.resume(unfollowed)

    def stopService(self) -> Deferred[None]:
        super().stopService()
        self.scheduler.stop()
        self.tournaments.stop()
        return Deferred.fromCoroutine(self.lobby.close())
