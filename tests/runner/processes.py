"""A real runner beside a real daemon, and the teams' side of both."""

import json
import os
import signal
import subprocess
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from tests.support.daemon import BIN, PATIENCE, stop_process, until

IDLER = """
import glob, json, os, socket, sys, time
first = sys.stdin.readline()
for line in sys.stdin:
    if (message := json.loads(line))["type"] == "tick":
        {}
        print(json.dumps(dict(type="tick.done", tick=message["tick"])), flush=True)
"""


def idler(each_tick="pass"):
    """A Python program that gives no command, and runs this line at each tick."""
    return IDLER.format(each_tick).encode()


class RunnerProcess:
    def __init__(self, daemon, *args):
        self._command = [BIN / "marabunta", "runner", "--state-dir", daemon.state_dir, "--nice", "0", *args]
        self.cache, self._log = daemon.folder / "cache", daemon.folder / "runner.log"

    def __enter__(self):
        with self._log.open("ab") as log:
            environment = os.environ | {"CACHE_DIRECTORY": str(self.cache)}
            self.process = subprocess.Popen(self._command, stdout=log, stderr=log, env=environment)
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self, how=signal.SIGTERM):
        return stop_process(self.process, how)

    def restart(self):
        self.stop(signal.SIGKILL)
        self.__enter__()

    @property
    def log(self):
        return self._log.read_text()


class Team:
    def __init__(self, daemon, name):
        self.name, self._url, self._key = name, daemon.url, daemon.keys[name]

    def fetch(self, path, body=None, **query):
        url = f"{self._url}/api/{path}?{urlencode({'team': self.name, **query})}"
        with urlopen(Request(url, body, {"Authorization": f"Bearer {self._key}"}), timeout=PATIENCE) as response:
            return response.read()

    def call(self, path, body=None, **query):
        return json.loads(self.fetch(f"ladder/{path}", body, **query))

    def submit(self, content, name="bot.py"):
        return self.call("versions", content, name=name)["version"]

    def tried(self, version, seconds=PATIENCE):
        """The version, once its trial is over."""
        return until(lambda: (view := self.call(f"versions/{version}"))["state"] != "trial" and view, seconds)


def open_ladder(daemon, *names):
    daemon.api("POST", "/api/admin/keys/add", {"names": names})
    daemon.api("POST", "/api/admin/ladder/open")
    return [Team(daemon, name) for name in names]
