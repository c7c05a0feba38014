"""When a round that is drawn may start: after the break, and after the organiser's go if it is held."""

from marabunta.contest.progress import Progress
from marabunta.contest.tournament import Tournament
from marabunta.protocol.values import Refusal

SOON_ENOUGH = 0.001


def open_round(progress: Progress, now: float) -> float | None:
    """Let the next round start if it may. If only the break keeps it back, give the seconds that are left."""
    tournament = progress.tournament
    if len(tournament.rounds) == tournament.opened:
        tournament.round_ended_at = None
        return None
    if tournament.round_ended_at is None:
        tournament.round_ended_at = now
    if tournament.state != "running" or (tournament.opened and tournament.hold != "off"):
        return None
    if tournament.opened and (left := tournament.round_ended_at + tournament.break_seconds - now) > SOON_ENOUGH:
        return left
    _open(tournament)
    return None


def go(tournament: Tournament) -> None:
    if tournament.state != "running":
        hint = "" if tournament.state == "finished" else "; start it first"
        raise Refusal("wrong_state", f"{tournament.name} is not running{hint}")
    if tournament.round_ended_at is None:
        raise Refusal("wrong_state", f"no round of {tournament.name} is waiting: round {tournament.opened} is not over")
    _open(tournament)
    if tournament.hold == "next":
        tournament.hold = "off"


def _open(tournament: Tournament) -> None:
    tournament.opened, tournament.round_ended_at = len(tournament.rounds), None
