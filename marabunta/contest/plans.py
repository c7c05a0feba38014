"""What a tournament asks of the scheduler."""

from marabunta.contest.progress import Progress
from marabunta.contest.scheduler import DueGame, Plan
from marabunta.contest.series import Series, seat_order
from marabunta.match.modes import Mode

FAILURES_TO_GIVE_UP = 3
DESERTIONS_TO_ALERT = 2
ROUNDS_REMEMBERED = 3
"""How far back to look for a team's latest game."""


def plan_of(progress: Progress, mode: Mode) -> Plan:
    tournament = progress.tournament
    running = tournament.state == "running"
    due = [
        DueGame(series.next_game, seat_order(series, by_lot=mode.turn_based), _interrupted(series))
        for index, series in progress.unplayed()
        if series.next_game and index < tournament.opened and not keeps_failing(series)
        if running or (index, series.teams) in tournament.rematches
    ]
    return Plan(
        mode=mode,
        bench_id=tournament.bench_id,
        no_show_seconds=tournament.no_show_seconds if running and not tournament.submitted else None,
        due=due,
        still_in=progress.still_in(),
        undecided=set(progress.next_games()),
        turned_up=_turned_up(progress),
        submitted=tournament.submitted,
    )


def keeps_failing(series: Series) -> bool:
    return [game.ending for game in series.games[-FAILURES_TO_GIVE_UP:]] == ["failed"] * FAILURES_TO_GIVE_UP


def keeps_being_deserted(series: Series) -> bool:
    """Two broken bots may come to every try and play none, so the game is never held for them."""
    return [game.excluded for game in series.games[-DESERTIONS_TO_ALERT:]] == ["deserted"] * DESERTIONS_TO_ALERT


def _interrupted(series: Series) -> bool:
    tries = [game.excluded for game in series.games if game.excluded != "ending"]
    return tries[-1:] == ["deserted"]


def _turned_up(progress: Progress) -> set[str]:
    latest = {
        team: not series.missed(team)
        for played in progress.rounds[max(progress.current - ROUNDS_REMEMBERED, 0) :]
        for series in played
        if series.tries
        for team in series.teams
    }
    rested = {team: not progress.table.lines[team].missed for team in progress.tournament.attended}
    return {team for team, came in (rested | latest).items() if came}
