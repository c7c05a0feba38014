"""Matches of every kind come and go, each with new names and sockets. Memory and descriptors must stay flat."""

import asyncio
from itertools import cycle
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.swarm import Socket, login, official_battle
from tests.support.daemon import Daemon

MODES = ("duel", "duo", "blitz", "tactics")
CONFIG = "[server]\npractice_replay_megabytes = 1\n" + "".join(
    f"[modes.{mode}]\nround_seconds = 1\ncountdown_seconds = 0\nintermission_seconds = 0\nmax_rounds = 2\n"
    "wait_seconds = 0.2\nabandon_seconds = 0.5\nidle_seconds = 0.2\n"
    for mode in MODES
)
GROWTH_MEGABYTES, WARM_UP_MEGABYTES = 3, 12
"""The short form never gets past the warm-up, so it catches only a gross leak of memory."""


async def classic(daemon):
    _, pilots = await official_battle(daemon)
    for pilot in pilots[6:]:
        pilot.order("autodestruction")
    await asyncio.gather(*(pilot.socket.closed.wait() for pilot in pilots))


async def room(daemon, mode, ending):
    player, watcher = await login(daemon.ws_url), await Socket.open(daemon.ws_url)
    await watcher.request("lobby.watch")
    begun, ended = player.containing("round.started"), watcher.containing("match.ended")
    await watcher.request("spectate.join", match=(await player.request("match.quick", mode=mode))["match"])
    await begun
    if ending == "drop":
        player.close()
    elif ending:
        player.send(ending)
    await ended
    player.close()
    watcher.close()


async def _turn_over(daemon, seconds):
    """Samples are taken between waves, when no client is connected."""
    process, samples, matches = psutil.Process(daemon.pid), [], 0
    endings, loop = cycle([None, "match.surrender", "match.leave", "drop", None]), asyncio.get_running_loop()
    end = loop.time() + seconds
    while loop.time() < end:
        wave = [room(daemon, mode, next(endings)) for mode in MODES * 4] + [classic(daemon) for _ in range(4)]
        await asyncio.wait_for(asyncio.gather(*wave), 60)
        await asyncio.sleep(0.2)
        matches = max(matches, len(daemon.api("GET", "/api/admin/overview")["matches"]))
        samples.append((process.memory_info().rss / 2**20, process.num_fds()))
    return samples, matches


def run(short):
    with TemporaryDirectory() as folder, Daemon(folder, CONFIG) as daemon:
        at_rest = len(daemon.api("GET", "/api/admin/overview")["matches"])
        samples, most_left = asyncio.run(_turn_over(daemon, 25 if short else 1800))
        played = sum(row["played"] for row in daemon.api("GET", "/api/standings") if "house" not in row["team"])
        assert "Traceback" not in daemon.log, daemon.log[-3000:]
    third = len(samples) // 3
    (memory, descriptors), (last_memory, last_descriptors) = (
        map(median, zip(*part, strict=True)) for part in (samples[third : 2 * third], samples[-third:])
    )
    figures = f"{played} fleets played; middle third to last: {memory:.1f} to {last_memory:.1f} MB, "
    figures += f"{descriptors:.0f} to {last_descriptors:.0f} descriptors"
    assert most_left == at_rest, f"{most_left} matches were left between two waves"
    assert last_memory - memory <= (WARM_UP_MEGABYTES if short else GROWTH_MEGABYTES), figures
    assert last_descriptors <= descriptors, figures
    return figures
