"""How long a tournament of 256 teams holds up the daemon, and what its viewers cost. It reads Linux's /proc."""

import json
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from websockets.sync.client import connect

from tests.support.daemon import Daemon, until

TEAMS = [f"team{number}" for number in range(256)]
SETTINGS = "[server]\nhouse_rooms = false\n[modes.arena]\nofficial_round_seconds = 3\n"
VIEWERS, POLLS = 60, 10
PAGE = ["/api/contest", "/api/tournament?name=cup&first=-1", "/api/standings"]


def run() -> list[tuple[str, str]]:
    figures = []
    for format_ in ("swiss", "knockout", "round-robin"):
        with TemporaryDirectory() as folder, Daemon(folder, SETTINGS) as daemon:
            figures += _two_rounds(daemon, format_)
    with TemporaryDirectory() as folder, Daemon(folder) as daemon:
        return figures + _viewers(daemon)


def _order(daemon, action, **body):
    return daemon.api("POST", f"/api/admin/tournaments/{action}", {"name": "cup", **body})


def _cpu(daemon):
    """The reactor's, in seconds."""
    return int(Path(f"/proc/{daemon.pid}/task/{daemon.pid}/schedstat").read_text().split()[0]) / 1e9


def _longest_turn(daemon, action):
    """The most CPU that the reactor spends while a request waits, for as long as the action lasts."""
    probe, longest, acting = HTTPConnection("127.0.0.1", daemon.port), 0, Thread(target=action)
    acting.start()
    while acting.is_alive():
        before = _cpu(daemon)
        probe.request("GET", "/healthz")
        probe.getresponse().read()
        longest = max(longest, _cpu(daemon) - before)
        time.sleep(0.001)
    probe.close()
    return f"{longest * 1000:.0f} ms"


def _two_rounds(daemon, format_):
    """Nobody comes to the first, so that its figures are the draws' alone. All 256 wait for the second."""

    def wait_for(waiting):
        until(lambda: time.sleep(0.2) or daemon.api("GET", "/api/contest")[0]["waiting"] == waiting, 120)

    def draw():
        _order(daemon, "create", format=format_, teams=TEAMS, hold="every")
        _order(daemon, "start")
        time.sleep(1)

    figures = [(f"{format_} of 256: the draw, and opening its games", _longest_turn(daemon, draw))]
    _order(daemon, "pause")
    with ExitStack() as stack:
        for team in TEAMS:
            socket = stack.enter_context(connect(daemon.ws_url, proxy=None, max_queue=None))
            socket.send(json.dumps({"type": "login", "name": team, "bot": True}))
            socket.send(json.dumps({"type": "match.quick", "mode": "arena"}))
        time.sleep(1)
        starting = _longest_turn(daemon, lambda: (_order(daemon, "start"), time.sleep(1.5)))
        figures.append(("  128 battles start, with all 256 waiting", starting))
        figures.append(("  they end together, and the next is drawn", _longest_turn(daemon, lambda: wait_for("held"))))
    return figures


def _viewers(daemon):
    """A round-robin that withdrawals have finished is as large as one that was played, but for its games."""
    _order(daemon, "create", format="round-robin", teams=TEAMS)
    _order(daemon, "start")
    for team in TEAMS[1:]:
        _order(daemon, "withdraw", team=team)
    until(lambda: daemon.api("GET", "/api/contest")[0]["state"] == "finished")
    viewers = [(HTTPConnection("127.0.0.1", daemon.port), {}) for _ in range(VIEWERS)]

    def poll():
        sent, before = 0, _cpu(daemon)
        for connection, tags in viewers:
            for path in PAGE:
                connection.request("GET", path, headers={"If-None-Match": tags.get(path, "")})
                response = connection.getresponse()
                sent, tags[path] = sent + len(response.read()), response.getheader("ETag")
        return sent, _cpu(daemon) - before

    (first, _), later = poll(), [poll() for _ in range(POLLS)]
    share = sum(cpu for _, cpu in later) / POLLS / 3
    return [
        ("a viewer of a finished round-robin of 256", f"{first / VIEWERS / 1000:.0f} kB, then {later[-1][0]} a poll"),
        (f"{VIEWERS} viewers who poll every 3 s", f"{share:.3f} of a core"),
    ]
