"""Each public route in turn is asked as fast as it answers, over an address's whole share of connections."""

import asyncio
import multiprocessing
import os
import re
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from random import Random
from tempfile import TemporaryDirectory

import psutil

from benchmarks.battles import flying, move_p99_ms
from benchmarks.swarm import HARMLESS, official_battle
from marabunta.store.folder import StateFolder
from tests.support.daemon import Daemon

SPAWN = multiprocessing.get_context("spawn")
CONNECTIONS, TEAMS = 100, 256
MOVE_P99_MS, BYSTANDER_MS, MEMORY_MB = 130, 500, 250
ROUTES = [
    *("/", "/guide", "/guide/protocol", "/guide/starters/python.zip", "/static/css/base.css", "/healthz", "/metrics"),
    *("/api/server", "/api/schema", "/api/live", "/api/contest", "/api/tournaments", "/api/tournament?name=cup"),
    *("/api/matches?limit=1000", "/api/matches/{match}", "/api/matches/{match}/replay", "/api/team?name=team0"),
    *("/api/standings", "/api/standings.csv", "/api/ladder", "/api/admin/overview", "/nothing", "/ws"),
]
UPGRADE = "\r\n".join(
    ["Upgrade: websocket", "Connection: Upgrade", "Sec-WebSocket-Version: 13", f"Sec-WebSocket-Key: {'A' * 22}=="]
)


async def _ask(port, path):
    request = f"GET {path} HTTP/1.1\r\nHost: x\r\n{UPGRADE if path == '/ws' else 'Accept: */*'}\r\n\r\n".encode()
    while True:
        with suppress(OSError, EOFError):
            reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=("127.0.0.2", 0))
            with closing(writer):
                while True:
                    writer.write(request)
                    if not (length := re.search(rb"Content-Length: (\d+)", await reader.readuntil(b"\r\n\r\n"))):
                        break
                    for left in range(int(length[1]), 0, -(2**16)):
                        await reader.readexactly(min(left, 2**16))


def flood(port, path):
    async def all_of_them():
        await asyncio.gather(*(_ask(port, path) for _ in range(CONNECTIONS)))

    os.nice(10)  # It stands for another machine.
    asyncio.run(all_of_them())


def _bystander_ms(port):
    began = time.monotonic()
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", "/api/server")
        assert connection.getresponse().status == 200
    return 1000 * (time.monotonic() - began)


async def _beside_a_duel(daemon, routes, seconds):
    match, _ = await official_battle(daemon)
    daemon.api("POST", f"/api/admin/matches/{match}/abort")
    await asyncio.sleep(0.5)
    StateFolder(daemon.state_dir).replay(match, "official").write_bytes(Random(1).randbytes(20 * 2**20))
    figures, process = {}, psutil.Process(daemon.pid)
    for route in routes:
        duel, pilots = await official_battle(daemon)
        others = SPAWN.Process(target=flood, args=(daemon.port, route.format(match=match)))
        others.start()
        try:
            async with flying(pilots):
                waits, memory, end = [], 0, time.monotonic() + seconds
                while time.monotonic() < end:
                    await asyncio.sleep(0.2)
                    waits.append(await asyncio.to_thread(_bystander_ms, daemon.port))
                    memory = max(memory, process.memory_info().rss / 2**20)
            assert others.is_alive()
        finally:
            others.kill()
        assert not any(pilot.socket.closed.is_set() for pilot in pilots), route
        figures[route] = round(move_p99_ms(pilots)), round(max(waits)), round(memory)
        daemon.api("POST", f"/api/admin/matches/{duel}/abort")
    return figures


def run(short):
    routes = [route for route in ROUTES if not short or re.search("guide$|replay|tournament.name|ws", route)]
    with TemporaryDirectory() as folder, Daemon(folder, HARMLESS + "max_asteroids = 0") as daemon:
        order = {"name": "cup", "format": "round-robin", "teams": [f"entrant{number}" for number in range(TEAMS)]}
        daemon.api("POST", "/api/admin/tournaments/create", order)
        daemon.api("POST", "/api/admin/tournaments/start", {"name": "cup"})
        figures = asyncio.run(_beside_a_duel(daemon, routes, 5 if short else 15))
        assert "Traceback" not in daemon.log, daemon.log
    p99, wait, memory = map(max, zip(*figures.values(), strict=True))
    assert (p99 < MOVE_P99_MS, wait < BYSTANDER_MS, memory < MEMORY_MB) == (True, True, True), figures
    return f"{len(routes)} routes, at worst: move p99 {p99} ms, another address waits {wait} ms, {memory} MB"
