"""A tournament as the API shows it. Pages ask far more often than results come, so each part is made once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any
from zlib import crc32

from msgspec import Raw
from msgspec.structs import asdict

from marabunta.contest.formats import Round
from marabunta.contest.progress import Progress
from marabunta.contest.series import Game, Series
from marabunta.protocol.api import GameView, PairingView, Standing, TournamentSummary, TournamentView, Waiting
from marabunta.protocol.codec import encode

GameState = Callable[[str], str | None]
"""The scheduler's word for a game that is not over."""


class Ranking:
    """Worked out when first asked for, and good until the tournament changes."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    @cached_property
    def standings(self) -> list[Standing]:
        return self._progress.standings()

    @cached_property
    def podium(self) -> list[str]:
        progress = self._progress
        if progress.tournament.state != "finished":
            return []
        best = [row.team for row in self.standings[:3] if progress.table.deserves_a_prize(row.team)]
        return best if best and best[0] == progress.format.champion(progress.rounds, self.standings) else []

    @cached_property
    def deciding_game(self) -> str | None:
        for played in reversed(self._progress.rounds if self.podium else []):
            for series in played:
                if self.podium[0] in series.teams and (games := [game for game in series.counted if game.played]):
                    return games[-1].id
        return None


class Views:
    def __init__(self, progress: Progress, game_state: GameState) -> None:
        self._progress, self._tournament, self._game_state = progress, progress.tournament, game_state
        self._encoded: dict[int, tuple[Round, Raw]] = {}
        self.changed()

    def changed(self) -> None:
        self._ranking = Ranking(self._progress)
        for index, played in enumerate(self._progress.rounds[: self._progress.current]):
            self._encode(index, played)  # Now, or the first to ask for 255 rounds would hold up every battle.

    def revision(self) -> str:
        """All that can change a view is an order, a result, a step to the next round, or a game's state."""
        one = self._tournament
        steps = one.salt, one.ordered_at, one.state, one.opened, len(one.rounds), len(one.attended), self._states()
        return f"{one.orders}-{len(self._progress.games)}-{crc32(encode(steps)):x}"

    def summary(self) -> TournamentSummary:
        progress, tournament, ranking = self._progress, self._tournament, self._ranking
        waiting, drawn = self._waiting(), len(progress.rounds)
        latest = next(reversed(progress.games.values()), None)
        break_ends = (tournament.round_ended_at or 0) + tournament.break_seconds
        return TournamentSummary(
            name=tournament.name,
            format=tournament.format,
            mode=tournament.mode,
            best_of=tournament.best_of,
            state=tournament.state,
            team_count=len(tournament.teams),
            round=progress.format.stage(min(progress.current, drawn - 1)) if drawn else None,
            rounds_drawn=drawn,
            total_rounds=max(progress.format.total_rounds(), drawn),
            champion=next(iter(ranking.podium), None),
            podium=ranking.podium,
            deciding_game=ranking.deciding_game,
            third_place=tournament.third_place,
            submitted=tournament.submitted,
            break_seconds=tournament.break_seconds,
            hold=tournament.hold,
            waiting=waiting,
            next_round_at=break_ends if waiting == "break" else None,
            changed_at=max(tournament.ordered_at, latest.ended_at if latest else 0),
            revision=self.revision(),
        )

    def view(
        self, first: int = 1, count: int | None = None, team: str | None = None, encoded: bool = False
    ) -> TournamentView:
        """`first` is a round's number, or counts back from -1. An `encoded` view is good only for sending."""
        progress = self._progress
        indices = range(len(progress.rounds))[first - (first > 0) :][:count]
        rounds: list[Any] = []
        for index in indices:
            played = progress.rounds[index]
            if team is not None:
                rounds.append([self._pairing(series) for series in played if team in series.teams])
            else:
                rounds.append(self._encode(index, played) if encoded else list(map(self._pairing, played)))
        return TournamentView(
            **asdict(self.summary()),
            teams=self._tournament.teams.copy(),
            first_round=indices.start + 1,
            stages=list(map(progress.format.stage, indices)),
            rounds=rounds,
            standings=self._ranking.standings,
        )

    def _states(self) -> tuple[str, ...]:
        return tuple(self._game_state(game) or "" for game in self._progress.next_games())

    def _waiting(self) -> Waiting | None:
        tournament = self._tournament
        if tournament.state != "running":
            return "ruling" if tournament.ruled else None
        if tournament.round_ended_at is not None:
            return "break" if tournament.hold == "off" else "held"
        return "outage" if "held" in (states := self._states()) and "running" not in states else None

    def _encode(self, index: int, played: Round) -> Raw:
        if index in self._encoded and self._encoded[index][0] is played:
            return self._encoded[index][1]
        encoded = Raw(encode(list(map(self._pairing, played))))
        if all(series.decided for series in played):
            self._encoded[index] = played, encoded
        return encoded

    def _pairing(self, series: Series) -> PairingView:
        games = [_finished(game, series) for game in series.games]
        if series.next_game and (state := self._game_state(series.next_game)):
            live = GameView(series.next_game, "running" if state == "running" else "waiting", None, None)
            live.wait = "queued" if state == "queued" else "held" if state == "held" else None
            games.append(live)
        teams = list(series.teams)
        return PairingView(teams, games, series.decided, series.winner, series.decided_by, series.third_place)


def _finished(game: Game, series: Series) -> GameView:
    scores = [(game.points or game.damage).get(team, 0) for team in series.teams] if game.played else None
    winner = None if game.excluded else game.winner
    return GameView(game.id, "finished", winner, game.ending, not game.excluded, game.corrected, scores)
