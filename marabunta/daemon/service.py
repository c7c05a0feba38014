"""The service tree, and all the wiring."""

from pathlib import Path
from typing import Any

from twisted.application.service import MultiService, Service
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from marabunta.contest import referee, tournaments
from marabunta.contest.ratings import rate
from marabunta.contest.tournament import Tournament
from marabunta.daemon.listeners import Listeners
from marabunta.daemon.settings import Settings
from marabunta.lobby.lobby import Lobby
from marabunta.net.admin_api import add_admin_routes
from marabunta.net.gate import Gate
from marabunta.net.metrics import Metrics
from marabunta.net.pages import add_page_routes
from marabunta.net.public_api import add_public_routes
from marabunta.net.routes import new_app
from marabunta.net.site import Site
from marabunta.net.switchboard import Switchboard
from marabunta.store.folder import default_state_dir
from marabunta.store.store import Store


class StoreService(Service):
    def __init__(self, store: Store) -> None:
        self._store = store

    def stopService(self) -> Deferred[None]:
        super().stopService()
        return Deferred.fromCoroutine(self._store.close())


class Game(Service):
    """The lobby and the contest, over a store."""

    def __init__(self, clock: IReactorTime, store: Store, settings: Settings) -> None:
        server, self._store = settings.server, store
        modes = settings.built_modes()
        self.lobby = Lobby(
            clock, store.keeper, modes, settings.limits, sparring=server.sparring, house_rooms=server.house_rooms
        )
        self.tournaments = tournaments.Tournaments(self.lobby, store.documents, store.alerts, server.no_show_seconds)
        self.referee = referee.Referee(self.lobby, self.tournaments, store.results, store.documents)

    async def resume(self) -> None:
        """Go on from what the store holds. All is read first, so that no match ends while the rest is loading."""
        store = self._store
        checkpoints = await store.keeper.unfinished()
        overrides = await store.documents.all(referee.DOCUMENT, referee.Override)
        stored = await store.documents.all(tournaments.DOCUMENT, Tournament)
        games = await store.results.of_tournaments()
        self.referee.resume(overrides)
        self.lobby.open(checkpoints)
        self.tournaments.resume(stored, games)

    def stopService(self) -> Deferred[None]:
        super().stopService()
        self.tournaments.stop()
        return Deferred.fromCoroutine(self.lobby.close())


class Marabunta(MultiService):
    """Building it claims the state folder and binds the ports. It may raise `StoreError` or `CannotListen`."""

    def __init__(self, reactor: Any, settings: Settings, clock: IReactorTime | None = None) -> None:
        super().__init__()
        server, clock = settings.server, clock or reactor
        assert clock
        root = Path(server.state_dir) if server.state_dir else default_state_dir()
        replay_bytes = int(server.practice_replay_megabytes * 10**6)
        self.store = store = Store(reactor, clock, root, rate, server.need_keys, replay_bytes)
        self.game = game = Game(clock, store, settings)

        metrics, gate = Metrics(game.lobby, store.alerts), Gate(clock, store.keys)
        self.switchboard = Switchboard(
            reactor, game.lobby, game.referee, gate, metrics, settings.limits, server.assists
        )
        self.app = app = new_app()
        council_minute = None if server.council_minute is False else server.council_minute
        add_page_routes(app, game.lobby.modes, settings.limits, server)
        add_public_routes(app, self.switchboard, store, game.tournaments, metrics, council_minute)
        add_admin_routes(app, self.switchboard, store, game.tournaments)
        self.listeners = Listeners(reactor, settings.endpoints, Site(app.resource(), self.switchboard), store.folder)

        self._store_service = StoreService(store)
        for service in (self._store_service, game, self.listeners):
            service.setServiceParent(self)
        self.ready: Deferred[None] = Deferred()
        """Fires once clients are served, or fails with what stopped the start."""
        self._reactor = reactor

    def startService(self) -> None:
        super().startService()
        self._reactor.callWhenRunning(lambda: Deferred.fromCoroutine(self._start()).chainDeferred(self.ready))

    def stopService(self) -> Deferred[None]:
        self.running = False
        return Deferred.fromCoroutine(self._stop())

    async def _start(self) -> None:
        await self.game.resume()
        if self.running:
            self.listeners.accept()

    async def _stop(self) -> None:
        """In order, where `MultiService` would stop all at once: stop accepting, save, say goodbye, close the store."""
        self.switchboard.freeze()
        await self.listeners.stopService()
        await self.game.stopService()
        await self.switchboard.say_goodbye()
        await self._store_service.stopService()
