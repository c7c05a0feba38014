"""One thread for all file work, so that writes keep their order and none blocks a tick."""

from collections.abc import Callable
from typing import Any, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.threads import deferToThreadPool
from twisted.python.threadpool import ThreadPool

from marabunta.store.files import StoreError

Answer = TypeVar("Answer")


class Disk:
    def __init__(self, reactor: Any, name: str = "disk") -> None:
        self._reactor = reactor
        self._thread = ThreadPool(0, 1, name)
        self._thread.start()

    def run(self, work: Callable[..., Answer], *args: object) -> Deferred[Answer]:
        return deferToThreadPool(self._reactor, self._thread, explained, work, *args)

    def close(self) -> None:
        self._thread.stop()


def explained(work: Callable[..., Answer], *args: object) -> Answer:
    try:
        return work(*args)
    except OSError as error:
        raise StoreError(f"{error.filename or 'the state folder'}: {error.strerror}") from None
