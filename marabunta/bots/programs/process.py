"""Starting a bot's commands, and ending them with all that they started."""

import os
import secrets
import shutil
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from typing import Any, Protocol

import psutil  # type: ignore[import-untyped,unused-ignore]

from marabunta.bots.loading import Entrant
from marabunta.bots.programs.pipes import pipes_of

MARK = "MARABUNTA_PROCESS"
"""An environment variable. Descendants inherit it, so it finds those that left the process group."""
SECRETS = ("MARABUNTA_KEY", "MARABUNTA_ADMIN_KEY")
KEPT_LOG = 65_536
LAST_LINES, LONGEST_LAST_LINE = 20, 300
GLANCE_SECONDS = 0.1
"""A descendant may hold the pipes open, so the process itself is looked at this often."""

running: set["ProcessTree"] = set()


class BotFailed(Exception):
    """The bot's own fault, which loses it the game."""

    def __init__(self, cause: str, log: str = "", timed_out: bool = False) -> None:
        super().__init__(cause, log, timed_out)
        self.cause, self.log, self.timed_out = cause, log, timed_out

    def __str__(self) -> str:
        lines = [f"  | {line[:LONGEST_LAST_LINE]}" for line in self.log.splitlines()[-LAST_LINES:]]
        return "\n".join([f"{self.cause}. Its last log lines:", *lines]) if lines else self.cause


class Launcher(Protocol):
    def __call__(self, command: list[str], folder: Path, variables: dict[str, str], /, **options: Any) -> Popen[bytes]:
        """Start `command` in `folder`, with `variables` added to its environment. `options` are for `Popen`."""


def launch_here(command: list[str], folder: Path, variables: dict[str, str], /, **options: Any) -> Popen[bytes]:
    """With no sandbox."""
    name = command[0]
    # Windows looks for a program from the caller's folder, and `npm` is really `npm.cmd`.
    program = shutil.which(folder / name if Path(name).name != name else name) or name
    environment = {key: value for key, value in os.environ.items() if key not in SECRETS} | variables
    try:
        return Popen([program, *command[1:]], cwd=folder, env=environment, **options)
    except OSError as error:
        raise BotFailed(f"{name} could not be started: {error.strerror}") from None


class ProcessTree:
    def __init__(self, command: Sequence[str], folder: Path, variables: dict[str, str], launch: Launcher) -> None:
        words = [sys.executable if command[0] in ("python", "python3") else command[0], *command[1:]]
        self._mark, self._older = secrets.token_hex(8), set(psutil.pids())
        variables = variables | {MARK: self._mark}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), PIPE)
        self._popen = launch(words, folder, variables, bufsize=0, start_new_session=True, **streams)
        self.pipes = pipes_of(self._popen)
        running.add(self)

    def exit_code(self, patience: float = 0) -> int | None:
        with suppress(TimeoutExpired):
            return self._popen.wait(patience)
        return None

    def kill(self) -> None:
        """It may be called from any thread, and more than once."""
        if self not in running:
            return
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.kill()
        while self._kill_strays():
            pass
        running.discard(self)

    def close(self) -> None:
        self.kill()
        self._popen.wait()
        self.pipes.close()

    def _kill_strays(self) -> bool:
        """Whether there were any, which may have started others meanwhile."""
        newer, found = set(psutil.pids()) - self._older - {self._popen.pid}, False
        self._older |= newer
        for pid in newer:
            with suppress(psutil.Error, OSError):
                if (stray := psutil.Process(pid)).environ().get(MARK) == self._mark:
                    stray.kill()
                    found = True
        return found


def kill_all() -> None:
    """For a command that is about to exit."""
    for process in list(running):
        process.kill()


def ending(code: int) -> str:
    if code < 0:
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with code {code}"


def build(
    entrant: Entrant, launch: Launcher = launch_here, seconds: float = 300, clock: Callable[[], float] = time.monotonic
) -> str:
    """Run the folder's `build`, if it has one, and give the end of what it printed."""
    if not entrant.manifest.build:
        return ""
    process = ProcessTree(entrant.manifest.build, entrant.folder, {}, launch)
    deadline, printed, open_streams = clock() + seconds, b"", 2
    try:
        process.pipes.end_input()
        while open_streams and clock() < deadline:
            output = process.pipes.read(GLANCE_SECONDS)
            printed = b"".join([printed, *(piece for _, piece in output)])[-KEPT_LOG:]
            open_streams -= sum(not piece for _, piece in output)
            if not output and process.exit_code() is not None:
                break
        code = process.exit_code(max(deadline - clock(), 0))
    finally:
        process.close()
    log = printed.decode(errors="replace")
    if code is None:
        raise BotFailed(f"the build took more than {seconds:g} s", log, timed_out=True)
    if code:
        raise BotFailed(f"the build {ending(code)}", log)
    return log
