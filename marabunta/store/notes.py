"""Bots' notes: gathered as a match goes, and kept beside its replay with a file for each player."""

import gzip
import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from marabunta.match.record import MatchRecord, Seat
from marabunta.protocol.codec import encode
from marabunta.protocol.lockstep import Tick, TickDone
from marabunta.protocol.notes import Note
from marabunta.store.files import private
from marabunta.store.folder import notes_of

MOST_BYTES = 16 * 2**20
"""For a player and a match, before compression."""
FULL = f"The notes reached their limit of {MOST_BYTES >> 20} MiB, and end here."
CHUNK = 65_536


def notes_path(replay: Path, player: str) -> Path:
    """A name may hold anything, so it is not the file's."""
    return notes_of(replay) / f"{hashlib.sha256(player.encode()).hexdigest()[:24]}.jsonl.gz"


class NoteTaker:
    """A match's `on_answer`."""

    def __init__(self, record: MatchRecord) -> None:
        self._record = record
        self._pending: dict[str, list[bytes]] = defaultdict(list)
        self._sizes: dict[str, int] = defaultdict(int)

    def __call__(self, seat: Seat, ms: int, tick: Tick | None, done: TickDone | None) -> None:
        numbered = tick or done
        if seat.house or not numbered or self._sizes[seat.name] > MOST_BYTES:
            return
        record = self._record
        note = Note(seat.name, seat.team, record.round_number, numbered.tick, ms, record.centres[seat.team], tick)
        if done:
            note.log, note.draw = done.log, done.draw
        line = encode(note)
        self._sizes[seat.name] += len(line) + 1
        if self._sizes[seat.name] > MOST_BYTES:
            note.received, note.log, note.draw = None, FULL, []
            line = encode(note)
        self._pending[seat.name].append(line)

    def take(self) -> dict[str, bytes]:
        """Each player's lines since the last time."""
        pending, self._pending = self._pending, defaultdict(list)
        return {player: b"\n".join([*lines, b""]) for player, lines in pending.items()}


class NoteFiles:
    """Each append is a gzip member of its own. They are not synced: a power cut may cost the last few."""

    def __init__(self, replay: Path) -> None:
        self._replay = replay
        self._ends: dict[str, tuple[int, int]] = {}
        """By player: where the last whole member ends, and how much text there is up to there."""

    def append(self, notes: dict[str, bytes]) -> None:
        for player, lines in notes.items():
            path = notes_path(self._replay, player)
            path.parent.mkdir(exist_ok=True)
            end, size = self._ends.pop(player) if player in self._ends else _whole_members(path)
            if size <= MOST_BYTES:  # A restart begins the taker's count again.
                with open(path, "ab", opener=private) as file:
                    file.truncate(end)
                    end, size = end + file.write(gzip.compress(lines, 1, mtime=0)), size + len(lines)
            self._ends[player] = end, size


def note_lines(file: IO[bytes]) -> Iterator[bytes]:
    """The text of a file of notes, in pieces that end on a line, up to any damage."""
    with gzip.open(file) as text, suppress(EOFError, gzip.BadGzipFile, zlib.error):
        while (piece := text.read1(CHUNK)) and (piece := piece if piece[-1:] == b"\n" else piece + text.readline()):
            yield piece


def _whole_members(path: Path) -> tuple[int, int]:
    end = size = 0
    with suppress(FileNotFoundError, zlib.error):
        rest = path.read_bytes()
        while rest:
            member = zlib.decompressobj(16 + zlib.MAX_WBITS)
            text = member.decompress(rest)
            if not member.eof:
                break
            end, size, rest = end + len(rest) - len(member.unused_data), size + len(text), member.unused_data
    return end, size
