"""A backup is a zip of the state folder, made while the daemon runs."""

import sqlite3
import tempfile
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from marabunta.store.database import copy
from marabunta.store.files import DRAFT, StoreError
from marabunta.store.folder import DATABASE, StateFolder


def write_backup(folder: StateFolder) -> IO[bytes]:
    """The backup, in a file that vanishes when it is closed.

    Checkpoints go first: one that is older than the database and the replays is what a crash leaves too.
    """
    target = tempfile.TemporaryFile(dir=folder.root)  # noqa: SIM115 - the caller closes it.

    def add(paths: Iterable[Path], compression: int) -> None:
        for path in paths:
            with suppress(FileNotFoundError):  # Its match has just ended, or it was pruned.
                archive.write(path, path.relative_to(folder.root), compression)

    try:
        with (
            ZipFile(target, "w") as archive,
            tempfile.NamedTemporaryFile("rb", prefix=".", suffix=DRAFT, dir=folder.root) as draft,
        ):
            add([folder.keys, folder.keys_needed, *folder.checkpoints.glob("*.json")], ZIP_DEFLATED)
            with closing(sqlite3.connect(folder.database)) as connection:
                copy(connection, Path(draft.name))
            archive.write(draft.name, DATABASE, ZIP_DEFLATED)
            add(folder.root.glob("replays/*/*.jsonl.gz"), ZIP_STORED)
    except (OSError, sqlite3.Error) as error:
        target.close()
        raise StoreError(f"the backup failed: {error}") from None
    target.seek(0)
    return target


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return DATABASE in archive.namelist()
    except (BadZipFile, IsADirectoryError):
        return False


def restore_backup(backup: Path, folder: StateFolder) -> None:
    try:
        if folder.root.is_dir() and any(folder.root.iterdir()):
            raise StoreError(f"{folder.root}: restore into a new or empty folder, so that nothing is overwritten")
        with ZipFile(backup) as archive:
            if not is_backup(backup) or archive.testzip():
                raise BadZipFile
            folder.claim()
            folder.root.chmod(0o700)
            archive.extractall(folder.root)
            folder.keys.chmod(0o600)
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError):
        raise StoreError(f"{backup}: this is not a whole Marabunta backup") from None
    except OSError as error:
        raise StoreError(f"{error.filename or folder.root}: {error.strerror}") from None
    finally:
        folder.release()
