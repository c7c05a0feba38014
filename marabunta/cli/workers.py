"""Where games are played, and how a run is stopped at once without leaving a process behind."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager, suppress
from typing import Any

from marabunta.cli.errors import fail

ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def stoppable(stop: Callable[[], object] | None = None) -> Iterator[None]:
    """Ctrl-C, a kill or a debugger's `q` ends the command with one line. A kill calls `stop`, if it is given."""
    from bdb import BdbQuit

    from marabunta.bots.programs.process import kill_all

    handler: Any = (lambda *_: stop()) if stop else signal.default_int_handler
    handlers = {number: signal.signal(number, handler) for number in ENDING_SIGNALS}
    try:
        yield
    except KeyboardInterrupt:
        print("marabunta: stopped", file=sys.stderr)
        sys.exit(130)
    except BdbQuit:
        fail("stopped from the debugger (in a batch, it needs --jobs 1 to read the keyboard)")
    finally:
        kill_all()
        for number, handler in handlers.items():
            signal.signal(number, handler)


def job_count(jobs: int | None) -> int:
    return jobs or os.cpu_count() or 1


@contextmanager
def workers(jobs: int, dask: str | None) -> Iterator[Executor | None]:
    if dask:
        try:
            from distributed import Client
        except ImportError:
            fail("--dask needs the extra: pip install 'marabunta-server[dask]'")
        try:
            client = Client(dask, timeout=10)
        except (OSError, ValueError) as error:
            fail(f"no Dask scheduler answers at {dask}: {error}")
        with client:
            yield client.get_executor(pure=False)
    elif jobs > 1:
        with _pool(jobs) as pool:
            yield pool
    else:
        yield None


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import Pipe

    stop, stopper = Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(stop, stopper))
    try:
        yield pool
    except BrokenExecutor:
        fail("a process died in a game: a bot crashed Python itself, or memory ran out")
    finally:
        stopper.close()
        pool.shutdown()
        stop.close()


def _start_worker(stop: Any, stopper: Any) -> None:
    """A worker ends as soon as the command closes its end of the pipe, or dies."""
    from threading import Thread

    from marabunta.bots.programs.process import kill_all

    def end(*_: object) -> None:
        kill_all()
        os._exit(0)

    def await_stop() -> None:
        with suppress(EOFError, OSError):
            stop.recv_bytes()
        end()

    stopper.close()
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, lambda *_: None)  # Ignoring it outright would pass on to programs.
    for number in ENDING_SIGNALS:
        signal.signal(number, end)
    Thread(target=await_stop, daemon=True).start()
