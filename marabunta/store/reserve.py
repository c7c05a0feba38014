"""Room that is set aside while the disk has some, for the checkpoints that a full disk refuses.

The file is written in place, so it needs no new blocks. An entry starts on a block, with a header.
"""

import os
import shutil
import struct
import zlib
from contextlib import suppress
from pathlib import Path

from marabunta.store.files import private

BLOCK = 2**13
BLOCKS = 512
MAGIC = b"MBNTRSV1"
_HEADER = struct.Struct("<8sQI")
"""The magic, a serial number, and the length of what follows: a name, a line end and the content, packed by zlib."""


class Reserve:
    """It runs on the disk thread."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._places: dict[str, range] = {}
        """In blocks."""
        self._serial = 0

    def fill(self) -> None:
        """Take the room, or as much of it as leaves three quarters of what is free."""
        size = self._path.stat().st_size if self._path.exists() else 0
        if not size:
            self._places = {}
        wanted = min(BLOCKS, (shutil.disk_usage(self._path.parent).free + size) // 4 // BLOCK) * BLOCK
        if wanted > size:
            with open(self._path, "ab", opener=private) as file:
                file.write(bytes(wanted - size))
                file.flush()
                os.fsync(file.fileno())

    def load(self) -> dict[str, bytes]:
        """At the start. An entry that a crash tore is left out, and its earlier version is then still there."""
        entries = []
        content = self._path.read_bytes() if self._path.exists() else b""
        for block in range(len(content) // BLOCK):
            magic, serial, length = _HEADER.unpack_from(content, block * BLOCK)
            if magic == MAGIC:
                start = block * BLOCK + _HEADER.size
                with suppress(zlib.error):
                    name, _, value = zlib.decompress(content[start : start + length]).partition(b"\n")
                    entries.append((serial, name.decode(), range(block, block + _blocks(length)), value))
        found = {}
        for serial, key, place, value in sorted(entries, key=lambda entry: entry[0]):
            self.forget(key)
            self._serial, self._places[key], found[key] = serial, place, value
        return found

    def put(self, name: str, content: bytes, urgent: bool) -> bool:
        """Whether there was room. What is not urgent leaves half of it for what is."""
        packed = zlib.compress(name.encode() + b"\n" + content, 1)
        with suppress(OSError):
            blocks, needed = self._path.stat().st_size // BLOCK, _blocks(len(packed))
            start = 0
            for taken in sorted(self._places.values(), key=lambda place: place.start):
                if taken.start - start >= needed:
                    break
                start = taken.stop
            if start + needed <= (blocks if urgent else blocks // 2):
                self._serial += 1
                self._write(start, _HEADER.pack(MAGIC, self._serial, len(packed)) + packed)
                self.forget(name)
                self._places[name] = range(start, start + needed)
                return True
        return False

    def forget(self, name: str) -> None:
        if name in self._places:
            with suppress(FileNotFoundError):
                self._write(self._places[name].start, bytes(_HEADER.size))
            del self._places[name]

    def _write(self, block: int, data: bytes) -> None:
        with self._path.open("r+b") as file:
            file.seek(block * BLOCK)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


def _blocks(length: int) -> int:
    return -(-(_HEADER.size + length) // BLOCK)
