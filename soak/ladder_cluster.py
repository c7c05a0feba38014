"""`marabunta runner --dask`: the games are played on a cluster's worker, which is a process of its own."""

import os
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.runner.processes import RunnerProcess, idler, open_ladder
from tests.support.daemon import BIN, Daemon, until


def play_on_a_cluster(folder):
    address = folder / "scheduler.json"
    environment = os.environ | {"CACHE_DIRECTORY": str(folder / "elsewhere")}
    shared = ["--scheduler-file", address, "--host", "127.0.0.1", "--no-dashboard"]
    commands = [
        ["scheduler", *shared, "--port", "0", "--dashboard-address", "127.0.0.1:0"],
        ["worker", *shared, "--no-nanny", "--nthreads", "2", "--dashboard-address", "127.0.0.1:0"],
    ]
    cluster = [
        subprocess.Popen([BIN / "dask", *words], env=environment, cwd=folder, stderr=subprocess.DEVNULL)
        for words in commands
    ]
    try:
        scheduler = until(lambda: address.exists() and re.search(r"tcp://[\d.:]+", address.read_text()))[0]
        with (
            Daemon(folder, "[modes.league]\nround_seconds = 2") as daemon,
            RunnerProcess(daemon, "--dask", scheduler) as runner,
        ):
            (team,) = open_ladder(daemon, "Ants")
            assert team.tried(team.submit(idler()))["active"]
            until(lambda: team.call("team")["row"]["played"] >= 4)
            assert daemon.api("GET", "/api/admin/ladder")["runners"][0]["jobs"] == 2
            assert list((folder / "elsewhere").glob("packages/*.tar"))
            assert not runner.cache.exists()
    finally:
        for process in cluster:
            process.kill()
            process.wait()


def run(short):
    with TemporaryDirectory() as folder:
        play_on_a_cluster(Path(folder))
    return "a Dask worker played a trial and four rated games"
