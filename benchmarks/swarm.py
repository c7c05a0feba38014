"""Many quick WebSocket clients, and fleets that fly for ever on either protocol."""

import asyncio
import json
from collections import deque
from itertools import count
from random import Random
from time import perf_counter

import picows

FLEET = [[1, 1, 1, 1]] * 6
PACE = 0.2
HARMLESS = "[rules]\ntorpedo_damage = 0\ncollision_damage = 0\n"
_names = map("team{}".format, count())


class Socket(picows.WSListener):
    """Decodes only what is waited for, so that the clients cost less than the server that they measure."""

    def __init__(self):
        self.closed = asyncio.Event()
        self._waits = deque()
        self.received = 0

    @classmethod
    async def open(cls, url):
        _, socket = await picows.ws_connect(cls, url, websocket_handshake_timeout=30, max_frame_size=2**25)
        return socket

    def on_ws_connected(self, transport):
        self.transport = transport

    def on_ws_disconnected(self, transport):
        self.closed.set()
        for _, future in self._waits:
            if not future.done():
                future.set_exception(ConnectionError("the server closed the connection"))

    def on_ws_frame(self, transport, frame):
        if frame.msg_type is picows.WSMsgType.CLOSE:
            transport.disconnect()
            return
        self.received += 1
        text = frame.get_payload_as_bytes() if self._waits else b""
        for wait in [wait for wait in self._waits if wait[0] in text]:
            self._waits.remove(wait)
            if not wait[1].done():
                wait[1].set_result(text)

    def send(self, kind, /, **fields):
        if not self.closed.is_set():
            self.transport.send(picows.WSMsgType.TEXT, json.dumps({"type": kind, **fields}).encode())

    def containing(self, text):
        """A future for the next message that has this text in it."""
        self._waits.append((text.encode(), future := asyncio.get_running_loop().create_future()))
        return future

    async def call(self, kind, answer, /, **fields):
        reply = self.containing(answer)
        self.send(kind, **fields)
        return json.loads(await reply)

    async def request(self, kind, /, **fields):
        answer = await self.call(kind, '"ref":"r"', ref="r", **fields)
        assert answer["type"] == "ok", answer
        return answer

    def close(self):
        self.transport.disconnect()


async def login(url, **fields):
    socket = await Socket.open(url)
    socket.name = next(_names)
    await socket.request("login", name=socket.name, **fields)
    return socket


class Pilot:
    """Five moves a second, to and fro, with a scan and a torpedo now and then. It notes when it hears each move."""

    def __init__(self, socket, name, number=None):
        self.socket, self._name, self._number = socket, name, number
        self.delays = []

    def order(self, kind, **fields):
        if self._number:
            self.socket.send("vessel.command", vessel=self._number, command={"type": kind, **fields})
        else:
            self.socket.send(kind, **fields)

    async def fly(self, axes, scan_every):
        random = Random(self._name)
        way = [random.choice((1, -1)) for _ in range(axes)]
        await asyncio.sleep(random.uniform(0, PACE))
        for step in count(random.randrange(100)):
            began, heard = perf_counter(), self.socket.containing(f'"vessel":"{self._name}"')
            self.order("move", direction=(way := [-part for part in way]))
            if step % scan_every == 0:
                self.order("scan_radar")
            elif step % 50 == 1:
                self.order("fire_torpedo", direction=[random.uniform(1, 2) * part for part in way])
            try:
                await asyncio.wait_for(heard, 5)
            except (ConnectionError, TimeoutError):  # An asteroid was next to it.
                return
            self.delays.append(perf_counter() - began)
            await asyncio.sleep(began + random.uniform(0.8, 1.2) * PACE - perf_counter())


async def official_battle(daemon, teams=2, fleet=FLEET, over_one_socket=False):
    """Its id and its pilots, once it has begun."""
    admin, pilots = await Socket.open(daemon.ws_url), []
    if over_one_socket:
        desks = [await login(daemon.ws_url) for _ in range(teams)]
        names = [desk.name for desk in desks]
    else:
        names = [next(_names) for _ in range(teams)]
    match = (await admin.call("tournament", "tournament_created", teams=names, key=daemon.keys["admin"]))["name"]
    for place, name in enumerate(names):
        if over_one_socket:
            begun = desks[place].containing("round.started")
            await desks[place].request("match.quick", mode="arena", fleet=fleet)
            pilots += [Pilot(desks[place], f"{name}:{n}", n) for n in range(1, len(fleet) + 1)]
            continue
        for id_ in (await admin.call("start", "new_vessels", team=name, vessels=fleet))["vessels"]:
            socket = await Socket.open(daemon.ws_url)
            begun = socket.containing("start_battle") if name == names[-1] else None
            await socket.call("connect", '"stats"', id=id_)
            pilots.append(Pilot(socket, id_.rpartition(":")[0]))
    await begun
    admin.close()
    return match, pilots


def percentile(values, share):
    return sorted(values)[round(share * (len(values) - 1))]
