"""Runs every tournament: each stored result, and each of the organiser's orders, moves it on."""

from collections.abc import Container
from functools import partial

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IDelayedCall

from marabunta.contest import pace
from marabunta.contest.entries import Entries, check_count
from marabunta.contest.marks import Marks, exclusion
from marabunta.contest.plans import keeps_failing, plan_of
from marabunta.contest.progress import Progress
from marabunta.contest.scheduler import Scheduler, game_mode
from marabunta.contest.series import Game
from marabunta.contest.tournament import Tournament
from marabunta.contest.views import Views
from marabunta.lobby.lobby import Lobby
from marabunta.match.modes import Mode, mode_named
from marabunta.protocol.api import Deleted, Excluded, Hold, MatchSummary, NewTournament, TournamentView
from marabunta.protocol.names import Spellings
from marabunta.protocol.snapshots import Result
from marabunta.protocol.values import HOUSE_PREFIX, Refusal
from marabunta.store import counting
from marabunta.store.alerts import Alerts
from marabunta.store.documents import Documents
from marabunta.store.results import Results, Stored
from marabunta.wall_time import wall_time

DOCUMENT = "tournament"


class Running:
    """A tournament with what the server keeps beside it."""

    def __init__(self, progress: Progress, scheduler: Scheduler) -> None:
        self.progress, self.tournament = progress, progress.tournament
        self.views = Views(progress, scheduler.game_state)
        self.stored = self.tournament.copy()
        self.displaced = progress.displaced.copy()
        """As the store was last told."""
        self.timer: IDelayedCall | None = None

    def cancel_timer(self) -> None:
        if self.timer and self.timer.active():
            self.timer.cancel()


class Tournaments:
    def __init__(
        self,
        lobby: Lobby,
        scheduler: Scheduler,
        results: Results,
        documents: Documents,
        alerts: Alerts,
        no_show_seconds: float,
    ) -> None:
        self._lobby, self._clock, self._scheduler = lobby, lobby.registry.clock, scheduler
        self._results, self._documents, self._alerts = results, documents, alerts
        self._all: dict[str, Running] = {}
        self._marks = Marks(self._clock, results, alerts)
        self.entries = Entries(lobby, lambda name: self._find(name).progress, no_show_seconds)
        self.revision = 0
        """Grows whenever any tournament changes."""
        scheduler.on_result = self._hear

    async def load(self) -> None:
        """Read the tournaments, and bring the ratings up to date, as after an upgrade or a stop in mid-ruling."""
        for tournament in await self._documents.all(DOCUMENT, Tournament):
            found = await self._results.of_tournament(tournament.name, partial(_stored_game, tournament))
            progress = Progress(tournament, (game for game, _ in found))
            self._all[tournament.name] = Running(progress, self._scheduler)
            self._lobby.names.add(tournament.teams)
            for game, excluded in found:
                if game.id in progress.games and exclusion(progress, game.id) != excluded:
                    self._marks.note(progress, game.id)
        self._lobby.names.add(await self._results.names())
        self._marks.save_soon()
        await self._results.catch_up()

    def resume(self) -> None:
        for running in self._all.values():
            self._advance(running)
        self._scheduler.start()

    def stop(self) -> None:
        self._marks.stop()
        for running in self._all.values():
            running.cancel_timer()

    def names(self) -> list[str]:
        return list(self._all)

    def views(self, name: str) -> Views:
        return self._find(name).views

    def view(self, name: str) -> TournamentView:
        return self.views(name).view()

    def progress_with(self, match: MatchSummary) -> Progress | None:
        """The tournament that a result belongs to, unless that was deleted."""
        running = self._all.get(match.label or "")
        return running.progress if running and match.id in running.progress.games else None

    def with_round(self, match: MatchSummary) -> MatchSummary:
        """The store knows the round only of a result that was set aside."""
        if running := self._all.get(match.label or ""):
            match.round = running.progress.stage_of(match.id) or match.round
        return match

    def without_keys(self, keys: Container[str]) -> dict[str, list[str]]:
        """The teams of each unfinished tournament that could not get in: most often, a mistyped name."""
        missing = {
            tournament.name: [
                team
                for team in tournament.teams
                if team not in keys and team not in tournament.withdrawn and not team.startswith(HOUSE_PREFIX)
            ]
            for tournament in (running.tournament for running in self._all.values())
            if tournament.state != "finished"
        }
        return {name: teams for name, teams in missing.items() if teams}

    def submitted_games(self) -> list[tuple[str, Mode, dict[str, int]]]:
        """The waiting and running games that a runner plays, with the version of each team's bot."""
        games = []
        for record in (match.record for match in self._scheduler.submitted_games()):
            versions = self._all[record.label or ""].tournament.versions
            games.append(
                (record.id, record.mode, {team: versions[team] for team in record.reserved if team in versions})
            )
        return games

    async def create(self, order: NewTournament) -> None:
        tournament = await self.entries.new_tournament(order)
        if taken := Spellings(self._all).find(order.name):
            raise Refusal("name_taken", f"there is already a tournament named {taken}")
        tournament.ordered_at = wall_time(self._clock)
        self._lobby.names.add(tournament.teams)
        self._all[order.name] = Running(Progress(tournament), self._scheduler)
        await self._documents.put(DOCUMENT, order.name, tournament)

    async def delete(self, name: str, keep_results: bool | None = None, preview: bool = False) -> Deleted:
        """A finished one is taken for a rehearsal: unless told otherwise, its results stop counting."""
        running = self._find(name)
        progress, name, state = running.progress, running.tournament.name, running.tournament.state
        if state == "running":
            raise Refusal("wrong_state", f"{name} is running; pause it first")
        discard = state == "finished" if keep_results is None else not keep_results
        counted = sum(not exclusion(progress, game) for game in progress.games)
        deleted = Deleted(counted * discard, len(self.running_games(progress)))
        if preview:
            return deleted
        if discard:
            await self._marks.discard(progress)
        if self._all.get(name) is running:
            del self._all[name]
            self.revision += 1
            running.cancel_timer()
            self._alerts.clear(_stuck(name))
            self._scheduler.drop(name)
            await self._documents.delete(DOCUMENT, name)
        await self._results.catch_up()
        return deleted

    async def start(self, name: str) -> None:
        """Also goes on after a pause or a ruling."""
        running = self._find(name)
        tournament = running.tournament
        if tournament.state == "finished":
            raise Refusal("wrong_state", f"{name} is finished")
        self._mode(tournament)
        tournament.state, tournament.ruled, tournament.rematches = "running", False, []
        await self._obey(running)

    async def pause(self, name: str) -> None:
        """Games that have started play on. The others wait, and nobody forfeits."""
        running = self._find(name)
        tournament = running.tournament
        if tournament.state not in ("running", "paused"):
            raise Refusal("wrong_state", f"{name} is not running")
        tournament.state, tournament.ruled, tournament.rematches = "paused", False, []
        await self._obey(running)

    async def go(self, name: str) -> None:
        """End the wait for the next round, or for the games that a ruling called for."""
        running = self._find(name)
        if running.tournament.ruled:
            await self.start(name)
        else:
            pace.go(running.tournament)
            await self._obey(running)

    async def set_hold(self, name: str, hold: Hold) -> None:
        running = self._find(name)
        running.tournament.hold = hold
        await self._obey(running)

    async def set_break(self, name: str, seconds: float) -> None:
        running = self._find(name)
        running.tournament.break_seconds = seconds
        await self._obey(running)

    async def withdraw(self, name: str, typed: str) -> None:
        running = self._find(name)
        if not (team := Spellings(running.tournament.teams).find(typed)):
            raise Refusal("unknown_team", f"{name} has no team named {typed[:50]!r}")
        running.progress.withdraw(team)
        await self._obey(running)

    async def enter(self, name: str, typed: str) -> None:
        tournament = self._find(name).tournament
        team = self.entries.team(typed, tournament.teams)
        new = team not in tournament.teams
        versions = await self.entries.versions([team]) if tournament.submitted and new else {}
        running = self._find(name)
        check_count(len(running.tournament.teams) + new)
        running.progress.enter(team)
        running.tournament.versions |= versions
        self._lobby.names.add([team])
        await self._obey(running)

    async def amend(self, result: Result, rematch: bool) -> None:
        """Follow a ruling that is stored."""
        running = self._all.get(result.label or "")
        if running and result.id in running.progress.games:
            running.progress.amend(Game.of(result, running.tournament.submitted), rematch)
            await self._obey(running)
        await self._marks.save()

    def running_games(self, progress: Progress) -> set[str]:
        games = (series.next_game for _, series in progress.unplayed() if series.next_game)
        return {game for game in games if self._scheduler.game_state(game) == "running"}

    def _hear(self, result: Result) -> None:
        running = self._all.get(result.label or "")
        if running and result.id not in running.progress.games:
            running.progress.record(Game.of(result, running.tournament.submitted))
            if exclusion(running.progress, result.id) != counting.excluded(result):
                self._marks.note(running.progress, result.id)
            self._advance(running)

    def _obey(self, running: Running) -> Deferred[None]:
        running.tournament.orders += 1
        running.tournament.ordered_at = wall_time(self._clock)
        return self._advance(running)

    def _advance(self, running: Running) -> Deferred[None]:
        """Doing it twice changes nothing. Fires after the first try at storing what did change."""
        progress, tournament, now = running.progress, running.tournament, wall_time(self._clock)
        running.cancel_timer()
        if tournament.state != "created":
            over = tournament.state == "finished"
            more = progress.advance()  # One round a turn of the reactor, however many have no game to play.
            if not over:
                self._note_attendance(progress)
            left = pace.open_round(progress, now)
            if more or left:
                running.timer = self._clock.callLater(0 if more else left or 0, self._advance, running)
        storing = succeed(None)
        if running.stored != tournament:
            running.stored = tournament.copy()
            storing = self._documents.put(DOCUMENT, tournament.name, tournament)
        for game in running.displaced ^ progress.displaced:
            self._marks.note(progress, game)
        running.displaced = progress.displaced.copy()
        self._marks.save_soon()
        running.views.changed()
        self.revision += 1
        if tournament.state != "created":
            self._hand_over(progress)
        return storing

    def _note_attendance(self, progress: Progress) -> None:
        """A team that has had nobody to play has no result to show that it came."""
        tournament, table = progress.tournament, progress.table
        for team in tournament.teams:
            line = table.lines[team]
            unproven = (line.byes or line.given) and not line.missed and not table.has_come(team)
            if unproven and (tournament.submitted or self._scheduler.is_here(team)):
                tournament.attended.append(team)

    def _hand_over(self, progress: Progress) -> None:
        tournament, stuck = progress.tournament, _stuck(progress.tournament.name)
        try:
            mode = self._mode(tournament)
        except Refusal as refusal:  # The settings have changed since it was created.
            self._scheduler.drop(tournament.name)
            if tournament.state != "finished":
                self._alerts.sound(stuck, refusal.message)
            return
        if broken := [series for _, series in progress.unplayed() if keeps_failing(series)]:
            self._alerts.sound(stuck, f"game {broken[0].games[-1].id} keeps failing; correct its result")
        else:
            self._alerts.clear(stuck)
        self._scheduler.follow(tournament.name, plan_of(progress, mode))

    def _mode(self, tournament: Tournament) -> Mode:
        return game_mode(mode_named(self._lobby.modes, tournament.mode))

    def _find(self, name: str) -> Running:
        if not (found := self._all.get(name) or self._all.get(Spellings(self._all).find(name) or "")):
            raise Refusal("unknown_tournament", f"there is no tournament named {name[:50]!r}")
        return found


def _stored_game(tournament: Tournament, stored: Stored) -> tuple[Game, Excluded | None]:
    return Game.of(stored.result, tournament.submitted, stored.old), stored.excluded


def _stuck(name: str) -> str:
    return f"Tournament {name} can't go on"
