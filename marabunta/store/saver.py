"""The daemon's `Saver`: checkpoints and replays while a match runs, and its result at the end."""

from collections.abc import Callable
from pathlib import Path

from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.internet.task import deferLater

from marabunta.match.engine import Match
from marabunta.protocol.snapshots import Result
from marabunta.store.alerts import Alerts
from marabunta.store.checkpoints import Checkpoint, encode_checkpoint, read_checkpoint, set_aside
from marabunta.store.disk import Disk
from marabunta.store.files import NewerFormat, StoreError, replace_file
from marabunta.store.folder import StateFolder
from marabunta.store.pruning import Pruner
from marabunta.store.replays import Recorder, ReplayFile
from marabunta.store.results import Results

PLAY_SECONDS = 4
"""Between two checkpoints of a running match: with the time to write one, a crash loses less than 5 s."""
LOBBY_SECONDS = 1
RETRY_SECONDS = 1
CHECKPOINT_ALERT = "Checkpoints and replays are not being saved; matches go on"


class Ledger:
    """The files of one match."""

    def __init__(self, match: Match, folder: StateFolder, replay_lines: int) -> None:
        self.match = match
        self.recorder = Recorder(match.record, replay_lines)
        self.replay = ReplayFile(folder.replay(match.id, match.record.kind), replay_lines, self.recorder.header)
        self.checkpoint = folder.checkpoint(match.id)
        self.timer: IDelayedCall | None = None

    def cancel_timer(self) -> None:
        if self.timer and self.timer.active():
            self.timer.cancel()
        self.timer = None

    def write(self, lines: bytes, checkpoint: bytes | None, last: bool) -> None:
        """The replay goes first, so that a checkpoint never counts lines that are not there."""
        self.replay.append(lines, last)
        if checkpoint:
            replace_file(self.checkpoint, checkpoint)
        else:
            self.checkpoint.unlink(missing_ok=True)


class MatchSaver:
    def __init__(
        self, clock: IReactorTime, folder: StateFolder, disk: Disk, results: Results, alerts: Alerts, pruner: Pruner
    ) -> None:
        self._clock, self._folder, self._disk = clock, folder, disk
        self._results, self._alerts, self._pruner = results, alerts, pruner
        self._ledgers: dict[str, Ledger] = {}
        self._finishing: set[Deferred[None]] = set()
        self._retries: set[Deferred[None]] = set()
        self._stopping = False

    async def unfinished(self) -> list[Checkpoint]:
        """The checkpoints to resume from, oldest match first."""
        found = []
        for path in self._folder.checkpoints.glob("*.json"):
            try:
                found.append(await self._disk.run(read_checkpoint, path))
            except NewerFormat:
                raise
            except StoreError as fault:
                self.set_aside(path.stem, fault)
        stored = await self._results.stored_among([checkpoint.match.id for checkpoint in found])
        for match in stored:  # The crash came between the result and the removal of its checkpoint.
            self._folder.checkpoint(match).unlink(missing_ok=True)
        found = [checkpoint for checkpoint in found if checkpoint.match.id not in stored]
        live = {self._folder.replay(checkpoint.match.id, checkpoint.match.kind) for checkpoint in found}
        await self._disk.run(self._pruner.survey, self._folder.practice_replays, live)
        return sorted(found, key=lambda checkpoint: checkpoint.match.opened_at)

    def set_aside(self, match: str, fault: object) -> None:
        set_aside(self._folder.checkpoint(match))
        self._alerts.sound(f"Match {match} can't be resumed, and its checkpoint is set aside", fault)

    def adopt(self, match: Match, replay_lines: int = 0) -> None:
        ended = match.record.result is not None  # Then its replay is whole already.
        ledger = self._ledgers[match.id] = Ledger(match, self._folder, 0 if ended else replay_lines)
        if not ended:
            match.audience.recorder = ledger.recorder

    def touch(self, match: Match) -> None:
        """The match has changed: save it soon."""
        ledger = self._ledgers.get(match.id)
        # A tournament may have opened another game with the id of one that it closed.
        if not ledger or ledger.match is not match or match.record.result or self._stopping:
            return
        if match.over:  # It closed without a result.
            ledger.cancel_timer()
            del self._ledgers[match.id]
            Deferred.fromCoroutine(self._write(ledger, b"", None))
        elif not ledger.timer:
            delay = LOBBY_SECONDS if match.record.waiting else PLAY_SECONDS
            ledger.timer = self._clock.callLater(delay, self._routine, ledger)

    def checkpoint(self, match: Match) -> Deferred[None]:
        ledger = self._ledgers[match.id]
        ledger.cancel_timer()

        def plan_next(_: bool) -> None:
            if not match.record.waiting and not match.paused:
                self.touch(match)

        return Deferred.fromCoroutine(self._write(ledger, *self._capture(ledger))).addCallback(plan_next)

    def finish(self, match: Match, result: Result, delayed: Callable[[], object]) -> Deferred[None]:
        ledger = self._ledgers.pop(match.id)
        ledger.cancel_timer()
        stored: Deferred[None] = Deferred()
        finishing = Deferred.fromCoroutine(self._finish(ledger, result, delayed, stored))
        self._finishing.add(finishing)
        finishing.addCallback(lambda _: self._finishing.discard(finishing))
        return stored

    async def save_all(self) -> None:
        """Stop every match where it is and save it, for a shutdown. A pending result stays in its checkpoint."""
        self._stopping = True
        for retry in list(self._retries):
            retry.cancel()
        saves = []
        for ledger in list(self._ledgers.values()):
            ledger.match.wake()
            ledger.match.timeline.stop()
            if ledger.match.id in self._ledgers and not ledger.match.over:
                saves.append(self.checkpoint(ledger.match))
        self._ledgers.clear()
        await DeferredList([*saves, *self._finishing])

    def _routine(self, ledger: Ledger) -> None:
        ledger.match.wake()  # By turns, nothing else may have told the match the time.
        if ledger.match.id in self._ledgers:
            self.checkpoint(ledger.match)

    def _capture(self, ledger: Ledger) -> tuple[bytes, bytes | None]:
        record = ledger.match.saved()
        lines = ledger.recorder.take()
        # The house opens its empty rooms anew at each start.
        worth_keeping = record.seats or record.kind == "official"
        return lines, encode_checkpoint(record, ledger.recorder.lines) if worth_keeping else None

    async def _write(self, ledger: Ledger, lines: bytes, checkpoint: bytes | None, last: bool = False) -> bool:
        try:
            await self._disk.run(ledger.write, lines, checkpoint, last)
        except Exception as fault:  # Whatever it is, the match must not wait for ever.
            self._alerts.sound(CHECKPOINT_ALERT, fault)
            return False
        if checkpoint:  # A removal works even on a full disk.
            self._alerts.clear(CHECKPOINT_ALERT)
        return True

    async def _finish(
        self, ledger: Ledger, result: Result, delayed: Callable[[], object], stored: Deferred[None]
    ) -> None:
        alert = f"The result of match {result.id} is not stored yet; trying again"
        # The last checkpoint holds the result, which so survives a restart even while the database refuses it.
        lines, checkpoint = self._capture(ledger)
        filed = False
        while True:
            filed, lines = filed or await self._write(ledger, lines, checkpoint, last=True), b""
            if not stored.called:
                try:
                    await self._results.add(result)
                except Exception as fault:
                    if alert not in self._alerts.standing:
                        delayed()
                    self._alerts.sound(alert, fault)
                else:
                    self._alerts.clear(alert)
                    stored.callback(None)
            if (filed and stored.called) or self._stopping:
                break
            await self._pause()
        if stored.called and await self._write(ledger, b"", None, last=True) and result.kind != "official":
            await self._prune(ledger.replay.path)

    async def _pause(self) -> None:
        retry: Deferred[None] = deferLater(self._clock, RETRY_SECONDS)
        self._retries.add(retry)
        await retry.addErrback(lambda _: None)  # A shutdown cuts it short.
        self._retries.discard(retry)

    async def _prune(self, replay: Path) -> None:
        try:
            await self._disk.run(self._pruner.add, replay)
        except StoreError as fault:
            self._alerts.sound("Practice replays can't be pruned", fault)
