"""Replays: a match's spectator feed, as JSON Lines. `replay_file` has the gzip stream that holds them."""

import gzip
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from twisted.logger import Logger
from zope.interface import implementer

from marabunta.interfaces import INotificationSink
from marabunta.match.record import MatchRecord
from marabunta.protocol.codec import InvalidJson, decode, encode
from marabunta.protocol.notices import FeedMessage, MatchEnded, ReplayHeader, SpectateFrame, SpectateStateChanged
from marabunta.protocol.values import InvalidMessage
from marabunta.store.files import StoreError, check_version
from marabunta.store.replay_file import ReplayFile, unpacked

__all__ = ["Recorder", "ReplayFile", "read_header", "read_replay"]

VERSION = 2
LONGEST_LINE = 32 * 2**20
LONGEST_REPLAY = 256 * 2**20
"""Of text, which the page can still open. Past it, only the end of the match is added."""
NOTE = b'{"type":"note"'
_feed = msgspec.json.Decoder(FeedMessage)
log = Logger()


class _AnyHeader(msgspec.Struct, tag_field="type", tag="replay"):
    """What the headers of all versions share."""

    version: int


@implementer(INotificationSink)
class Recorder:
    """Gathers the feed between two saves, from the first round on."""

    def __init__(self, record: MatchRecord, begun: bool = False) -> None:
        self._record, self._begun = record, begun
        self.room = LONGEST_REPLAY
        self._pending: list[bytes] = []
        self._last_state: SpectateStateChanged | None = None

    @property
    def header(self) -> bytes:
        mode = self._record.mode
        return encode(ReplayHeader(VERSION, self._record.id, mode.name, msgspec.to_builtins(mode))) + b"\n"

    def notify(self, message: Any) -> None:
        kind = type(message)
        if not self._record.world or (kind is SpectateFrame and not message.changes):
            return
        if self.room > 0:
            self._pending.append(line := encode(message) + b"\n")
            self.room -= len(line)
            if self.room <= 0:
                log.warn("The replay of match {id} is full, and takes only the result from now on", id=self._record.id)
        elif kind is SpectateStateChanged:
            self._last_state = message
        elif kind is MatchEnded:
            self._pending += [encode(last) + b"\n" for last in (self._last_state, message) if last]

    def take(self) -> bytes:
        pending, self._pending = self._pending, []
        if pending and not self._begun:
            pending.insert(0, self.header)
            self._begun = True
        return b"".join(pending)


def read_header(path: Path) -> ReplayHeader:
    with _explained(path, lambda: 1):
        header: ReplayHeader = decode(_checked_header(path, _lines(path)), msgspec.json.Decoder(ReplayHeader))
    return header


def read_replay(path: Path) -> Iterator[FeedMessage]:
    """The feed in a replay, zipped or not, up to the cut if it was cut short. Bots' notes are left out."""
    number = 1
    with _explained(path, lambda: number):
        _checked_header(path, lines := _lines(path))
        number += 1
        for line in lines:
            if line.endswith(b"\n") and not (line.startswith(NOTE) or line.isspace()):
                yield decode(line, _feed)
            elif not line.endswith(b"\n"):  # An editor may have left out the last line end, or else this is the cut.
                with suppress(InvalidJson, InvalidMessage):
                    yield decode(line, _feed)
            number += 1


def _checked_header(path: Path, lines: Iterator[bytes]) -> bytes:
    header = next(lines, b"").removeprefix(BOM_UTF8)
    check_version(path, decode(header, msgspec.json.Decoder(_AnyHeader)).version, VERSION)
    return header


@contextmanager
def _explained(path: Path, line_number: Callable[[], int]) -> Iterator[None]:
    try:
        yield
    except (InvalidJson, InvalidMessage, gzip.BadGzipFile, zlib.error) as fault:
        problem = "this is not a Marabunta replay" if line_number() == 1 else f"damaged at line {line_number()}"
        raise StoreError(f"{path}: {problem} ({fault})") from None
    except OSError as error:
        raise StoreError(f"{path}: {error.strerror}") from None


def _lines(path: Path) -> Iterator[bytes]:
    with unpacked(path) as file, suppress(EOFError):
        while line := file.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                raise InvalidMessage(f"a line is longer than {LONGEST_LINE} bytes")
            yield line
