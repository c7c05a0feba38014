"""`kill -9` at random moments of a running tournament: it finishes, and nothing that was announced is lost."""

import json
import sqlite3
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from random import Random
from tempfile import TemporaryDirectory

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from marabunta.protocol import feed, notices
from marabunta.store.folder import StateFolder
from marabunta.store.replays import read_replay
from tests.support.daemon import Daemon, until

SEED = 8
HOUSE = ["house:hunter"]
SETTINGS = "[modes.arena]\nofficial_round_seconds = {}\n[rules]\nmax_asteroids = 0\n"
FLEET = [[3, 1, 1, 9]]


class Team(threading.Thread):
    """Comes back after every drop, wanders about, and sooner or later gives up, so that games end at any moment."""

    def __init__(self, name, daemon):
        super().__init__(name=name, daemon=True)
        self._url, self._key, self._random = daemon.ws_url, daemon.keys[name], Random(f"{SEED}{name}")
        self.results, self.wins, self.done = [], 0, threading.Event()

    def run(self):
        while not self.done.wait(0.05):
            with suppress(OSError, EOFError, WebSocketException), connect(self._url, proxy=None) as self._socket:
                self.play()

    def send(self, kind, **fields):
        self._socket.send(json.dumps({"type": kind, **fields}))

    def messages(self):
        """With None whenever it is time to act."""
        while not self.done.is_set():
            try:
                yield json.loads(self._socket.recv(0.1))
            except TimeoutError:
                yield None

    def order(self):
        if self._random.random() < 0.06:
            return {"type": "autodestruction"}
        return {"type": "move", "direction": self._random.choice([[1, 0], [0, 1]])}


class MatchTeam(Team):
    def play(self):
        fighting = False
        self.send("login", name=self.name, key=self._key, bot=True)
        self.send("match.quick", mode="arena", fleet=FLEET)  # Refused if it has a seat.
        for message in self.messages():
            match message:
                case None if fighting:
                    self.send("vessel.command", vessel=1, command=self.order())
                case {"type": "match.stateChanged", "match": view}:
                    fighting = view["state"] == "ROUND_ONGOING" and not view["paused"]
                case {"type": "match.ended" | "match.closed"}:
                    self.results += [message["result"]] if "result" in message else []
                    self.send("match.quick", mode="arena", fleet=FLEET)


class ClassicTeam(Team):
    vessel = None

    def play(self):
        fighting = False
        if self.vessel:
            self.send("connect", id=self.vessel, key=self._key)
        else:
            self.send("start", team=self.name, vessels=FLEET, key=self._key)
        try:
            for message in self.messages():
                match message:
                    case None if fighting:
                        order = self.order()
                        self.send(order.pop("type"), **order)
                    case {"type": "new_vessels", "vessels": [vessel]}:
                        self.vessel = vessel
                        self.send("connect", id=vessel, key=self._key)
                    case {"type": "start_battle"}:
                        fighting = True
                    case {"type": "won"}:
                        self.wins += 1
        finally:
            if self._socket.protocol.close_rcvd:  # The server ended it, so the vessel is no more.
                self.vessel = None


def run(short: bool) -> str:
    kills, best_of, round_seconds = (5, 1, 2) if short else (50, 5, 6)
    names = [f"team{number}" for number in range(3 if short else 7)]
    random, started = Random(SEED), time.monotonic()
    with TemporaryDirectory() as folder, Daemon(folder, SETTINGS.format(round_seconds)) as daemon:
        daemon.api("POST", "/api/admin/keys/add", {"names": names})
        teams = [(ClassicTeam if number % 3 == 2 else MatchTeam)(name, daemon) for number, name in enumerate(names)]
        order = {"name": "cup", "format": "round-robin", "teams": names + HOUSE, "bestOf": best_of}
        daemon.api("POST", "/api/admin/tournaments/create", order)
        daemon.api("POST", "/api/admin/tournaments/start", {"name": "cup"})

        def view():
            return daemon.api("GET", "/api/tournament?name=cup")

        try:
            for team in teams:
                team.start()
            for number in range(kills):
                # Most lives are short, and some are long enough for a routine checkpoint.
                time.sleep(random.uniform(4, 5) if number % 10 == 9 else random.uniform(0, 0.6 if short else 1.5))
                assert view()["state"] == "running", f"the tournament was over after only {number} kills"
                daemon.kill()
                daemon.start()
            until(lambda: time.sleep(0.2) or view()["champion"], 60 if short else 600)
        finally:
            for team in teams:
                team.done.set()
        games = [game["match"] for pairings in view()["rounds"] for one in pairings for game in one["games"]]
        heard = _check_results(daemon, games, teams)
        state = StateFolder(daemon.state_dir)
        resumes = sum(_check_replay(state.replay(game, "official"), game) for game in games)
        assert daemon.api("GET", "/api/admin/overview")["alerts"] == []
        assert "Traceback" not in daemon.log, daemon.log
        assert heard, "no client heard of a result"
        assert resumes, "no kill fell in a battle"
    return (
        f"{kills} kills in {time.monotonic() - started:.0f} s: {len(games)} games stored once each, "
        f"{heard} results heard and all kept, {resumes} resumptions in continuous replays"
    )


def _check_results(daemon, games, teams):
    """Gives how many times a client heard of a result."""
    with closing(sqlite3.connect(StateFolder(daemon.state_dir).database)) as connection:
        stored = [json.loads(body) for (body,) in connection.execute("SELECT result FROM matches ORDER BY seq")]
    assert sorted(result["id"] for result in stored if result["label"]) == sorted(games)
    assert {result["ending"] for result in stored} <= {"elimination", "time", "surrender"}, "a kill cost a team a game"
    played = Counter(player["name"] for result in stored for player in result["players"])
    assert {row["team"]: row["played"] for row in daemon.api("GET", "/api/standings")} == played
    for team in teams:
        assert all(result in stored for result in team.results), f"{team.name} heard of a result that is lost"
        assert team.wins <= sum(result["winner"] == team.name for result in stored), f"{team.name} lost a win"
    return sum(len(team.results) + team.wins for team in teams)


def _check_replay(path, game):
    """Time never goes back, and each resumed world is where the lines before it left off. Gives how many there are."""
    messages, ms, vessels, worlds = list(read_replay(path)), 0, None, 0
    for message in messages:
        assert getattr(message, "ms", ms) >= ms, f"{game}: time goes back"
        ms = getattr(message, "ms", ms)
        if isinstance(message, notices.SpectateWorld):
            shown = [[vessel.at, vessel.hp] for vessel in message.world.vessels]
            assert vessels in (None, shown), f"{game}: the vessels jump at {ms} ms, from {vessels} to {shown}"
            vessels, worlds = shown, worlds + 1
        for change in getattr(message, "changes", ()):
            match change:
                case feed.Moved():
                    vessels[change.vessel][0] = change.to
                case feed.Damaged() | feed.Supplied():
                    vessels[change.vessel][1] = change.hp
                case feed.Destroyed():
                    vessels[change.vessel][1] = 0
    assert [message for message in messages if isinstance(message, notices.MatchEnded)] == messages[-1:], game
    assert messages[-1].result.id == game
    return worlds - 1
