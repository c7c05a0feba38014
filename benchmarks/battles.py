"""What battles cost the real daemon, with replays and checkpoints on."""

import asyncio
from contextlib import asynccontextmanager
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil

from benchmarks.swarm import FLEET, HARMLESS, Socket, official_battle, percentile
from tests.support.daemon import Daemon

SECONDS = 6
CUBE = [100] * 3
CASES = {
    "10 duels": {"battles": 10},
    "100 duels": {"battles": 100},
    "10 duels, match protocol": {"battles": 10, "over_one_socket": True},
    "100 duels, match protocol": {"battles": 100, "over_one_socket": True},
    "A duel with 10 spectators": {"spectators": 10},
    "A duel with 100 spectators": {"spectators": 100},
    "A duel alone": {},
    "A duel in 100×100×100": {"size": CUBE},
    "A duel in 30×30×30×30": {"size": [30] * 4},
    "A duel in 10,000×10,000": {"size": [10_000] * 2},
    "Radars that see 5,000 asteroids": {"size": CUBE, "fleet": [[3, 0, 0, 9]] * 2, "scan_every": 7},
    "8 teams in 100×100×100": {"size": CUBE, "teams": 8},
    "80 teams in 100×100×100": {"size": CUBE, "teams": 80},
}


@asynccontextmanager
async def flying(pilots, axes=2, scan_every=12):
    flights = [asyncio.create_task(pilot.fly(axes, scan_every)) for pilot in pilots]
    await asyncio.sleep(1)
    for pilot in pilots:
        pilot.delays.clear()
    yield
    for flight in flights:
        flight.cancel()


def move_p99_ms(pilots):
    return 1000 * percentile([delay for pilot in pilots for delay in pilot.delays], 0.99)


async def _load(daemon, size=(50, 50), battles=1, spectators=0, scan_every=12, teams=2, fleet=FLEET, **options):
    daemon.api("POST", "/api/admin/universe", {"size": size})
    pilots = []
    for _ in range(battles):
        match, crew = await official_battle(daemon, teams, fleet, **options)
        pilots += crew
    for _ in range(spectators):
        await (await Socket.open(daemon.ws_url)).request("spectate.join", match=match)
    process = psutil.Process(daemon.pid)
    async with flying(pilots, len(size), scan_every):
        process.cpu_percent()
        await asyncio.sleep(SECONDS)
        cpu, megabytes = process.cpu_percent() / 100, process.memory_info().rss / 2**20
    return f"{len(pilots)} vessels: {cpu:.3f} of a core, {megabytes:.0f} MB, move p99 {move_p99_ms(pilots):.0f} ms"


async def _opening(daemon):
    """The longest wait for a pong is how long the reactor was kept from any other battle's tick."""
    daemon.api("POST", "/api/admin/universe", {"size": CUBE})
    watch, longest = await Socket.open(daemon.ws_url), 0
    for _ in range(5):
        opening = asyncio.create_task(official_battle(daemon))
        while not opening.done():
            began = perf_counter()
            await watch.call("ping", "pong")
            longest = max(longest, perf_counter() - began)
            await asyncio.sleep(0.001)
    return f"others wait {1000 * longest:.0f} ms at most"


def run():
    for label, case in [*CASES.items(), ("Opening a battle in 100×100×100", None)]:
        with TemporaryDirectory() as folder, Daemon(folder, HARMLESS) as daemon:
            yield label, asyncio.run(_opening(daemon) if case is None else _load(daemon, **case))
