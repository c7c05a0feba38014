"""The lobby and the contest with no sockets or threads: real files and a real database, used in line."""

import sqlite3
from pathlib import Path
from types import SimpleNamespace

from twisted.internet.defer import Deferred, maybeDeferred

from marabunta.contest.ratings import rate
from marabunta.daemon.contest import Contest
from marabunta.daemon.settings import load_settings
from marabunta.lobby.logins import Caller, new_token
from marabunta.match.virtual_clock import VirtualClock
from marabunta.protocol.requests import JoinRequest, Login
from marabunta.store import database, disk
from marabunta.store.alerts import Alerts
from marabunta.store.documents import Documents
from marabunta.store.folder import StateFolder
from marabunta.store.keys import KeyRing
from marabunta.store.pruning import Pruner
from marabunta.store.results import Results
from marabunta.store.saver import MatchSaver


class InlineDisk:
    def run(self, work, *args):
        return maybeDeferred(disk.explained, work, *args)


class InlineDatabase(database.Database):
    def __init__(self, path):
        database.migrate(path)
        self.path, self.connection = path, sqlite3.connect(path, timeout=0)
        self.connection.execute("PRAGMA synchronous = OFF")

    def run(self, transaction, *args):
        def attempt():
            with self.connection:
                return self._guarded(self.connection, transaction, *args)

        return maybeDeferred(attempt)


class Ear:
    """A connection that keeps all that it hears."""

    def __init__(self, address="127.0.0.1"):
        self.address, self.heard = address, []

    def notify(self, message):
        self.heard.append(message)

    def of(self, kind):
        return [message for message in self.heard if isinstance(message, kind)]


def now(awaitable):
    """The outcome of something that needed no waiting."""
    outcomes = []
    (awaitable if isinstance(awaitable, Deferred) else Deferred.fromCoroutine(awaitable)).addBoth(outcomes.append)
    (outcome,) = outcomes
    return outcome.raiseException() if hasattr(outcome, "raiseException") else outcome


class Rig:
    """A second rig on the same folder is a restart: after `stop`, or as after a crash."""

    def __init__(self, folder, config="", start_time=0):
        Path(folder).mkdir(parents=True, exist_ok=True)
        (path := Path(folder) / "marabunta.toml").write_text(config)
        self.clock = clock = VirtualClock()
        clock.advance(start_time)
        self.folder = state = StateFolder(Path(folder) / "state")
        state.claim()
        state.release()
        self.database, self.alerts = InlineDatabase(state.database), Alerts()
        self.results = Results(self.database, rate)
        self.keys = KeyRing(state, InlineDisk(), None)
        store = SimpleNamespace(
            alerts=self.alerts,
            keys=self.keys,
            results=self.results,
            documents=Documents(clock, self.database, self.alerts),
            saver=MatchSaver(clock, state, InlineDisk(), self.results, self.alerts, Pruner(10**9)),
        )
        self.game = Contest(clock, store, load_settings(path))
        self.lobby, self.tournaments, self.referee = self.game.lobby, self.game.tournaments, self.game.referee
        self.rulings = self.game.rulings
        self.matches = self.lobby.registry.matches
        now(self.game.resume())

    def stop(self):
        now(self.game.stopService())

    def login(self, name, address="127.0.0.1", has_key=False, **fields):
        """A `Player`, whose `sink` is an `Ear`."""
        return self.lobby.logins.login(Login(name, **fields), Caller(Ear(address), address, has_key))

    def start(self, team, address="127.0.0.1", has_key=True):
        """A classic bot of one vessel is launched: `start`, then `connect`. Gives its `Ear`."""
        return self.board(self.register(team, address=address, has_key=has_key), address=address)

    def logout(self, client):
        """A `Player` or a classic pilot hangs up."""
        if not isinstance(client, Ear):
            self.lobby.logins.logout(client)
        elif place := self.lobby.registry.place_of.get(client.seat):
            place.disconnect(client.seat, client)

    def ask(self, player, request):
        """A way in gives the match, or the bench. A refusal is raised."""
        part = self.lobby.joining if isinstance(request, JoinRequest) else self.lobby.seat_requests
        return part.serve(player, request)

    def register(self, team, fleet=((1, 1, 1, 1),), address="127.0.0.1", has_key=False):
        """A classic `start`: the seat."""
        return self.lobby.joining.register(team, fleet, Caller(Ear(address), address, has_key), new_token)

    def board(self, seat, number=1, address="127.0.0.1"):
        """A classic `connect`: the pilot's `Ear`."""
        self.lobby.joining.board(seat, number, Caller(pilot := Ear(address), address, has_key=False))
        pilot.seat = seat
        return pilot

    def seat_of(self, name):
        return self.lobby.registry.seat_of.get(name)

    def match_of(self, name):
        """The match, or the bench, where the name has a seat."""
        return self.lobby.registry.place_of.get(self.seat_of(name))

    def seat_runner(self, team, match, **fields):
        login = Login(team, match=match, lockstep=True, **fields)
        return self.lobby.joining.seat_runner(login, Caller(Ear(), "127.0.0.1", has_key=True))
