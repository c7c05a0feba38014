"""A process's three pipes, written without blocking and read with a time limit."""

import os
import select
from contextlib import suppress
from queue import Empty, Full, Queue, SimpleQueue
from subprocess import Popen
from threading import Thread
from typing import IO, Any, Protocol

OUT, ERR = 0, 1
CHUNK = 65_536
Output = list[tuple[int, bytes]]
"""Pieces of `OUT` and `ERR`. An empty piece is the end of its stream."""


class Pipes(Protocol):
    def write(self, data: bytes) -> None:
        """What a process that has gone can't take is dropped."""

    def read(self, seconds: float) -> Output:
        """What has come, as soon as anything has, or nothing once the time is up."""

    def end_input(self) -> None: ...

    def close(self) -> None: ...


class PolledPipes:
    """For Linux and macOS. A tick costs three system calls, and no change of thread."""

    def __init__(self, process: Popen[bytes]) -> None:
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._files = process.stdin, process.stdout, process.stderr
        self._input, self._unsent, self._watching_input = process.stdin.fileno(), b"", False
        self._streams = {process.stdout.fileno(): OUT, process.stderr.fileno(): ERR}
        os.set_blocking(self._input, False)
        self._poll = select.poll()
        for descriptor in self._streams:
            self._poll.register(descriptor, select.POLLIN)

    def write(self, data: bytes) -> None:
        data = self._unsent + data
        try:
            self._unsent = data[os.write(self._input, data) :]
        except BlockingIOError:
            self._unsent = data
        except BrokenPipeError:
            self._unsent = b""
        if self._unsent or self._watching_input:
            self._watch_input(bool(self._unsent))

    def read(self, seconds: float) -> Output:
        output = []
        for descriptor, _ in self._poll.poll(seconds * 1000):
            if descriptor == self._input:
                self.write(b"")
                continue
            output.append((self._streams[descriptor], piece := os.read(descriptor, CHUNK)))
            if not piece:
                self._poll.unregister(descriptor)
        return output

    def end_input(self) -> None:
        self._watch_input(False)
        self._files[0].close()

    def close(self) -> None:
        for file in self._files:
            file.close()

    def _watch_input(self, wanted: bool) -> None:
        if wanted:
            self._poll.register(self._input, select.POLLOUT)
        elif self._watching_input:
            self._poll.unregister(self._input)
        self._watching_input = wanted


class ThreadedPipes:
    """For Windows, whose pipes can't be polled: each has a thread, which closes it."""

    def __init__(self, process: Popen[bytes]) -> None:
        self._unsent: SimpleQueue[bytes | None] = SimpleQueue()
        self._output: Queue[tuple[int, bytes]] = Queue(maxsize=16)  # A flood waits in its pipe, not in memory.
        self._closed = False
        Thread(target=self._feed, args=[process.stdin], daemon=True).start()
        for stream, file in ((OUT, process.stdout), (ERR, process.stderr)):
            Thread(target=self._drain, args=[stream, file], daemon=True).start()

    def write(self, data: bytes) -> None:
        self._unsent.put(data)

    def read(self, seconds: float) -> Output:
        try:
            return [self._output.get(timeout=seconds)]
        except Empty:
            return []

    def end_input(self) -> None:
        self._unsent.put(None)

    def close(self) -> None:
        self.end_input()
        self._closed = True

    def _feed(self, file: IO[bytes]) -> None:
        with suppress(OSError), file:
            for data in iter(self._unsent.get, None):
                unsent = data
                while unsent:
                    unsent = unsent[file.write(unsent) :]

    def _drain(self, stream: int, file: IO[bytes]) -> None:
        with file:
            piece: Any = True
            while piece and not self._closed:
                piece = file.read(CHUNK)
                while not self._closed:
                    with suppress(Full):
                        self._output.put((stream, piece), timeout=0.1)
                        break


def pipes_of(process: Popen[bytes]) -> Pipes:
    """The process was opened with `bufsize=0`."""
    return PolledPipes(process) if hasattr(select, "poll") else ThreadedPipes(process)
