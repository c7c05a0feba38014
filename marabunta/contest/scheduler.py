"""Makes the lobby agree with a tournament: opens the games that are due, and brings their teams to them."""

from collections.abc import Container
from contextlib import suppress

from marabunta.contest.series import Series
from marabunta.contest.tournament import Tournament
from marabunta.lobby.lobby import Lobby
from marabunta.match.engine import Match
from marabunta.match.modes import ARENA, Mode
from marabunta.match.record import Seat
from marabunta.protocol.values import HOUSE_PREFIX, Refusal
from marabunta.rules.numbers import to_ms


def game_mode(mode: Mode) -> Mode:
    """A game is one round with no countdown, which is all that a classic bot can play. `best_of` makes series."""
    if mode.teams or not mode.allows_seats(2):
        raise Refusal("invalid_mode", f"a tournament pairs two teams, and {mode.name} can't be played by two")
    return mode.official().changed(max_rounds=1, score_limit=1, countdown_seconds=0, intermission_seconds=0)


def disband(lobby: Lobby, tournaments: Container[str]) -> None:
    """End the games and benches that belong to none of these tournaments, so that their teams are free."""
    for match in list(lobby.registry.matches.values()):
        if match.record.label and match.record.label not in tournaments and not match.record.result:
            if match.record.waiting:
                _call_off(lobby, match, None)
            else:
                match.attempt(match.cut_short, "aborted")


class Scheduler:
    def __init__(self, lobby: Lobby, tournament: Tournament) -> None:
        self._lobby, self._registry, self._tournament = lobby, lobby.registry, tournament

    def arrange(self, mode: Mode, due: list[Series], still_in: list[str], undecided: set[str]) -> None:
        """`undecided` has the ids of the games that still matter, due now or not."""
        registry, tournament = self._registry, self._tournament
        bench = self._bench(mode, [team for team in still_in if not team.startswith(HOUSE_PREFIX)])
        wanted = {series.next_game: series for series in due if series.next_game}
        for match in [match for match in registry.matches.values() if match.record.label == tournament.name]:
            if match is bench or match.id in wanted or match.record.result:
                continue
            if match.record.waiting:
                _call_off(self._lobby, match, bench)
            elif match.id not in undecided:
                match.attempt(match.cut_short, "aborted")
        for game, series in wanted.items():
            if game not in registry.matches and game not in registry.unsettled and not self._engaged(series):
                self._open(game, series, mode)
            if (opened := registry.matches.get(game)) and opened.record.waiting:
                self._fetch_teams(opened)
        for seat in [seat for seat in bench.record.seats if seat.name not in bench.record.reserved] if bench else []:
            _send_away(self._lobby, seat, None)

    def _bench(self, mode: Mode, teams: list[str]) -> Match | None:
        tournament = self._tournament
        if not teams:
            return None
        bench = self._registry.matches.get(tournament.bench_id) or self._registry.open(
            mode, "bench", len(tournament.teams), reserved=teams, label=tournament.name, match_id=tournament.bench_id
        )
        bench.record.reserved = list(teams)
        return bench

    def _engaged(self, series: Series) -> bool:
        """Whether a team is still in another official game, as after a correction. It must not forfeit for that."""
        where = self._lobby.whereabouts
        records = [where.match_of[seat].record for team in series.teams if (seat := where.claims.get(team))]
        return any(record.kind == "official" and not record.waiting for record in records)

    def _open(self, game: str, series: Series, mode: Mode) -> None:
        tournament = self._tournament
        match = self._registry.open(mode, "official", 2, reserved=series.teams, label=tournament.name, match_id=game)
        match.attempt(match.timeline.set, "forfeit", to_ms(tournament.no_show_seconds))

    def _fetch_teams(self, match: Match) -> None:
        lobby = self._lobby
        for team in match.record.still_awaited():
            if team.startswith(HOUSE_PREFIX):
                match.attempt(lobby.house.seat, match, None, team)
            elif seat := lobby.whereabouts.claims.get(team):
                _fetch(lobby, seat, match)


def _fetch(lobby: Lobby, seat: Seat, game: Match) -> None:
    """Practice may outlast the no-show time, so a bot is called away from it. It will ask again."""
    origin, mode = lobby.whereabouts.match_of[seat], game.record.mode
    record = origin.record
    # A match that was reserved by hand, and has not started, can wait.
    committed = record.kind == "official" and (record.label or not record.waiting)
    if committed or record.mode.name not in (ARENA, mode.name) or (seat.pilot_tokens and mode.turn_based):
        return
    if record.waiting:
        _send_away(lobby, seat, game)
    elif all(other.bot for other in record.seats) and not lobby.usher.is_spent(seat):
        origin.attempt(origin.cut_short, "aborted")  # So that it costs nobody a loss.
    elif seat.bot:
        lobby.usher.vacate(seat)


def _call_off(lobby: Lobby, match: Match, bench: Match | None) -> None:
    for seat in [seat for seat in match.record.seats if not seat.house]:
        _send_away(lobby, seat, bench if bench and seat.name in bench.record.reserved else None)
    match.attempt(match.close)


def _send_away(lobby: Lobby, seat: Seat, destination: Match | None) -> None:
    """With nowhere else to go, a classic fleet practises in the arena, as its `start` would have had it."""
    if destination := destination or (lobby.arena.waiting if seat.pilot_tokens else None):
        with suppress(Refusal):
            lobby.usher.move(seat, destination)
            return
    if seat in lobby.whereabouts.match_of:
        lobby.usher.vacate(seat)
