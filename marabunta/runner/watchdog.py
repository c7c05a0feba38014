"""Adds up what a sandbox's processes use, and ends them all when they pass a limit.

The kernel's own limits bind one process at a time, and control groups are not every user's to make. So the kernel's
limits are set wider, as a backstop, and this names the cause.
"""

import os
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from marabunta.contest.ladder.settings import MEGABYTE, SandboxLimits

LOOK_SECONDS = 0.05
LATE_SECONDS = 0.5
"""If a look is later than this, the runner itself was held up."""
FILE_BYTES, SOCKET_BYTES = 1024, 256 * 1024
"""What the kernel spends on each file, and may spend on each socket."""
_TICKS = os.sysconf("SC_CLK_TCK")
_MEMORY = re.compile(rb"^(?:RssAnon|VmSwap|VmPTE):\s+(\d+) kB", re.MULTILINE)


class SandboxWatch:
    def __init__(self, processes: int, scratch: int, limits: SandboxLimits, end: Callable[[], None]) -> None:
        """`processes` and `scratch` are descriptors of the sandbox's /proc and of its scratch folder."""
        self._processes, self._scratch, self._limits, self._end = processes, scratch, limits, end
        self.breach: str | None = None
        """The limit that was passed."""
        self.failure: OSError | None = None
        self.cpu_seconds, self.most_memory = 0.0, 0
        self._waited: dict[str, int] = {}
        """By thread: nanoseconds for which it was ready to run and had no core."""
        self._excused = 0.0, time.monotonic()
        """The seconds that are not the bot's doing, and when they were last added up."""
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)
        self._thread.start()

    def clock(self) -> float:
        """Time as it counts against the bot. It stands still while the machine is too busy, or the runner stopped."""
        excused, looked_at = self._excused
        return min(time.monotonic(), looked_at + LATE_SECONDS) - excused

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()
        self.breach = self.breach or self._scratch_breach()

    def _watch(self) -> None:
        niced = False
        try:
            while not self.breach and not self._stopping.wait(LOOK_SECONDS):
                niced = niced or self._pass_on_priority()
                self.breach = self._look() or self._scratch_breach()
        except OSError as error:
            self.failure = error
        finally:
            self._end()  # No sandbox runs unwatched.

    def _pass_on_priority(self) -> bool:
        """Linux may share the cores out by session, and a sandbox is a new one. It allows few such changes a second."""
        try:
            Path(f"/proc/self/fd/{self._processes}/2/autogroup").write_text(str(os.nice(0)))
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        return True

    def _look(self) -> str | None:
        limits, threads = self._limits, self._threads()
        if sum(map(len, threads.values())) > limits.processes:
            return f"it started more than {limits.processes} processes and threads"
        self._excuse([f"{pid}/task/{thread}" for pid, ids in threads.items() for thread in ids])
        memory, ticks = 0, sum(map(int, self._read("1/stat").rpartition(b")")[2].split()[13:15]))
        for pid, ids in threads.items():
            # From its last thread: once the first has ended, a process's own status shows no memory.
            memory += 1024 * sum(map(int, _MEMORY.findall(self._read(f"{pid}/task/{ids[-1]}/status"))))
            ticks += sum(map(int, self._read(f"{pid}/stat").rpartition(b")")[2].split()[11:15]))
        memory += SOCKET_BYTES * sum(map(int, self._read("1/net/sockstat").split()[2:3]))
        self.cpu_seconds, self.most_memory = max(self.cpu_seconds, ticks / _TICKS), max(self.most_memory, memory)
        if memory > limits.memory_megabytes * MEGABYTE:
            return f"it used more than {limits.memory_megabytes:g} MB of memory"
        if self.cpu_seconds > limits.cpu_seconds:
            return f"it used more than {limits.cpu_seconds:g} s of CPU time"
        return None

    def _scratch_breach(self) -> str | None:
        room, most = os.fstatvfs(self._scratch), self._limits.scratch_megabytes
        if not room.f_bfree or (room.f_files - room.f_ffree) * FILE_BYTES > room.f_blocks * room.f_frsize:
            return f"it filled its scratch folder, which holds {most:g} MB"
        return None

    def _excuse(self, threads: list[str]) -> None:
        waited = {name: int(fields[1]) for name in threads if (fields := self._read(f"{name}/schedstat").split())}
        longest = max((wait - self._waited.get(name, 0) for name, wait in waited.items()), default=0) / 1e9
        now, (excused, looked_at) = time.monotonic(), self._excused
        elapsed = now - looked_at
        self._waited, self._excused = waited, (excused + min(max(longest, elapsed - LATE_SECONDS, 0), elapsed), now)

    def _threads(self) -> dict[str, list[str]]:
        """By process, but for the first, which is bubblewrap's own."""
        threads = {}
        for pid in filter(str.isdigit, os.listdir(self._processes)):  # noqa: PTH208 - it is a descriptor.
            with suppress(FileNotFoundError, ProcessLookupError):
                if pid != "1" and (ids := os.listdir(f"/proc/self/fd/{self._processes}/{pid}/task")):  # noqa: PTH208
                    threads[pid] = ids
        return threads

    def _read(self, path: str) -> bytes:
        """Nothing, if the process has just ended."""
        try:
            file = os.open(path, os.O_RDONLY, dir_fd=self._processes)
            try:
                return os.read(file, 8192)
            finally:
                os.close(file)
        except OSError:
            return b""
