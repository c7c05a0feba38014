"""What follows from the results: each player's record and skill after each match that counts."""

from collections.abc import Callable, Iterable
from sqlite3 import Connection
from typing import Literal, NamedTuple

from marabunta.protocol.api import Standing
from marabunta.protocol.snapshots import UNCOUNTED, Result


class Skill(NamedTuple):
    mu: float
    sigma: float

    @property
    def rating(self) -> float:
        """The skill that a player very probably has at least."""
        return round(self.mu - 3 * self.sigma, 2)


Rater = Callable[[Result, dict[str, Skill]], dict[str, Skill]]
"""Each player's skill after a match, given that of those who had one before it."""


class Record(NamedTuple):
    wins: int = 0
    draws: int = 0
    losses: int = 0
    skill: Skill | None = None


def outcome_for(result: Result, team: str) -> Literal["win", "draw", "loss"]:
    if team == result.winner:
        return "win"
    return "draw" if any(one.name == team and one.rank == 1 for one in result.teams) else "loss"


def place(connection: Connection, rate: Rater, mode: str, results: Iterable[tuple[int, Result]]) -> None:
    """Write the placings of results that follow one another in a mode, over any that they had."""
    records: dict[str, Record] = {}
    placed: list[tuple[object, ...]] = []
    unplaced: list[tuple[object, ...]] = []
    for seq, result in results:
        names = [player.name for player in result.players]
        # Before anything is written, so that a placing which is about to go is never taken for a player's last.
        records |= {name: _record_before(connection, mode, name, seq) for name in names if name not in records}
        if result.ending in UNCOUNTED:
            unplaced += [(mode, name, seq) for name in names]
            continue
        skills = rate(result, {name: skill for name in names if (skill := records[name].skill)})
        for player in result.players:
            outcome, (wins, draws, losses, _) = outcome_for(result, player.team), records[player.name]
            counts = wins + (outcome == "win"), draws + (outcome == "draw"), losses + (outcome == "loss")
            records[player.name] = Record(*counts, skills[player.name])
            placed.append((mode, player.name, seq, outcome, *counts, *skills[player.name]))
    connection.executemany("DELETE FROM placings WHERE mode = ? AND player = ? AND seq = ?", unplaced)
    connection.executemany("REPLACE INTO placings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", placed)
    connection.executemany("INSERT OR IGNORE INTO players VALUES (?, ?)", [(mode, name) for name in records])


def standings(connection: Connection, mode: str | None) -> list[Standing]:
    """By rating in one mode. Over all modes, whose ratings don't compare, by wins."""
    rows = connection.execute(
        "SELECT player, sum(wins), sum(draws), sum(losses), mu, sigma"
        " FROM players p CROSS JOIN placings USING (mode, player)"
        " WHERE (:mode IS NULL OR p.mode = :mode)"
        " AND seq = (SELECT max(seq) FROM placings WHERE mode = p.mode AND player = p.player) GROUP BY player",
        {"mode": mode},
    )
    table = [
        Standing(name, wins + draws + losses, wins, draws, losses, rating=Skill(*skill).rating if mode else None)
        for name, wins, draws, losses, *skill in rows
    ]
    return sorted(table, key=lambda row: (-(row.rating or 0), -row.wins, -row.draws, row.losses, row.team))


def _record_before(connection: Connection, mode: str, player: str, seq: int) -> Record:
    row = connection.execute(
        "SELECT wins, draws, losses, mu, sigma FROM placings"
        " WHERE mode = ? AND player = ? AND seq < ? ORDER BY seq DESC LIMIT 1",
        (mode, player, seq),
    ).fetchone()
    return Record(row[0], row[1], row[2], Skill(*row[3:])) if row else Record()
