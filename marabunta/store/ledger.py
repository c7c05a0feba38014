"""The files of one match. Each fails alone: a replay that can't be written costs no checkpoint."""

from collections.abc import Callable
from typing import NamedTuple

from twisted.internet.interfaces import IDelayedCall

from marabunta.match.record import MatchRecord
from marabunta.protocol.codec import encode
from marabunta.store.checkpoint_format import Checkpoints
from marabunta.store.disk import explained
from marabunta.store.folder import StateFolder
from marabunta.store.notes import NoteFiles, NoteTaker
from marabunta.store.replay_file import ReplayFile, ReplayMark
from marabunta.store.replays import Recorder

MOST_UNWRITTEN_BYTES = 2**23
"""Of one replay, packed, while the disk refuses it. Past that the replay is full."""


class Capture(NamedTuple):
    """A match at one moment."""

    feed: bytes = b""
    """Since the last capture."""
    notes: dict[str, bytes] = {}
    """Likewise, by player."""
    record: bytes | None = None
    """None if the checkpoint is to go."""
    urgent: bool = False
    last: bool = False

    def again(self) -> "Capture":
        """For another try. The ledger has kept what it was given the first time."""
        return self._replace(feed=b"", notes={})


class Faults(NamedTuple):
    replay: Exception | None
    checkpoint: Exception | None


class Ledger:
    def __init__(
        self, record: MatchRecord, folder: StateFolder, checkpoints: Checkpoints, kept: ReplayMark | int | None = None
    ) -> None:
        self.record, self._folder, self._checkpoints = record, folder, checkpoints
        self.recorder = Recorder(record, begun=bool(kept))
        self.recorder.room -= kept.text_size if isinstance(kept, ReplayMark) else 0
        self.replay = ReplayFile(folder.replay(record.id, record.kind), kept, self.recorder.header if kept else b"")
        self.note_taker, self._notes = NoteTaker(record), NoteFiles(self.replay.path)
        self.timer: IDelayedCall | None = None
        self.on_disk = False
        """Whether it should have a checkpoint's file by now."""

    def cancel_timer(self) -> None:
        if self.timer and self.timer.active():
            self.timer.cancel()
        self.timer = None

    def capture(self) -> Capture:
        record = self.record
        if len(self.replay.unwritten) > MOST_UNWRITTEN_BYTES:
            self.recorder.room = 0
        # The house opens its empty rooms anew at each start.
        worth_keeping = record.seats or record.kind == "official"
        ended = record.result is not None
        saved = encode(record) if worth_keeping else None
        return Capture(self.recorder.take(), self.note_taker.take(), saved, urgent=ended, last=ended)

    def write(self, capture: Capture) -> Faults:
        """On the disk thread. The replay goes first, so that a checkpoint never counts what is not there."""
        if fault := _fault_of(self._folder.repair):
            self.replay.add(capture.feed)
            return Faults(fault, fault)
        replay = _fault_of(self.replay.append, capture.feed, capture.last)
        checkpoint = _fault_of(self._write_checkpoint, capture)
        notes = _fault_of(self._notes.append, capture.notes)
        return Faults(replay or notes, checkpoint)

    def _write_checkpoint(self, capture: Capture) -> None:
        self.on_disk = False
        if capture.record:
            self._checkpoints.write(self.record.id, capture.record, self.replay.kept, capture.urgent)
            self.on_disk = True
        else:
            self._checkpoints.remove(self.record.id)


def _fault_of(work: Callable[..., object], *args: object) -> Exception | None:
    try:
        explained(work, *args)
    except Exception as fault:  # Whatever it is, the match must not wait for ever.
        return fault
    return None
