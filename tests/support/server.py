"""The whole server in this process: real sockets, files and database, and matches in virtual time."""

import json
from io import BytesIO
from pathlib import Path

from twisted.internet import reactor
from twisted.internet.task import deferLater
from twisted.web.client import Agent, FileBodyProducer, readBody
from twisted.web.http_headers import Headers

from marabunta.daemon.service import Marabunta
from marabunta.daemon.settings import load_settings
from marabunta.match.virtual_clock import VirtualClock
from tests.support.client import Client

FLEET = [[3, 1, 1, 9]]
EMPTY_SPACE = "[rules]\nmax_asteroids = 0\nmax_resources = 0\n"


class Server:
    def __init__(self, folder, config=""):
        self.folder, self.state_dir = Path(folder), Path(folder) / "state"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.config = self.folder / "marabunta.toml"
        self.config.write_text(config)
        self.clock, self.service, self._clients = VirtualClock(), None, []

    async def start(self):
        settings = load_settings(self.config)
        settings.server.listen, settings.server.state_dir = "tcp:0:interface=127.0.0.1", str(self.state_dir)
        self.service = service = Marabunta(reactor, settings, self.clock)
        self.store, self.lobby, self.game = service.store, service.game.lobby, service.game
        self.url = service.listeners.urls[0]
        self.port = int(self.url.rpartition(":")[2])
        service.startService()
        await service.ready
        return self

    async def stop(self):
        if self.service and self.service.running:
            await self.service.stopService()
        for client in self._clients:
            client.transport.abortConnection()
        self._clients = []

    async def restart(self, downtime=10):
        await self.stop()
        self.clock.advance(downtime)
        return await self.start()

    @property
    def keys(self):
        return self.store.keys.keys

    def match(self, match_id):
        return self.lobby.registry.matches[match_id]

    async def advance(self, seconds):
        """Pass match time. Saves take none of it. Use `drain` first if a message must arrive before."""
        end = self.clock.seconds() + seconds
        await self.settle()
        while self.clock.run_next(end + 1e-7):
            if self._saving():
                await self.settle()
        self.clock.advance(max(end - self.clock.seconds(), 0))
        await self.settle()

    async def settle(self):
        await deferLater(reactor, 0)
        while self._saving():
            await deferLater(reactor, 0.0005)

    async def until(self, condition):
        """In real time, for what is under way in sockets or threads."""
        for _ in range(15_000):
            if condition():
                return
            await deferLater(reactor, 0.002)
        raise TimeoutError

    async def dial(self, **options):
        self._clients.append(client := await Client.dial(self.port, **options))
        return client

    async def login(self, name, source="127.0.0.1", **fields):
        player = await self.dial(source=source)
        player.name = name
        player.token = (await player.do("login", **{"name": name, "key": self.keys.get(name), **fields}))["token"]
        return player

    async def register(self, team, fleet=FLEET, **options):
        desk = await self.dial(**options)
        desk.send("start", team=team, vessels=fleet, key=self.keys.get(team))
        return (await desk.expect("new_vessels"))["vessels"]

    async def board(self, vessel_id, **options):
        pilot = await self.dial(**options)
        pilot.id = vessel_id
        pilot.send("connect", id=vessel_id, key=self.keys.get(vessel_id.partition(":")[0]))
        pilot.stats = await pilot.expect("stats")
        return pilot

    async def enlist(self, team, fleet=FLEET, **options):
        """A classic fleet, and a pilot for each vessel."""
        return [await self.board(id_, **options) for id_ in await self.register(team, fleet, **options)]

    async def battle(self, **fleets):
        """An arena that has just begun: each team's pilots."""
        teams = [await self.enlist(team, fleet) for team, fleet in (fleets or {"Ants": FLEET, "Bees": FLEET}).items()]
        await self.advance(5)
        for pilots in teams:
            for pilot in pilots:
                await pilot.expect("start_battle")
        return teams

    async def room(self, mode, *names, start=True, **fields):
        """A room that the first name creates: its id, and the players. If started, its countdown has just begun."""
        players = [await self.login(name) for name in names]
        match = (await players[0].do("match.create", mode=mode, **fields))["match"]
        for player in players[1:]:
            await player.do("match.join", match=match)
        if start:
            await players[0].do("match.start")
        for player in players:
            await player.drain()
        return match, players

    async def http(self, method, path, body=None, key=None):
        """The status, the body (decoded if it is JSON) and the headers."""
        headers = Headers({"Authorization": [f"Bearer {key}"]} if key else {})
        content = body if isinstance(body, bytes) else json.dumps(body or {}).encode()
        producer = FileBodyProducer(BytesIO(content)) if method == "POST" else None
        response = await Agent(reactor).request(method.encode(), (self.url + path).encode(), headers, producer)
        data = await readBody(response)
        is_json = response.headers.getRawHeaders("content-type") == ["application/json"]
        return response.code, json.loads(data) if is_json else data, response.headers

    async def api(self, method, path, body=None):
        """With the admin key. It must succeed."""
        status, answer, _ = await self.http(method, path, body, self.keys["admin"])
        assert status == 200, answer
        return answer

    def _saving(self):
        return any(match.saving for match in self.lobby.registry.matches.values())
