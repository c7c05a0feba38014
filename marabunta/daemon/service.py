"""The service tree, and all the wiring."""

from pathlib import Path
from typing import Any

from twisted.application.service import MultiService, Service
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from marabunta.contest.ratings import rate
from marabunta.daemon.contest import Contest
from marabunta.daemon.ladder import LadderService
from marabunta.daemon.listeners import Listeners
from marabunta.daemon.settings import Settings
from marabunta.http.admin_api import admin_route
from marabunta.http.admin_backup import add_backup_route
from marabunta.http.admin_contest import add_contest_routes
from marabunta.http.admin_live import add_live_routes
from marabunta.http.metrics import Metrics
from marabunta.http.notes import add_notes_route
from marabunta.http.pages import add_page_routes
from marabunta.http.public_api import add_public_routes
from marabunta.http.routes import new_app
from marabunta.http.show_api import add_show_routes
from marabunta.http.site import Site
from marabunta.sockets.auth import Auth
from marabunta.sockets.factory import SocketFactory
from marabunta.store.folder import default_state_dir
from marabunta.store.store import Store


class StoreService(Service):
    def __init__(self, store: Store) -> None:
        self._store = store

    def stopService(self) -> Deferred[None]:
        super().stopService()
        return Deferred.fromCoroutine(self._store.close())


class Marabunta(MultiService):
    """Building it claims the state folder and binds the ports. It may raise `StoreError` or `CannotListen`."""

    def __init__(self, reactor: Any, settings: Settings, clock: IReactorTime | None = None) -> None:
        super().__init__()
        server, clock = settings.server, clock or reactor
        assert clock
        root = Path(server.state_dir) if server.state_dir else default_state_dir()
        replay_bytes = int(server.practice_replay_megabytes * 10**6)
        self.store = store = Store(reactor, clock, root, rate, server.need_keys, replay_bytes)
        self.game = game = Contest(clock, store, settings)
        self._ladder = LadderService(reactor, clock, store, settings.ladder, game)

        auth = Auth(reactor, store.keys)
        self.sockets = SocketFactory(
            reactor, game.lobby, game.referee, auth, settings.limits, server.assists, server.allowed_origins
        )
        metrics = Metrics(self.sockets, store.alerts)
        self.app = app = new_app()
        council_minute = None if server.council_minute is False else server.council_minute
        add_page_routes(app, game.lobby.modes, settings.limits, server)
        add_public_routes(app, self.sockets, store, game.tournaments, metrics, council_minute)
        route = admin_route(app, self.sockets, store.documents)
        add_live_routes(route, self.sockets, store, game.tournaments)
        add_contest_routes(route, store, game.tournaments, game.rulings)
        add_show_routes(app, route, auth, game.show)
        add_backup_route(route, store)
        add_notes_route(app, auth, store)
        site = Site(app.resource(), self.sockets)
        self._ladder.add_routes(app, route, site, auth)
        self.listeners = Listeners(reactor, settings.endpoints, site, store.folder)

        self._store_service = StoreService(store)
        for service in (self._store_service, game, self._ladder, self.listeners):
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
        await self._ladder.ladder.resume()
        await self.game.resume()
        if self.running:
            self.listeners.accept()

    async def _stop(self) -> None:
        """In order, where `MultiService` would stop all at once: stop accepting, save, say goodbye, close the store."""
        self.sockets.freeze()
        await self.listeners.stopService()
        await self.game.stopService()
        await self.sockets.say_goodbye()
        self._ladder.stopService()
        await self._store_service.stopService()
