"""Stored results, and the standings that follow from them."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import Literal, NamedTuple

import msgspec
from twisted.internet.defer import Deferred

from marabunta.protocol.api import Correction, MatchSummary, Standing, TeamMatch
from marabunta.protocol.snapshots import UNCOUNTED, Result
from marabunta.protocol.values import Refusal
from marabunta.store.database import Database, as_json

LATEST = 2**62
_result = msgspec.json.Decoder(Result).decode
_summary = msgspec.json.Decoder(MatchSummary).decode


class Skill(NamedTuple):
    mu: float
    sigma: float

    @property
    def rating(self) -> float:
        """The skill that a player very probably has at least."""
        return round(self.mu - 3 * self.sigma, 2)


Rater = Callable[[Result, dict[str, Skill]], dict[str, Skill]]
"""Each player's skill after a match, given that of those who had one before it."""


def summarise(result: Result) -> MatchSummary:
    return msgspec.convert(result, MatchSummary, from_attributes=True)


def outcome_for(result: Result, team: str) -> Literal["win", "draw", "loss"]:
    if team == result.winner:
        return "win"
    return "draw" if any(one.name == team and one.rank == 1 for one in result.teams) else "loss"


class Results:
    def __init__(self, database: Database, rate: Rater) -> None:
        self._run, self._rate = database.run, rate

    def add(self, result: Result) -> Deferred[None]:
        """Store a result with all that follows from it. Storing it again changes nothing."""
        return self._run(self.insert, result)

    def insert(self, connection: Connection, result: Result) -> None:
        row = result.id, result.mode, result.label, as_json(summarise(result)), as_json(result)
        added = connection.execute("INSERT INTO matches VALUES (NULL, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", row)
        if added.rowcount and added.lastrowid:
            self._place(connection, added.lastrowid, result)

    def amend(self, match: str, change: Callable[[Result], Result], reason: str, at: float) -> Deferred[Result]:
        """Replace a result, keep a record of the change, and work the standings out again from there on."""

        def transaction(connection: Connection) -> Result:
            seq, before = _find(connection, match)
            after = change(before)
            update = "UPDATE matches SET summary = ?, result = ? WHERE seq = ?"
            connection.execute(update, (as_json(summarise(after)), as_json(after), seq))
            correction = Correction(match, at, reason, summarise(before), summarise(after))
            connection.execute("INSERT INTO corrections VALUES (NULL, ?, ?)", (as_json(correction), as_json(before)))
            self.recompute(connection, before.mode, seq)
            return after

        return self._run(transaction)

    def recompute(self, connection: Connection, mode: str, since: int) -> None:
        connection.execute("DELETE FROM placings WHERE mode = ? AND seq >= ?", (mode, since))
        connection.execute("DELETE FROM standings WHERE mode = ?", (mode,))
        latest = "INSERT INTO standings SELECT mode, player, max(seq) FROM placings WHERE mode = ? GROUP BY player"
        connection.execute(latest, (mode,))
        later = "SELECT seq, result FROM matches WHERE mode = ? AND seq >= ? ORDER BY seq"
        for seq, body in connection.execute(later, (mode, since)):
            self._place(connection, seq, _result(body))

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
            source = "placings JOIN matches m USING (seq) WHERE player = :team AND" if team else "matches m WHERE"
            query = f"SELECT summary FROM {source} seq < :end {'AND m.mode = :mode' if mode else ''} ORDER BY seq DESC"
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
        """By rating in one mode. Over all modes, whose ratings don't compare, by wins."""

        def read(connection: Connection) -> list[Standing]:
            rows = connection.execute(
                "SELECT player, sum(wins), sum(draws), sum(losses), mu, sigma"
                " FROM standings s CROSS JOIN placings USING (player, seq)"
                " WHERE :mode IS NULL OR s.mode = :mode GROUP BY player",
                {"mode": mode},
            )
            table = [
                Standing(
                    name, wins + draws + losses, wins, draws, losses, rating=Skill(*skill).rating if mode else None
                )
                for name, wins, draws, losses, *skill in rows
            ]
            return sorted(table, key=lambda row: (-(row.rating or 0), -row.wins, -row.draws, row.losses, row.team))

        return self._run(read)

    def corrections(self) -> Deferred[list[Correction]]:
        def read(connection: Connection) -> list[Correction]:
            rows = connection.execute("SELECT correction FROM corrections ORDER BY seq DESC")
            return [msgspec.json.decode(body, type=Correction) for (body,) in rows]

        return self._run(read)

    def _place(self, connection: Connection, seq: int, result: Result) -> None:
        if result.ending in UNCOUNTED:
            return
        rows = connection.execute(
            "SELECT player, wins, draws, losses, mu, sigma FROM standings s CROSS JOIN placings USING (player, seq)"
            " WHERE s.mode = ? AND player IN (SELECT value FROM json_each(?))",
            (result.mode, as_json([player.name for player in result.players])),
        ).fetchall()
        records = {row[0]: row[1:4] for row in rows}
        skills = self._rate(result, {row[0]: Skill(*row[4:]) for row in rows})
        for player in result.players:
            outcome = outcome_for(result, player.team)
            wins, draws, losses = records.get(player.name, (0, 0, 0))
            record = wins + (outcome == "win"), draws + (outcome == "draw"), losses + (outcome == "loss")
            placing = player.name, seq, result.mode, outcome, *record, *skills[player.name]
            connection.execute("INSERT INTO placings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", placing)
            connection.execute("REPLACE INTO standings VALUES (?, ?, ?)", (result.mode, player.name, seq))


def _find(connection: Connection, match: str) -> tuple[int, Result]:
    row = connection.execute("SELECT seq, result FROM matches WHERE id = ?", (match,)).fetchone()
    if not row:
        raise Refusal("unknown_match", "no finished match has that id")
    return row[0], _result(row[1])
