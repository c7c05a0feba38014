"""The ladder's versions and ratings in the database. Each function is a part of a transaction."""

from sqlite3 import Connection
from typing import Any

from marabunta.store.ladder_rows import Calendar, Estimate, Meetings, RatedVersion, Version

_CONTENDER = (
    "SELECT v.id, v.team, v.number, prior_rating, prior_deviation, rating, deviation, wins, draws, losses,"
    " played_before FROM ladder_versions v JOIN ladder_ratings r ON r.version = v.id AND r.mode = ?"
)


def calendar(db: Connection) -> Calendar:
    return Calendar(*db.execute("SELECT state, opens_at, freezes_at FROM ladder_calendar").fetchone() or ())


def set_calendar(db: Connection, changed: Calendar) -> None:
    db.execute("REPLACE INTO ladder_calendar VALUES (1, ?, ?, ?)", changed)


def of_team(db: Connection, team: str) -> list[Version]:
    """Oldest first."""
    return [Version(*row) for row in db.execute("SELECT * FROM ladder_versions WHERE team = ? ORDER BY id", (team,))]


def get(db: Connection, version: int) -> Version:
    return Version(*db.execute("SELECT * FROM ladder_versions WHERE id = ?", (version,)).fetchone())


def find(db: Connection, team: str, number: int) -> Version | None:
    row = db.execute("SELECT * FROM ladder_versions WHERE team = ? AND number = ?", (team, number)).fetchone()
    return Version(*row) if row else None


def add(db: Connection, team: str, digest: str | None, size: int, now: float) -> Version:
    number = "(SELECT coalesce(max(number), 0) + 1 FROM ladder_versions WHERE team = :team)"
    added = db.execute(
        f"INSERT INTO ladder_versions VALUES (NULL, :team, {number}, :digest, :size, :now, :state, NULL)",
        {"team": team, "digest": digest, "size": size, "now": now, "state": "trial" if digest else "passed"},
    )
    assert added.lastrowid
    return get(db, added.lastrowid)


def end_trial(db: Connection, version: int, fault: str | None, log: str) -> None:
    state = "failed" if fault else "passed"
    db.execute("UPDATE ladder_versions SET state = ?, fault = ? WHERE id = ?", (state, fault, version))
    db.execute("INSERT INTO ladder_trial_logs VALUES (?, ?)", (version, log))


def trial_log(db: Connection, version: int) -> str:
    row = db.execute("SELECT log FROM ladder_trial_logs WHERE version = ?", (version,)).fetchone()
    return str(row[0]) if row else ""


def active(db: Connection) -> dict[str, int]:
    return dict(db.execute("SELECT team, active FROM ladder_teams"))


def choice(db: Connection, team: str) -> tuple[int, int] | None:
    """The active version, and the last that the team had submitted when it chose that one."""
    found: tuple[int, int] | None
    found = db.execute("SELECT active, chosen_after FROM ladder_teams WHERE team = ?", (team,)).fetchone()
    return found


def choose(db: Connection, team: str, version: int, after: int) -> None:
    db.execute("REPLACE INTO ladder_teams VALUES (?, ?, ?)", (team, version, after))


def contenders(db: Connection, mode: str) -> list[RatedVersion]:
    """The active versions."""
    query = f"{_CONTENDER} WHERE v.id IN (SELECT active FROM ladder_teams)"
    return [_contender(row) for row in db.execute(query, (mode,))]


def contenders_of(db: Connection, mode: str, team: str) -> list[RatedVersion]:
    return [_contender(row) for row in db.execute(f"{_CONTENDER} WHERE v.team = ?", (mode, team))]


def contender(db: Connection, mode: str, version: int) -> RatedVersion | None:
    row = db.execute(f"{_CONTENDER} WHERE v.id = ?", (mode, version)).fetchone()
    return _contender(row) if row else None


def put_contender(db: Connection, mode: str, one: RatedVersion) -> None:
    row = one.version, mode, *one.prior, *one.estimate, one.wins, one.draws, one.losses, one.played_before
    db.execute("REPLACE INTO ladder_ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)


def add_meeting(db: Connection, mode: str, version: int, opponent: int, score: float) -> None:
    db.execute(
        "INSERT INTO ladder_meetings VALUES (?, ?, ?, 1, ?)"
        " ON CONFLICT (version, mode, opponent) DO UPDATE SET games = games + 1, score = score + excluded.score",
        (version, mode, opponent, score),
    )


def meetings(db: Connection, mode: str, version: int) -> dict[int, int]:
    """How many games, by opponent."""
    query = "SELECT opponent, games FROM ladder_meetings WHERE version = ? AND mode = ?"
    return dict(db.execute(query, (version, mode)))


def records(db: Connection, mode: str, version: int) -> list[Meetings]:
    """Opponents within a few points count as one, so that a house bot's long record is as quick to fit as any."""
    rows = db.execute(
        "SELECT sum(rating * games) / sum(games), sum(games), sum(score) FROM ladder_meetings m"
        " JOIN ladder_ratings r ON r.version = m.opponent AND r.mode = m.mode"
        " WHERE m.version = ? AND m.mode = ? GROUP BY round(rating / 20)",
        (version, mode),
    )
    return [Meetings(*row) for row in rows]


def _contender(row: Any) -> RatedVersion:
    return RatedVersion(row[0], row[1], row[2], Estimate(*row[3:5]), Estimate(*row[5:7]), *row[7:])
