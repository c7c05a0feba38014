"""Makes the lobby agree with a tournament: opens the games that are due, and brings their teams to them."""

from collections.abc import Callable, Collection, Container, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from twisted.internet.interfaces import IDelayedCall

from marabunta.lobby.lobby import Lobby
from marabunta.match.engine import Match
from marabunta.match.modes import ARENA, Mode
from marabunta.match.record import Seat
from marabunta.protocol.snapshots import Result
from marabunta.protocol.values import HOUSE_PREFIX, Refusal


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
                match.cut_short("aborted")


class DueGame(NamedTuple):
    id: str
    teams: Sequence[str]
    """In seat order."""
    interrupted: bool = False
    """Both sides dropped out of the last try at this game."""


class Plan(Struct, kw_only=True):
    """What one tournament needs now."""

    mode: Mode
    bench_id: str
    no_show_seconds: float | None
    """None if nobody is to forfeit."""
    due: Sequence[DueGame]
    still_in: Sequence[str]
    """The teams that may have another game."""
    undecided: Collection[str]
    """The ids of the games that still matter, due now or not."""
    turned_up: Collection[str] = ()
    """The teams that came to their latest game."""
    submitted: bool = False
    """Runners play for the teams."""


GameState = Literal["queued", "waiting", "held", "running"]


class Scheduler:
    def __init__(self, lobby: Lobby, alerts: Any) -> None:
        self._lobby, self._registry, self._alerts = lobby, lobby.registry, alerts
        self.on_result: Callable[[Result], object] = lambda result: None
        self._plans: dict[str, Plan] = {}
        self._results: dict[str, Result] = {}
        self._next: IDelayedCall | None = None
        self._started = False

    def arrange(self, mode: Mode, due: list[Any], still_in: list[str], undecided: set[str]) -> None:
        one, games = self._alerts, [DueGame(series.next_game, series.teams) for series in due]
        wait = one.no_show_seconds
        self._arrange(
            one.name,
            Plan(
                mode=mode,
                bench_id=one.bench_id,
                no_show_seconds=wait,
                due=games,
                still_in=still_in,
                undecided=undecided,
            ),
        )

    def start(self) -> None:
        self._started = True
        self._registry.listeners.append(self._note)
        disband(self._lobby, self._plans)
        self._arrange_all()

    def stop(self) -> None:
        self._started = False
        if self._next:
            self._next.cancel()
            self._next = None

    def follow(self, name: str, plan: Plan) -> None:
        self._plans[name] = plan
        if self._started:
            self._arrange(name, plan)

    def drop(self, name: str) -> None:
        self._plans.pop(name, None)
        disband(self._lobby, self._plans)

    def game_state(self, game: str) -> GameState | None:
        if match := self._registry.matches.get(game):
            return "waiting" if match.record.waiting else "running"
        return "queued" if any(due.id == game for plan in self._plans.values() for due in plan.due) else None

    def is_here(self, team: str) -> bool:
        seat = self._lobby.whereabouts.claims.get(team)
        return team.startswith(HOUSE_PREFIX) or team in self._lobby.roster.online or bool(seat and seat.connected)

    def submitted_games(self) -> list[Match]:
        games = [game.id for plan in self._plans.values() if plan.submitted for game in plan.due]
        return [match for game in games if (match := self._registry.matches.get(game))]

    def _note(self, match: Match) -> None:
        result = match.record.result
        if result and match.over and result.kind == "official" and self._started:
            if result.label and match.stored:
                self._results[result.id] = result
            self._next = self._next or self._registry.clock.callLater(0, self._arrange_all)

    def _arrange_all(self) -> None:
        self._next = None
        while self._results:
            self.on_result(self._results.pop(next(iter(self._results))))
        for name, plan in self._plans.items():
            self._arrange(name, plan)

    def _arrange(self, name: str, plan: Plan) -> None:
        registry = self._registry
        bench = self._bench(name, plan)
        wanted = {game.id: game for game in plan.due}
        for match in [match for match in registry.matches.values() if match.record.label == name]:
            if match is bench or match.id in wanted or match.record.result:
                continue
            if match.record.waiting:
                _call_off(self._lobby, match, bench)
            elif match.id not in plan.undecided:
                match.cut_short("aborted")
        for game in plan.due:
            known = game.id in registry.matches or game.id in registry.unsettled or game.id in self._results
            if not known and not self._engaged(game):
                match = registry.open(plan.mode, "official", 2, reserved=game.teams, label=name, match_id=game.id)
                if plan.no_show_seconds:
                    match.keep_timer("forfeit", plan.no_show_seconds)
            if (opened := registry.matches.get(game.id)) and opened.record.waiting:
                self._fetch_teams(opened)
        for seat in [seat for seat in bench.record.seats if seat.name not in bench.record.reserved] if bench else []:
            _send_away(self._lobby, seat, None)

    def _bench(self, name: str, plan: Plan) -> Match | None:
        if not (teams := [team for team in plan.still_in if not team.startswith(HOUSE_PREFIX)]):
            return None
        bench = self._registry.matches.get(plan.bench_id) or self._registry.open(
            plan.mode, "bench", len(teams), reserved=teams, label=name, match_id=plan.bench_id
        )
        bench.record.reserved, bench.record.capacity = list(teams), max(len(teams), bench.record.capacity)
        return bench

    def _engaged(self, game: DueGame) -> bool:
        teams = {team for team in game.teams if not team.startswith(HOUSE_PREFIX)}
        records = [match.record for match in self._registry.matches.values() if match.record.kind == "official"]
        return any((one.label or not one.waiting) and teams.intersection(one.reserved) for one in records)

    def _fetch_teams(self, match: Match) -> None:
        lobby = self._lobby
        for team in match.record.still_awaited():
            if team.startswith(HOUSE_PREFIX):
                with suppress(Refusal):
                    lobby.house.seat(match, None, team)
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
        origin.cut_short("aborted")  # So that it costs nobody a loss.
    elif seat.bot:
        lobby.usher.vacate(seat)


def _call_off(lobby: Lobby, match: Match, bench: Match | None) -> None:
    for seat in [seat for seat in match.record.seats if not seat.house]:
        _send_away(lobby, seat, bench if bench and seat.name in bench.record.reserved else None)
    match.close()


def _send_away(lobby: Lobby, seat: Seat, destination: Match | None) -> None:
    """With nowhere else to go, a classic fleet practises in the arena, as its `start` would have had it."""
    if destination := destination or (lobby.arena.waiting if seat.pilot_tokens else None):
        with suppress(Refusal):
            lobby.usher.move(seat, destination)
            return
    if seat in lobby.whereabouts.match_of:
        lobby.usher.vacate(seat)
