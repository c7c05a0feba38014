"""A whole round of a league tournament at once on the real daemon, with every team in lockstep over a socket."""

import asyncio
import re
from random import Random
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import psutil

from benchmarks.swarm import Socket
from tests.support.daemon import Daemon

SECONDS = 20
SETTINGS = "[server]\nhouse_rooms = false\n[modes.league]\ntorpedo_damage = 0\ncollision_damage = 0\n"
_TICK = re.compile(rb'\{"type":"tick","tick":(\d+)')


class Team(Socket):
    """Each vessel moves and scans more often than `queen`'s do, to and fro, and fires a torpedo now and then."""

    def __init__(self):
        super().__init__()
        self.ticks, self._phase = 0, Random().randrange(60)

    def on_ws_frame(self, transport, frame):
        if not (tick := _TICK.match(frame.get_payload_as_bytes())):
            super().on_ws_frame(transport, frame)
            return
        self.ticks += 1
        commands = []
        for vessel in range(1, 6):
            step = int(tick[1]) + self._phase + 3 * vessel
            if step % 10 == 0:
                commands.append({"vessel": vessel, "command": {"type": "move", "direction": [(-1) ** (step // 10), 0]}})
            elif step % 15 == 1:
                commands.append({"vessel": vessel, "command": {"type": "scan_radar"}})
            elif step % 60 == 2:
                commands.append({"vessel": vessel, "command": {"type": "fire_torpedo", "direction": [1, vessel]}})
        self.send("tick.done", tick=int(tick[1]), commands=commands)


def _lateness(daemon):
    with urlopen(f"{daemon.url}/metrics") as response:
        found = re.findall(r'tick_lateness_seconds_bucket\{le="(.*?)"\} (\S+)', response.read().decode())
    return {bound: float(count) for bound, count in found}


async def _round(daemon, teams):
    names, sockets = [f"team{number}" for number in range(teams)], []
    order = {"name": "heats", "format": "swiss", "mode": "league", "teams": names}
    daemon.api("POST", "/api/admin/tournaments/create", order)
    for name in names:
        sockets.append(socket := await Team.open(daemon.ws_url))
        await socket.request("login", name=name, bot=True, lockstep=True)
    await asyncio.to_thread(daemon.api, "POST", "/api/admin/tournaments/start", {"name": "heats"})
    before, process = await asyncio.to_thread(_lateness, daemon), psutil.Process(daemon.pid)
    await asyncio.gather(*(socket.request("match.quick", mode="league") for socket in sockets))
    process.cpu_percent()
    await asyncio.sleep(SECONDS)
    cpu, after = process.cpu_percent() / 100, await asyncio.to_thread(_lateness, daemon)
    ticks = after["+Inf"] - before["+Inf"]
    punctual = (after["0.025"] - before["0.025"]) / ticks
    fewest = min(socket.ticks for socket in sockets)
    return f"{punctual:.2%} of {ticks:,.0f} ticks under 25 ms late, {cpu:.2f} of a core; the slowest had {fewest}"


def run():
    for teams in (26, 256):
        with TemporaryDirectory() as folder, Daemon(folder, SETTINGS) as daemon:
            psutil.Process(daemon.pid).cpu_affinity([0])
            yield f"The {teams // 2} games of a {teams}-team round", asyncio.run(_round(daemon, teams))
