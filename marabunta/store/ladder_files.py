"""The ladder's folder: each version's code, and a zip for each game. A file is written before the row that names it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from twisted.internet.defer import Deferred

from marabunta.store.disk import Disk
from marabunta.store.files import DRAFT, StoreError, replace_file
from marabunta.store.submissions import zipped

RESULT, REPLAY, LOG, NOTES = "result.json", "replay.jsonl.gz", "{seat}.log", "{seat}.notes.jsonl.gz"
"""What a game's zip holds."""


class LadderFiles:
    def __init__(self, reactor: Any, state_folder: Path) -> None:
        self._code, self._games = state_folder / "ladder" / "code", state_folder / "ladder" / "games"
        self._disk = Disk(reactor)  # Of its own, so that no checkpoint waits behind an upload.

    def close(self) -> None:
        self._disk.close()

    def sweep(self) -> Deferred[None]:
        """Delete what a crash left half written."""
        return self._disk.run(lambda: _delete(self._code.parent.glob(f"*/.*{DRAFT}")))

    def code_path(self, digest: str) -> Path:
        return self._code / f"{digest}.zip"

    def save_code(self, digest: str, content: bytes) -> Deferred[None]:
        return self._disk.run(_write, self.code_path(digest), content)

    def save_game(self, game: str, members: Mapping[str, bytes]) -> Deferred[int]:
        """Gives its size."""

        def save() -> int:
            _write(self._game_path(game), content := zipped(members, ZIP_DEFLATED))
            return len(content)

        return self._disk.run(save)

    def of_game(self, game: str, member: str) -> Deferred[bytes | None]:
        """None if it was pruned."""

        def read() -> bytes | None:
            try:
                with ZipFile(self._game_path(game)) as archive:
                    return archive.read(member)
            except (FileNotFoundError, KeyError):
                return None
            except BadZipFile as fault:
                raise StoreError(f"{self._game_path(game)}: {fault}") from None

        return self._disk.run(read)

    def delete_games(self, games: list[str]) -> Deferred[None]:
        return self._disk.run(_delete, map(self._game_path, games))

    def _game_path(self, game: str) -> Path:
        return self._games / f"{game}.zip"


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, content)


def _delete(paths: Iterable[Path]) -> None:
    for path in list(paths):
        path.unlink(missing_ok=True)
