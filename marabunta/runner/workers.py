"""Where games are played: in processes of this machine, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Protocol

from marabunta.runner.errors import RunnerError
from marabunta.runner.games import check_sandbox
from marabunta.runner.system_view import SystemView


class Workers(Protocol):
    @property
    def jobs(self) -> int:
        """How many games it can play at once."""

    def submit(self, work: Callable[..., Any], *args: object) -> "Future[Any]": ...

    def check(self, view: SystemView) -> None:
        """A `RunnerError` says why a sandbox can't be made."""

    def close(self) -> None: ...


def usual_jobs() -> int:
    """One core is left to the daemon."""
    return max(len(os.sched_getaffinity(0)) - 1, 1)


class LocalWorkers:
    def __init__(self, jobs: int, nice: int) -> None:
        self.jobs, self._nice = jobs, nice
        self._pool = self._new_pool(jobs)

    def submit(self, work: Callable[..., Any], *args: object) -> "Future[Any]":
        try:
            return self._pool.submit(work, *args)
        except BrokenProcessPool:  # A worker was killed. Its pool's games have failed, and will be given out again.
            self._pool = self._new_pool(self.jobs)
            return self._pool.submit(work, *args)

    def check(self, view: SystemView) -> None:
        check_sandbox(view)

    def close(self) -> None:
        for worker in multiprocessing.active_children():
            worker.kill()
        self._pool.shutdown(cancel_futures=True)

    def _new_pool(self, size: int) -> Executor:
        return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _settle, (self.jobs, self._nice))


class LiveWorkers(LocalWorkers):
    """A new process for each game, since a reactor runs only once."""

    def submit(self, work: Callable[..., Any], *args: object) -> "Future[Any]":
        future = (pool := self._new_pool(1)).submit(work, *args)
        pool.shutdown(wait=False)
        return future


class DaskWorkers:
    def __init__(self, address: str, jobs: int | None) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise RunnerError("--dask needs Dask: pip install 'marabunta-server[dask]'") from None
        try:
            self._client = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise RunnerError(f"no Dask scheduler answers at {address}: {error}") from None
        self._executor, self._jobs = self._client.get_executor(pure=False), jobs

    @property
    def jobs(self) -> int:
        try:
            threads: int = sum(self._client.nthreads().values())
        except Exception as error:  # Dask has many ways to say it.
            raise RunnerError(f"the Dask scheduler is gone: {error}") from None
        return min(self._jobs or threads, threads)

    def submit(self, work: Callable[..., Any], *args: object) -> "Future[Any]":
        future: Future[Any] = self._executor.submit(work, *args)
        return future

    def check(self, view: SystemView) -> None:
        for worker, fault in self._client.run(check_sandbox, view, on_error="return").items():
            if fault:
                raise RunnerError(f"on the Dask worker {worker}: {fault}")

    def close(self) -> None:
        self._client.close()


def _settle(jobs: int, nice: int) -> None:
    """Give way to the daemon, and end with the runner, however that ends. Sandboxes inherit all three."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cores = sorted(os.sched_getaffinity(0))
    if nice:
        os.nice(nice)
        os.sched_setaffinity(0, cores[1:] if jobs < len(cores) else cores)

    def end_with_runner() -> None:
        runner = multiprocessing.parent_process()
        assert runner
        runner.join()
        os._exit(1)

    threading.Thread(target=end_with_runner, daemon=True).start()
