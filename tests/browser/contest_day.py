"""A server with keys on, its organiser, and teams that play only to lose when they are told to."""

from contextlib import ExitStack, closing
from urllib.parse import urlencode

import pytest

from tests.browser.modes import QUICK
from tests.browser.puppet import Puppet
from tests.support.daemon import Daemon, until

MODES = f"""{QUICK}
[modes.brief]
like = "duel"
round_seconds = 0.3
"""


class Day:
    def __init__(self, daemon, sockets):
        self.daemon, self._sockets, self._teams = daemon, sockets, {}

    def get(self, path, **query):
        return self.daemon.api("GET", f"/api/{path}?{urlencode(query)}")

    def order(self, path, **body):
        return self.daemon.api("POST", f"/api/admin/{path}", body)

    def arrive(self, *teams, mode="long", **login):
        """Each gets a key, logs in and asks for a game."""
        self.order("keys/add", names=teams)
        for team in teams:
            self._teams[team] = self._sockets.enter_context(closing(Puppet(self.daemon, team, **login)))
            self.ask(team, "match.quick", mode=mode)

    def ask(self, team, kind, **fields):
        return self._teams[team].request(kind, **fields)

    def start(self, name, format_, teams, mode="long", **terms):
        self.order("tournaments/create", name=name, format=format_, teams=list(teams), mode=mode, **terms)
        self.order("tournaments/start", name=name)

    def game_of(self, team):
        """The id of its official game, once that is being played."""
        rooms = lambda: self.get("admin/overview")["matches"]  # noqa: E731
        playing = lambda room: team in room["players"] and room["state"] == "ROUND_ONGOING"  # noqa: E731
        return until(lambda: [room["id"] for room in rooms() if room["kind"] == "official" and playing(room)])[0]

    def lose(self, team, *then):
        """It surrenders its game. The teams in `then` ask for their next."""
        game = self.game_of(team)
        self.ask(team, "match.surrender")
        until(lambda: game in [match["id"] for match in self.get("matches")])
        for name in then:
            self.ask(name, "match.quick", mode="long")
        return game

    def finished(self, name):
        return until(lambda: (view := self.get("tournament", name=name))["state"] == "finished" and view)

    def cup(self, name="Cup"):
        """A knockout in which Ash beats Dew, Bay beats Cob, and Ash beats Bay. It gives those games' ids."""
        self.start(name, "knockout", teams := ["Ash", "Bay", "Cob", "Dew"])
        self.arrive(*teams)
        games = [self.lose("Dew", "Ash"), self.lose("Cob", "Bay"), self.lose("Bay")]
        self.finished(name)
        return games


@pytest.fixture
def own_daemon(tmp_path):
    with Daemon(tmp_path, MODES) as daemon:
        yield daemon


@pytest.fixture
def day(own_daemon):
    with ExitStack() as sockets:
        yield Day(own_daemon, sockets)
