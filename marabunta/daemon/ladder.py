"""The service that holds the ladder, and its routes."""

from typing import Any

from klein import Klein
from twisted.application.service import Service
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

from marabunta.contest.ladder.dispatch import Dispatch
from marabunta.contest.ladder.ladder import Ladder
from marabunta.contest.ladder.live_games import LOOK_SECONDS, LiveGames
from marabunta.contest.ladder.settings import LadderSettings
from marabunta.contest.ladder.views import LadderViews
from marabunta.daemon.contest import Contest
from marabunta.http.admin_api import Route
from marabunta.http.admin_ladder import add_ladder_admin_routes
from marabunta.http.ladder_api import add_ladder_routes
from marabunta.http.ladder_keys import LadderKeys
from marabunta.http.ladder_runner_api import add_runner_routes
from marabunta.http.site import Site
from marabunta.sockets.auth import Auth
from marabunta.store.ladder_files import LadderFiles
from marabunta.store.store import Store


class LadderService(Service):
    def __init__(
        self, reactor: Any, clock: IReactorTime, store: Store, settings: LadderSettings, game: Contest
    ) -> None:
        self._files, mode = LadderFiles(reactor, store.folder.root), settings.built_mode(game.lobby.modes)
        self.ladder = Ladder(clock, store.database, self._files, store.keys, settings, mode)
        live_games = LiveGames(game.tournaments, game.lobby.registry, self.ladder.claims, store.alerts)
        self._looking = LoopingCall(live_games.look)
        self._looking.clock = reactor
        self._dispatch = Dispatch(self.ladder, store.alerts, live_games)
        game.tournaments.entries.ladder = self.ladder

    def add_routes(self, app: Klein, admin_route: Route, site: Site, auth: Auth) -> None:
        ladder, views = self.ladder, LadderViews(self.ladder)
        keys = LadderKeys(auth, ladder.settings.submission_limits.upload_bytes)
        site.body_limit = keys.body_limit
        add_ladder_routes(app, keys, ladder, views)
        add_runner_routes(app, keys, self._dispatch, self._files)
        add_ladder_admin_routes(admin_route, ladder, views)

    def startService(self) -> None:
        super().startService()
        self._looking.start(LOOK_SECONDS, now=False)

    def stopService(self) -> None:
        super().stopService()
        if self._looking.running:
            self._looking.stop()
        self._files.close()
