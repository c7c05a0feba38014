"""Checkpoints: one JSON file for each match that is not over."""

from contextlib import suppress
from pathlib import Path

import msgspec

from marabunta.match.record import MatchRecord
from marabunta.store.files import StoreError, check_version

VERSION = 1


class Versioned(msgspec.Struct):
    version: int


class Checkpoint(Versioned):
    replay_lines: int
    """How much of the replay belongs to this point of the match."""
    match: MatchRecord


def encode_checkpoint(record: MatchRecord, replay_lines: int) -> bytes:
    return msgspec.json.encode(Checkpoint(VERSION, replay_lines, record))


def read_checkpoint(path: Path) -> Checkpoint:
    try:
        content = path.read_bytes()
        check_version(path, msgspec.json.decode(content, type=Versioned).version, VERSION)
        checkpoint = msgspec.json.decode(content, type=Checkpoint)
    except (OSError, ValueError, RecursionError) as fault:
        raise StoreError(f"{path}: {fault}") from None
    if checkpoint.match.id != path.stem:  # A stray copy would make one match twice.
        raise StoreError(f"{path}: it holds match {checkpoint.match.id}, and is not named after it")
    return checkpoint


def set_aside(path: Path) -> None:
    with suppress(OSError):  # It is then reported again at the next start.
        path.rename(path.with_suffix(".unreadable"))
