"""A tournament's standings, with their tie-breaks."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from marabunta.contest.series import Series
from marabunta.contest.tournament import Tournament
from marabunta.protocol.api import Standing


class Totals(Struct):
    """What one team's decided series add up to."""

    paired: int = 0
    """How many series it has against another team, decided or not."""
    wins: int = 0
    draws: int = 0
    losses: int = 0
    byes: int = 0
    earned: float = 0
    """Points, byes apart."""
    third_place: int = 0
    game_difference: int = 0
    damage: int = 0
    came: int = 0
    missed: int = 0
    """The series in which it was waited for, and never came."""
    given: int = 0
    """The series that it won because the other team was not there."""
    met: Counter[str] = field(default_factory=Counter)
    """Everyone whom it was paired with."""
    faced: Counter[str] = field(default_factory=Counter)
    """Those whom it did play."""
    earned_from: dict[str, float] = {}


class Table:
    """A running total, so that a result costs one series' work and not the whole tournament's."""

    def __init__(self, tournament: Tournament, bye_points: int, counts_opponents: bool) -> None:
        self._tournament, self._bye_points, self._counts_opponents = tournament, bye_points, counts_opponents
        self.lines: defaultdict[str, Totals] = defaultdict(Totals)

    def copy(self, tournament: Tournament) -> "Table":
        table = Table(tournament, self._bye_points, self._counts_opponents)
        for team, one in self.lines.items():
            table.lines[team] = replace(
                one, met=one.met.copy(), faced=one.faced.copy(), earned_from={**one.earned_from}
            )
        return table

    def add(self, series: Series, times: int = 1) -> None:
        """-1 times takes it back."""
        for team in series.teams:
            line = self.lines[team]
            line.paired += times * (len(series.teams) == 2)
            if not series.decided:
                continue
            line.third_place += times * (series.third_place and series.winner == team)
            if len(series.teams) == 2:
                self._credit(line, series, team, times)
            elif not series.third_place:
                line.byes += times

    def has_come(self, team: str) -> bool:
        line = self.lines[team]
        return bool(line.came) or (not line.missed and team in self._tournament.attended)

    def deserves_a_prize(self, team: str) -> bool:
        return self._tournament.old_table or (self.has_come(team) and not self._left_early(team))

    def standings(self) -> list[Standing]:
        """Best first: see the docs for the tie-breaks. Teams that never came go last but for those that withdrew."""
        tournament, lines, old = self._tournament, self.lines, self._tournament.old_table
        byes = {team: 0 if self._absent(team) else lines[team].byes * self._bye_points for team in tournament.teams}
        points = {team: float(lines[team].earned + byes[team]) for team in tournament.teams}
        opponents = self._opponents(points) if self._counts_opponents else {}
        level_teams = defaultdict(list)
        for team in tournament.teams:
            standing = old or not self._left_early(team), not self._absent(team)
            level_teams[*standing, points[team], lines[team].third_place, opponents.get(team)].append(team)
        merits = {}
        for level, teams in level_teams.items():
            for team in teams:
                line = lines[team]
                mutual = sum(line.earned_from.get(rival, 0) for rival in teams) if line.earned_from else 0
                merits[team] = level, (mutual, line.game_difference, line.damage)
        rows = []
        for team in sorted(tournament.teams, key=merits.__getitem__, reverse=True):  # Stable: seeds keep their order.
            line, tie_breaks = lines[team], merits[team][1]
            tally = line.wins + line.draws + line.losses, line.wins, line.draws, line.losses
            row = Standing(team, *tally, points[team], opponents.get(team), *tie_breaks)
            row.byes, row.status = byes[team], self._status(team)
            rows.append(row)
        return rows

    def _opponents(self, points: Mapping[str, float]) -> dict[str, float]:
        """As in chess, a round won unplayed counts as against oneself, and one that a rival sat out as their draw."""
        lines = self.lines
        if self._tournament.old_table:
            return {team: sum(points[rival] for rival in lines[team].met.elements()) for team in points}
        rounds = len(self._tournament.rounds)
        worth = {team: points[team] + (rounds - lines[team].paired - lines[team].byes) / 2 for team in points}
        return {
            team: sum(worth[rival] for rival in lines[team].faced.elements())
            + points[team] * (lines[team].byes + lines[team].given)
            for team in points
        }

    def _left_early(self, team: str) -> bool:
        return team in self._tournament.withdrawn and team not in self._tournament.left_after_the_end

    def _absent(self, team: str) -> bool:
        tournament = self._tournament
        awaited = bool(self.lines[team].missed) or tournament.state == "finished"
        return awaited and not self.has_come(team) and not tournament.old_table

    def _status(self, team: str) -> Literal["present", "absent", "withdrawn"]:
        return "withdrawn" if team in self._tournament.withdrawn else "absent" if self._absent(team) else "present"

    def _credit(self, line: Totals, series: Series, team: str, times: int) -> None:
        rival, came = series.rival_of(team), series.came(team)
        won, drawn = series.winner == team, came and not series.winner
        faced = series.decided_by not in ("absence", "withdrawal")
        earned = times * (won + drawn / 2) * (not series.third_place)
        line.wins += times * won
        line.draws += times * drawn
        line.losses += times * (not won and not drawn)
        line.earned += earned
        line.game_difference += times * (series.wins(team) - series.wins(rival))
        line.damage += times * series.damage(team)
        line.came += times * came
        line.missed += times * (not came and bool(series.counted))
        line.given += times * (won and not faced)
        line.met[rival] += times
        line.faced[rival] += times * faced
        line.earned_from[rival] = line.earned_from.get(rival, 0) + earned
