"""The daemon as an operator meets it."""

import json
import os
import shutil
import signal
import socket
import ssl
import subprocess
import termios
from contextlib import ExitStack
from pathlib import Path
from select import select

import pytest
import trustme
from twisted.web import http
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.daemon import Daemon, until

DAEMONS_UNIT = Path(__file__).parents[2] / "systemd" / "marabunta.service"
UNITS = sorted(DAEMONS_UNIT.parent.iterdir())


def refusal_to_start(daemon):
    assert daemon.launch().wait(30) == 1
    (line,) = daemon.log.splitlines()
    return line


def test_what_stops_the_start_is_one_clear_line(tmp_path):
    wrong = Daemon(tmp_path / "wrong", "[server]\nport = 80")
    assert refusal_to_start(wrong) == f"marabunta: {wrong.config}: server.port: there is no such setting"
    with Daemon(tmp_path / "first") as first:
        same_port, same_folder = Daemon(tmp_path / "port"), Daemon(tmp_path / "folder")
        same_port.port, same_folder.state_dir = first.port, first.state_dir
        assert refusal_to_start(same_port).endswith(f"tcp:{first.port}:interface=127.0.0.1: Address already in use")
        assert refusal_to_start(same_folder).endswith("this state folder is in use by another Marabunta")
        assert first.api("GET", "/healthz") == {"ready": True}


def test_systemd_hears_of_its_life_and_tls_works_and_the_log_has_no_secret(tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    tls = f"ssl:0:interface=127.0.0.1:privateKey={tmp_path}/server.pem"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("")  # The kernel picks an abstract name.
        systemd.settimeout(30)
        (log := tmp_path / "daemon.log").touch()
        env = {
            "NOTIFY_SOCKET": "@" + systemd.getsockname()[1:].decode(),
            "WATCHDOG_USEC": "200000",
            "JOURNAL_STREAM": f"{log.stat().st_dev}:{log.stat().st_ino}",
        }
        with Daemon(tmp_path, args=["--listen", tls], env=env) as daemon:
            assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
            key = daemon.api("POST", "/api/admin/keys/add", {"names": ["Ants"]})["Ants"]
            with connect(daemon.urls[1].replace("https", "wss") + "/ws", ssl=context) as bot:
                assert json.loads(bot.recv(30)) == {"type": "hello", "need_keys": True}
                bot.send(json.dumps({"type": "start", "team": "Ants", "key": key, "vessels": [[1, 1, 1, 1]]}))
                (id_,) = json.loads(bot.recv(30))["vessels"]
                bot.send(json.dumps({"type": id_, key: key}))
                assert json.loads(bot.recv(30))["type"] == "invalid_msg"
            daemon.process.send_signal(signal.SIGHUP)
            until(lambda: "Reloaded the keys" in daemon.log)
            while select([systemd], [], [], 0)[0]:  # A full queue would drop the next word.
                systemd.recv(99)
            assert systemd.recv(99) == b"WATCHDOG=1"
            daemon.process.terminate()
            assert b"STOPPING=1" in iter(lambda: systemd.recv(99), b"")
            assert daemon.process.wait(30) in (0, -signal.SIGTERM)
    assert all(line.startswith("<") for line in daemon.log.splitlines())
    assert "Turned away Ants at 127.0.0.1: Invalid message" in daemon.log
    assert not any(secret in daemon.log for secret in [id_.rpartition(":")[2], *daemon.keys.values()])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["daemon.log", "marabunta.toml", "server.pem", "state"]


def test_running_out_of_descriptors_turns_clients_away_and_spares_the_store(tmp_path):
    with Daemon(tmp_path, prefix=["prlimit", "--nofile=100"]) as daemon, ExitStack() as clients:

        def crowd_in():
            for _ in range(100):
                clients.enter_context(connect(daemon.ws_url))

        with pytest.raises(InvalidStatus, match="503"):
            crowd_in()
        assert daemon.api("POST", "/api/admin/keys/add", {"names": ["Ants"]})
        assert "The limit on open files leaves room for only" in daemon.log
        assert "the server has its limit of" in daemon.log


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_the_units_are_valid_and_confined():
    verified = subprocess.run(["systemd-analyze", "verify", *UNITS], capture_output=True, text=True)
    assert (verified.returncode, verified.stdout + verified.stderr) == (0, "")
    exposure = ["systemd-analyze", "security", "--offline=true", "--threshold=20", DAEMONS_UNIT]
    assert subprocess.run(exposure, capture_output=True).returncode == 0


def test_tls_serves_the_whole_of_a_chain_and_offers_only_http_1(tmp_path):
    assert http.H2_ENABLED, "h2 must be installed, or Twisted would not offer it anyway"
    root, context = trustme.CA(), ssl.create_default_context()
    root.configure_trust(context)
    context.set_alpn_protocols(["h2", "http/1.1"])
    leaf = root.create_child_ca().issue_cert("127.0.0.1")
    leaf.private_key_pem.write_to_path(tmp_path / "privkey.pem")
    (tmp_path / "fullchain.pem").write_bytes(b"".join(pem.bytes() for pem in leaf.cert_chain_pems))
    listen = "ssl:{port}:interface=127.0.0.1:privateKey=privkey.pem:certKey=fullchain.pem"
    with Daemon(tmp_path, listen=listen) as daemon, socket.create_connection(("127.0.0.1", daemon.port)) as plain:
        assert context.wrap_socket(plain, server_hostname="127.0.0.1").selected_alpn_protocol() == "http/1.1"


def test_twistds_logfile_has_the_same_lines_and_is_rotated_on_request(tmp_path):
    daemon, log = Daemon(tmp_path), tmp_path / "own.log"
    daemon.twistd_args = ["--logfile", log]
    with daemon:
        until(lambda: "The page is at" in log.read_text())
        daemon.process.send_signal(signal.SIGUSR1)
        until((tmp_path / "own.log.1").exists)
    assert (daemon.log, "Stopped" in [line[20:] for line in log.read_text().splitlines()]) == ("", True)


@pytest.mark.parametrize("twistd_args", [[], ["--logfile", "-"]])
def test_ctrl_s_in_its_terminal_holds_up_the_log_and_nothing_else(tmp_path, twistd_args):
    screen, terminal = os.openpty()
    prefix = ["sh", "-c", f'exec "$@" >{os.ttyname(terminal)}', "sh"]
    daemon = Daemon(tmp_path, prefix=prefix, env={"JOURNAL_STREAM": "1:1"})
    daemon.twistd_args = twistd_args
    with daemon, os.fdopen(screen, "rb") as shown:
        termios.tcflow(terminal, termios.TCOOFF)
        for name in ("Ants", "Bees"):  # Each is logged.
            assert daemon.api("POST", "/api/admin/keys/add", {"names": [name]})
        termios.tcflow(terminal, termios.TCOON)
        line = next(line for line in shown if b"keys/add" in line)
        assert line[:4].isdigit()  # A date: the variable was inherited, and this is no journal.
        termios.tcflow(terminal, termios.TCOOFF)
        assert daemon.stop() in (0, -signal.SIGTERM)
    os.close(terminal)
