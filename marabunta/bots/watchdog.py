"""Interrupts a kit bot that runs in this process and takes too long, so that it loses one game and no more."""

import ctypes
import signal
import sys
import threading
import traceback
from bdb import BdbQuit
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

SAMPLE_SECONDS = 0.1
DEBUGGERS = ("bdb.py", "pdb.py", "pydevd.py")
Answer = TypeVar("Answer")


class OutOfTime(BaseException):
    """Not an `Exception`, which a bot's own handlers would catch."""


class Allowance:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Watchdog:
    """It looks in ten times a second, so a call costs next to nothing. A call that it finds twice is charged."""

    def __init__(self) -> None:
        self._call: tuple[Allowance] | None = None
        """A new tuple for each call."""
        self._thread = threading.get_ident()
        self._over = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._tracing = False
        # Only a signal wakes a bot that sleeps or waits, and only the main thread takes one.
        self._signals = hasattr(signal, "pthread_kill") and threading.current_thread() is threading.main_thread()

    def __enter__(self) -> "Watchdog":
        if self._signals:
            self._old_handler = signal.signal(signal.SIGUSR1, self._interrupt)
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._watcher.join()
        if self._signals:
            signal.signal(signal.SIGUSR1, self._old_handler)

    def run(self, allowance: Allowance, action: Callable[..., Answer], *args: object) -> Answer:
        try:
            self._call = (allowance,)
            return action(*args)
        finally:
            self._call = None
            if self._tracing:
                self._tracing = False
                sys.settrace(None)

    def _watch(self) -> None:
        seen = None
        while not self._over.wait(SAMPLE_SECONDS):
            call = self._call
            if call and call is seen and not _in_debugger(sys._current_frames()[self._thread]):
                call[0].seconds -= SAMPLE_SECONDS
                if call[0].seconds <= 0 and self._call is call:
                    self._alarm()
            seen = call

    def _alarm(self) -> None:
        if self._signals:
            signal.pthread_kill(self._thread, signal.SIGUSR1)
        else:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread), ctypes.py_object(OutOfTime))

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        if not self._call or self._call[0].seconds > 0:
            return
        if not sys.gettrace():
            # A bare `except` would swallow the exception, so it is raised again from any handler's first line.
            while frame and frame.f_code is not Watchdog.run.__code__:
                frame.f_trace, frame = _raise_again, frame.f_back
            self._tracing = True
            sys.settrace(lambda *_: None)
        raise OutOfTime


def _raise_again(frame: FrameType, event: str, _: object) -> Any:
    if event == "line":
        raise OutOfTime
    return _raise_again


def quits_debugger(fault: BaseException) -> bool:
    """`q` raises `BdbQuit`, or from Python 3.14 exits."""
    frames = traceback.walk_tb(fault.__traceback__)
    return isinstance(fault, BdbQuit) or (isinstance(fault, SystemExit) and any(_is_debugger(f) for f, _ in frames))


def _in_debugger(frame: FrameType) -> bool:
    return any(_is_debugger(running) for running, _ in traceback.walk_stack(frame))


def _is_debugger(frame: FrameType) -> bool:
    return Path(frame.f_code.co_filename).name in DEBUGGERS
