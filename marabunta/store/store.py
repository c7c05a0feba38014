"""The store's parts, put together over one state folder."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall
from twisted.logger import Logger

from marabunta.store.alerts import Alerts
from marabunta.store.database import Database
from marabunta.store.disk import Disk
from marabunta.store.documents import Documents
from marabunta.store.files import StoreError, replace_file
from marabunta.store.folder import StateFolder
from marabunta.store.keys import KeyRing
from marabunta.store.placings import Rater
from marabunta.store.pruning import Pruner
from marabunta.store.results import Results
from marabunta.store.saver import MatchSaver

WATCH_SECONDS = 5
log = Logger()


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
            self.database = Database(self.folder, reactor)
        except (StoreError, OSError) as fault:
            self.disk.close()
            self.folder.release()
            raise StoreError(str(fault)) from None
        self.results = Results(self.database, rate)
        self.documents = Documents(clock, self.database, self.alerts)
        self.saver = MatchSaver(clock, self.folder, self.disk, self.results, self.alerts, Pruner(replay_bytes))
        self._watch = LoopingCall(lambda: Deferred.fromCoroutine(self.check()))
        self._watch.clock = reactor

    def watch(self) -> None:
        self._watch.start(WATCH_SECONDS)

    async def check(self) -> None:
        """Notice what has been deleted under the daemon, and write again all that it still holds."""
        checks: dict[str, Callable[[], Awaitable[object]]] = {
            "The state folder can't be used": lambda: self.disk.run(self.folder.repair),
            "The database can't be used": lambda: self.database.run(lambda connection: None),
            "The keys are not on the disk": self._check_keys,
            "Commands can't find this daemon without --url": lambda: self.disk.run(self.folder.publish_address),
            "No room is set aside for a full disk": self.saver.check,
        }
        for alert, check in checks.items():
            try:
                await check()
            except Exception as fault:  # Whatever it is, the watch goes on.
                self.alerts.sound(alert, fault)
                if check is next(iter(checks.values())):  # The folder may be another daemon's by now.
                    return
            else:
                self.alerts.clear(alert)

    async def _check_keys(self) -> None:
        if not await self.disk.run(self.folder.keys.exists):
            if self.keys.needed:  # Or losing the folder could open the server.
                await self.disk.run(replace_file, self.folder.keys_needed, b"")
            await self.keys.reload()
            log.error("{path} was deleted or moved. It has been written again", path=self.folder.keys)

    async def close(self) -> None:
        if self._watch.running:
            stopped = self._watch.deferred
            self._watch.stop()
            await stopped  # type: ignore[misc]
        await self.documents.close()
        self.disk.close()
        self.database.close()
        self.folder.release()
