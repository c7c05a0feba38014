"""Stored results, and the record of their corrections."""

from collections.abc import Callable
from sqlite3 import Connection

import msgspec
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from marabunta.protocol.api import Correction, MatchSummary, Standing, TeamMatch
from marabunta.protocol.snapshots import Result
from marabunta.protocol.values import Refusal
from marabunta.store import placings
from marabunta.store.database import Database, as_json
from marabunta.store.files import StoreError
from marabunta.store.placings import Rater, Skill

LATEST = 2**62
BATCH = 200
"""How many results are rated again in one transaction. A new result waits for one batch at most."""
_result = msgspec.json.Decoder(Result).decode
_summary = msgspec.json.Decoder(MatchSummary).decode
log = Logger()


def summarise(result: Result) -> MatchSummary:
    return msgspec.convert(result, MatchSummary, from_attributes=True)


class Results:
    def __init__(self, database: Database, rate: Rater) -> None:
        self._run, self._rate = database.run, rate
        self._interrupted = False

    async def add(self, result: Result) -> None:
        """Store a result with all that follows from it. Storing it again changes nothing."""
        await self._run(self.insert, result)
        if self._interrupted:
            Deferred.fromCoroutine(self.catch_up())

    def insert(self, connection: Connection, result: Result) -> None:
        row = result.id, result.mode, result.label, as_json(summarise(result)), as_json(result)
        added = connection.execute(
            "INSERT OR IGNORE INTO matches (id, mode, label, summary, result) VALUES (?, ?, ?, ?, ?)", row
        )
        if added.rowcount and added.lastrowid:
            placings.place(connection, self._rate, result.mode, [(added.lastrowid, result)])

    def amend(self, match: str, change: Callable[[Result], Result], reason: str, at: float) -> Deferred[Result]:
        """Replace a result, and keep a record of the change. Standings follow with `catch_up`."""

        def transaction(connection: Connection) -> Result:
            seq, before = _find(connection, match)
            after = change(before)
            update = "UPDATE matches SET summary = ?, result = ? WHERE seq = ?"
            connection.execute(update, (as_json(summarise(after)), as_json(after), seq))
            correction = Correction(match, at, reason, summarise(before), summarise(after))
            connection.execute("INSERT INTO corrections VALUES (NULL, ?, ?)", (as_json(correction), as_json(before)))
            outdate = "INSERT INTO outdated VALUES (?, ?) ON CONFLICT (mode) DO UPDATE SET seq = min(seq, excluded.seq)"
            connection.execute(outdate, (before.mode, seq))
            return after

        return self._run(transaction)

    async def catch_up(self) -> None:
        """Work the standings out again from each corrected result on, between the other transactions."""
        self._interrupted = False
        try:
            while await self._run(self._rate_again):
                pass
        except StoreError as fault:
            self._interrupted = True
            log.error("Standings will follow a correction once a result can be stored: {fault}", fault=fault)

    def _rate_again(self, connection: Connection) -> bool:
        """One batch, if there is one to do."""
        if not (outdated := connection.execute("SELECT mode, seq FROM outdated").fetchone()):
            return False
        mode, since = outdated
        later = "SELECT seq, result FROM matches WHERE mode = ? AND seq >= ? ORDER BY seq LIMIT ?"
        rows = connection.execute(later, (mode, since, BATCH)).fetchall()
        placings.place(connection, self._rate, mode, ((seq, _result(body)) for seq, body in rows))
        if len(rows) < BATCH:
            connection.execute("DELETE FROM outdated WHERE mode = ?", (mode,))
        else:
            connection.execute("UPDATE outdated SET seq = ? WHERE mode = ?", (rows[-1][0] + 1, mode))
        return True

    def get(self, match: str) -> Deferred[Result]:
        return self._run(lambda connection: _find(connection, match)[1])

    def stored_among(self, matches: list[str]) -> Deferred[set[str]]:
        query = "SELECT id FROM matches WHERE id IN (SELECT value FROM json_each(?))"
        return self._run(lambda connection: {found for (found,) in connection.execute(query, (as_json(matches),))})

    def of_tournaments(self) -> Deferred[list[Result]]:
        query = "SELECT result FROM matches INDEXED BY matches_by_label WHERE label IS NOT NULL"
        return self._run(lambda connection: [_result(body) for (body,) in connection.execute(query)])

    def recent(
        self, limit: int, before: str | None, team: str | None, mode: str | None
    ) -> Deferred[list[MatchSummary]]:
        def read(connection: Connection) -> list[MatchSummary]:
            source = "placings t JOIN matches USING (seq) WHERE player = :team AND" if team else "matches t WHERE"
            query = f"SELECT summary FROM {source} seq < :end {'AND t.mode = :mode' if mode else ''} ORDER BY seq DESC"
            end = _find(connection, before)[0] if before else LATEST
            rows = connection.execute(f"{query} LIMIT :limit", {"team": team, "mode": mode, "end": end, "limit": limit})
            return [_summary(body) for (body,) in rows]

        return self._run(read)

    def history(self, team: str, limit: int) -> Deferred[list[TeamMatch]]:
        def read(connection: Connection) -> list[TeamMatch]:
            rows = connection.execute(
                "SELECT summary, outcome, mu, sigma FROM placings JOIN matches USING (seq)"
                " WHERE player = ? ORDER BY seq DESC LIMIT ?",
                (team, limit),
            )
            return [TeamMatch(_summary(body), outcome, Skill(*skill).rating) for body, outcome, *skill in rows][::-1]

        return self._run(read)

    def standings(self, mode: str | None) -> Deferred[list[Standing]]:
        return self._run(placings.standings, mode)

    def corrections(self) -> Deferred[list[Correction]]:
        def read(connection: Connection) -> list[Correction]:
            rows = connection.execute("SELECT correction FROM corrections ORDER BY seq DESC")
            return [msgspec.json.decode(body, type=Correction) for (body,) in rows]

        return self._run(read)


def _find(connection: Connection, match: str) -> tuple[int, Result]:
    row = connection.execute("SELECT seq, result FROM matches WHERE id = ?", (match,)).fetchone()
    if not row:
        raise Refusal("unknown_match", "no finished match has that id")
    return row[0], _result(row[1])
