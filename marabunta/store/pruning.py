"""Keeps practice replays under a size, by deleting the oldest. It runs on the disk thread."""

import shutil
from pathlib import Path

from marabunta.store.folder import notes_of


class Pruner:
    def __init__(self, limit_bytes: int) -> None:
        self._limit = limit_bytes
        self._sizes: dict[Path, int] = {}
        """Of finished replays, oldest first."""
        self._total = 0

    def survey(self, folder: Path, live: set[Path]) -> None:
        for path in sorted(set(folder.glob("*.jsonl.gz")) - live, key=lambda path: path.stat().st_mtime):
            self.add(path)

    def add(self, path: Path) -> None:
        if path.exists() and path not in self._sizes:
            self._sizes[path] = sum(file.stat().st_size for file in [path, *notes_of(path).glob("*")])
            self._total += self._sizes[path]
        while self._total > self._limit:
            oldest = next(iter(self._sizes))
            oldest.unlink(missing_ok=True)
            shutil.rmtree(notes_of(oldest), ignore_errors=True)
            self._total -= self._sizes.pop(oldest)
