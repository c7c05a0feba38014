"""Reading what people typed, and writing what must survive a crash."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

DRAFT = ".draft"
"""The suffix of a hidden file that is still being written."""


class StoreError(Exception):
    """A file that can't be used. The text names the file and the cause."""


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise StoreError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise StoreError(f"{path}: {error.strerror}") from None


def check_version(path: Path, found: int, known: int) -> None:
    if found > known:
        raise NewerFormat(
            f"{path}: format version {found} is newer than this Marabunta's ({known}); upgrade to open it"
        )


class NewerFormat(StoreError):
    """Written by a later release. It is left as it is."""


def private(path: str, flags: int) -> int:
    """An opener for `open`: only the daemon's user may read what it creates."""
    return os.open(path, flags, 0o600)


def identity(file: Path | int) -> tuple[int, int] | None:
    """Which file a path or a descriptor leads to, if any."""
    try:
        status = os.stat(file)  # noqa: PTH116 - it may be a descriptor.
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_dev, status.st_ino


def draft_of(path: Path) -> Path:
    return path.parent / f".{path.name}{DRAFT}"


def replace_file(path: Path, content: bytes) -> None:
    """After a crash or a power cut, the file has either its old content or the new."""
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft, which takes the file's place once it is whole and on the disk."""
    draft = draft_of(path)
    try:
        with open(draft, "w+b", opener=private) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    sync_folder(path.parent)


def sync_folder(path: Path) -> None:
    """Make a new name last. Windows opens no folder, and needs no such step."""
    if hasattr(os, "O_DIRECTORY"):
        folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
