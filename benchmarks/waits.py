"""How long people wait: for a seat, for the daemon and for the command line."""

import asyncio
import json
import subprocess
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.swarm import login, official_battle
from tests.support.daemon import BIN, Daemon


async def _quick_match(daemon, rooms):
    for _ in range(rooms):
        await (await login(daemon.ws_url)).request("match.create", mode="blitz")
    seconds = []
    for _ in range(50):
        player = await login(daemon.ws_url)
        await asyncio.sleep(0.005)
        began = perf_counter()
        await player.request("match.quick", mode="blitz")
        seconds.append(perf_counter() - began)
    return f"{1000 * median(seconds):.1f} ms"


async def _restart(daemon, battles):
    for _ in range(battles):
        await official_battle(daemon)
    stopping = await asyncio.to_thread(_seconds, daemon.stop)
    return f"stop {stopping:.2f} s, start {_seconds(daemon.start):.2f} s"


def _seconds(action):
    began = perf_counter()
    action()
    return perf_counter() - began


def _marabunta(*args):
    return subprocess.run([BIN / "marabunta", *args], check=True, capture_output=True).stdout


def _simulator_speed(jobs):
    report = json.loads(_marabunta("simulate", "hunter", "hunter", "--games=400", f"--jobs={jobs}", "--json"))
    return report["game_seconds"] / report["wall_seconds"]


def run():
    cases = [(f"Quick match among {rooms} rooms", _quick_match, rooms) for rooms in (100, 1000)]
    cases += [(f"Restart with {battles} battles", _restart, battles) for battles in (0, 10, 100)]
    for label, measure, size in cases:
        with TemporaryDirectory() as folder, Daemon(folder) as daemon:
            yield label, asyncio.run(measure(daemon, size))
    yield "marabunta --help", f"{median(_seconds(lambda: _marabunta('--help')) for _ in range(5)):.2f} s"
    one, two = _simulator_speed(1), _simulator_speed(2)
    yield "Simulator, hunter against hunter", f"{one:.0f}× real time on one core, {two / one:.2f}× that on two"
