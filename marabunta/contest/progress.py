"""How far a tournament has come, worked out from its results, and what the organiser's changes do to it."""

from collections.abc import Iterable, Iterator
from copy import copy
from itertools import count, takewhile

from msgspec.structs import replace

from marabunta.contest.formats import FORMATS, Round
from marabunta.contest.series import Game, Series, series_of
from marabunta.contest.table import Table
from marabunta.contest.tournament import Draw, Tournament
from marabunta.protocol.api import Stage, Standing
from marabunta.protocol.values import Refusal

Place = tuple[int, int]
"""The index of a round, and of a series in it."""


class Progress:
    def __init__(self, tournament: Tournament, games: Iterable[Game] = ()) -> None:
        """`games` are all those with its name for a label, oldest first."""
        kind = FORMATS[tournament.format]
        self.tournament, self.table = tournament, Table(tournament, kind.bye_points, kind.counts_opponents)
        self.format = kind(tournament, self.table)
        self.games = {game.id: game for game in games}
        self._strike(tournament.struck)
        self.rounds: list[Round] = []
        """A round is replaced when it changes, and never edited."""
        self.displaced = set(self.games)
        """The games whose place a ruling took away. They count again if it comes back."""
        self._places: dict[str, Place] = {}
        """Of every game that has had one."""
        self._undecided: set[Place] = set()
        for index, draw in enumerate(tournament.rounds):
            self._set_round(index, draw)
        # The first game always keeps its place. Any before it are those of a deleted tournament of the same name.
        for game in list(self.games):
            if game not in self.displaced:
                break
            self.displaced.remove(game)
            del self.games[game]

    def copy(self) -> "Progress":
        """To try a change on."""
        trial = copy(self)
        trial.tournament = self.tournament.copy()
        trial.table = self.table.copy(trial.tournament)
        trial.format = type(self.format)(trial.tournament, trial.table)
        trial.games, trial.rounds, trial.displaced = self.games.copy(), self.rounds.copy(), self.displaced.copy()
        trial._places, trial._undecided = self._places.copy(), self._undecided.copy()
        return trial

    @property
    def current(self) -> int:
        """The index of the first round that is not decided."""
        return min(self._undecided)[0] if self._undecided else len(self.rounds)

    def standings(self) -> list[Standing]:
        """A round that is drawn and not yet open gives nobody a bye's point."""
        if len(self.rounds) <= self.tournament.opened:
            return self.table.standings()
        table = self.table.copy(replace(self.tournament, rounds=self.tournament.rounds[:-1]))
        for series in self.rounds[-1]:
            table.add(series, -1)
        return table.standings()

    def unplayed(self) -> Iterator[tuple[int, Series]]:
        """Each series that has a game to play, with the index of its round, in order."""
        for index, position in sorted(self._undecided):
            if (series := self.rounds[index][position]).next_game:
                yield index, series

    def next_games(self) -> list[str]:
        return [series.next_game for _, series in self.unplayed() if series.next_game]

    def lost_in(self, trial: "Progress", running: set[str]) -> tuple[list[str], list[str]]:
        """The games that a change takes away: those that counted, oldest first, and those that are `running`."""
        undone = [self.games[game] for game in trial.displaced - self.displaced if not self.games[game].excluded]
        undone.sort(key=lambda game: (game.ended_at, game.id))
        return [game.id for game in undone], sorted(running.difference(trial.next_games()))

    def still_in(self) -> list[str]:
        """The teams that may have another game."""
        teams = [team for _, series in self.unplayed() for team in series.teams]
        if self.rounds and len(self.rounds) < self.format.total_rounds():
            teams += self.format.still_in(self.rounds)
        for index, position in self._undecided:
            if not self.rounds[index][position].teams:
                teams += self.format.still_in(self.rounds[:index])
        return [team for team in dict.fromkeys(teams) if team not in self.tournament.withdrawn]

    def stage_of(self, game: str) -> Stage | None:
        return self.format.stage(*self._places[game]) if game in self._places else None

    def series_with(self, game: str) -> Series:
        """Of a game that is not displaced."""
        index, position = self._places[game]
        return self.rounds[index][position]

    def record(self, game: Game) -> None:
        self.games[game.id] = game
        self.displaced.add(game.id)
        index, position = self._places.get(game.id, (len(self.rounds), 0))
        if index < len(self.rounds):
            self._set_round(index, self.tournament.rounds[index], [position])

    def advance(self) -> bool:
        """Draw the next round if it is due, or finish. True if that round has no game, so that there is more to do."""
        tournament = self.tournament
        if self._follow_winners():
            self._pause_for_a_ruling()
        if not self._undecided:
            tournament.opened = len(self.rounds)
            if len(self.rounds) < self.format.total_rounds():
                tournament.rounds.append(self.format.draw(self.rounds))
                self._set_round(len(self.rounds), tournament.rounds[-1])
        more = len(self.rounds) < self.format.total_rounds()
        if not self._undecided and not more:
            tournament.state, tournament.ruled, tournament.rematches = "finished", False, []
            tournament.opened = len(self.rounds)
        elif tournament.state == "finished":
            self._pause_for_a_ruling()
        return more and not self._undecided

    def amend(self, game: Game, rematch: bool) -> None:
        """Take a ruling on a game that is not displaced. The games that it calls for wait, but for the rematch."""
        tournament, index, before = self.tournament, self._places[game.id][0], self.series_with(game.id)
        paused_by_hand = tournament.state == "paused" and not tournament.ruled
        self._undraw()
        if rematch:
            later = (tournament.game_id(index, before.teams, number) for number in count(len(before.games)))
            tournament.struck += takewhile(self.games.__contains__, later)
            self._strike(tournament.struck)
        self.record(game)
        if not rematch and before.decided and not self.series_with(game.id).decided:
            self._pause_for_a_ruling()
        self.advance()
        if rematch and tournament.ruled and not paused_by_hand:
            tournament.rematches.append((index, before.teams))

    def withdraw(self, team: str) -> None:
        """Its rivals win what it has left to play. Before the start, it is simply struck off."""
        tournament = self.tournament
        if team in tournament.withdrawn:
            raise Refusal("wrong_state", f"{team} has already withdrawn from {tournament.name}")
        if not self.rounds:
            if len(tournament.teams) == 2:
                raise Refusal("wrong_state", f"{tournament.name} needs two teams; enter another first, or delete it")
            tournament.teams.remove(team)
            return
        self._undraw()
        tournament.withdrawn.append(team)
        if tournament.state == "finished":
            tournament.left_after_the_end.append(team)
        self._review(team)

    def enter(self, team: str) -> None:
        """A late team, or one that comes back. That one has its series again, but for those that are past making up."""
        tournament = self.tournament
        if team in tournament.withdrawn:
            self._undraw()
            lost = [
                index
                for index, played in enumerate(self.rounds[: 0 if self.format.makes_up_games else -1])
                for series in played
                if series.decided_by == "withdrawal" and series.winner != team and team in series.teams
            ]
            tournament.conceded[team] = lost
            tournament.withdrawn.remove(team)
            tournament.left_after_the_end = [other for other in tournament.left_after_the_end if other != team]
            self._review(team)
            self._follow_winners()
            return
        if team in tournament.teams:
            raise Refusal("wrong_state", f"{team} is already in {tournament.name}")
        if tournament.state == "finished":
            raise Refusal("wrong_state", f"{tournament.name} is finished")
        if self.rounds:
            self.format.check_late_entry()
            self._undraw()
            tournament.late += 1
        tournament.teams.append(team)
        self._follow_winners()

    def _strike(self, games: list[str]) -> None:
        self.games |= {game: replace(self.games[game], excluded="displaced") for game in games if game in self.games}

    def _pause_for_a_ruling(self) -> None:
        tournament = self.tournament
        if tournament.state != "paused":
            tournament.state, tournament.ruled = "paused", True
        tournament.old_table = False

    def _note_walkover(self, index: int, series: Series) -> None:
        """A team that left after the end keeps its place, until a ruling gives it a series that it does not play."""
        tournament = self.tournament
        kept, conceder = tournament.left_after_the_end, tournament.conceder(index, series.teams)
        if conceder and conceder in kept and index not in tournament.conceded.get(conceder, ()):
            tournament.left_after_the_end = [team for team in kept if team not in series.teams]

    def _follow_winners(self) -> bool:
        """Draw a bracket again. True if that took a place from the teams that had it."""
        upset = False
        for index, draw in enumerate(self.tournament.rounds if self.format.bracket else ()):
            if (again := self.format.draw(self.rounds[:index])) != draw:
                upset |= any(old not in (None, new) for old, new in zip(draw, again, strict=True))
                self.tournament.rounds[index] = again
                self._set_round(index, again)
        return upset

    def _undraw(self) -> None:
        """Forget a round that has not been let start."""
        if len(self.rounds) > self.tournament.opened:
            for position, series in enumerate(self.rounds.pop()):
                self._leave((len(self.rounds), position), series)
            self.tournament.rounds.pop()

    def _review(self, team: str) -> None:
        for index, played in enumerate(self.rounds):
            for position, series in enumerate(played):
                if team in series.teams and (series.next_game or series.decided_by == "withdrawal"):
                    self._set_round(index, self.tournament.rounds[index], [position])

    def _set_round(self, index: int, draw: Draw, positions: Iterable[int] | None = None) -> None:
        """Work out the series of a round, or some of them."""
        if index == len(self.rounds):
            self.rounds.append([Series(())] * len(draw))
        played = list(self.rounds[index])
        for position in positions or range(len(draw)):
            place = index, position
            self._leave(place, played[position])
            series = series_of(self.tournament, index, draw[position], self.games, self.format.bracket)
            if self.tournament.third_place and self.format.stage(*place).name == "third place":
                series = replace(series, third_place=True)
            if series.decided_by == "withdrawal":
                self._note_walkover(index, series)
            played[position] = series
            self.table.add(series)
            ids = [game.id for game in series.games]
            self.displaced.difference_update(ids)
            self._places |= dict.fromkeys([*ids, series.next_game] if series.next_game else ids, place)
            if not series.decided:
                self._undecided.add(place)
        self.rounds[index] = played

    def _leave(self, place: Place, series: Series) -> None:
        self.table.add(series, -1)
        self.displaced.update(game.id for game in series.games)
        self._undecided.discard(place)
