"""Eight copies of `examples/plain_bot.py`, relaunched whenever they exit, play a knockout through a restart and an
outage of the network. Every game is decided by play."""

import asyncio
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from tests.support.daemon import Daemon

BOT = Path(__file__).parents[1] / "examples" / "plain_bot.py"
TEAMS = [f"team{number}" for number in range(8)]
SETTINGS = "[rules]\nmax_asteroids = 0\n[modes.arena]\nsize = [16, 16]\n"
PATIENCE = 900
LAGS = {team: 0.15 * place for place, team in enumerate(reversed(TEAMS))}
"""Or the copies would destroy each other on the same tick. The last seed has the best connection, and so should win."""


class Network:
    """A relay between the bots and the daemon, whose plug can be pulled."""

    def __init__(self, daemon):
        self._daemon, self._open, self._up = daemon, set(), True

    async def relay(self, lag, from_bot, to_bot):
        ends = {to_bot}
        with suppress(OSError):
            if self._up:
                from_daemon, to_daemon = await asyncio.open_connection("127.0.0.1", self._daemon.port)
                ends.add(to_daemon)
                self._open |= ends
                await asyncio.gather(_copy(from_bot, to_daemon, lag), _copy(from_daemon, to_bot, lag))
        for end in ends:
            end.close()
        self._open -= ends

    async def fail_for(self, seconds):
        self._up = False
        for end in self._open:
            end.transport.abort()
        await asyncio.sleep(seconds)
        self._up = True


def run(short: bool) -> str:
    outage = 9 if short else 90
    settings = SETTINGS + "abandon_seconds = 6\n" * short
    with TemporaryDirectory() as folder, Daemon(folder, settings) as daemon:
        start = time.monotonic()
        launches = asyncio.run(asyncio.wait_for(_contest(daemon, outage), PATIENCE))
        view = daemon.api("GET", "/api/tournament?name=cup")
        pairings = [pairing for pairings in view["rounds"] for pairing in pairings]
        games = [game for pairing in pairings for game in pairing["games"]]
        assert [game["ending"] for game in games if game["counts"]] == ["elimination"] * 7, games
        assert {pairing["decidedBy"] for pairing in pairings} == {"games"}, pairings
        dropped = [game["ending"] for game in games if not game["counts"]]
        assert set(dropped) == {"abandoned"}, games
        assert view["champion"] == TEAMS[-1]
        assert daemon.api("GET", "/api/admin/overview")["alerts"] == []
        assert "Traceback" not in daemon.log, daemon.log
    return (
        f"7 games decided by elimination in {time.monotonic() - start:.0f} s, through a restart and"
        f" a {outage} s outage; {len(dropped)} played again, {launches} launches"
    )


async def _contest(daemon, outage):
    keys = daemon.api("POST", "/api/admin/keys/add", {"names": TEAMS})
    daemon.api("POST", "/api/admin/tournaments/create", {"name": "cup", "format": "knockout", "teams": TEAMS})
    daemon.api("POST", "/api/admin/tournaments/start", {"name": "cup"})
    network, launches = Network(daemon), Counter()

    async def until(condition):
        while not condition(await asyncio.to_thread(daemon.api, "GET", "/api/tournament?name=cup")):
            await asyncio.sleep(0.1)

    def being_played(number):
        def condition(view):
            games = [game for pairing in view["rounds"][-1] for game in pairing["games"][-1:]]
            return len(view["rounds"]) == number and {game["state"] for game in games} == {"running"}

        return condition

    async with AsyncExitStack() as relays:
        bots = []
        for team, lag in LAGS.items():
            relay = await asyncio.start_server(partial(network.relay, lag), "127.0.0.1", 0)
            await relays.enter_async_context(relay)
            url = f"ws://127.0.0.1:{relay.sockets[0].getsockname()[1]}/ws"
            bots.append(asyncio.create_task(_keep_running(team, url, keys[team], launches)))
        try:
            await until(lambda view: any(game["state"] == "running" for game in view["rounds"][0][0]["games"]))
            await asyncio.to_thread(daemon.stop)
            await asyncio.to_thread(daemon.start)
            await until(being_played(2))
            await network.fail_for(outage)
            assert daemon.api("GET", "/api/admin/overview")["alerts"], "the organiser was not told"
            await until(lambda view: view["state"] == "finished")
        finally:
            for bot in bots:
                bot.cancel()
            await asyncio.gather(*bots, return_exceptions=True)
            await network.fail_for(3)  # So that the relays end, slow ones included.
    return launches.total()


async def _keep_running(team, url, key, launches):
    while True:
        launches[team] += 1
        bot = await asyncio.create_subprocess_exec(sys.executable, BOT, team, url, key, stdout=DEVNULL, stderr=DEVNULL)
        try:
            await bot.wait()
        finally:
            with suppress(ProcessLookupError):
                bot.kill()
            await bot.wait()
        await asyncio.sleep(3)


async def _copy(reader, writer, lag):
    while data := await reader.read(65536):
        await asyncio.sleep(lag)
        writer.write(data)
    writer.close()
