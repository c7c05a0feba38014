"""A player who does what a test says, and knows where everybody is."""

import json
from contextlib import ExitStack

from websockets.sync.client import connect

from tests.support.daemon import PATIENCE


class Puppet:
    def __init__(self, daemon, name, **login):
        self._url, self.name = daemon.ws_url, name
        self._stack = ExitStack()
        self._socket = self._stack.enter_context(connect(self._url, proxy=None, max_queue=None))
        self._ref = 0
        self.request("login", name=name, key=daemon.keys.get(name), **login)

    def close(self):
        self._stack.close()

    def wait_for(self, condition, socket=None):
        while not condition(message := json.loads((socket or self._socket).recv(PATIENCE))):
            pass
        return message

    def send(self, kind, **fields):
        self._socket.send(json.dumps({"type": kind, **fields}))

    def request(self, kind, **fields):
        self._ref += 1
        self.send(kind, ref=self._ref, **fields)
        answer = self.wait_for(lambda message: message.get("ref") == self._ref)
        assert answer["type"] == "ok", answer
        return answer

    def command(self, vessel, kind, **fields):
        self.send("vessel.command", vessel=vessel, command={"type": kind, **fields})

    def world(self, match):
        with connect(self._url, proxy=None) as socket:
            socket.send(json.dumps({"type": "spectate.join", "match": match}))
            return self.wait_for(lambda message: message["type"] == "spectate.world", socket)["world"]

    def way(self, match, source, target):
        """From one vessel to another, by name."""
        world = self.world(match)
        places = {vessel["name"]: vessel["at"] for vessel in world["vessels"]}
        return [
            (b - a + n // 2) % n - n // 2 for a, b, n in zip(places[source], places[target], world["size"], strict=True)
        ]
