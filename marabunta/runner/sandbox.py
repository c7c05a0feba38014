"""One run of a submitted program, in bubblewrap.

The bot's files arrive as a tar, which is unpacked inside, into the only folder that can be written. So nothing that a
bot makes ever reaches the machine's own disks but as the tar of a build.
"""

import json
import os
import secrets
import select
import shutil
import signal
import subprocess
import tarfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from marabunta.contest.ladder.settings import MEGABYTE, SandboxLimits
from marabunta.runner.errors import RunnerError
from marabunta.runner.syscalls import seccomp_program
from marabunta.runner.system_view import BOT_FOLDER, SCRATCH, SystemView
from marabunta.runner.watchdog import SandboxWatch

START_SECONDS = 120
OPEN_FILES = 512
SPARE_USERS = range(0x7000_0000, 0x7FFE_0000)
"""Ids that no account has."""
PROLOGUE = (
    f"echo 1000 >/proc/self/oom_score_adj && mkdir {BOT_FOLDER} && cd {BOT_FOLDER} && tar -xf /bot.tar"
    ' && echo && read _ && exec "$@"'
)
"""It says that the sandbox is ready, and waits until the watchdog is. Whatever fails before that is not the bot."""


class UnusableBuild(Exception):
    """What a build made can't be kept."""


class Sandbox:
    """A context manager. `launch` is what the simulator and `marabunta bot` take as a launcher."""

    def __init__(self, view: SystemView, package: Path, limits: SandboxLimits) -> None:
        self._view, self._package, self._limits = view, package, limits
        self._process: _Process | None = None
        self._watchdog: SandboxWatch | None = None
        self._first = self._scratch = -1
        """Descriptors of the sandbox's first process, with which all the others end, and of its scratch folder."""
        self._cleanup = ExitStack()
        self._lock = threading.Lock()
        self._began, self._oom_kills = time.monotonic(), _oom_kills()

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock, self._cleanup:
            self._stop()

    def clock(self) -> float:
        """The seconds that count against the bot. Making its sandbox takes none."""
        return self._watchdog.clock() - self._began if self._watchdog else 0

    def usage(self) -> tuple[float, int]:
        """Its CPU seconds, and the most bytes of memory that it held."""
        return (self._watchdog.cpu_seconds, self._watchdog.most_memory) if self._watchdog else (0, 0)

    def launch(
        self, command: list[str], folder: Path, variables: dict[str, str], /, **options: Any
    ) -> "subprocess.Popen[bytes]":
        """`folder` is the bot's on this side. Inside, it has a copy from its package."""
        if self._view.lacks(command[0]):
            raise MissingProgram(f"the runner has no program named {command[0]!r}")
        try:
            with self._lock:
                return self._start(command, self._view.environment() | variables, options)
        except OSError as error:
            raise RunnerError(f"the sandbox could not be made: {error}") from None

    def breach(self) -> str | None:
        """End it, and say which limit it passed, if any. If something outside ended it, that is a `RunnerError`."""
        with self._lock:
            self._stop()
        if self._watchdog and self._watchdog.breach:
            return self._watchdog.breach
        if self._watchdog and self._watchdog.failure:
            raise RunnerError(f"the sandbox could not be watched: {self._watchdog.failure}")
        status = self._process.own_status if self._process else None
        if status and status < 0:  # A signal inside would have become an exit status.
            raise RunnerError(f"the sandbox was ended from outside, by signal {-status}")
        if status == 128 + signal.SIGKILL and _oom_kills() > self._oom_kills:
            raise RunnerError("the runner's machine ran out of memory; give it fewer --jobs")
        return None

    def save_folder(self, file: IO[bytes], most_bytes: int) -> None:
        """Write the bot's folder as a tar. No process is left to swap a file for a link while it is read."""
        with self._lock:
            self._stop()

        def checked(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
            if file.tell() + entry.size > most_bytes:
                raise UnusableBuild(f"after the build, its folder holds more than {most_bytes / MEGABYTE:g} MB")
            return entry if entry.isfile() or entry.isdir() or entry.issym() or entry.islnk() else None

        folder = Path(f"/proc/self/fd/{self._scratch}", Path(BOT_FOLDER).relative_to(SCRATCH))
        if folder.is_symlink() or not folder.is_dir():
            raise UnusableBuild("the build removed the bot's folder")
        try:
            with tarfile.open(fileobj=file, mode="w") as archive:
                archive.add(folder, ".", filter=checked)
        except (PermissionError, RecursionError):
            raise UnusableBuild("the build left a file that can't be read") from None

    def _start(self, command: list[str], environment: dict[str, str], options: dict[str, Any]) -> "_Process":
        with ExitStack() as passed:
            info, info_end = os.pipe()
            rules = os.memfd_create("seccomp")
            for descriptor in (info, rules):
                passed.callback(os.close, descriptor)
            os.pwrite(rules, seccomp_program(), 0)
            wanted_input = options.get("stdin") == subprocess.PIPE
            # No variable of the runner's goes even to bubblewrap, whose environment shows inside.
            options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": {}, "cwd": "/"}
            try:
                arguments = self._arguments(info_end, rules, environment)
                self._process = process = _Process([*arguments, *command], pass_fds=(info_end, rules), **options)
            finally:
                os.close(info_end)
            assert process.stdin
            assert process.stdout
            said = _read_soon(process.stdout.fileno(), 1)
            if said != b"\n":
                process.kill()
                output, errors = process.communicate()
                cause = (said + output + (errors or b"")).decode(errors="replace").strip() or "it gave no reason"
                raise RunnerError(f"the sandbox could not be made: {cause[-500:]}")
            first = json.loads(os.read(info, 4096))["child-pid"]
        self._first = self._kept(os.pidfd_open(first))
        self._scratch = self._kept(os.open(f"/proc/{first}/root{SCRATCH}", os.O_DIRECTORY))
        processes = self._kept(os.open(f"/proc/{first}/root/proc", os.O_DIRECTORY))
        self._began, self._watchdog = time.monotonic(), SandboxWatch(processes, self._scratch, self._limits, self._end)
        os.write(process.stdin.fileno(), b"\n")
        if not wanted_input:
            process.stdin.close()
            process.stdin = None
        return process

    def _arguments(self, info: int, rules: int, environment: dict[str, str]) -> list[str]:
        if not (bubblewrap := shutil.which("bwrap")):
            raise RunnerError("bubblewrap is not installed; on Debian or Ubuntu: sudo apt install bubblewrap")
        limits = self._limits
        arguments = [bubblewrap, "--die-with-parent", "--new-session", "--info-fd", str(info), "--seccomp", str(rules)]
        arguments += ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"]
        arguments += ["--hostname", "sandbox", "--cap-drop", "ALL"]
        if os.geteuid():
            arguments, become = [*arguments, "--unshare-user"], []
        else:  # No limit on processes binds root, and its files would be the bot's own.
            user = str(secrets.choice(SPARE_USERS))
            arguments += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
            become = ["setpriv", "--reuid", user, "--regid", user, "--clear-groups", "--inh-caps=-all"]
        scratch = int(limits.scratch_megabytes * MEGABYTE) + _unpacked_bytes(self._package)
        arguments += ["--proc", "/proc", "--perms", "1777", "--size", str(scratch), "--tmpfs", SCRATCH]
        arguments += self._view.mounts(also_hidden=self._package.parent)
        arguments += ["--ro-bind", str(self._package), "/bot.tar", "--remount-ro", "/", "--chdir", "/"]
        for name, value in environment.items():
            arguments += ["--setenv", name, value]
        # Wide, as runtimes reserve far more than they touch. The watchdog holds the stated limits.
        data = int(4 * limits.memory_megabytes * MEGABYTE) + 4 * 2**30
        backstop = [
            "prlimit",
            f"--nproc={4 * limits.processes}",
            f"--data={data}",
            f"--nofile={OPEN_FILES}",
            "--core=0",
        ]
        return [*arguments, "--", *become, *backstop, "sh", "-c", PROLOGUE, "sandbox"]

    def _kept(self, descriptor: int) -> int:
        self._cleanup.callback(os.close, descriptor)
        return descriptor

    def _end(self) -> None:
        with suppress(ProcessLookupError):
            signal.pidfd_send_signal(self._first, signal.SIGKILL)

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        if self._first >= 0:
            self._end()
            _readable(self._first, None)  # The first process ends only after all the others have.
        if self._watchdog:
            self._watchdog.stop()
        self._first = -1


class MissingProgram(RunnerError):
    """This runner lacks the bot's interpreter or compiler."""


class _Process(subprocess.Popen[bytes]):
    own_status: int | None = None
    """How it had ended, if that was seen before it was killed."""
    _killed = False

    def kill(self) -> None:
        if not self._killed:
            self._killed, self.own_status = True, self.returncode
        super().kill()


def _readable(descriptor: int, seconds: float | None) -> bool:
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return bool(poll.poll(None if seconds is None else seconds * 1000))


def _read_soon(descriptor: int, size: int) -> bytes:
    return os.read(descriptor, size) if _readable(descriptor, START_SECONDS) else b""


def _unpacked_bytes(package: Path) -> int:
    """In memory, a file takes whole pages."""
    page = os.sysconf("SC_PAGE_SIZE")
    with tarfile.open(package) as archive:
        return sum(entry.size + page for entry in archive)


def _oom_kills() -> int:
    return int(Path("/proc/vmstat").read_text().partition("oom_kill ")[2].split()[0])
