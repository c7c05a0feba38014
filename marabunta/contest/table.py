"""A tournament's standings, with their tie-breaks."""

from collections import Counter
from itertools import chain

from marabunta.contest.series import Series
from marabunta.contest.tournament import Tournament
from marabunta.protocol.api import Standing


def standings(tournament: Tournament, rounds: list[list[Series]]) -> list[Standing]:
    """By points, then opponents' points (Swiss only), points against level teams, game difference, damage and seed."""
    rows = {team: Standing(team, 0, 0, 0, 0) for team in tournament.teams}
    points: dict[str, float] = dict.fromkeys(rows, 0)
    meetings: dict[str, list[tuple[str, float]]] = {team: [] for team in rows}
    game_difference, damage = Counter[str](), Counter[str]()
    for series in chain.from_iterable(rounds):
        if series.next_game:
            continue
        if len(series.teams) == 1:
            points[series.teams[0]] += tournament.format != "round-robin"  # There, everyone has one bye.
            continue
        drawn = series.drawn
        for team, rival in (series.teams, series.teams[::-1]):
            row, won = rows[team], series.winner == team
            row.played += 1
            row.wins += won
            row.draws += drawn
            row.losses += not (won or drawn)
            points[team] += won + drawn / 2
            meetings[team].append((rival, won + drawn / 2))
            game_difference[team] += series.wins[team] - series.wins[rival]
            damage[team] += series.damage[team]

    swiss = tournament.format == "swiss"
    level = {team: (points[team], swiss * sum(points[rival] for rival, _ in meetings[team])) for team in rows}

    def merit(team: str) -> tuple[float, ...]:
        head_to_head = sum(earned for rival, earned in meetings[team] if level[rival] == level[team])
        return *level[team], head_to_head, game_difference[team], damage[team]

    for team, row in rows.items():
        row.points = points[team]
    return [rows[team] for team in sorted(rows, key=merit, reverse=True)]  # A stable sort keeps the seeding.
