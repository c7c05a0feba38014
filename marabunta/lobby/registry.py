"""Every live match, from its opening until its players are free."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress

from twisted.internet.interfaces import IReactorTime

from marabunta.lobby.hosts import Host
from marabunta.lobby.limits import Limits, Quota
from marabunta.lobby.overload import Overload
from marabunta.lobby.whereabouts import Whereabouts
from marabunta.match.engine import Match
from marabunta.match.modes import Mode
from marabunta.match.record import MatchRecord
from marabunta.protocol.snapshots import MatchKind
from marabunta.protocol.values import Refusal
from marabunta.store.saver import MatchSaver


class Registry:
    def __init__(self, clock: IReactorTime, saver: MatchSaver, limits: Limits) -> None:
        self.clock, self._saver, self._limits = clock, saver, limits
        self.matches: dict[str, Match] = {}
        """Oldest first."""
        self.unsettled: set[str] = set()
        """The matches that are over, and whose result the disk has not taken yet."""
        self.quota = Quota("matches", limits.matches, limits.matches_per_address)
        self.whereabouts = Whereabouts(limits)
        self.overload = Overload(clock)
        self.hosts: dict[MatchKind, Host] = {}
        self.listeners: list[Callable[[Match], None]] = [self.whereabouts.update, self._count]
        """Told when a match opens, and when its seats or its state change."""
        self._charged_to: dict[Match, str] = {}

    def find(self, match: str) -> Match:
        if match not in self.matches:
            raise Refusal("unknown_match", "no match that is waiting or running has that id")
        return self.matches[match]

    def check_room_to_watch(self, match: Match) -> None:
        if match.spectators >= self._limits.spectators:
            raise Refusal("too_many_spectators", f"the match has its limit of {self._limits.spectators} spectators")

    def open(
        self,
        mode: Mode,
        kind: MatchKind,
        capacity: int,
        *,
        reserved: Sequence[str | None] = (),
        label: str | None = None,
        match_id: str | None = None,
    ) -> Match:
        match_id = match_id or secrets.token_hex(6)
        seed = secrets.randbits(52)  # JavaScript reads it exactly.
        record = MatchRecord(match_id, mode, kind, seed, capacity, self.clock.seconds(), label, [*reserved])
        match = self.adopt(record)
        self._announce(match)
        return match

    def adopt(self, record: MatchRecord, replay_lines: int = 0) -> Match:
        match = Match(record, self.clock, self._saver)
        match.report_lateness_to(self.overload.note)
        match.on_change = self._hear
        self._saver.adopt(match, replay_lines)
        self.matches[match.id] = match
        return match

    def shut(self) -> None:
        """For a shutdown: matches stay as they are, and none opens or starts."""
        for match in self.matches.values():
            if match.record.waiting:
                match.suspend()  # Or a timer could ring with no host to hear it, and be lost.
        self.hosts.clear()
        self.listeners.clear()

    def _count(self, match: Match) -> None:
        """A match counts against the address of whoever is first in it. The house's empty ones don't count."""
        record = match.record
        in_use = not match.over and bool(record.seats or record.kind == "official")
        if in_use and match not in self._charged_to:
            self._charged_to[match] = record.seats[0].address if record.seats and not record.reserved else ""
            self.quota.add(self._charged_to[match])
        elif not in_use and match in self._charged_to:
            self.quota.remove(self._charged_to.pop(match))

    def _hear(self, match: Match) -> None:
        if match.over and self.matches.get(match.id) is match:
            del self.matches[match.id]
        if match.over and match.record.result and not match.stored:
            self.unsettled.add(match.id)
        else:
            self.unsettled.discard(match.id)
        rang = match.take_rung_timers()
        self._announce(match)
        if match.record.waiting and (host := self.hosts.get(match.record.kind)):
            with suppress(Refusal):
                match.together(host, match, rang)

    def _announce(self, match: Match) -> None:
        self._saver.touch(match)
        for listener in self.listeners:
            listener(match)
