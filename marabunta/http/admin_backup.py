"""The organiser's route for a backup."""

from collections.abc import Iterator
from typing import Any

from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.interfaces import IPushProducer
from twisted.internet.threads import deferToThread
from twisted.logger import Logger
from zope.interface import implementer

from marabunta.http.admin_api import Route
from marabunta.http.routes import set_download
from marabunta.store.backup import backup_pieces
from marabunta.store.files import StoreError
from marabunta.store.store import Store

log = Logger()


@implementer(IPushProducer)
class Pace:
    """Tells when the client has taken what was written."""

    def __init__(self) -> None:
        self.room: Deferred[None] | None = None

    def pauseProducing(self) -> None:
        self.room = self.room or Deferred()

    def resumeProducing(self) -> None:
        room, self.room = self.room, None
        if room:
            room.callback(None)

    def stopProducing(self) -> None:
        """Klein cancels the request."""


def add_backup_route(route: Route, store: Store) -> None:
    one_at_a_time = DeferredLock()

    def next_piece(pieces: Iterator[bytes]) -> Deferred[bytes]:
        # Not on the disk thread, where it would hold up checkpoints.
        return one_at_a_time.run(lambda: deferToThread(lambda: next(pieces, b"")))

    @route("GET", "backup")
    async def backup(request: Any) -> None:
        await store.check()  # So that what was deleted a moment ago is back.
        await store.database.run(lambda connection: None)
        pieces, pace = backup_pieces(store.folder), Pace()
        piece = await next_piece(pieces)
        set_download(request, "marabunta-backup.zip", "application/zip")
        request.registerProducer(pace, True)
        try:
            while piece:
                request.write(piece)
                if pace.room:
                    await pace.room
                piece = await next_piece(pieces)
        except StoreError as fault:  # Too late for a status. The missing end tells the client.
            log.error("{fault}", fault=fault)
            request.transport.abortConnection()
        finally:
            if request.channel:
                request.unregisterProducer()
