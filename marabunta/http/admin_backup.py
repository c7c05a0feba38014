"""The organiser's route for a backup."""

from typing import Any

from twisted.internet.threads import deferToThread

from marabunta.http.admin_api import Route
from marabunta.http.routes import download
from marabunta.store.backup import write_backup
from marabunta.store.store import Store


def add_backup_route(route: Route, store: Store) -> None:
    @route("GET", "backup")
    async def backup(request: Any) -> None:
        # Not on the disk thread, where it would hold up checkpoints.
        file = await deferToThread(write_backup, store.folder)
        await download(request, file, "marabunta-backup.zip", "application/zip")
