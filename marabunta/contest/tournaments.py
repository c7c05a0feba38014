"""Every tournament, and the organiser's orders to them."""

from collections.abc import Container
from functools import partial

from marabunta.contest import pace
from marabunta.contest.entries import Entries, check_count
from marabunta.contest.marks import Marks, exclusion
from marabunta.contest.progress import Progress
from marabunta.contest.running import DOCUMENT, Running, Services
from marabunta.contest.scheduler import Scheduler
from marabunta.contest.series import Game
from marabunta.contest.tournament import Tournament
from marabunta.contest.views import Views
from marabunta.lobby.lobby import Lobby
from marabunta.match.modes import Mode
from marabunta.protocol.api import Deleted, Excluded, Hold, MatchSummary, NewTournament, TournamentView
from marabunta.protocol.names import Spellings, nearest
from marabunta.protocol.snapshots import Result
from marabunta.protocol.values import HOUSE_PREFIX, Refusal
from marabunta.store.alerts import Alerts
from marabunta.store.documents import Documents
from marabunta.store.results import UNFOLLOWED, Results, Stored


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
        self._lobby, self._scheduler, self._results, self._documents = lobby, scheduler, results, documents
        self._marks = Marks(lobby.registry.clock, results, alerts)
        self._services = Services(lobby.registry.clock, lobby.modes, scheduler, documents, self._marks, alerts)
        self._all: dict[str, Running] = {}
        self.entries = Entries(lobby, lambda name: self._find(name).progress, no_show_seconds)
        scheduler.on_result = self._hear

    @property
    def revision(self) -> object:
        """Changes whenever a result's round may have."""
        return [(one.tournament.salt, one.tournament.orders, len(one.progress.games)) for one in self._all.values()]

    async def load(self) -> None:
        """Read the tournaments, and bring the ratings up to date, as after an upgrade or a stop in mid-ruling."""
        unfollowed = await self._documents.all(UNFOLLOWED, Result)
        for tournament in await self._documents.all(DOCUMENT, Tournament):
            found = await self._results.of_tournament(tournament.name, partial(_stored_game, tournament))
            progress = Progress(tournament, (game for game, _ in found))
            if rulings := [before for before in unfollowed if before.id in progress.games]:
                await self._follow_late(progress, rulings)
            self._all[tournament.name] = Running(progress, self._services)
            self._lobby.names.add(tournament.teams)
            for game, excluded in found:
                if game.id in progress.games and exclusion(progress, game.id) != excluded:
                    self._marks.note(progress, game.id)
        self._lobby.names.add(await self._results.names())
        self._marks.save_soon()
        await self._results.catch_up()

    def resume(self) -> None:
        for running in self._all.values():
            running.advance()
        self._scheduler.start()

    def stop(self) -> None:
        self._marks.stop()
        for running in self._all.values():
            running.stop()

    def names(self) -> list[str]:
        return list(self._all)

    def spelling(self, typed: str) -> str:
        return Spellings(self._all).find(typed) or typed

    def views(self, name: str) -> Views:
        return self._find(name).views

    def view(self, name: str) -> TournamentView:
        return self.views(name).view()

    def holding(self, match: Result | MatchSummary) -> Running | None:
        """The tournament that a result belongs to, unless that was deleted."""
        running = self._all.get(match.label or "")
        return running if running and match.id in running.progress.games else None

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
        self._lobby.names.add(tournament.teams)
        running = self._all[order.name] = Running(Progress(tournament), self._services)
        await running.obey()

    async def delete(self, name: str, keep_results: bool | None = None, preview: bool = False) -> Deleted:
        """A finished one is taken for a rehearsal: unless told otherwise, its results stop counting."""
        running = self._find(name)
        progress, name, state = running.progress, running.tournament.name, running.tournament.state
        if state == "running":
            raise Refusal("wrong_state", f"{name} is running; pause it first")
        discard = state == "finished" if keep_results is None else not keep_results
        counted = sum(not exclusion(progress, game) for game in progress.games)
        deleted = Deleted(counted * discard, len(running.running_games()), preview)
        if preview:
            return deleted
        if discard:
            await self._marks.discard(progress)
        if self._all.get(name) is running:
            del self._all[name]
            await running.delete()
        await self._results.catch_up()
        return deleted

    async def start(self, name: str) -> None:
        """Also goes on after a pause or a ruling."""
        running = self._find(name)
        tournament = running.tournament
        if tournament.state == "finished":
            raise Refusal("wrong_state", f"{name} is finished")
        running.mode()
        tournament.state, tournament.ruled, tournament.rematches = "running", False, []
        await running.obey()

    async def pause(self, name: str) -> None:
        """Games that have started play on. The others wait, and nobody forfeits."""
        running = self._find(name)
        tournament = running.tournament
        if tournament.state not in ("running", "paused"):
            raise Refusal("wrong_state", f"{name} is not running")
        tournament.state, tournament.ruled, tournament.rematches = "paused", False, []
        await running.obey()

    async def go(self, name: str) -> None:
        """End the wait for the next round, or for the games that a ruling called for."""
        running = self._find(name)
        if running.tournament.ruled:
            await self.start(name)
        else:
            pace.go(running.tournament)
            await running.obey()

    async def set_hold(self, name: str, hold: Hold) -> None:
        running = self._find(name)
        running.tournament.hold = hold
        await running.obey()

    async def set_break(self, name: str, seconds: float) -> None:
        running = self._find(name)
        running.tournament.break_seconds = seconds
        await running.obey()

    async def withdraw(self, name: str, typed: str) -> None:
        running = self._find(name)
        if not (team := Spellings(running.tournament.teams).find(typed)):
            hint = f"; did you mean {meant}?" if (meant := nearest(typed[:50], running.tournament.teams)) else ""
            raise Refusal("unknown_team", f"{name} has no team named {typed[:50]!r}{hint}")
        running.progress.withdraw(team)
        await running.obey()

    async def enter(self, name: str, typed: str) -> None:
        tournament = self._find(name).tournament
        team = typed if typed in tournament.teams else self.entries.team(typed, Spellings(tournament.teams))
        new = team not in tournament.teams
        versions = await self.entries.versions([team]) if tournament.submitted and new else {}
        running = self._find(name)
        check_count(len(running.tournament.teams) + new)
        trial = running.progress.copy()
        trial.enter(team)
        if any(running.progress.lost_in(trial, running.running_games())):
            raise Refusal("wrong_state", f"the place of {team} went to its rival, who has gone on to play in it")
        running.progress.enter(team)
        running.tournament.versions |= versions
        self._lobby.names.add([team])
        await running.obey()

    async def amend(self, result: Result) -> None:
        """Follow a ruling that is stored."""
        if running := self.holding(result):
            running.progress.amend(Game.of(result, running.tournament.submitted), rematch=result.ending == "void")
            self._documents.delete_with_next_change(UNFOLLOWED, result.id)
            await running.obey()
        else:
            await self._documents.delete(UNFOLLOWED, result.id)
        await self._marks.save()

    async def _follow_late(self, progress: Progress, before_rulings: list[Result]) -> None:
        """A crash came after these rulings were stored, and before their tournament was."""
        tournament, ruled = progress.tournament, [progress.games[before.id] for before in before_rulings]
        for before in before_rulings:
            progress.record(Game.of(before, tournament.submitted))
        for game in ruled:
            if game.id in progress.displaced:
                progress.record(game)
            else:
                progress.amend(game, rematch=game.ending == "void")
            self._documents.delete_with_next_change(UNFOLLOWED, game.id)
        await self._documents.put(DOCUMENT, tournament.name, tournament)

    def _hear(self, result: Result) -> None:
        if running := self._all.get(result.label or ""):
            running.hear(result)

    def _find(self, name: str) -> Running:
        if not (found := self._all.get(name) or self._all.get(self.spelling(name))):
            raise Refusal("unknown_tournament", f"there is no tournament named {name[:50]!r}")
        return found


def _stored_game(tournament: Tournament, stored: Stored) -> tuple[Game, Excluded | None]:
    return Game.of(stored.result, tournament.submitted, stored.old), stored.excluded
