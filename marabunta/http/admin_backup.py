"""The organiser's route for a backup."""

from typing import Any

from twisted.internet.threads import deferToThread
from twisted.logger import Logger

from marabunta.http.admin_api import Route
from marabunta.http.routes import send_pieces, set_download
from marabunta.store.backup import backup_pieces
from marabunta.store.files import StoreError
from marabunta.store.store import Store

log = Logger()


def add_backup_route(route: Route, store: Store) -> None:
    @route("GET", "backup")
    async def backup(request: Any) -> None:
        async def next_piece() -> bytes:
            # Not on the disk thread, where it would hold up checkpoints.
            piece: bytes = await deferToThread(lambda: next(pieces, b""))
            if not request.startedWriting:
                set_download(request, "marabunta-backup.zip", "application/zip")
            return piece

        await store.check()  # So that what was deleted a moment ago is back.
        await store.database.run(lambda connection: None)  # It raises if another file is in the database's place.
        pieces = backup_pieces(store.folder)
        try:
            await send_pieces(request, next_piece)
        except StoreError as fault:
            if not request.startedWriting:
                raise
            log.error("{fault}", fault=fault)  # It is too late for a status. The missing end tells the client.
            request.transport.abortConnection()
