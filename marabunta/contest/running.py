"""Keeps the store, the views and the scheduler in step with one tournament."""

from typing import NamedTuple

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IDelayedCall, IReactorTime

from marabunta.contest import pace
from marabunta.contest.marks import Marks, exclusion
from marabunta.contest.plans import keeps_being_deserted, keeps_failing, plan_of
from marabunta.contest.progress import Progress
from marabunta.contest.scheduler import Scheduler, game_mode
from marabunta.contest.series import Game
from marabunta.contest.views import Views
from marabunta.match.modes import Mode, mode_named
from marabunta.protocol.snapshots import Result
from marabunta.protocol.values import Refusal
from marabunta.store import counting
from marabunta.store.alerts import Alerts
from marabunta.store.documents import Documents
from marabunta.wall_time import wall_time

DOCUMENT = "tournament"


class Services(NamedTuple):
    """What all tournaments share."""

    clock: IReactorTime
    modes: dict[str, Mode]
    scheduler: Scheduler
    documents: Documents
    marks: Marks
    alerts: Alerts


class Running:
    def __init__(self, progress: Progress, services: Services) -> None:
        self.progress, self.tournament = progress, progress.tournament
        self._clock, self._modes, self._scheduler, self._documents, self._marks, self._alerts = services
        self.views = Views(progress, self._scheduler.game_state)
        self._stored, self._marked_displaced = self.tournament.copy(), progress.displaced.copy()
        self._alert = f"Tournament {self.tournament.name} can't go on"
        self._timer: IDelayedCall | None = None

    def mode(self) -> Mode:
        """Refused if the settings no longer have one that suits."""
        return game_mode(mode_named(self._modes, self.tournament.mode))

    def running_games(self) -> set[str]:
        return {game for game in self.progress.next_games() if self._scheduler.game_state(game) == "running"}

    def hear(self, result: Result) -> None:
        if result.id not in self.progress.games:
            self.progress.record(Game.of(result, self.tournament.submitted))
            if exclusion(self.progress, result.id) != counting.excluded(result):
                self._marks.note(self.progress, result.id)
            self.advance()

    def obey(self) -> Deferred[None]:
        """After the organiser has changed the tournament."""
        self.tournament.orders += 1
        self.tournament.ordered_at = wall_time(self._clock)
        return self.advance()

    def advance(self) -> Deferred[None]:
        """Doing it twice changes nothing. Fires after the first try at storing what did change."""
        started = self.tournament.state != "created"
        if started:
            self._move_on()
        storing = self._store()
        self.views.changed()
        if started:
            self._hand_over()
        return storing

    def stop(self) -> None:
        if self._timer and self._timer.active():
            self._timer.cancel()

    def delete(self) -> Deferred[None]:
        self.stop()
        self._alerts.clear(self._alert)
        self._scheduler.drop(self.tournament.name)
        return self._documents.delete(DOCUMENT, self.tournament.name)

    def _move_on(self) -> None:
        self.stop()
        over = self.tournament.state == "finished"
        more = self.progress.advance()
        if not over:
            self._note_attendance()
        break_left = pace.open_round(self.progress, wall_time(self._clock))
        if more:  # One round a turn of the reactor, however many have no game to play.
            self._timer = self._clock.callLater(0, self.advance)
        elif break_left:
            self._timer = self._clock.callLater(break_left, self.advance)

    def _note_attendance(self) -> None:
        """A team that has had nobody to play has no result to show that it came."""
        tournament, table = self.tournament, self.progress.table
        for team in tournament.teams:
            line = table.lines[team]
            unproven = (line.byes or line.given) and not line.missed and not table.has_come(team)
            if unproven and (tournament.submitted or self._scheduler.has_come(tournament.name, team)):
                tournament.attended.append(team)

    def _store(self) -> Deferred[None]:
        storing = succeed(None)
        if self._stored != self.tournament:
            self._stored = self.tournament.copy()
            storing = self._documents.put(DOCUMENT, self.tournament.name, self.tournament)
        for game in self._marked_displaced ^ self.progress.displaced:
            self._marks.note(self.progress, game)
        self._marked_displaced = self.progress.displaced.copy()
        self._marks.save_soon()
        return storing

    def _hand_over(self) -> None:
        try:
            mode = self.mode()
        except Refusal as refusal:
            self._scheduler.drop(self.tournament.name)
            if self.tournament.state != "finished":
                self._alerts.sound(self._alert, refusal.message)
            return
        unplayed = [series for _, series in self.progress.unplayed()]
        if broken := list(filter(keeps_failing, unplayed)):
            self._alerts.sound(self._alert, f"game {broken[0].games[-1].id} keeps failing; correct its result")
        elif deserted := list(filter(keeps_being_deserted, unplayed)):
            teams, game = " and ".join(deserted[0].teams), deserted[0].games[-1].id
            remedy = f"have their bots mended, withdraw a team, or decide it with `matches correct {game}`"
            self._alerts.sound(self._alert, f"{teams} keep dropping out of their game or going silent; {remedy}")
        else:
            self._alerts.clear(self._alert)
        self._scheduler.follow(self.tournament.name, plan_of(self.progress, mode))
