"""The real daemon, in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import Request, urlopen

BIN = Path(sys.executable).parent
PATIENCE = 90


def until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain"
        time.sleep(0.01)
    return value


def stop_process(process, how):
    """Gives its exit code."""
    process.send_signal(how)
    try:
        return process.wait(PATIENCE)
    finally:
        process.kill()


class Daemon:
    """A restart listens on the same port."""

    twistd_args = ()

    def __init__(self, folder, config="", args=(), prefix=(), env=None, listen="tcp:{port}:interface=127.0.0.1"):
        self.folder, self.state_dir, self.port = Path(folder), Path(folder) / "state", 0
        self.folder.mkdir(parents=True, exist_ok=True)
        self.config, self._log = self.folder / "marabunta.toml", self.folder / "daemon.log"
        self.config.write_text(config)
        self._args, self._prefix, self._env = args, prefix, os.environ | (env or {})
        self._listen, self.process = listen, None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def launch(self):
        seeded = [sys.executable, Path(__file__).with_name("steady_daemon.py")] if "TEST_SEED" in self._env else []
        command = [*self._prefix, *seeded, BIN / "twistd", "-n", *self.twistd_args, "marabunta"]
        command += ["--config", self.config]
        command += ["--state-dir", self.state_dir, "--listen", self._listen.format(port=self.port), *self._args]
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, env=self._env)
        self.pid = self.process.pid
        return self.process

    def start(self):
        address = self.state_dir / "daemon.url"
        address.unlink(missing_ok=True)
        self.launch()
        until(lambda: address.exists() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.urls = address.read_text().split()
        self.url = self.urls[0]
        self.port, self.ws_url = int(self.url.rpartition(":")[2]), f"ws{self.url.removeprefix('http')}/ws"
        return self

    def stop(self, how=signal.SIGTERM):
        return stop_process(self.process, how)

    def kill(self):
        self.stop(signal.SIGKILL)

    @property
    def log(self):
        return self._log.read_text()

    @property
    def keys(self):
        return {name: entry["key"] for name, entry in json.loads((self.state_dir / "keys.json").read_bytes()).items()}

    def api(self, method, path, body=None):
        """With the admin key. A refusal raises `HTTPError`."""
        data = json.dumps(body or {}).encode() if method == "POST" else None
        headers = {"Authorization": f"Bearer {self.keys['admin']}"}
        with urlopen(Request(self.url + path, data, headers, method=method), timeout=PATIENCE) as response:
            return json.load(response)

    def cli(self, *args, check=True):
        """`marabunta ARGS`, aimed at this daemon."""
        command = [BIN / "marabunta", *args, "--state-dir", self.state_dir]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
        assert not check or done.returncode == 0, done.stderr
        return done
