"""A replay on disk: one gzip member, since browsers refuse a second, that can be taken up again without reading it.

Each append ends on a flush point. A new compressor can go on from any of them, so a `ReplayMark` is all that a resumed
match needs. zlib can't be told the checksum so far, which is why the header and the trailer are written here.
"""

import gzip
import io
import os
import struct
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec import Struct
from twisted.logger import Logger

from marabunta.store.files import draft_of, private, sync_folder

GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"
FLUSH_POINT = b"\0\0\xff\xff"
PIECE_BYTES = 2**20
PIECES_A_TURN = 4
"""Of an old replay that is being copied. Other matches' saves wait no longer than for these."""
log = Logger()


class ReplayMark(Struct, frozen=True):
    """How far a replay has come."""

    size: int = 0
    text_size: int = 0
    crc: int = 0
    ended: bool = False


class ReplayFile:
    """A file that a crash cut short opens up to the cut. What the disk refuses goes out with the next append."""

    def __init__(self, path: Path, kept: ReplayMark | int | None = None, header: bytes = b"") -> None:
        """A resumed match cuts its replay back to `kept`: a mark or, from a version 1 checkpoint, a count of lines.

        If nothing is left of the file, `header` begins a new one.
        """
        self.path, self._header = path, header
        self.kept = kept
        """What is surely on disk."""
        self.unwritten = bytearray()
        self._resuming = bool(kept)
        self._old_text: Generator[bytes, None, None] | None = None
        self._new_text: list[bytes] = []
        self._target = path
        self._compressor: Any = None
        self._written = self._packed = ReplayMark()
        self._lost = False

    @property
    def copying(self) -> bool:
        """Whether it needs more appends, empty ones if need be, to take over an old file."""
        return self._target != self.path

    def add(self, text: bytes) -> None:
        """For the next append."""
        if not self._lost:
            self._new_text.append(text)

    def append(self, text: bytes, last: bool = False) -> None:
        if self._lost:
            return
        self.add(text)
        if self._resuming:
            self._resume()
        if self._old_text:
            self._write()  # So that nothing piles up in memory while the disk is full.
            self._copy_some(self._old_text)
        if not self._old_text:
            text, self._new_text = b"".join(self._new_text), []
            self._pack(text, last)
        self._write()
        if self._old_text or self._lost or not self._written.size:
            return
        if self.copying:
            self._target = self._target.replace(self.path)
            sync_folder(self.path.parent)
        self.kept = self._written

    def _resume(self) -> None:
        kept = self.kept
        if isinstance(kept, ReplayMark) and self._reaches(kept):
            os.truncate(self.path, kept.size)
            self._written = self._packed = kept
        else:  # The text is read and packed again, a little at a time.
            self._old_text = _whole_lines(self.path, kept if isinstance(kept, int) else None)
            self._target = draft_of(self.path)
        self._resuming = False

    def _reaches(self, mark: ReplayMark) -> bool:
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            file.seek(mark.size - len(FLUSH_POINT))
            ending = struct.pack("<I", mark.text_size % 2**32) if mark.ended else FLUSH_POINT
            return file.read(len(ending)) == ending
        return False

    def _copy_some(self, old_text: Iterator[bytes]) -> None:
        for _ in range(PIECES_A_TURN):
            if (piece := next(old_text, None)) is None:
                self._old_text = None
                if not self._packed.size:
                    self._pack(self._header)
                return
            self._pack(piece)

    def _pack(self, text: bytes, last: bool = False) -> None:
        before = self._packed
        if before.ended or not (text or (last and before.size)):
            return
        self._compressor = self._compressor or zlib.compressobj(3, wbits=-zlib.MAX_WBITS, memLevel=5)
        text_size, crc = before.text_size + len(text), zlib.crc32(text, before.crc)
        data = b"" if before.size else GZIP_HEADER
        data += self._compressor.compress(text) + self._compressor.flush(zlib.Z_FINISH if last else zlib.Z_SYNC_FLUSH)
        if last:
            data += struct.pack("<II", crc, text_size % 2**32)
        self.unwritten += data
        self._packed = ReplayMark(before.size + len(data), text_size, crc, last)

    def _write(self) -> None:
        if not self.unwritten:
            return
        if (start := self._written.size) and not (self._target.exists() and self._target.stat().st_size >= start):
            log.warn("{path} was deleted or cut, so its match goes on without a replay", path=self.path)
            self._lost, self.kept, self.unwritten, self._target = True, None, bytearray(), self.path
            return
        with open(self._target, "r+b" if start else "wb", opener=private) as file:
            file.seek(start)
            file.write(self.unwritten)
            file.flush()
            os.fsync(file.fileno())
        if not start:
            sync_folder(self.path.parent)
        self._written, self.unwritten = self._packed, bytearray()


class _BeforeZeros(io.RawIOBase):
    """A power cut can leave a file its new length, with zeros for its last bytes. They would unpack as nonsense."""

    def __init__(self, file: io.BufferedReader) -> None:
        self._file, self._left = file, file.seek(0, os.SEEK_END)
        tail = b""
        while self._left and not tail:
            start = file.seek(max(self._left - 2**16, 0))
            tail = file.read(self._left - start).rstrip(b"\0")
            self._left = start + len(tail)
        file.seek(0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(memoryview(buffer)[: self._left])
        self._left -= count
        return count


@contextmanager
def unpacked(path: Path) -> Iterator[io.BufferedIOBase]:
    """The text of a replay, zipped or not. One that was cut short ends with `EOFError`."""
    with path.open("rb") as file:
        content = io.BufferedReader(_BeforeZeros(file))
        yield gzip.GzipFile(fileobj=content) if content.peek(2)[:2] == GZIP_HEADER[:2] else content


def _whole_lines(path: Path, count: int | None) -> Generator[bytes, None, None]:
    """The first `count` lines, or as many as survive, in large pieces."""
    text = bytearray()

    def lines_so_far() -> bytes:
        nonlocal count
        end = text.rfind(b"\n") + 1
        if count is not None:
            if (found := text.count(b"\n")) > count:
                end = len(text) - len(text.split(b"\n", count)[-1])
            count = max(count - found, 0)
        lines = bytes(text[:end])
        del text[:end]
        return lines

    with suppress(OSError, EOFError, zlib.error), unpacked(path) as file:
        while count != 0 and (piece := file.read1(PIECE_BYTES)):
            text += piece
            if len(text) >= PIECE_BYTES:
                yield lines_so_far()
    yield lines_so_far()
