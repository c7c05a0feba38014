"""The state folder's layout, and the lock that gives it one writer."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from marabunta.store.files import DRAFT, StoreError, identity, private

DATABASE = "marabunta.sqlite"


def default_state_dir() -> Path:
    return Path(os.environ.get("STATE_DIRECTORY") or user_state_path("marabunta"))


def notes_of(replay: Path) -> Path:
    """The folder of the bots' notes, which goes wherever the replay goes."""
    return replay.with_name(replay.name.removesuffix(".jsonl.gz") + ".notes")


class StateFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.database = root / DATABASE
        self.keys = root / "keys.json"
        self.keys_needed = root / "keys.needed"
        """Exists from the first time that the keys name a team."""
        self.address = root / "daemon.url"
        """Where the command line finds the running daemon."""
        self.lock = root / "lock"
        self.reserve = root / "reserve"
        self.checkpoints = root / "checkpoints"
        self.official_replays = root / "replays" / "official"
        self.practice_replays = root / "replays" / "practice"
        self._unused_address = root / ".daemon.url"
        """The same file while no daemon serves. It keeps its block, so a start on a full disk can still write it."""
        self._urls: list[str] | None = None
        self._lock: int | None = None
        self._repairing = threading.Lock()

    def checkpoint(self, match: str) -> Path:
        return self.checkpoints / f"{match}.json"

    def replay(self, match: str, kind: str) -> Path:
        return (self.official_replays if kind == "official" else self.practice_replays) / f"{match}.jsonl.gz"

    def claim(self) -> None:
        """Create the folder if need be, and hold it until `release` or the end of the process."""
        self._set_up(take_lock=True)
        with suppress(OSError):
            for folder in (self.root, self.checkpoints, self.official_replays, self.practice_replays):
                for draft in folder.glob(f".*{DRAFT}*"):  # Left by a crash.
                    draft.unlink()
            self.withdraw_address()
            self._write_address("\n")

    def repair(self) -> None:
        """Make again the folders and the lock, if someone has deleted them. It fails if another daemon came first."""
        with self._repairing:
            lost = self._lock is not None and identity(self.lock) != identity(self._lock)
            self._set_up(take_lock=lost)
            if lost:  # Whatever wrote first may have made the folder, for all to read.
                self.root.chmod(0o700)

    def release(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def publish_address(self, urls: list[str] | None = None) -> None:
        """Without `urls`, only if the file has gone missing."""
        self._urls = self._urls if urls is None else urls
        if self._urls is not None and (urls is not None or not self.address.exists()):
            self._write_address("".join(f"{url}\n" for url in sorted(self._urls)) or "\n")
            self._unused_address.replace(self.address)

    def withdraw_address(self) -> None:
        self._urls = None
        with suppress(OSError):
            self.address.replace(self._unused_address)

    def _write_address(self, text: str) -> None:
        with open(self._unused_address, "r+" if self._unused_address.exists() else "w", opener=private) as file:
            file.write(text)
            file.truncate()

    def _set_up(self, take_lock: bool) -> None:
        try:
            if take_lock:
                self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
                lock = _locked(self.lock)
                self.release()
                self._lock = lock
            for folder in (self.checkpoints, self.official_replays, self.practice_replays):
                if not folder.is_dir():
                    folder.mkdir(parents=True)
        except BlockingIOError:
            raise StoreError(f"{self.root}: this state folder is in use by another Marabunta") from None
        except OSError as error:
            raise StoreError(f"{self.root}: {error.strerror}") from None


def _locked(path: Path) -> int:
    import fcntl  # Only the daemon claims a folder, and the other commands run on Windows too.

    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
