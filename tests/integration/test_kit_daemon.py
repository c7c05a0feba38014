"""`marabunta bot` as a process of its own, against the real daemon."""

import signal
import subprocess
from contextlib import contextmanager

import pytest
import trustme
from pytest_twisted import ensureDeferred
from twisted.internet import reactor

from marabunta.bots import Bot
from marabunta.bots.client import RemoteBot
from marabunta.protocol.values import Refusal
from tests.support.daemon import BIN, PATIENCE, Daemon, until

PEACE = """
[modes.duel]
timing = "arrival"
max_rounds = 1
wait_seconds = 0
countdown_seconds = 0
intermission_seconds = 0
torpedo_damage = 0
laser_damage = 0
collision_damage = 0
"""
THIRD_TIME = """
from marabunta.bots import Bot

class ThirdTime(Bot):
    starts = 0

    def on_start(self):
        ThirdTime.starts += 1
        print("start", self.starts, flush=True)

    def on_tick(self, vessel):
        if self.starts == 3:
            vessel.self_destruct()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("kit"), trustme.CA()
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    stranger = trustme.CA().cert_pem.bytes()
    (folder / "stranger.pem").write_bytes(stranger)
    (folder / "both.pem").write_bytes((stranger + authority.cert_pem.bytes()).replace(b"\n", b"\r\n"))
    (folder / "third_time.py").write_text(THIRD_TIME)
    return folder


@pytest.fixture(scope="module")
def daemon(folder):
    tls = f"ssl:0:interface=127.0.0.1:privateKey={folder / 'server.pem'}"
    with Daemon(folder, PEACE, args=["--listen", tls]) as daemon:
        yield daemon


@contextmanager
def bot(folder, *args):
    log = folder / "bot.log"
    with log.open("w") as output:
        command = [BIN / "marabunta", "bot", folder / "third_time.py", "--mode", "duel", *args]
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        yield process, log.read_text
    finally:
        process.kill()
        process.wait()


def secure_url(daemon, host):
    return f"wss://{host}:{daemon.urls[1].rpartition(':')[2]}/ws"


def test_it_returns_by_itself_after_a_restart_and_after_a_crash(folder, daemon):
    with bot(folder, "--url", daemon.ws_url, "--matches", "1") as (process, said):
        for start, how in ((1, signal.SIGTERM), (2, signal.SIGKILL)):
            until(lambda start=start: f"start {start}" in said())
            daemon.stop(how)
            daemon.start()
        assert process.wait(PATIENCE) == 0, said()
    (match,) = [match for match in daemon.api("GET", "/api/matches") if match["ending"] != "surrender"]
    assert said().count("waits for a match") == 1
    assert "Not connected (Server shutdown)" in said()
    assert said().endswith(f"start 3\nMatch {match['id']}: loss (elimination)\n")


def test_it_plays_over_wss_and_ctrl_c_frees_its_name(folder, daemon):
    trust = "--url", secure_url(daemon, "localhost"), "--ca", folder / "both.pem"
    with bot(folder, *trust, "--team", "secure") as (process, said):
        until(lambda: "start 1" in said() or process.poll() is not None)
        process.send_signal(signal.SIGINT)
        process.wait(PATIENCE)
    assert said() == "secure waits for a match in duel\nstart 1\n"
    until(lambda: any(match["ending"] == "surrender" for match in daemon.api("GET", "/api/matches")))


@pytest.mark.parametrize(
    ("host", "authorities", "fault"),
    [
        ("127.0.0.1", "both.pem", "the server's certificate is not for 127.0.0.1"),
        ("localhost", "stranger.pem", "unknown authority"),
        ("localhost", None, "unknown authority"),
        ("localhost", "third_time.py", "not a certificate in PEM form"),
    ],
)
@ensureDeferred
async def test_a_server_that_is_not_trusted_is_refused(folder, daemon, host, authorities, fault):
    def no_retry(line):
        pytest.fail(line)

    with pytest.raises(Refusal, match=fault):
        await RemoteBot(reactor, Bot, "wary", say=no_retry).play(
            secure_url(daemon, host), authorities and folder / authorities
        )


@pytest.mark.parametrize(
    ("url", "authorities", "fault"),
    [
        ("localhost:{port}", None, "is not an address such as ws://"),
        ("ws://localhost:port/ws", None, "is not an address such as ws://"),
        ("ws://localhost:{port}/ws", "both.pem", "--ca needs a wss:// address"),
    ],
)
@ensureDeferred
async def test_a_wrong_address_is_refused(folder, daemon, url, authorities, fault):
    with pytest.raises(Refusal, match=fault):
        await RemoteBot(reactor, Bot, "lost").play(url.format(port=daemon.port), authorities and folder / authorities)
