"""The SQLite file: its schema version, its migrations, and the one thread that uses it."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from twisted.enterprise import adbapi
from twisted.internet.defer import Deferred

from marabunta.store.files import StoreError, check_version

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
"""`PRAGMA user_version` counts those that have been applied."""
BUSY_SECONDS = 0.2
"""Short, because every result that waits behind a locked database adds its own wait."""

Answer = TypeVar("Answer")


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
                connection.executescript(f"BEGIN; {script.read_text()}; PRAGMA user_version = {number}; COMMIT;")
    except sqlite3.Error as error:
        raise StoreError(f"{path}: {error}") from None


def copy(connection: sqlite3.Connection, path: Path) -> None:
    with closing(sqlite3.connect(path)) as target:
        connection.backup(target)


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Database:
    def __init__(self, path: Path, reactor: Any) -> None:
        migrate(path)
        self.path = path
        self._pool = adbapi.ConnectionPool(
            "sqlite3",
            str(path),
            timeout=BUSY_SECONDS,
            check_same_thread=False,
            cp_min=1,
            cp_max=1,
            cp_openfun=lambda connection: connection.execute("PRAGMA synchronous = FULL"),
            cp_reactor=reactor,
        )

    def run(self, transaction: Callable[..., Answer], *args: object) -> Deferred[Answer]:
        """Call `transaction(connection, *args)` off the reactor thread, as one transaction."""
        answer: Deferred[Answer] = self._pool.runWithConnection(self._guarded, transaction, *args)
        return answer

    def close(self) -> None:
        self._pool.close()

    def _guarded(self, connection: sqlite3.Connection, transaction: Callable[..., Answer], *args: object) -> Answer:
        try:
            answer = transaction(connection, *args)
            connection.commit()
        except (sqlite3.Error, msgspec.DecodeError) as error:
            raise StoreError(f"{self.path}: {error}") from None
        return answer
