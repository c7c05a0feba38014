"""Keeps practice replays under a size, by deleting the oldest. It runs on the disk thread."""

from pathlib import Path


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
            self._sizes[path] = path.stat().st_size
            self._total += self._sizes[path]
        while self._total > self._limit:
            oldest = next(iter(self._sizes))
            oldest.unlink(missing_ok=True)
            self._total -= self._sizes.pop(oldest)
