"""The daemon's `Saver`: when to write a match's checkpoints and replay, and how its result gets stored."""

import os
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred, DeferredList, DeferredLock
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater
from twisted.logger import Logger

from marabunta.match.engine import Match
from marabunta.match.record import MatchRecord
from marabunta.protocol.notices import MatchEnded
from marabunta.protocol.snapshots import Result
from marabunta.store.alerts import Alerts
from marabunta.store.checkpoint_format import UNREADABLE, Checkpoint, Checkpoints, Spared
from marabunta.store.disk import Disk
from marabunta.store.files import StoreError
from marabunta.store.folder import StateFolder
from marabunta.store.ledger import Capture, Faults, Ledger
from marabunta.store.pruning import Pruner
from marabunta.store.replay_file import ReplayMark
from marabunta.store.results import Results

PLAY_SECONDS = 4
"""Between two checkpoints of a running match: with the time to write one, a crash loses less than 5 s."""
LOBBY_SECONDS = 1
RETRY_SECONDS = 1
COPY_SECONDS = 0.05
"""Between two steps in the copying of an old replay."""
CHECKPOINT_ALERT = "Checkpoints are not being saved; matches go on"
REPLAY_ALERT = "Replays are not being saved; matches go on"
PRUNING_ALERT = "Practice replays can't be pruned"
log = Logger()


class MatchSaver:
    def __init__(
        self, clock: IReactorTime, folder: StateFolder, disk: Disk, results: Results, alerts: Alerts, pruner: Pruner
    ) -> None:
        self._clock, self._folder, self._disk = clock, folder, disk
        self._results, self._alerts, self._pruner = results, alerts, pruner
        self._checkpoints = Checkpoints(folder)
        self._ledgers: dict[str, Ledger] = {}
        self._matches: dict[str, Match] = {}
        """Those of the ledgers that are not plain records."""
        self._resumable: dict[str, ReplayMark | int | None] = {}
        self._set_aside: set[str] = set()
        self._under_way: set[Deferred[None]] = set()
        self._retries: set[Deferred[None]] = set()
        self._retrying = DeferredLock()
        self._refusing = False
        """Whether the database refused the last result that it was given."""
        self._stopping = False

    async def unfinished(self) -> list[Checkpoint]:
        """The checkpoints to resume from, oldest match first."""
        read = await self._disk.run(self._checkpoints.read_all)
        for match in await self._results.stored_among(list(read)):  # The crash came before the checkpoint's removal.
            await self._disk.run(self._checkpoints.remove, match)
            del read[match]
        found = []
        for match, checkpoint in read.items():
            if isinstance(checkpoint, StoreError):
                self.set_aside(match, checkpoint)
                continue
            found.append(checkpoint)
            whole = checkpoint.version == 1 and checkpoint.match.result
            self._resumable[match] = None if whole else checkpoint.replay or checkpoint.replay_lines
        with suppress(StoreError):  # Their matches try again.
            for result in filter(None, (checkpoint.match.result for checkpoint in found)):
                await self._results.add(result)  # Now, so that no tournament goes on without it.
        live = {self._folder.replay(checkpoint.match.id, checkpoint.match.kind) for checkpoint in found}
        await self._prune(self._pruner.survey, self._folder.practice_replays, live)
        return sorted(found, key=lambda checkpoint: checkpoint.match.opened_at)

    def set_aside(self, match: str, fault: object) -> None:
        self._forget(match)
        self._disk.run(self._checkpoints.set_aside, match).addCallback(lambda _: self._set_aside.add(match))
        self._alerts.sound(_unreadable(match), fault)

    async def check(self) -> None:
        """Now and then: save again what has been deleted, and keep the reserve full."""
        for match in self._set_aside - await self._disk.run(self._checkpoints.on_disk, UNREADABLE):
            self._set_aside.discard(match)
            self._alerts.clear(_unreadable(match))
        present = await self._disk.run(self._checkpoints.on_disk)
        for match, ledger in self._ledgers.items():
            if ledger.on_disk and match not in present:
                self._plan(ledger, 0)
        await self._disk.run(self._checkpoints.reserve.fill)

    def adopt(self, match: Match) -> None:
        record, kept = match.record, self._resumable.pop(match.id, None)
        ledger = self._ledgers[match.id] = Ledger(record, self._folder, self._checkpoints, kept)
        self._matches[match.id] = match
        if not record.result:
            match.record_to(ledger.recorder)
            match.on_answer = ledger.note_taker
        elif kept:  # The disk may have refused the replay's end. One that has ended takes nothing more.
            ledger.recorder.notify(MatchEnded(record.result))

    def keep(self, record: MatchRecord) -> None:
        """Save soon a record that is not played, such as a bench. One with no seats is removed."""
        if not (ledger := self._ledgers.get(record.id)):
            ledger = self._ledgers[record.id] = Ledger(record, self._folder, self._checkpoints)
        ledger.record = record
        self._plan(ledger, LOBBY_SECONDS)

    def touch(self, match: Match) -> None:
        """The match has changed: save it soon."""
        # A tournament may have opened another game with the id of one that it closed.
        if self._matches.get(match.id) is not match or match.record.result or self._stopping:
            return
        ledger = self._ledgers[match.id]
        if match.over:  # It closed without a result.
            self._forget(match.id)
            self._see_through(self._remove(ledger))
        else:
            self._plan(ledger, LOBBY_SECONDS if match.record.waiting else PLAY_SECONDS)

    def checkpoint(self, match: Match) -> Deferred[None]:
        return Deferred.fromCoroutine(self._save(self._ledgers[match.id]))

    def finish(self, match: Match, result: Result, delayed: Callable[[], object]) -> Deferred[None]:
        ledger, capture = self._ledgers[match.id], self._capture(self._ledgers[match.id])
        self._forget(match.id)
        stored: Deferred[None] = Deferred()
        self._see_through(self._finish(ledger, capture, result, delayed, stored))
        return stored

    async def save_all(self) -> None:
        """Stop every match where it is and save it, for a shutdown. A pending result stays in its checkpoint."""
        self._stopping = True
        for retry in list(self._retries):
            retry.cancel()
        for match in list(self._matches.values()):
            match.wake()
            match.suspend()
        # Official games come first, in case the reserve has to take them.
        for ledger in sorted(self._ledgers.values(), key=lambda ledger: ledger.record.kind != "official"):
            if not ((stopped := self._matches.get(ledger.record.id)) and stopped.over):
                self._see_through(self._save_at_shutdown(ledger))
        for match_id in list(self._ledgers):
            self._forget(match_id)
        await DeferredList(list(self._under_way))

    def _forget(self, match: str) -> None:
        self._matches.pop(match, None)
        if ledger := self._ledgers.pop(match, None):
            ledger.cancel_timer()

    def _see_through(self, work: Coroutine[Any, Any, None]) -> None:
        self._under_way.add(under_way := Deferred.fromCoroutine(work))
        under_way.addCallback(lambda _: self._under_way.discard(under_way))

    def _plan(self, ledger: Ledger, delay: float) -> None:
        if not (ledger.timer or self._stopping) and self._ledgers.get(ledger.record.id) is ledger:
            ledger.timer = self._clock.callLater(delay, self._routine, ledger)

    def _routine(self, ledger: Ledger) -> None:
        if match := self._matches.get(ledger.record.id):
            match.wake()  # By turns, nothing else may have told the match the time.
        if self._ledgers.get(ledger.record.id) is ledger:
            Deferred.fromCoroutine(self._save(ledger))

    def _capture(self, ledger: Ledger) -> Capture:
        if match := self._matches.get(ledger.record.id):
            match.saved()
        return ledger.capture()

    async def _save(self, ledger: Ledger) -> None:
        ledger.cancel_timer()
        faults = await self._write(ledger, self._capture(ledger))
        match = self._matches.get(ledger.record.id)
        if ledger.replay.copying and not faults.replay:
            self._plan(ledger, COPY_SECONDS)
        elif any(faults) or (match and not (match.record.waiting or match.paused)):
            self._plan(ledger, PLAY_SECONDS)
        elif not (match or ledger.record.seats or ledger.timer) and self._ledgers.get(ledger.record.id) is ledger:
            self._forget(ledger.record.id)

    async def _save_at_shutdown(self, ledger: Ledger) -> None:
        capture = self._capture(ledger)._replace(urgent=ledger.record.kind == "official")
        faults = await self._write(ledger, capture)
        while ledger.replay.copying and not faults.replay:
            faults = await self._write(ledger, capture.again())
        _name_losses(ledger.record, faults)

    async def _write(self, ledger: Ledger, capture: Capture) -> Faults:
        faults = await self._disk.run(ledger.write, capture)
        for alert, fault in zip((REPLAY_ALERT, CHECKPOINT_ALERT), faults, strict=True):
            if fault:
                self._alerts.sound(alert, fault, ledger.record.id)
            else:
                self._alerts.clear(alert, ledger.record.id)
        return faults

    async def _remove(self, ledger: Ledger) -> None:
        while any(await self._write(ledger, Capture())) and not self._stopping:
            await self._pause()
            if ledger.record.id in self._ledgers:  # The checkpoint is another game's now.
                return

    async def _finish(
        self, ledger: Ledger, capture: Capture, result: Result, delayed: Callable[[], object], stored: Deferred[None]
    ) -> None:
        # The last checkpoint holds the result, which so survives a restart even while the database refuses it.
        faults = await self._write(ledger, capture)
        alert = f"The result of match {result.id} is not stored yet; trying again"
        if fault := await self._store(result):
            delayed()
        while fault:
            self._alerts.sound(alert, fault)
            async with self._retrying:  # One try a second for all, however many results a bad night has left.
                if self._refusing:
                    await self._pause()
                if not await self._disk.run(os.path.exists, self._folder.checkpoint(result.id)) or any(faults):
                    faults = await self._write(ledger, capture.again())
                if not (self._stopping and _is_safe(faults)):
                    fault = await self._store(result)
            if fault and self._stopping:
                if _is_safe(faults):
                    log.warn("The result of match {id} is kept, to be stored at the next start", id=result.id)
                _name_losses(ledger.record, faults)
                return
        self._alerts.clear(alert)
        stored.callback(None)
        while any(faults := await self._write(ledger, Capture(last=True))) or ledger.replay.copying:
            if any(faults) and self._stopping:
                _name_losses(ledger.record, faults._replace(checkpoint=None))
                return
            if any(faults):
                await self._pause()
        if result.kind != "official":
            await self._prune(self._pruner.add, ledger.replay.path)

    async def _store(self, result: Result) -> Exception | None:
        try:
            await self._results.add(result)
        except Exception as fault:  # Whatever it is, the players must not wait for ever.
            self._refusing = True
            return fault
        self._refusing = False
        return None

    async def _pause(self) -> None:
        if not self._stopping:
            retry: Deferred[None] = deferLater(self._clock, RETRY_SECONDS)
            self._retries.add(retry)
            await retry.addErrback(lambda _: None)  # A shutdown cuts it short.
            self._retries.discard(retry)

    async def _prune(self, work: Callable[..., None], *args: object) -> None:
        try:
            await self._disk.run(work, *args)
        except StoreError as fault:
            self._alerts.sound(PRUNING_ALERT, fault)
        else:
            self._alerts.clear(PRUNING_ALERT)


def _unreadable(match: str) -> str:
    return f"Match {match} can't be resumed, and its checkpoint is set aside"


def _is_safe(faults: Faults) -> bool:
    return not faults.checkpoint or isinstance(faults.checkpoint, Spared)


def _name_losses(record: MatchRecord, faults: Faults) -> None:
    """At a shutdown, when no later try will come."""
    match = f"match {record.id} ({', '.join(seat.name for seat in record.seats)})"
    if faults.replay:
        log.error("The last part of the replay of {match} is lost: {fault}", match=match, fault=faults.replay)
    if not _is_safe(faults):
        lost = f"The result of {match}, won by {record.result.winner or 'nobody'}," if record.result else None
        lost = lost or f"What has happened in {match} since its last checkpoint"
        log.error("{lost} is lost: {fault}", lost=lost, fault=faults.checkpoint)
