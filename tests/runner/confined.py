"""Runs one command in a sandbox. As a program, it tries what depends on the user, for a test that changes user."""

import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from marabunta.contest.ladder.settings import SandboxLimits
from marabunta.runner.sandbox import Sandbox
from marabunta.runner.system_view import SystemView

LIMITS = SandboxLimits(memory_megabytes=100, scratch_megabytes=1, processes=16, cpu_seconds=10)
FORKS = """
import os, time
try:
    for _ in range(200):
        if not os.fork():
            time.sleep(10)
            os._exit(0)
    print("all", flush=True)
except BlockingIOError:
    pass
time.sleep(10)
"""


def empty_package(folder):
    (folder / "cache").mkdir(exist_ok=True)
    tarfile.open(folder / "cache" / "bot.tar", "w").close()
    return folder / "cache" / "bot.tar"


def run(folder, command, limits=LIMITS, view=None):
    """What it printed, and the limit that it passed."""
    with Sandbox(view or SystemView(), empty_package(folder), limits) as sandbox:
        process = sandbox.launch(command, folder, {}, stderr=subprocess.STDOUT, start_new_session=True)
        return process.communicate(timeout=20)[0].decode(), sandbox.breach()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        commands = [sys.executable, "-S", "-c", FORKS], ["sh", "-c", "kill -9 0"]
        print(json.dumps([run(Path(temporary), command) for command in commands]))
