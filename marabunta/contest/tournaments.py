"""Runs every tournament: each stored result moves its tournament on."""

import secrets
from collections.abc import Container

from twisted.internet.interfaces import IDelayedCall

from marabunta.contest.progress import Progress
from marabunta.contest.scheduler import Scheduler, disband, game_mode
from marabunta.contest.series import Game, Series
from marabunta.contest.tournament import Tournament
from marabunta.lobby.house import bot_behind
from marabunta.lobby.lobby import Lobby
from marabunta.match.engine import Match
from marabunta.match.modes import mode_named
from marabunta.protocol.api import GameView, NewTournament, TournamentView
from marabunta.protocol.snapshots import Result
from marabunta.protocol.values import HOUSE_PREFIX, Refusal, name_fault
from marabunta.store.alerts import Alerts
from marabunta.store.documents import Documents

DOCUMENT = "tournament"
FAILURES_TO_GIVE_UP = 3
MOST_TEAMS = 256


class Tournaments:
    def __init__(self, lobby: Lobby, documents: Documents, alerts: Alerts, no_show_seconds: float) -> None:
        self._lobby, self._documents, self._alerts, self._no_show_seconds = lobby, documents, alerts, no_show_seconds
        self._all: dict[str, Progress] = {}
        self._games: dict[str, Game] = {}
        self._next_advance: IDelayedCall | None = None
        lobby.registry.listeners.append(self._note)

    def resume(self, tournaments: list[Tournament], results: list[Result]) -> None:
        self._games.update({result.id: Game.of(result) for result in results})
        self._all = {tournament.name: Progress(tournament, self._games) for tournament in tournaments}
        disband(self._lobby, self._all)  # A crash may have come in the middle of a deletion.
        for name in self._all:
            self.advance(name)

    def stop(self) -> None:
        if self._next_advance:
            self._next_advance.cancel()
            self._next_advance = None

    def names(self) -> list[str]:
        return list(self._all)

    def view(self, name: str) -> TournamentView:
        return self._find(name).view(self._live_game)

    def without_keys(self, keys: Container[str]) -> dict[str, list[str]]:
        """The teams of each unfinished tournament that could not get in: most often, a mistyped name."""
        missing = {
            name: [team for team in progress.tournament.teams if team not in keys and not team.startswith(HOUSE_PREFIX)]
            for name, progress in self._all.items()
            if progress.tournament.state != "finished"
        }
        return {name: teams for name, teams in missing.items() if teams}

    async def create(self, order: NewTournament) -> None:
        if fault := name_fault(order.name):
            raise Refusal("invalid_name", f"the tournament's name: {fault}")
        if order.name in self._all:
            raise Refusal("name_taken", f"there is already a tournament named {order.name}")
        game_mode(mode_named(self._lobby.modes, order.mode))
        _check_teams(order.teams)
        no_show_seconds = order.no_show_seconds or self._no_show_seconds
        tournament = Tournament(
            order.name, order.format, order.mode, order.best_of, no_show_seconds, order.teams, secrets.token_hex(8)
        )
        self._all[order.name] = Progress(tournament, self._games)
        await self._documents.put(DOCUMENT, order.name, tournament)

    async def delete(self, name: str) -> None:
        """The results of its games stay."""
        if (state := self._find(name).tournament.state) not in ("created", "paused"):
            raise Refusal("wrong_state", f"{name} is {state}; only one that is paused or has not started can go")
        del self._all[name]
        self._alerts.clear(_stuck(name))
        disband(self._lobby, self._all)
        await self._documents.delete(DOCUMENT, name)

    async def start(self, name: str) -> None:
        """Also goes on after a pause."""
        tournament = self._find(name).tournament
        if tournament.state == "finished":
            raise Refusal("wrong_state", f"{name} is finished")
        game_mode(mode_named(self._lobby.modes, tournament.mode))
        for other in (progress.tournament for progress in self._all.values()):
            shared = [team for team in tournament.teams if team in other.teams and not team.startswith(HOUSE_PREFIX)]
            if shared and other is not tournament and other.state == "running":
                raise Refusal("team_busy", f"{shared[0]} plays in {other.name}, which is running; pause that first")
        tournament.state = "running"
        await self._apply(tournament)

    async def pause(self, name: str) -> None:
        """Games that have started play on. The others wait, and nobody forfeits."""
        tournament = self._find(name).tournament
        if tournament.state not in ("running", "paused"):
            raise Refusal("wrong_state", f"{name} is not running")
        tournament.state = "paused"
        await self._apply(tournament)

    def amended(self, result: Result) -> None:
        if result.label in self._all:
            self._games[result.id] = Game.of(result)
            self._all[result.label].forget()
            self.advance(result.label)

    def advance(self, name: str) -> None:
        """Doing it twice changes nothing."""
        progress = self._all[name]
        tournament = progress.tournament
        if tournament.state == "created":
            return
        before = tournament.state, list(tournament.rounds)
        due = progress.advance()
        if not due:
            tournament.state = "finished"
        elif tournament.state == "finished":  # A game is to be played again.
            tournament.state = "running"
        if before != (tournament.state, tournament.rounds):
            self._documents.put(DOCUMENT, name, tournament)
        self._arrange(progress, due)

    def _arrange(self, progress: Progress, due: list[Series]) -> None:
        tournament = progress.tournament
        stuck = _stuck(tournament.name)
        try:
            mode = game_mode(mode_named(self._lobby.modes, tournament.mode))
        except Refusal as refusal:  # The settings have changed since it was created.
            if due:
                self._alerts.sound(stuck, refusal.message)
            return
        broken = [series for series in due if _keeps_failing(series)]
        if broken:
            self._alerts.sound(stuck, f"game {broken[0].games[-1].id} keeps failing; correct its result")
        else:
            self._alerts.clear(stuck)
        playable = [series for series in due if series not in broken and tournament.state == "running"]
        undecided = {series.next_game for played in progress.open_rounds() for series in played if series.next_game}
        Scheduler(self._lobby, tournament).arrange(mode, playable, progress.still_in(), undecided)

    async def _apply(self, tournament: Tournament) -> None:
        self.advance(tournament.name)
        await self._documents.put(DOCUMENT, tournament.name, tournament)

    def _find(self, name: str) -> Progress:
        if name not in self._all:
            raise Refusal("unknown_tournament", f"there is no tournament named {name[:50]!r}")
        return self._all[name]

    def _live_game(self, game: str) -> GameView | None:
        match = self._lobby.registry.matches.get(game)
        return GameView(game, "waiting" if match.record.waiting else "running", None, None) if match else None

    def _note(self, match: Match) -> None:
        result = match.record.result
        if not (result and match.over and result.kind == "official"):
            return
        if result.label and match.stored:
            self._games.setdefault(result.id, Game.of(result))
        # Not from inside the step that ended the game, which an advance may itself have begun.
        self._next_advance = self._next_advance or self._lobby.registry.clock.callLater(0, self._advance_all)

    def _advance_all(self) -> None:
        """A game of one tournament may free the teams of another."""
        self._next_advance = None
        for name, progress in self._all.items():
            if progress.tournament.state != "finished":
                self.advance(name)


def _check_teams(teams: list[str]) -> None:
    if not 2 <= len(teams) <= MOST_TEAMS:
        raise Refusal("invalid_request", f"a tournament has 2 to {MOST_TEAMS} teams, and this one has {len(teams)}")
    for team in teams:
        if team.startswith(HOUSE_PREFIX):
            bot_behind(team)
        elif fault := name_fault(team):
            raise Refusal("invalid_name", f"{team[:50]!r}: {fault}")
        if teams.count(team) > 1:
            hint = f"; call the second {team}-2" if team.startswith(HOUSE_PREFIX) else ""
            raise Refusal("invalid_name", f"{team} is entered twice{hint}")


def _stuck(name: str) -> str:
    return f"Tournament {name} can't go on"


def _keeps_failing(series: Series) -> bool:
    return [game.ending for game in series.games[-FAILURES_TO_GIVE_UP:]] == ["failed"] * FAILURES_TO_GIVE_UP
