"""SIGSTOP during an official game, while bots keep to their energy and their rate, and another team dials in."""

import json
import signal
import time
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from threading import Timer

from websockets.sync.client import connect

from soak.install import hear
from tests.support.daemon import Daemon

PACE = 0.25
"""A scan costs 5, and this brings back 6.25. The pings stay at 80% of the rate limit."""
SETTINGS = """
[limits]
messages_per_second = 25
message_burst = 15
[modes.arena]
max_energy = 15
start_energy = 15
energy_per_tick = 2.5
max_asteroids = 0
max_resources = 0
"""


def run(short):
    with TemporaryDirectory() as folder:
        return stall(folder, 10 if short else 60)


def stall(folder, seconds):
    with Daemon(folder, SETTINGS) as daemon, ExitStack() as stack:

        def enlist(team):
            bot = stack.enter_context(connect(daemon.ws_url, proxy=None, open_timeout=seconds + 30, ping_interval=None))
            bot.send(json.dumps({"type": "start", "team": team, "vessels": [[1, 1, 1, 1]]}))
            bot.send(json.dumps({"type": "connect", "id": hear(bot, "new_vessels")["vessels"][0]}))
            bot.hp = hear(bot, "stats")["hp"]
            return bot

        def begin(name, teams, no_show_seconds):
            order = {"name": name, "format": "knockout", "teams": teams, "noShowSeconds": no_show_seconds}
            daemon.api("POST", "/api/admin/tournaments/create", order)
            daemon.api("POST", "/api/admin/tournaments/start", {"name": name})

        def scan(seconds):
            for _ in range(round(seconds / PACE)):
                for message in ['{"type": "scan_radar"}'] + ['{"type": "ping"}'] * 4:
                    scanner.send(message)
                time.sleep(PACE)

        begin("playing", ["Ants", "Bees"], 60)
        scanner, _ = enlist("Ants"), enlist("Bees")
        hear(scanner, "start_battle")
        begin("waiting", ["Punctual", "Dialling"], seconds * 0.8)
        punctual = enlist("Punctual")
        daemon.process.send_signal(signal.SIGSTOP)
        try:
            (dialling := Timer(0, enlist, ["Dialling"])).start()
            scan(seconds)
        finally:
            daemon.process.send_signal(signal.SIGCONT)
        scan(seconds / 4)
        dialling.join()
        hear(punctual, "start_battle")
        scanner.send('{"type": "status"}')
        assert hear(scanner, "status")["hp"] == scanner.hp
        assert daemon.api("GET", "/api/matches") == []
        assert "The server stalled for" in daemon.log
    return f"stopped for {seconds} s: no penalty, close or forfeit"
