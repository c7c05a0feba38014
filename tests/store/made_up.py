"""Results for tests and benchmarks that need many, and no battle."""

from marabunta.protocol.snapshots import HullSample, PlayerResult, Result, RoundResult, Tally, TeamResult


def result(match, *teams, mode="arena", ending="elimination", draw=False):
    """The teams are in the order of their ranks."""
    winner = None if draw else teams[0]
    hull = [HullSample(second * 1000, dict.fromkeys(teams, 200 - 10 * second)) for second in range(10)]
    return Result(
        id=match,
        mode=mode,
        kind="arena",
        label=None,
        seats=len(teams),
        size=(50, 50),
        seed=1,
        started_at=0,
        ended_at=10,
        ending=ending,
        winner=winner,
        teams=[TeamResult(team, int(team == winner), 1 if draw else rank) for rank, team in enumerate(teams, 1)],
        players=[PlayerResult(team, team, True, "playing", [(3, 1, 1, 9)], Tally()) for team in teams],
        rounds=[RoundResult(1, winner, ending, 10_000, hull)],
    )
