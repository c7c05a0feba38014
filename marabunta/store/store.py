"""The store's parts, put together over one state folder."""

from pathlib import Path
from typing import Any

from twisted.internet.interfaces import IReactorTime

from marabunta.store.alerts import Alerts
from marabunta.store.database import Database
from marabunta.store.disk import Disk
from marabunta.store.documents import Documents
from marabunta.store.files import StoreError
from marabunta.store.folder import StateFolder
from marabunta.store.keys import KeyRing
from marabunta.store.placings import Rater
from marabunta.store.pruning import Pruner
from marabunta.store.results import Results
from marabunta.store.saver import MatchSaver


class Store:
    def __init__(
        self, reactor: Any, clock: IReactorTime, root: Path, rate: Rater, need_keys: bool | None, replay_bytes: int
    ) -> None:
        """Claims the folder. What is wrong with it is a `StoreError`."""
        self.folder, self.alerts = StateFolder(root), Alerts()
        self.folder.claim()
        self.disk = Disk(reactor)
        try:
            self.keys = KeyRing(self.folder, self.disk, need_keys)
            self.database = Database(self.folder.database, reactor)
        except (StoreError, OSError) as fault:
            self.disk.close()
            self.folder.release()
            raise StoreError(str(fault)) from None
        self.results = Results(self.database, rate)
        self.documents = Documents(clock, self.database, self.alerts)
        self.saver = MatchSaver(clock, self.folder, self.disk, self.results, self.alerts, Pruner(replay_bytes))

    async def close(self) -> None:
        await self.documents.close()
        self.disk.close()
        self.database.close()
        self.folder.release()
