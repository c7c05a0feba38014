"""Checkpoints: one JSON file for each match that is not over."""

from contextlib import suppress
from pathlib import Path

import msgspec

from marabunta.match.record import MatchRecord
from marabunta.store.files import StoreError, check_version, replace_file
from marabunta.store.folder import StateFolder
from marabunta.store.replay_file import ReplayMark
from marabunta.store.reserve import Reserve

VERSION = 2
UNREADABLE = ".unreadable"


class Versioned(msgspec.Struct):
    version: int


class Checkpoint(Versioned):
    match: MatchRecord
    replay: ReplayMark | None = None
    """How much of the replay belongs to this point of the match."""
    replay_lines: int = 0
    """The same in version 1, and until such a replay has been copied."""


class Checkpoints:
    """They are read and written on the disk thread. One that the disk has no room for goes into the reserve."""

    def __init__(self, folder: StateFolder) -> None:
        self._folder = folder
        self.reserve = Reserve(folder.reserve)

    def read_all(self) -> dict[str, Checkpoint | StoreError]:
        """By match. A newer format is raised."""
        spares = self.reserve.load()
        found: dict[str, Checkpoint | StoreError] = {}
        for match in {*self.on_disk(), *spares}:
            path = self._folder.checkpoint(match)
            try:
                found[match] = _decode(path, spares.get(match) or path.read_bytes())
            except (OSError, ValueError, RecursionError) as fault:
                found[match] = StoreError(f"{path}: {fault}")
        return found

    def on_disk(self, suffix: str = ".json") -> set[str]:
        return {path.stem for path in self._folder.checkpoints.glob(f"*{suffix}")}

    def write(self, match: str, record: bytes, replay: ReplayMark | int | None, urgent: bool) -> None:
        """Raises `Spared` if it is safe in the reserve, and else whatever the disk does."""
        kept = {"replay_lines": replay} if isinstance(replay, int) else {"replay": replay}
        content = msgspec.json.encode({"version": VERSION, **kept, "match": msgspec.Raw(record)})
        try:
            replace_file(self._folder.checkpoint(match), content)
        except OSError as error:
            if self.reserve.put(match, content, urgent):
                raise Spared(f"{self._folder.checkpoints}: {error.strerror}; the reserve holds them for now") from None
            raise
        self.reserve.forget(match)

    def remove(self, match: str) -> None:
        self._folder.checkpoint(match).unlink(missing_ok=True)
        self.reserve.forget(match)

    def set_aside(self, match: str) -> None:
        with suppress(OSError):  # It is then reported again at the next start.
            (path := self._folder.checkpoint(match)).rename(path.with_suffix(UNREADABLE))
            self.reserve.forget(match)


class Spared(StoreError):
    """The disk refused a checkpoint, and the reserve took it."""


def _decode(path: Path, content: bytes) -> Checkpoint:
    check_version(path, msgspec.json.decode(content, type=Versioned).version, VERSION)
    checkpoint = msgspec.json.decode(content, type=Checkpoint)
    if checkpoint.match.id != path.stem:  # A stray copy would make one match twice.
        raise ValueError(f"it holds match {checkpoint.match.id}, and is not named after it")
    return checkpoint
