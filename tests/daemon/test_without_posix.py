"""The commands that players and organisers run on their own machines, with what Windows lacks taken away."""

import os
import subprocess
import sys

from tests.support.daemon import Daemon

WINDOWS = """
import asyncio, multiprocessing, os, platformdirs, psutil, subprocess, sys
from twisted.internet import selectreactor  # These choose their own way on each system.
selectreactor.install()

sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd", "grp"]))
for name in ("O_DIRECTORY", "fdatasync", "fchmod", "getuid", "pread", "pwrite"):
    delattr(os, name)

def refuse_folders(event, args):
    if event == "open" and args[2] & os.O_ACCMODE == os.O_RDONLY and os.path.isdir(args[0]):
        raise PermissionError(13, "Permission denied", args[0])

sys.addaudithook(refuse_folders)
from marabunta.cli.main import main
main()
"""


def test_commands_need_no_fcntl_and_open_no_folder(tmp_path):
    def run(line):
        command = [sys.executable, "-c", WINDOWS, *line.split()]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        return done.stdout

    with Daemon(tmp_path / "server") as daemon:
        environment = os.environ | {"MARABUNTA_URL": daemon.url, "MARABUNTA_ADMIN_KEY": daemon.keys["admin"]}
        assert run("standings --json").strip() == "[]"
        assert "Ants" in run("keys add Ants")
        run("backup saved.zip")
    run("backup saved.zip --restore --state-dir restored")
    assert "Ants" in (tmp_path / "restored" / "keys.json").read_text()
    run(f"config check {daemon.config}")
    run("simulate hunter drifter --games 1 --jobs 1 --replays replays")
    (replay,) = (tmp_path / "replays").iterdir()
    assert "hunter" in run(f"replay {replay}")
