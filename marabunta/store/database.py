"""The SQLite file: its schema version, its migrations, and the one thread that uses it."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from marabunta.store.disk import Disk
from marabunta.store.files import StoreError, check_version, draft_of, identity, sync_folder
from marabunta.store.folder import StateFolder

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
"""`PRAGMA user_version` counts those that have been applied."""
BUSY_SECONDS = 0.2
"""Short, because every result that waits behind a locked database adds its own wait."""
NO_ROOM_BYTES = 2**16

Answer = TypeVar("Answer")
log = Logger()


def migrate(path: Path, migrations: list[Path] = MIGRATIONS) -> None:
    """Create the database, or bring it up to date after backing it up."""
    try:
        with closing(sqlite3.connect(path, timeout=5 * BUSY_SECONDS)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            check_version(path, version, len(migrations))
            if 0 < version < len(migrations):
                copy(connection, path.with_name(f"{path.name}.v{version}.backup"))
            connection.execute("PRAGMA journal_mode = WAL")
            for number, script in enumerate(migrations[version:], version + 1):
                connection.executescript(f"BEGIN; {script.read_text('utf-8')}; PRAGMA user_version = {number}; COMMIT;")
    except sqlite3.Error as error:
        raise explain(path, error) from None


def connect(path: Path, **options: Any) -> sqlite3.Connection:
    """To a database that exists. SQLite would make an empty one."""
    connection: sqlite3.Connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True, **options)
    return connection


def copy(connection: sqlite3.Connection, path: Path) -> None:
    """A copy that fails leaves nothing behind."""
    path.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(path)) as target:
            connection.backup(target)
    except sqlite3.Error:
        path.unlink(missing_ok=True)
        raise


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def explain(path: Path, error: Exception) -> StoreError:
    """SQLite calls some of what a full disk does an I/O error."""
    with suppress(OSError):
        if shutil.disk_usage(path.parent).free < NO_ROOM_BYTES and "full" not in str(error):
            return StoreError(f"{path}: {error}, and the disk is full")
    return StoreError(f"{path}: {error}")


class Database:
    def __init__(self, folder: StateFolder, reactor: Any) -> None:
        self._folder, self.path = folder, folder.database
        self._journal = self.path.with_name(f"{self.path.name}-wal")
        migrate(self.path)
        self._connection: sqlite3.Connection | None = None
        """Opened at its first use, since twistd may fork before then, and a child has none of SQLite's locks."""
        self._thread = Disk(reactor, "database")

    def run(self, transaction: Callable[..., Answer], *args: object) -> Deferred[Answer]:
        """Call `transaction(connection, *args)` off the reactor thread, as one transaction."""
        return self._thread.run(self._run, transaction, *args)

    def close(self) -> None:
        self._thread.close()
        if self._connection:
            self._connection.close()

    def _open(self) -> sqlite3.Connection:
        try:
            connection = connect(self.path, timeout=BUSY_SECONDS, check_same_thread=False)
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA user_version")  # The first read opens the journal.
        except sqlite3.Error as error:
            raise explain(self.path, error) from None
        self._connection, self._files = connection, (identity(self.path), identity(self._journal))
        return connection

    def _run(self, transaction: Callable[..., Answer], *args: object) -> Answer:
        with self._in_place() as connection:
            changes = connection.total_changes
            answer = self._guarded(connection, transaction, *args)
        if connection.total_changes != changes:
            self._in_place()
        return answer

    def _guarded(self, connection: sqlite3.Connection, transaction: Callable[..., Answer], *args: object) -> Answer:
        try:
            answer = transaction(connection, *args)
            connection.commit()
        except (sqlite3.Error, msgspec.DecodeError) as error:
            raise explain(self.path, error) from None
        return answer

    def _in_place(self) -> sqlite3.Connection:
        """SQLite goes on writing to a file that was deleted. All of it is still there to be written out again."""
        found = identity(self.path), identity(self._journal)
        if not self._connection:
            return self._open()
        if found == self._files:
            return self._connection
        self._folder.repair()
        # An empty file is what the sqlite3 shell leaves where it finds none.
        if found[0] not in (None, self._files[0]) and self.path.stat().st_size:
            raise StoreError(f"{self.path}: another file has taken its place; remove that, or restart to use it")
        try:
            copy(self._connection, draft := draft_of(self.path))
        except sqlite3.Error as error:
            raise StoreError(f"{explain(self.path, error)}; it was deleted, and can't be written again") from None
        self._connection.close()
        self._connection = None
        for suffix in ("-wal", "-shm"):
            self.path.with_name(self.path.name + suffix).unlink(missing_ok=True)
        draft.replace(self.path)
        sync_folder(self.path.parent)
        log.error("{path} was deleted or moved. It has been written again, whole", path=self.path)
        return self._open()
