"""What follows from the results: each player's record and skill after each match."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import Literal, NamedTuple

from msgspec import UNSET

from marabunta.protocol.api import Standing, Unrated
from marabunta.protocol.snapshots import Result
from marabunta.store import counting

_RECENT_PRACTICE = (
    "SELECT group_concat(seq) FROM placings INDEXED BY placings_of_practice"
    " WHERE mode = ? AND player = ? AND practised_at BETWEEN ? AND ? AND seq < ?"
)


class Skill(NamedTuple):
    mu: float
    sigma: float


def rating_of(mu: float | None, sigma: float | None) -> float | None:
    """The skill that a player very probably has at least. None before a rated game."""
    return None if mu is None or sigma is None else round(mu - 3 * sigma, 2)


Rater = Callable[[Result, dict[str, Skill]], dict[str, Skill]]
"""Each player's skill after a match, given that of those who had one before it."""


class Record(NamedTuple):
    wins: int = 0
    draws: int = 0
    losses: int = 0
    rated: int = 0
    skill: Skill | None = None


def outcome_for(result: Result, team: str) -> Literal["win", "draw", "loss"]:
    if team == result.winner:
        return "win"
    return "draw" if any(one.name == team and one.rank == 1 for one in result.teams) else "loss"


def place(connection: Connection, rate: Rater, seq: int, result: Result, counts: bool) -> Unrated | None:
    """Write a result's placings over any that it had, and say why it moved no rating. Earlier ones must be right."""
    mode, at = result.mode, result.ended_at

    def recent(player: str) -> set[str]:
        # As one row, which takes half the time of a row for each game.
        values = mode, player, at - counting.MEETING_SECONDS, at, seq
        (games,) = connection.execute(_RECENT_PRACTICE, values).fetchone()
        return set(games.split(",")) if games else set()

    records = {player.name: _record_before(connection, mode, player.name, seq) for player in result.players}
    part = counting.rated_part(result, recent) if counts else None
    skills = _skills_after(rate, part, records, recent) if isinstance(part, Result) else {}
    practised = {player.name for player in part.players} if isinstance(part, Result) and _is_practice(part) else ()
    rows = []
    for player in result.players:
        name, outcome = player.name, outcome_for(result, player.team) if counts else None
        wins, draws, losses, rated, skill = records[name]
        tally = wins + (outcome == "win"), draws + (outcome == "draw"), losses + (outcome == "loss")
        mu, sigma = skills.get(name) or skill or (None, None)
        practised_at = at if name in practised else None
        rows.append((mode, name, seq, outcome, *tally, rated + (name in skills), mu, sigma, practised_at))
    connection.executemany("REPLACE INTO placings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    if unknown := [(mode, name) for name, record in records.items() if record == Record()]:
        connection.executemany("INSERT OR IGNORE INTO players VALUES (?, ?)", unknown)
    return part if isinstance(part, str) else None


def standings(connection: Connection, mode: str | None) -> list[Standing]:
    """By rating in one mode, with the unrated last. Over all modes, whose ratings don't compare, by wins."""
    rows = connection.execute(
        "SELECT player, sum(wins), sum(draws), sum(losses), mu, sigma"
        " FROM players p CROSS JOIN placings USING (mode, player)"
        " WHERE (:mode IS NULL OR p.mode = :mode)"
        " AND seq = (SELECT max(seq) FROM placings WHERE mode = p.mode AND player = p.player) GROUP BY player",
        {"mode": mode},
    )
    table = [
        Standing(name, wins + draws + losses, wins, draws, losses, rating=rating_of(*skill) if mode else UNSET)
        for name, wins, draws, losses, *skill in rows
        if wins + draws + losses
    ]
    return sorted(
        table, key=lambda row: (row.rating is None, -(row.rating or 0), -row.wins, -row.draws, row.losses, row.team)
    )


def _is_practice(result: Result) -> bool:
    return result.kind != "official"


def _skills_after(
    rate: Rater, result: Result, records: dict[str, Record], recent: Callable[[str], set[str]]
) -> dict[str, Skill]:
    """Of those whom the match rates. In practice, established players are rated against one another only."""
    before = {name: record.skill for name, record in records.items() if record.skill}
    established = {player.name for player in result.players if records[player.name].rated >= counting.NEWCOMER_GAMES}
    after = rate(result, before)
    if not _is_practice(result) or len(established) == len(after):
        return after
    newcomers = {name: skill for name, skill in after.items() if name not in established}
    theirs = counting.among(result, established)
    is_rated = len(theirs.teams) > 1 and not counting.is_repeat(theirs, recent)
    return newcomers | (rate(theirs, before) if is_rated else {})


def _record_before(connection: Connection, mode: str, player: str, seq: int) -> Record:
    row = connection.execute(
        "SELECT wins, draws, losses, rated, mu, sigma FROM placings"
        " WHERE mode = ? AND player = ? AND seq < ? ORDER BY seq DESC LIMIT 1",
        (mode, player, seq),
    ).fetchone()
    return Record(row[0], row[1], row[2], row[3], Skill(*row[4:]) if row[3] else None) if row else Record()
