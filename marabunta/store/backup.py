"""A backup is a zip of the state folder, made while the daemon runs. It is sent as it is made."""

import os
import shutil
import sqlite3
import struct
import tempfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from marabunta.store.database import connect
from marabunta.store.files import StoreError, sync_folder
from marabunta.store.folder import DATABASE, StateFolder

PIECE_BYTES = 2**20
PACKED = (".gz", ".zip")
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, KeyError, struct.error)


class _Pieces:
    """What the zip is written to."""

    def __init__(self) -> None:
        self.unsent = bytearray()

    def write(self, data: bytes) -> int:
        self.unsent += data
        return len(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def take(self) -> bytes:
        piece, self.unsent = bytes(self.unsent), bytearray()
        return piece


def backup_pieces(folder: StateFolder) -> Generator[bytes, None, None]:
    """The first piece comes once the database has been copied and checked.

    Checkpoints go before the database, and the other files after it: that order is what a crash leaves too.
    """
    pieces = _Pieces()
    first = [folder.reserve, folder.keys, folder.keys_needed, *folder.checkpoints.glob("*.json")]

    def add(path: Path, name: Path | str) -> Iterator[bytes]:
        with suppress(FileNotFoundError), path.open("rb") as source:  # Its match has just ended, or it was pruned.
            entry = ZipInfo.from_file(path, name, strict_timestamps=False)
            entry.compress_type = ZIP_STORED if path.suffix in PACKED else ZIP_DEFLATED
            with archive.open(entry, "w") as target:
                while data := source.read(PIECE_BYTES):
                    target.write(data)
                    if sending and len(pieces.unsent) >= PIECE_BYTES:
                        yield pieces.take()

    try:
        with ZipFile(pieces, "w") as archive:
            sending = False
            for path in first:
                yield from add(path, path.relative_to(folder.root))
            with tempfile.TemporaryDirectory(prefix="marabunta-", dir=_scratch(folder)) as scratch:
                _checked_copy(folder.database, copy := Path(scratch) / DATABASE)
                sending = True
                yield from add(copy, DATABASE)
            for path in _other_files(folder):
                yield from add(path, path.relative_to(folder.root))
        yield pieces.take()
    except OSError as error:
        raise StoreError(f"the backup failed: {error.filename or 'a file'}: {error.strerror}") from None
    except sqlite3.Error as error:
        raise StoreError(f"the backup failed: {folder.database}: {error}") from None


def _other_files(folder: StateFolder) -> Iterator[Path]:
    """Whatever is in a subfolder, so that no new kind of file can be forgotten."""
    for parent, folders, files in os.walk(folder.root, followlinks=True):
        folders[:] = [name for name in folders if name[0] != "." and Path(parent, name) != folder.checkpoints]
        if Path(parent) != folder.root:
            yield from (Path(parent, name) for name in files if name[0] != ".")


def _scratch(folder: StateFolder) -> Path:
    """Where the database can be copied: any place with room to spare, memory included."""
    needed = 2 * sum(path.stat().st_size for path in folder.root.glob(f"{DATABASE}*") if path.suffix != ".backup")
    places = [Path("/dev/shm")]
    with suppress(OSError):  # Each candidate is tried with a small file, which a full disk refuses.
        places.insert(0, Path(tempfile.gettempdir()))
    for place in places:
        if os.access(place, os.W_OK) and shutil.disk_usage(place).free > needed:
            return place
    tried = " or ".join(map(str, places))
    raise StoreError(f"the backup failed: a copy of the database needs {needed:,} bytes in {tried}")


def _checked_copy(database: Path, copy: Path) -> None:
    with closing(connect(database)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
        (verdict,) = target.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(f"it is damaged ({' '.join(verdict.split())})")
        target.execute("SELECT 1 FROM matches")


def is_backup(file: Path | IO[bytes]) -> bool:
    """By its list of contents alone."""
    try:
        with ZipFile(file) as archive:
            return DATABASE in archive.namelist()
    except (BadZipFile, IsADirectoryError):
        return False


def is_whole(file: Path | IO[bytes]) -> bool:
    """Every file in it has its checksum, and its database has a schema."""
    with suppress(*_DAMAGE), ZipFile(file) as archive, archive.open(DATABASE) as database:
        magic, version = struct.unpack(">16s44xI", database.read(64))
        return bool(magic == b"SQLite format 3\0" and version and not archive.testzip())
    return False


def restore_backup(backup: Path, folder: StateFolder) -> None:
    root = folder.root
    try:
        if root.is_dir() and any(root.iterdir()):
            raise StoreError(f"{root}: restore into a new or empty folder, so that nothing is overwritten")
        if not is_whole(backup):
            raise StoreError(f"{backup}: this is not a whole Marabunta backup")
        root.mkdir(parents=True, exist_ok=True)
        root.chmod(0o700)
        try:
            _unpack(backup, root)
        except BaseException:  # Half a contest must not pass for a whole one.
            for path in root.iterdir():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            raise
    except OSError as error:
        raise StoreError(f"{error.filename or root}: {error.strerror}") from None


def _unpack(backup: Path, root: Path) -> None:
    with ZipFile(backup) as archive:
        archive.extractall(root)
    for path in [*root.rglob("*"), root]:
        if path.is_dir():
            sync_folder(path)
        else:
            path.chmod(0o600)
            with path.open("r+b") as file:
                os.fsync(file.fileno())
