"""Replays: a match's spectator feed, as one gzip stream of JSON Lines."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from zope.interface import implementer

from marabunta.interfaces import INotificationSink
from marabunta.match.record import MatchRecord
from marabunta.protocol.codec import InvalidJson, decode, encode
from marabunta.protocol.notices import FeedMessage, ReplayHeader, SpectateFrame
from marabunta.protocol.values import InvalidMessage
from marabunta.store.files import StoreError, check_version, replace_file

VERSION = 1
LONGEST_LINE = 32 * 2**20
GZIP = 16 + zlib.MAX_WBITS
_feed = msgspec.json.Decoder(FeedMessage)


class _AnyHeader(msgspec.Struct, tag_field="type", tag="replay"):
    """What the headers of all versions share."""

    version: int


@implementer(INotificationSink)
class Recorder:
    """Gathers the feed between two saves, from the first round on."""

    def __init__(self, record: MatchRecord, lines: int = 0) -> None:
        self._record = record
        self.lines = lines
        """How many have been taken."""
        self._pending: list[bytes] = []
        self.header = encode(ReplayHeader(VERSION, record.id, record.mode.name)) + b"\n"

    def notify(self, message: Any) -> None:
        if self._record.world and (type(message) is not SpectateFrame or message.changes):
            self._pending.append(encode(message) + b"\n")

    def take(self) -> bytes:
        pending, self._pending = self._pending, []
        if pending and not self.lines:
            pending.insert(0, self.header)
        self.lines += len(pending)
        return b"".join(pending)


class ReplayFile:
    """Each append ends on a flush point, so a file that a crash cut short opens up to the cut.

    What the disk refuses is kept, and goes out with the next append.
    """

    def __init__(self, path: Path, kept_lines: int = 0, header: bytes = b"") -> None:
        self.path, self._header = path, header
        self._kept_lines = kept_lines
        """A resumed match cuts its replay back to the checkpoint."""
        self._compressor: Any = None
        self._ended = False
        self._uncompressed: list[bytes] = []
        self._unwritten = b""
        self._written = 0

    def append(self, lines: bytes, last: bool = False) -> None:
        self._uncompressed.append(lines)
        if self._kept_lines:
            kept = b"".join(_surviving_lines(self.path, self._kept_lines))
            self._uncompressed.insert(0, kept or self._header)  # If it was lost, it begins here.
            self._kept_lines = 0
        text, self._uncompressed = b"".join(self._uncompressed), []
        if not self._ended and (text or (last and self._compressor)):
            self._compressor = self._compressor or zlib.compressobj(3, wbits=GZIP, memLevel=5)
            self._unwritten += self._compressor.compress(text)
            self._unwritten += self._compressor.flush(zlib.Z_FINISH if last else zlib.Z_SYNC_FLUSH)
            self._ended = last
        if self._unwritten:
            self._write()

    def _write(self) -> None:
        if self._written:
            with self.path.open("r+b") as file:
                file.seek(self._written)
                file.write(self._unwritten)
                file.flush()
                os.fsync(file.fileno())
        else:
            replace_file(self.path, self._unwritten)
        self._written += len(self._unwritten)
        self._unwritten = b""


def read_replay(path: Path) -> Iterator[FeedMessage]:
    """The feed in a replay, up to the cut if it was cut short."""
    number = 1
    try:
        lines = _lines(path)
        check_version(path, decode(next(lines, b""), msgspec.json.Decoder(_AnyHeader)).version, VERSION)
        for number, line in enumerate(lines, 2):  # noqa: B007 - the handler below uses it.
            yield decode(line, _feed)
    except (InvalidJson, InvalidMessage, gzip.BadGzipFile, zlib.error) as fault:
        problem = "this is not a Marabunta replay" if number == 1 else f"damaged at line {number}"
        raise StoreError(f"{path}: {problem} ({fault})") from None
    except OSError as error:
        raise StoreError(f"{path}: {error.strerror}") from None


def _lines(path: Path) -> Iterator[bytes]:
    with gzip.open(path) as file, suppress(EOFError):
        while (line := file.readline(LONGEST_LINE)).endswith(b"\n"):
            yield line
        if len(line) == LONGEST_LINE:
            raise InvalidMessage(f"a line is longer than {LONGEST_LINE} bytes")


def _surviving_lines(path: Path, count: int) -> Iterator[bytes]:
    with suppress(FileNotFoundError, gzip.BadGzipFile, zlib.error, InvalidMessage):
        yield from islice(_lines(path), count)
