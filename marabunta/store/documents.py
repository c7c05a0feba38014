"""Small JSON documents in the database: tournaments, rulings under way, and the organiser's choices."""

from sqlite3 import Connection
from typing import TypeVar

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from marabunta.store.alerts import Alerts
from marabunta.store.database import Database, as_json
from marabunta.store.files import StoreError

RETRY_SECONDS = 1
ALERT = "A tournament or the universe is not stored yet; trying again"
PUT = "INSERT INTO documents VALUES (?, ?, ?) ON CONFLICT (kind, name) DO UPDATE SET body = excluded.body"
Shape = TypeVar("Shape")
log = Logger()


class Documents:
    def __init__(self, clock: IReactorTime, database: Database, alerts: Alerts) -> None:
        self._clock, self._database, self._alerts = clock, database, alerts
        self._unsaved: dict[tuple[str, str], str | None] = {}
        """None for a document that is to go."""
        self._retry: IDelayedCall | None = None
        self._fault: object = None
        self.changes = 0

    def all(self, kind: str, shape: type[Shape]) -> Deferred[list[Shape]]:
        def read(connection: Connection) -> list[Shape]:
            rows = connection.execute("SELECT body FROM documents WHERE kind = ? ORDER BY rowid", (kind,))
            return [msgspec.json.decode(body, type=shape) for (body,) in rows]

        return self._database.run(read)

    def put(self, kind: str, name: str, document: object) -> Deferred[None]:
        """Fires after the first try. If the database refuses, the organiser is told and the tries go on."""
        return self._change(kind, name, as_json(document))

    def delete(self, kind: str, name: str) -> Deferred[None]:
        return self._change(kind, name, None)

    def delete_with_next_change(self, kind: str, name: str) -> None:
        """In its transaction, so that a crash leaves both or neither."""
        self._unsaved[kind, name] = None

    async def stored(self) -> None:
        """Raises unless all that was put is in the database."""
        if self._unsaved:
            await self._save()
        if self._unsaved and self._fault:
            raise StoreError(f"the change is in force, but not stored, so a restart would lose it: {self._fault}")

    async def close(self) -> None:
        if self._unsaved:
            await self._save()
        for kind, name in self._unsaved:
            log.error("The last change to {kind} {name} is lost: {fault}", kind=kind, name=name, fault=self._fault)
        if self._retry and self._retry.active():
            self._retry.cancel()

    def _change(self, kind: str, name: str, body: str | None) -> Deferred[None]:
        self._unsaved[kind, name] = body
        self.changes += 1
        return self._save()

    def _save(self) -> Deferred[None]:
        batch = dict(self._unsaved)

        def write(connection: Connection) -> None:
            connection.executemany(PUT, [(*key, body) for key, body in batch.items() if body])
            delete = "DELETE FROM documents WHERE kind = ? AND name = ?"
            connection.executemany(delete, [key for key, body in batch.items() if not body])

        def saved(_: None) -> None:
            self._unsaved = {key: body for key, body in self._unsaved.items() if (key, body) not in batch.items()}
            self._fault = None
            self._alerts.clear(ALERT)

        return self._database.run(write).addCallbacks(saved, self._refused)

    def _refused(self, failure: Failure) -> None:
        failure.trap(StoreError)
        self._fault = failure.value
        self._alerts.sound(ALERT, failure.value)
        if not (self._retry and self._retry.active()):
            self._retry = self._clock.callLater(RETRY_SECONDS, self._save)
