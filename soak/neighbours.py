"""A duel beside clients that flood, stall, send junk and reconnect in a loop."""

import asyncio
import logging
import multiprocessing
import os
from contextlib import suppress
from itertools import count
from random import Random
from tempfile import TemporaryDirectory

import picows
import psutil

from benchmarks.battles import flying, move_p99_ms
from benchmarks.swarm import HARMLESS, Socket, official_battle
from tests.support.daemon import Daemon
from tests.support.junk import junk_message

MOVE_P99_MS = 130
MEMORY_CAP = 200 * 2**20
"""Of resident memory, watched throughout."""


async def flood(socket, random):
    for _ in range(5000):
        socket.send("ping")
    await socket.closed.wait()


async def stall(socket, random):
    socket.transport.underlying_transport.pause_reading()
    for _ in range(900):
        socket.send("lobby.watch", once=True)
        socket.send("ping", n="x" * 16_000) if random.random() < 0.1 else None
    await asyncio.sleep(2)


async def send_junk(socket, random):
    for _ in range(20):
        socket.transport.send(picows.WSMsgType.TEXT, junk_message(random))
    await asyncio.sleep(0.01)


async def reconnect(socket, random):
    await socket.call("start", "new_vessels", team=f"pest{random.randrange(5)}", vessels=[[1, 1, 1, 1]])


async def _pester(url, habit, seed):
    random = Random(seed)
    for _ in count():
        with suppress(OSError, picows.WSError):
            socket = await Socket.open(url)
            try:
                await habit(socket, random)
            finally:
                socket.transport.disconnect(graceful=False)


def pests(url, port):
    async def all_of_them():
        half_open = [await asyncio.open_connection("127.0.0.1", port) for _ in range(200)]
        for _, writer in half_open:
            writer.write(b"GET /ws HTTP/1.1\r\n")
        habits = [flood, stall, send_junk, reconnect] * 2
        await asyncio.gather(*(_pester(url, habit, seed) for seed, habit in enumerate(habits)))

    logging.disable()  # picows reports each write to a socket that the server has closed.
    os.nice(10)  # They stand for other machines, so they must not take the processor from the duel's own pilots.
    asyncio.run(all_of_them())


async def _duel(daemon, seconds):
    _, pilots = await official_battle(daemon)
    process, most = psutil.Process(daemon.pid), 0
    async with flying(pilots):
        for _ in range(seconds * 10):
            await asyncio.sleep(0.1)
            most = max(most, process.memory_info().rss)
    return move_p99_ms(pilots), most, sum(len(pilot.delays) for pilot in pilots)


def run(short):
    seconds = 12 if short else 120
    with TemporaryDirectory() as folder, Daemon(folder, HARMLESS + "max_asteroids = 0") as daemon:
        others = multiprocessing.Process(target=pests, args=(daemon.ws_url, daemon.port))
        others.start()
        try:
            p99, memory, moves = asyncio.run(_duel(daemon, seconds))
            assert others.is_alive()
        finally:
            others.kill()
        log = daemon.log
    figures = f"move p99 {p99:.0f} ms over {moves} moves, {memory / 2**20:.0f} MB at most"
    assert "Traceback" not in log, log[log.find("Traceback") :][:3000]
    assert moves > 12 * 4 * seconds, figures
    assert p99 < MOVE_P99_MS, figures
    assert memory < MEMORY_CAP, figures
    return figures
