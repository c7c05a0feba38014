"""Waits of over a minute: behind nginx, at a breakpoint, and for a peer whose cable is out. Then a download."""

import asyncio
import json
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from websockets.client import ClientProtocol
from websockets.sync.client import connect
from websockets.uri import parse_uri

from benchmarks.swarm import official_battle
from marabunta.sockets.tuning import CROWD
from marabunta.store.folder import StateFolder
from soak.install import free_port, hear, listens
from tests.support.daemon import Daemon, until
from tests.support.network import unplug

DOWNLOAD_BYTES = 60 * 10**6
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port};
        location / {{
            proxy_pass {upstream};
            proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
        }}
    }}
}}
"""


@contextmanager
def nginx(folder, upstream):
    """With its own timeouts, which are 60 s."""
    (config := folder / "nginx.conf").write_text(NGINX.format(port=(port := free_port()), upstream=upstream))
    with subprocess.Popen(["nginx", "-p", folder, "-c", config, "-e", "stderr"]) as process:
        try:
            until(lambda: listens(port))
            yield f"ws://127.0.0.1:{port}/ws"
        finally:
            process.terminate()


class Unthreaded:
    """A client that reads only when it is told to, and so answers nothing."""

    def __init__(self, daemon, name):
        self.socket, self._ws = socket.socket(), ClientProtocol(parse_uri(daemon.ws_url))
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        self.socket.settimeout(30)
        self.socket.connect(("127.0.0.1", daemon.port))
        self._ws.send_request(self._ws.connect())
        self.socket.sendall(b"".join(self._ws.data_to_send()))
        self.read_up_to(b"hello")
        self.send("login", name=name)
        self.send("lobby.watch", ref="watching")
        self.read_up_to(b"watching")

    def send(self, kind, **fields):
        self._ws.send_text(json.dumps({"type": kind, **fields}).encode())
        self.socket.sendall(b"".join(self._ws.data_to_send()))

    def read_up_to(self, text):
        while not any(text in getattr(event, "data", b"") for event in self._ws.events_received()):
            data = self.socket.recv(2**16)
            assert data, "the server closed the connection"
            self._ws.receive_data(data)


def run(short):
    seconds = 70 if short else 300
    with TemporaryDirectory() as scratch, Daemon(scratch) as daemon, ExitStack() as stack:
        proxy = stack.enter_context(nginx(Path(scratch), daemon.url))
        waiting = stack.enter_context(connect(proxy, proxy=None, ping_interval=None))
        waiting.send(json.dumps({"type": "start", "team": "waiting", "vessels": [[1, 1, 1, 1]]}))
        waiting.send(json.dumps({"type": "connect", "id": hear(waiting, "new_vessels")["vessels"][0]}))
        stopped, gone = Unthreaded(daemon, "stopped"), Unthreaded(daemon, "gone")
        for client in (stopped, gone):
            stack.enter_context(client.socket)
        for _ in range(20):  # More than its window holds.
            stopped.send("ping", n="x" * 10_000)
        unplug(gone.socket)
        began, found_after = time.monotonic(), None
        busy = stack.enter_context(connect(daemon.ws_url, proxy=None, max_queue=None))
        busy.send(json.dumps({"type": "login", "name": "busy"}))
        while (elapsed := time.monotonic() - began) < seconds:
            busy.send(json.dumps({"type": "match.create", "mode": "duel"}))  # So news flows to those who watch.
            time.sleep(0.5)
            busy.send(json.dumps({"type": "match.leave"}))
            time.sleep(0.5)
            if "gone at 127.0.0.1: No answer from the network" in daemon.log:
                found_after = found_after or elapsed
        assert found_after, "the silent peer is still connected"
        assert found_after < 60, found_after
        waiting.send('{"type": "ping"}')
        hear(waiting, "pong")
        stopped.send("ping", n="back")
        stopped.read_up_to(b'"back"')
        delay = _crowds_delay(daemon)
        assert delay < 2, delay
    return (
        f"a silent peer found in {found_after:.0f} s; bots behind nginx and at a breakpoint stayed {seconds} s; "
        f"a download takes {delay:.1f} times as long beside {CROWD} sockets"
    )


def _download_seconds(url):
    began = time.monotonic()
    with urlopen(url) as response:
        assert len(response.read()) == DOWNLOAD_BYTES
    return time.monotonic() - began


def _crowds_delay(daemon):
    """How many times longer a download takes once there are enough sockets for polls to be paced."""
    match, _ = asyncio.run(official_battle(daemon))
    daemon.api("POST", f"/api/admin/matches/{match}/abort")
    until(lambda: not StateFolder(daemon.state_dir).checkpoint(match).exists())
    StateFolder(daemon.state_dir).replay(match, "official").write_bytes(bytes(DOWNLOAD_BYTES))
    url = f"{daemon.url}/api/matches/{match}/replay"
    alone = min(_download_seconds(url) for _ in range(3))
    with ExitStack() as crowd:
        for _ in range(CROWD):
            crowd.enter_context(connect(daemon.ws_url, proxy=None))
        return min(_download_seconds(url) for _ in range(3)) / alone
