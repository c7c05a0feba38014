"""The ladder's games in the database. Each function is a part of a transaction."""

import secrets
from sqlite3 import Connection

from marabunta.protocol.ladder import GAME_PREFIX, LadderGame, LadderGameKind, LadderSide, RatingPoint
from marabunta.protocol.values import Refusal
from marabunta.store.database import as_json
from marabunta.store.ladder_rows import QueuedGame

_GAME = "SELECT seq, id, kind, mode, seed, team, first, second FROM ladder_games"
HISTORY_POINTS = 500


def add(db: Connection, kind: LadderGameKind, mode: str, team: str, first: int, second: int, now: float) -> QueuedGame:
    """The seed has nothing to do with the id, which a bot gets to see."""
    row = GAME_PREFIX + secrets.token_hex(8), kind, mode, secrets.randbits(52), team, first, second
    columns = "id, kind, mode, seed, team, first, second, queued_at"
    seq = db.execute(f"INSERT INTO ladder_games ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, now)).lastrowid
    assert seq
    sides = "INSERT INTO ladder_sides SELECT ?, ?, team, id, NULL, NULL FROM ladder_versions WHERE id = ?"
    db.executemany(sides, [(seq, 0, first), (seq, 1, second)])
    return QueuedGame(seq, *row)


def queued(db: Connection) -> list[QueuedGame]:
    """Oldest first, whether or not a runner has claimed them."""
    return [QueuedGame(*row) for row in db.execute(f"{_GAME} WHERE state = 'queued' ORDER BY seq")]


def if_queued(db: Connection, game: str) -> QueuedGame | None:
    row = db.execute(f"{_GAME} WHERE id = ? AND state = 'queued'", (game,)).fetchone()
    return QueuedGame(*row) if row else None


def seq_of(db: Connection, game: str) -> int:
    if not (row := db.execute("SELECT seq FROM ladder_games WHERE id = ?", (game,)).fetchone()):
        raise Refusal("unknown_match", "no game of the ladder has that id")
    return int(row[0])


def move_to_mode(db: Connection, mode: str) -> None:
    """After a change of the settings. A rated game of another mode has no ratings to move."""
    stale = "WHERE state = 'queued' AND mode != :mode"
    db.execute(f"UPDATE ladder_games SET state = 'void' {stale} AND kind = 'rated'", {"mode": mode})
    db.execute(f"UPDATE ladder_games SET mode = :mode {stale}", {"mode": mode})


def finish(db: Connection, game: QueuedGame, now: float, winner: int | None, ending: str | None, size: int) -> None:
    update = "UPDATE ladder_games SET state = 'finished', ended_at = ?, winner = ?, ending = ?, bytes = ? WHERE seq = ?"
    db.execute(update, (now, winner, ending, size, game.seq))


def finish_side(db: Connection, game: QueuedGame, seat: int, fault: str | None, rating: float | None) -> None:
    update = "UPDATE ladder_sides SET fault = ?, rating = ? WHERE game = ? AND seat = ?"
    db.execute(update, (fault, rating, game.seq, seat))


def void(db: Connection, game: QueuedGame, now: float) -> None:
    db.execute("UPDATE ladder_games SET state = 'void', ended_at = ? WHERE seq = ?", (now, game.seq))


def challenge_times(db: Connection, team: str, since: float) -> list[float]:
    query = "SELECT queued_at FROM ladder_games WHERE team = ? AND kind = 'challenge' AND queued_at > ?"
    return sorted(at for (at,) in db.execute(query, (team, since)))


def trials(db: Connection, team: str) -> dict[int, str]:
    """Each version's trial game."""
    return dict(db.execute("SELECT first, id FROM ladder_games WHERE team = ? AND kind = 'trial'", (team,)))


def of_team(db: Connection, team: str, before: str | None, limit: int) -> list[LadderGame]:
    query = "SELECT game FROM ladder_sides WHERE team = ? AND game < ? ORDER BY game DESC LIMIT ?"
    end = seq_of(db, before) if before else 2**62
    return views(db, [seq for (seq,) in db.execute(query, (team, end, limit))])


def latest_rated(db: Connection, mode: str, limit: int) -> list[LadderGame]:
    query = "SELECT seq FROM ladder_games WHERE +kind = 'rated' AND state = 'finished' AND mode = ? ORDER BY seq DESC"
    return views(db, [seq for (seq,) in db.execute(f"{query} LIMIT ?", (mode, limit))])


def views(db: Connection, seqs: list[int]) -> list[LadderGame]:
    """In the order given, with every fault: what a viewer may not read has yet to be taken out."""
    rows = db.execute(
        "SELECT seq, g.id, kind, g.state, winner, ending, coalesce(ended_at, queued_at), bytes,"
        " s.team, CASE WHEN digest IS NULL THEN NULL ELSE number END, s.fault, s.rating"
        " FROM ladder_games g JOIN ladder_sides s ON s.game = seq JOIN ladder_versions v ON v.id = s.version"
        " WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq, seat",
        (as_json(seqs),),
    )
    games: dict[int, LadderGame] = {}
    for seq, game, kind, state, winner, ending, at, size, team, number, fault, rating in rows:
        view = games.setdefault(seq, LadderGame(game, kind, state, [], winner, ending, at, bool(size and ending)))
        view.sides.append(LadderSide(team, number, fault, None if rating is None else round(rating)))
    return [games[seq] for seq in seqs]


def history(db: Connection, mode: str, team: str) -> list[RatingPoint]:
    """About `HISTORY_POINTS` at most: an even sample, and the latest games."""
    own = "FROM ladder_sides WHERE team = :team"
    (count,) = db.execute(f"SELECT count(*) {own}", {"team": team}).fetchone()
    sample = f"SELECT game {own} AND game % :step = 0 UNION SELECT * FROM (SELECT game {own} ORDER BY 1 DESC LIMIT 50)"
    rows = db.execute(
        f"SELECT ended_at, CASE WHEN digest IS NULL THEN NULL ELSE number END, rating FROM ({sample}) chosen"
        " CROSS JOIN ladder_games g ON g.seq = chosen.game CROSS JOIN ladder_sides s ON s.game = g.seq"
        " JOIN ladder_versions v ON v.id = s.version"
        " WHERE +s.team = :team AND rating IS NOT NULL AND mode = :mode ORDER BY ended_at, seq",
        {"team": team, "mode": mode, "step": count // HISTORY_POINTS + 1},
    )
    return [RatingPoint(at, number, round(rating)) for at, number, rating in rows]


def kept_bytes(db: Connection) -> int:
    return int(db.execute("SELECT total(bytes) FROM ladder_games WHERE bytes IS NOT NULL").fetchone()[0])


def kept(db: Connection) -> list[tuple[str, int, str, str]]:
    """The games that still have their files, newest first: the id, the size and the two teams."""
    return db.execute(
        "SELECT id, bytes, a.team, b.team FROM ladder_games JOIN ladder_sides a ON a.game = seq AND a.seat = 0"
        " JOIN ladder_sides b ON b.game = seq AND b.seat = 1 WHERE bytes IS NOT NULL ORDER BY seq DESC"
    ).fetchall()


def mark_pruned(db: Connection, games: list[str]) -> None:
    db.executemany("UPDATE ladder_games SET bytes = NULL WHERE id = ?", [(game,) for game in games])
