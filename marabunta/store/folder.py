"""The state folder's layout, and the lock that gives it one writer."""

import os
from pathlib import Path

from platformdirs import user_state_path

from marabunta.store.files import DRAFT, StoreError

DATABASE = "marabunta.sqlite"


def default_state_dir() -> Path:
    return Path(os.environ.get("STATE_DIRECTORY") or user_state_path("marabunta"))


class StateFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.database = root / DATABASE
        self.keys = root / "keys.json"
        self.keys_needed = root / "keys.needed"
        """Exists from the first time that the keys name a team."""
        self.address = root / "daemon.url"
        """Where the command line finds the running daemon."""
        self.checkpoints = root / "checkpoints"
        self.official_replays = root / "replays" / "official"
        self.practice_replays = root / "replays" / "practice"
        self._lock: int | None = None

    def checkpoint(self, match: str) -> Path:
        return self.checkpoints / f"{match}.json"

    def replay(self, match: str, kind: str) -> Path:
        return (self.official_replays if kind == "official" else self.practice_replays) / f"{match}.jsonl.gz"

    def claim(self) -> None:
        """Create the folder if need be, and hold it until `release` or the end of the process."""
        import fcntl  # Only the daemon claims a folder, and the other commands run on Windows too.

        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = os.open(self.root / "lock", os.O_RDWR | os.O_CREAT, 0o600)
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            for folder in (self.checkpoints, self.official_replays, self.practice_replays):
                folder.mkdir(parents=True, exist_ok=True)
            for draft in [*self.root.glob(f".*{DRAFT}*"), *self.checkpoints.glob(f".*{DRAFT}")]:  # Left by a crash.
                draft.unlink()
        except OSError as error:
            self.release()
            in_use = isinstance(error, BlockingIOError)
            cause = "this state folder is in use by another Marabunta" if in_use else error.strerror
            raise StoreError(f"{self.root}: {cause}") from None

    def release(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None
