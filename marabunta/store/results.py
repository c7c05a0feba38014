"""Stored results, and the record of their corrections."""

from collections.abc import Callable, Mapping, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple, TypeVar

import msgspec
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from marabunta.protocol.api import Correction, Excluded, LastRuling, MatchSummary, Stage, Standing, TeamMatch
from marabunta.protocol.snapshots import UNCOUNTED, Result
from marabunta.protocol.values import Refusal
from marabunta.store import counting, documents, placings
from marabunta.store.database import Database, as_json
from marabunta.store.files import StoreError
from marabunta.store.placings import Rater, rating_of

LATEST = 2**62
BATCH = 200
"""About how many placings are worked out again in one transaction. A new result waits for one batch at most."""
UNFOLLOWED = "ruling"
"""The kind of document that keeps a result as it was, until all that its ruling calls for is stored too."""
_SUMMARY = "summary, excluded, stage, ruling, unrated"
_result = msgspec.json.Decoder(Result).decode
_summary = msgspec.json.Decoder(MatchSummary).decode
_stage = msgspec.json.Decoder(Stage).decode
_ruling = msgspec.json.Decoder(LastRuling).decode
Answer = TypeVar("Answer")
log = Logger()


class Stored(NamedTuple):
    result: Result
    old: bool
    """Stored by version 1.0.0."""
    excluded: Excluded | None


class Exclusion(NamedTuple):
    """What a tournament says of one of its results."""

    excluded: Excluded | None
    stage: Stage | None


class Results:
    def __init__(self, database: Database, rate: Rater) -> None:
        self._run, self._rate = database.run, rate
        self._interrupted = False
        self.revision = 0
        """Grows with each change to anything that can be read here."""

    async def add(self, result: Result) -> None:
        """Store a result with all that follows from it. Storing it again changes nothing."""
        await self._write(self.insert, result)
        if self._interrupted:
            Deferred.fromCoroutine(self.catch_up())

    def insert(self, connection: Connection, result: Result) -> None:
        excluded = counting.excluded(result)
        added = connection.execute(
            "INSERT INTO matches (id, mode, kind, label, summary, result, excluded) VALUES (?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT (id) DO NOTHING",
            (result.id, result.mode, result.kind, result.label, as_json(_summarise(result)), as_json(result), excluded),
        )
        if added.rowcount and added.lastrowid:
            self._place(connection, added.lastrowid, result, excluded, None)

    def amend(self, match: str, change: Callable[[Result], Result], reason: str, at: float) -> Deferred[Result]:
        """Replace a result, and keep a record of the change. Standings follow with `catch_up`."""

        def transaction(connection: Connection) -> Result:
            seq, body, old, *explained = _find(connection, match, f"seq, result, old, {_SUMMARY}")
            before = _result(body)
            after, ruling = change(before), LastRuling(at, reason, before.winner, before.ending)
            excluded = counting.excluded(after, old=old)
            connection.execute(
                "UPDATE matches SET summary = ?, result = ?, excluded = ?, ruling = ? WHERE seq = ?",
                (as_json(_summarise(after)), as_json(after), excluded, as_json(ruling), seq),
            )
            summaries = _explained(explained), _explained(_find(connection, match, _SUMMARY))
            correction = Correction(match, at, reason, *summaries)
            connection.execute("INSERT INTO corrections VALUES (NULL, ?, ?)", (as_json(correction), body))
            connection.execute(documents.PUT, (UNFOLLOWED, match, body))
            _outdate(connection, match)
            return after

        return self._write(transaction)

    def mark(self, marks: Mapping[str, Exclusion]) -> Deferred[None]:
        """Set results aside, or let them count again. Standings follow with `catch_up`."""

        def transaction(connection: Connection) -> None:
            for match, (excluded, stage) in marks.items():
                update = "UPDATE matches SET excluded = ?, stage = coalesce(?, stage) WHERE id = ?"
                connection.execute(update, (excluded, stage and as_json(stage), match))
                _outdate(connection, match)

        return self._write(transaction)

    async def catch_up(self) -> None:
        """Work the standings out again from each changed result on, between the other transactions."""
        self._interrupted = False
        try:
            while await self._write(self._rate_again):
                pass
        except StoreError as fault:
            self._interrupted = True
            log.error("Standings will follow a correction once a result can be stored: {fault}", fault=fault)

    def get(self, match: str) -> Deferred[Result]:
        return self._run(lambda connection: _result(*_find(connection, match, "result")))

    def summary(self, match: str) -> Deferred[MatchSummary]:
        return self._run(lambda connection: _explained(_find(connection, match, _SUMMARY)))

    def stored_among(self, matches: list[str]) -> Deferred[set[str]]:
        query = "SELECT id FROM matches WHERE id IN (SELECT value FROM json_each(?))"
        return self._run(lambda connection: {found for (found,) in connection.execute(query, (as_json(matches),))})

    def names(self) -> Deferred[list[str]]:
        """Of everyone who has a result."""
        query = "SELECT DISTINCT player FROM players"
        return self._run(lambda connection: [name for (name,) in connection.execute(query)])

    def of_tournament(self, name: str, keep: Callable[[Stored], Answer]) -> Deferred[list[Answer]]:
        """What is needed of each result with that label, oldest first. The whole ones could fill the memory."""

        def read(connection: Connection) -> list[Answer]:
            rows = connection.execute("SELECT result, old, excluded FROM matches WHERE label = ? ORDER BY seq", (name,))
            return [keep(Stored(_result(body), bool(old), excluded)) for body, old, excluded in rows]

        return self._run(read)

    def recent(
        self,
        limit: int,
        before: str | None = None,
        team: str | None = None,
        mode: str | None = None,
        kind: str | None = None,
        label: str | None = None,
        uncounted: bool = False,
    ) -> Deferred[list[MatchSummary]]:
        """Newest first. With a team, only those that count, unless `uncounted`."""
        wanted = {"player": team, "mode": mode, "kind": kind, "label": label}
        tests = "".join(f" AND {column} = :{column}" for column, value in wanted.items() if value)
        tests += " AND outcome NOT NULL" if team and not uncounted else ""
        source = "placings INDEXED BY placings_by_player CROSS JOIN matches USING (seq, mode)" if team else "matches"
        query = f"SELECT {_SUMMARY} FROM {source} WHERE seq < :end {tests} ORDER BY seq DESC LIMIT :limit"

        def read(connection: Connection) -> list[MatchSummary]:
            (end,) = _find(connection, before, "seq") if before else (LATEST,)
            return list(map(_explained, connection.execute(query, wanted | {"end": end, "limit": limit})))

        return self._run(read)

    def history(self, team: str, limit: int) -> Deferred[list[TeamMatch]]:
        def read(connection: Connection) -> list[TeamMatch]:
            rows = connection.execute(
                f"SELECT outcome, mu, sigma, {_SUMMARY} FROM placings JOIN matches USING (seq)"
                " WHERE player = ? AND outcome NOT NULL ORDER BY seq DESC LIMIT ?",
                (team, limit),
            )
            return [TeamMatch(_explained(row), outcome, rating_of(mu, sigma)) for outcome, mu, sigma, *row in rows]

        return self._run(lambda connection: read(connection)[::-1])

    def standings(self, mode: str | None) -> Deferred[list[Standing]]:
        return self._run(placings.standings, mode)

    def corrections(self) -> Deferred[list[Correction]]:
        def read(connection: Connection) -> list[Correction]:
            rows = connection.execute("SELECT correction FROM corrections ORDER BY seq DESC")
            found = [msgspec.json.decode(body, type=Correction) for (body,) in rows]
            for summary in (one for correction in found for one in (correction.before, correction.after)):
                if summary.ending in UNCOUNTED:  # Version 1.0.0 did not say so.
                    summary.counts, summary.rated, summary.excluded = False, False, "ending"
            return found

        return self._run(read)

    def _write(self, transaction: Callable[..., Answer], *args: object) -> Deferred[Answer]:
        def revised(answer: Answer) -> Answer:
            self.revision += 1
            return answer

        return self._run(transaction, *args).addCallback(revised)

    def _place(
        self, connection: Connection, seq: int, result: Result, excluded: Excluded | None, unrated: str | None
    ) -> None:
        if (now_unrated := placings.place(connection, self._rate, seq, result, not excluded)) != unrated:
            connection.execute("UPDATE matches SET unrated = ? WHERE seq = ?", (now_unrated, seq))

    def _rate_again(self, connection: Connection) -> bool:
        """One batch, if there is one to do."""
        if not (outdated := connection.execute("SELECT mode, seq FROM outdated").fetchone()):
            return False
        mode, since = outdated
        later = "SELECT seq, result, excluded, unrated FROM matches WHERE mode = ? AND seq >= ? ORDER BY seq LIMIT ?"
        placed = 0
        for seq, body, excluded, unrated in connection.execute(later, (mode, since, BATCH)).fetchall():
            self._place(connection, seq, result := _result(body), excluded, unrated)
            if (placed := placed + max(len(result.players), 1)) >= BATCH:
                connection.execute("UPDATE outdated SET seq = ? WHERE mode = ?", (seq + 1, mode))
                return True
        connection.execute("DELETE FROM outdated WHERE mode = ?", (mode,))
        return True


def _summarise(result: Result) -> MatchSummary:
    """As far as the result alone says. `_explained` adds the rest."""
    summary = msgspec.convert(result, MatchSummary, from_attributes=True)
    if len(result.rounds) == 1:
        summary.points = result.rounds[0].points or None
    return summary


def _explained(row: Sequence[Any]) -> MatchSummary:
    body, excluded, stage, ruling, unrated = row
    summary = _summary(body)
    summary.counts, summary.excluded = not excluded, excluded
    summary.rated, summary.unrated = not (excluded or unrated), None if excluded else unrated
    summary.round, summary.ruling = stage and _stage(stage), ruling and _ruling(ruling)
    return summary


def _find(connection: Connection, match: str, columns: str) -> Sequence[Any]:
    row: Sequence[Any] | None = connection.execute(f"SELECT {columns} FROM matches WHERE id = ?", (match,)).fetchone()
    if not row:
        raise Refusal("unknown_match", "no finished match has that id")
    return row


def _outdate(connection: Connection, match: str) -> None:
    connection.execute(
        "INSERT INTO outdated SELECT mode, seq FROM matches WHERE id = ?"
        " ON CONFLICT (mode) DO UPDATE SET seq = min(seq, excluded.seq)",
        (match,),
    )
