"""A tournament's standings, with their tie-breaks."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct, field
from msgspec.structs import replace

from marabunta.contest.series import Series
from marabunta.contest.tournament import Tournament
from marabunta.protocol.api import Standing


class Line(Struct):
    """What one team's decided series add up to."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    byes: int = 0
    game_difference: int = 0
    damage: int = 0
    met: Counter[str] = field(default_factory=Counter)
    earned_from: dict[str, float] = {}


class Table:
    """A running total, so that a result costs one round's work and not the whole tournament's."""

    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self.lines = {team: Line() for team in tournament.teams}

    def add(self, played: Iterable[Series]) -> None:
        for series in played:
            if len(series.teams) == 1:
                self.lines[series.teams[0]].byes += 1
            elif not series.next_game:
                self._credit(series, *series.teams)
                self._credit(series, *reversed(series.teams))

    def plus(self, played: Iterable[Series]) -> "Table":
        table = Table(self._tournament)
        for team, line in self.lines.items():
            table.lines[team] = replace(line, met=line.met.copy(), earned_from=line.earned_from.copy())
        table.add(played)
        return table

    def standings(self) -> list[Standing]:
        """By points, opponents' points (Swiss only), points against level teams, game difference, damage and seed."""
        lines, format_ = self.lines, self._tournament.format
        bye = format_ != "round-robin"  # There, everyone has one.
        points = {team: line.wins + line.draws / 2 + line.byes * bye for team, line in lines.items()}
        level_teams = defaultdict(list)
        for team, line in lines.items():
            opponents = sum(points[rival] for rival in line.met.elements()) if format_ == "swiss" else None
            level_teams[points[team], opponents].append(team)
        merits = {}
        for level, teams in level_teams.items():
            for team in teams:
                line = lines[team]
                head_to_head = sum(line.earned_from.get(rival, 0) for rival in teams)
                merits[team] = *level, head_to_head, line.game_difference, line.damage
        ranked = sorted(lines.items(), key=lambda item: merits[item[0]], reverse=True)  # Stable: seeds keep order.
        return [
            Standing(team, line.met.total(), line.wins, line.draws, line.losses, *merits[team]) for team, line in ranked
        ]

    def _credit(self, series: Series, team: str, rival: str) -> None:
        line, won, drawn = self.lines[team], series.winner == team, series.drawn
        line.wins += won
        line.draws += drawn
        line.losses += not (won or drawn)
        line.game_difference += series.wins[team] - series.wins[rival]
        line.damage += series.damage[team]
        line.met[rival] += 1
        line.earned_from[rival] = line.earned_from.get(rival, 0) + won + drawn / 2
