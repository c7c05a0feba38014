"""`python -m soak.install`: from a wheel and from git, in fresh environments, the daemon hosts a battle.

It installs the last commit, so commit first.
"""

import json
import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import trustme
from websockets.sync.client import connect

from tests.support.daemon import until

PROJECT = Path(__file__).parent.parent
PAGES = {
    "/": b"<html",
    "/guide": b"fire_torpedo",
    "/static/draw/render.js": b"export",
    "/guide/starters/go.zip": b"go.mod",
    "/guide/starters/javascript.zip": b".mjs",
    "/guide/starters/python.zip": b".py",
}


def installed(folder, source):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", source], check=True)
    return folder / "bin/twistd"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listens(port):
    with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@contextmanager
def serving(folder, port, twistd, endpoint):
    (folder / "quick.toml").write_text("[modes.arena]\nwait_seconds = 0.5")
    options = ["--config", "quick.toml", "--state-dir", f"state-{port}", "--listen", endpoint]
    with subprocess.Popen([*twistd, "-n", "marabunta", *options], cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            until(lambda: listens(port))
            yield
        finally:
            process.terminate()


def hear(bot, kind):
    while (message := json.loads(bot.recv(30)))["type"] != kind:
        pass
    return message


def battle(url, **options):
    with connect(url, open_timeout=30, **options) as winner, connect(url, **options) as loser:
        for team, bot in (("Ants", winner), ("Bees", loser)):
            bot.send(json.dumps({"type": "start", "team": team, "vessels": [[5, 0, 0, 0]]}))
            bot.send(json.dumps({"type": "connect", "id": hear(bot, "new_vessels")["vessels"][0]}))
        hear(loser, "start_battle")
        loser.send('{"type": "autodestruction"}')
        hear(loser, "end")
        hear(winner, "won")


def main(folder):
    subprocess.run(["git", "clone", "--quiet", PROJECT, folder / "clone"], check=True)
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", folder, folder / "clone"], check=True, capture_output=True
    )
    from_wheel = installed(folder / "wheel", next(folder.glob("*.whl")))
    from_git = installed(folder / "git", f"git+{PROJECT.resolve().as_uri()}")
    for how, twistd in (("a wheel", from_wheel), ("git", from_git)):
        with serving(folder, port := free_port(), [twistd], f"tcp:{port}:interface=127.0.0.1"):
            battle(f"ws://127.0.0.1:{port}/ws")
            for path, text in PAGES.items():
                with urlopen(f"http://127.0.0.1:{port}{path}") as page:
                    assert text in page.read(), path
        print(f"Installed from {how}: a battle, the page and the guide")

    activate = ["systemd-socket-activate", f"--listen=127.0.0.1:{(port := free_port())}", "--fdname=web", from_wheel]
    with serving(folder, port, activate, "systemd:domain=INET:name=web"):
        battle(f"ws://127.0.0.1:{port}/ws")
    print("Under socket activation: a battle")

    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    with serving(folder, port := free_port(), [from_wheel], f"ssl:{port}:interface=127.0.0.1:privateKey=server.pem"):
        battle(f"wss://127.0.0.1:{port}/ws", ssl=context)
    print("Over TLS: a battle")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
