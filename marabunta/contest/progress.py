"""How far a tournament has come, worked out from the results alone."""

from collections.abc import Callable, Mapping
from itertools import chain

from marabunta.contest.draws import draw
from marabunta.contest.series import Game, Series, series_of
from marabunta.contest.table import Table
from marabunta.contest.tournament import Tournament
from marabunta.protocol.api import GameView, PairingView, TournamentView


class Progress:
    def __init__(self, tournament: Tournament, results: Mapping[str, Game]) -> None:
        self.tournament, self._results = tournament, results
        self.forget()

    def forget(self) -> None:
        """Start again from the first round, as after a correction."""
        self._decided: list[list[PairingView]] = []
        self._table = Table(self.tournament)
        """Of the decided rounds, so that a result costs one round's work and not the tournament's."""

    def advance(self) -> list[Series]:
        """Draw the rounds that are due, and give the series to play now. None are left when the tournament is over."""
        tournament = self.tournament
        while (index := len(self._decided)) < tournament.total_rounds:
            if index == len(tournament.rounds) or tournament.format == "knockout":
                drawn = draw(tournament, self._decided, self._table)
                if tournament.rounds[index : index + 1] != [drawn]:  # New, or a correction sent another team through.
                    tournament.rounds[index:] = [drawn]
            current = self._round(index)
            if undecided := [series for series in current if series.next_game]:
                return undecided
            self._decided.append([_pairing_view(series, None) for series in current])
            self._table.add(current)
        return []

    def open_rounds(self) -> list[list[Series]]:
        """The current round, and those that had been drawn before a game was made void."""
        return [self._round(index) for index in range(len(self._decided), len(self.tournament.rounds))]

    def still_in(self) -> list[str]:
        """The teams that may have another game."""
        tournament = self.tournament
        current = len(self._decided)
        if current == tournament.total_rounds:
            return []
        last = current == tournament.total_rounds - 1
        if tournament.format != "knockout" and not last:
            return tournament.teams
        teams: list[str] = []
        for series in self._round(current):
            teams += series.teams if series.next_game else [series.winner] if series.winner and not last else []
        return teams

    def view(self, live_game: Callable[[str], GameView | None]) -> TournamentView:
        tournament, rounds = self.tournament, self.open_rounds()
        table = self._table.plus(chain.from_iterable(rounds)).standings()
        later = [[_pairing_view(one, live_game(one.next_game or "")) for one in played] for played in rounds]
        return TournamentView(
            name=tournament.name,
            format=tournament.format,
            mode=tournament.mode,
            best_of=tournament.best_of,
            state=tournament.state,
            teams=tournament.teams,
            total_rounds=tournament.total_rounds,
            rounds=self._decided + later,
            standings=table,
            champion=table[0].team if tournament.state == "finished" else None,
        )

    def _round(self, index: int) -> list[Series]:
        return [series_of(self.tournament, index, teams, self._results) for teams in self.tournament.rounds[index]]


def _pairing_view(series: Series, live: GameView | None) -> PairingView:
    games = [GameView(game.id, "finished", game.winner, game.ending) for game in series.games]
    return PairingView(list(series.teams), [*games, live] if live else games, not series.next_game, series.winner)
