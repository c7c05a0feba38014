"""How far a tournament has come, worked out from the results alone."""

from collections.abc import Callable, Mapping

from marabunta.contest.draws import draw
from marabunta.contest.series import Game, Series, series_of
from marabunta.contest.table import standings
from marabunta.contest.tournament import Pairing, Tournament
from marabunta.protocol.api import GameView, PairingView, TournamentView


class Progress:
    def __init__(self, tournament: Tournament, results: Mapping[str, Game]) -> None:
        self.tournament, self._results = tournament, results
        self._decided: list[list[Series]] = []
        """The rounds that are over, so that a result costs one round's work and not the tournament's."""

    def forget(self) -> None:
        """A result was corrected."""
        self._decided = []

    def advance(self) -> list[Series]:
        """Draw the rounds that are due, and give the series to play now. None are left when the tournament is over."""
        tournament = self.tournament
        while (index := len(self._decided)) < tournament.total_rounds:
            if index == len(tournament.rounds):
                tournament.rounds.append(draw(tournament, self._decided))
            elif (
                tournament.format == "knockout" and (due := draw(tournament, self._decided)) != tournament.rounds[index]
            ):
                tournament.rounds[index:] = [due]  # A correction has sent another team through.
            current = self._round(index, tournament.rounds[index])
            if undecided := [series for series in current if series.next_game]:
                return undecided
            self._decided.append(current)
        return []

    def rounds(self) -> list[list[Series]]:
        later = list(enumerate(self.tournament.rounds))[len(self._decided) :]
        return self._decided + [self._round(index, pairings) for index, pairings in later]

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
        for series in self._round(current, tournament.rounds[current]):
            teams += series.teams if series.next_game else [series.winner] if series.winner and not last else []
        return teams

    def view(self, live_game: Callable[[str], GameView | None]) -> TournamentView:
        tournament, rounds = self.tournament, self.rounds()
        table = standings(tournament, rounds)

        def pairing_view(series: Series) -> PairingView:
            games = [GameView(game.id, "finished", game.winner, game.ending) for game in series.games]
            if series.next_game and (live := live_game(series.next_game)):
                games.append(live)
            return PairingView(list(series.teams), games, not series.next_game, series.winner)

        return TournamentView(
            name=tournament.name,
            format=tournament.format,
            mode=tournament.mode,
            best_of=tournament.best_of,
            state=tournament.state,
            teams=tournament.teams,
            total_rounds=tournament.total_rounds,
            rounds=[list(map(pairing_view, played)) for played in rounds],
            standings=table,
            champion=table[0].team if tournament.state == "finished" else None,
        )

    def _round(self, index: int, pairings: list[Pairing]) -> list[Series]:
        return [series_of(self.tournament, index, teams, self._results) for teams in pairings]
