"""What follows from a game: its record, the ratings or the trial's outcome, and which replays make room."""

from collections import Counter
from sqlite3 import Connection

from marabunta.contest.ladder.jobs import GameReport
from marabunta.contest.ladder.ratings import fitted
from marabunta.contest.ladder.versions import end_trial
from marabunta.protocol.values import HOUSE_PREFIX
from marabunta.store import ladder_games as games
from marabunta.store import ladder_versions as versions
from marabunta.store.ladder_rows import QueuedGame


def record(db: Connection, game: QueuedGame, report: GameReport, size: int, now: float) -> None:
    """One transaction, so that a game is either still queued or has had all of its effects."""
    games.finish(db, game, now, report.winner, report.result.ending if report.result else None, size)
    ratings = _rate(db, game, report.winner) if game.kind == "rated" else [None, None]
    for seat, (side, rating) in enumerate(zip(report.sides, ratings, strict=True)):
        games.finish_side(db, game, seat, side.fault, rating)
    if game.kind == "trial":
        end_trial(db, game, report.sides[0].fault, report.sides[0].log)


def _rate(db: Connection, game: QueuedGame, winner: int | None) -> list[float]:
    """Both are fitted before either is stored, so that the seat makes no difference."""
    pair, rated = (game.first, game.second), []
    for seat, version in enumerate(pair):
        score = 0.5 if winner is None else float(winner == seat)
        versions.add_meeting(db, game.mode, version, pair[1 - seat], score)
        one = versions.contender(db, game.mode, version)
        assert one
        estimate = fitted(one.prior, versions.records(db, game.mode, version))
        wins, draws, losses = one.wins + (score == 1), one.draws + (score == 0.5), one.losses + (score == 0)
        rated.append(one._replace(estimate=estimate, wins=wins, draws=draws, losses=losses))
    for one in rated:
        versions.put_contender(db, game.mode, one)
    return [one.estimate.rating for one in rated]


def surplus(db: Connection, most_bytes: float, per_team: int | None) -> list[str]:
    """The games whose files are to go: those past each team's latest `per_team`, and the oldest if space is short."""
    short = games.kept_bytes(db) > most_bytes
    if per_team is None and not short:
        return []
    room = 0.9 * most_bytes if short else most_bytes  # So that the next game need not prune again.
    seen: Counter[str] = Counter()
    doomed = []
    for game, size, *sides in games.kept(db):
        teams = [team for team in sides if not team.startswith(HOUSE_PREFIX)] or [HOUSE_PREFIX]
        seen.update(teams)
        wanted = per_team is None or any(seen[team] <= per_team for team in teams)
        room -= size * wanted
        if not wanted or room < 0:
            doomed.append(game)
    return doomed
