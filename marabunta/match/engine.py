"""`Match`: all that the rest of the server may do to a match. Its parts are private, and none of them imports it.

Each change is one step: what is due fires first, so a late timer never changes an outcome; then the change is made;
then what must be saved is, and the news goes out. A fault in a step ends that match and no other.
"""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger

from marabunta.interfaces import INotificationSink
from marabunta.match.lifecycle import Lifecycle
from marabunta.match.modes import Mode
from marabunta.match.notifications import Embargo, Notifications
from marabunta.match.play import AnswerHook, NewBattle, Parts
from marabunta.match.record import Links, MatchRecord, Seat
from marabunta.match.seating import Seating
from marabunta.match.states import check_accepted
from marabunta.match.timeline import Timeline
from marabunta.protocol.commands import Command
from marabunta.protocol.lockstep import TickDone
from marabunta.protocol.requests import PlayRequest, VesselCommand
from marabunta.protocol.signals import Declined, Lost
from marabunta.protocol.snapshots import Ending, MatchState, MatchView, Result, RoomView
from marabunta.protocol.values import InvalidMessage, Refusal, Stats
from marabunta.rules.battle import new_battle
from marabunta.rules.commands import prepare
from marabunta.rules.numbers import to_ms

HOST_TIMERS = ("start", "sparring", "forfeit", "creator")
"""A waiting match keeps these for its host, so that they are saved and paused with it. `start` shows as a countdown."""
SLOW_SAVE_SECONDS = 0.25
ONGOING = MatchState.ROUND_ONGOING  # Looking a member up on its enum would cost each command a call.
log = Logger()
Answer = TypeVar("Answer")


class Saver(Protocol):
    def checkpoint(self, match: "Match") -> Deferred[None]:
        """Save the match as it stands. Fires either way: a disk that refuses is reported, and play goes on."""

    def finish(self, match: "Match", result: Result, delayed: Callable[[], object]) -> Deferred[None]:
        """Fires once the result is stored. If the first try fails, `delayed` is called and the tries go on."""


class Unsaved:
    """The saver of a match that nobody needs afterwards."""

    def checkpoint(self, match: "Match") -> Deferred[None]:
        return succeed(None)

    def finish(self, match: "Match", result: Result, delayed: Callable[[], object]) -> Deferred[None]:
        return succeed(None)


class Match:
    def __init__(self, record: MatchRecord, clock: IReactorTime, saver: Saver, battle: NewBattle = new_battle) -> None:
        self.record, self.id, self.clock = record, record.id, clock
        """Anyone may read the record. Only the match changes it."""
        self.on_change: Callable[[Match], None] = _ignore
        """Called between steps, after the seats or the state changed, or a host's timer rang."""
        self.on_answer: AnswerHook = _ignore
        self.over = False
        """Its players are free: the result is stored or pending, or the room closed without one."""
        self.stored = False
        self._saver, self._stepping = saver, False
        self._rang: set[str] = set()
        self._next_slice: IDelayedCall | None = None
        self._timeline = timeline = Timeline(clock, record.schedule, self.wake, lambda: self._news.vessel_events())
        timeline.handlers.update({name: lambda _, name=name: self._ring(name) for name in HOST_TIMERS})  # type: ignore[misc]
        timeline.on_slip = self.excuse
        self._news: Notifications = Notifications(record, timeline)
        parts = Parts(record, timeline, self._news, clock, battle, lambda *told: self.on_answer(*told))
        self._lifecycle = Lifecycle(parts)
        self._seating = Seating(parts, self._lifecycle)

    # Questions.

    @property
    def paused(self) -> bool:
        """By the organiser, which is `record.paused`, or after a restart."""
        return self._lifecycle.paused

    @property
    def saving(self) -> bool:
        """Whether news is being held back for a save."""
        return bool(self._news.embargoes)

    @property
    def room(self) -> RoomView:
        """As last announced, which may be a save behind the record."""
        return self._news.room

    @property
    def spectators(self) -> int:
        return len(self._news.spectators)

    def view(self) -> MatchView:
        return self._news.view()

    def links(self, seat: Seat) -> Links:
        return {number: self._news.links[seat.name, number] for number in seat.links}

    def hp(self, seat: Seat, number: int) -> int:
        return self._seating.hp(seat, number)

    def status(self, seat: Seat, number: int) -> tuple[int, float, bool]:
        """A vessel's hit points and energy, and whether it is frozen."""
        if not (play := self._lifecycle.play):
            return self.hp(seat, number), self.record.mode.rules.start_energy, False
        vessel = play.fleets[seat.name][number - 1]
        return vessel.hp, vessel.shown_energy, vessel.frozen

    def is_spent(self, seat: Seat) -> bool:
        """Whether the match will end the same with or without this seat's player."""
        return self._seating.is_spent(seat)

    def check_room_for(self, fleet: list[Stats], instead_of: Seat | None = None) -> None:
        self._seating.check_room_for(fleet, instead_of)

    def check_ready(self) -> None:
        self._seating.check_ready()

    def news_told(self) -> Deferred[None]:
        """Fires once what has happened so far is saved and announced. Its callbacks must not touch the match."""
        told: Deferred[None] = Deferred()
        self._news.deliver(told.callback, None)
        return told

    # Seats.

    def join(self, seat: Seat, links: Links) -> None:
        self.together(self._seating.join, seat, links)

    def unseat(self, seat: Seat) -> Links:
        """Free a seat before the start, and give its connections, still open, for another match to take."""
        return self.together(self._seating.unseat, seat)

    def leave(self, seat: Seat) -> None:
        """Before the start the seat is freed, and its vessels' pilots are sent away. After it, the seat stays."""
        self.together(self._seating.leave, seat)

    def surrender(self, seat: Seat) -> None:
        """The fleet is removed, and its player hears on. A seat that is spent is only left, and keeps its place."""
        self.together(self._seating.surrender, seat)

    def connect(self, seat: Seat, sink: INotificationSink) -> None:
        """A player takes their seat back. An older connection is told that it is replaced."""
        if self.over:
            raise Refusal("unknown_match", "the seat is gone")
        self.together(self._seating.connect, seat, sink)

    def board(self, seat: Seat, number: int, pilot: INotificationSink) -> None:
        """A pilot takes one vessel."""
        self.together(self._seating.board, seat, number, pilot)

    def disconnect(self, seat: Seat, sink: INotificationSink) -> None:
        """If another connection has taken over meanwhile, this changes nothing."""
        self._attempt(self.together, self._seating.disconnect, seat, sink)

    def note_reach(self, seat: Seat, answers: bool) -> None:
        """Whether the network of a seat's connection answers."""
        if seat.unreachable == answers:
            self._attempt(self.together, self._seating.note_reach, seat, answers)

    def set_fleet(self, seat: Seat, fleet: list[Stats]) -> None:
        self.together(self._seating.set_fleet, seat, fleet)

    def assign(self, player: str, team: str) -> None:
        self.together(self._seating.assign, player, team)

    def even_teams(self) -> None:
        self.together(self._seating.even_teams)

    # Play.

    def request(self, seat: Seat, request: PlayRequest | TickDone) -> None:
        """From a player who flies a whole fleet."""
        self._step(self._request, seat, request)

    def command(self, seat: Seat, number: int, command: Command) -> None:
        """From a vessel's own pilot. Before the battle it earns a penalty; during a pause or after the end, nothing."""
        self._step(self._command, seat, number, command)

    def after_commands(self, seat: Seat, number: int, action: Callable[[], None]) -> None:
        """So that a reply follows what the pilot's earlier commands bring. The action may only read the match."""
        if play := self._lifecycle.play:
            self._step(play.after_commands, play.fleets[seat.name][number - 1], action)
        else:
            action()

    def excuse(self, seconds: float) -> None:
        """The server was held up, so for a while a command that would earn a penalty is refused at no cost."""
        if self._lifecycle.play:
            self._lifecycle.play.excuse(seconds)

    # Watching.

    def spectate(self, sink: INotificationSink) -> None:
        self.together(self._news.admit_spectator, sink)

    def stop_spectating(self, sink: INotificationSink) -> None:
        self._news.spectators.pop(sink, None)

    def record_to(self, sink: INotificationSink) -> None:
        """It hears what spectators do, without waiting for saves."""
        self._news.recorder = sink

    def report_lateness_to(self, listener: Callable[[float], None]) -> None:
        """In seconds, for each tick."""
        self._timeline.on_lateness = listener

    # The host and the organiser.

    def keep_timer(self, name: str, seconds: float, wanted: bool = True) -> None:
        """Have one of `HOST_TIMERS` run for as long as it is wanted."""
        self.together(self._keep_timer, name, seconds, wanted)

    def timer_left(self, name: str) -> float | None:
        return None if (ms := self._timeline.left(name)) is None else ms / 1000

    def take_rung_timers(self) -> set[str]:
        rang, self._rang = self._rang, set()
        return rang

    def rearrange(self, *, mode: Mode | None = None, capacity: int | None = None, creator: str | None = None) -> None:
        """Before the start."""
        record = self.record
        record.mode, record.capacity = mode or record.mode, capacity or record.capacity
        record.creator = creator or record.creator
        self.together(self._news.snapshot)

    def start(self) -> None:
        self.together(self._lifecycle.start)

    def set_paused(self, paused: bool) -> None:
        self.together(self._lifecycle.set_paused, paused)

    def cut_short(self, ending: Ending) -> None:
        self.together(self._lifecycle.cut_short, ending)

    def close(self) -> None:
        """Shut a room that never started. It has no result."""
        self.together(self._close)

    def together(self, action: Callable[..., Answer], *args: Any) -> Answer:
        """Make all the changes of `action` in one step, with nothing between them and one `on_change` after."""
        answer: Answer = self._step(self._once_settled, action, *args)
        return answer

    # The saver.

    def wake(self) -> None:
        """Bring the match up to the present."""
        self._attempt(self._step, _ignore)

    def saved(self) -> MatchRecord:
        """The record, whole and up to date, with the replay at the same point."""
        if (play := self._lifecycle.play) and play.unfinished:
            self._attempt(self.together, _ignore)
        self._news.frame()
        self.record.schedule = self._timeline.saved()
        return self.record

    def restore(self) -> None:
        """Take up a match from its checkpoint. It waits for those who were connected, for a while."""
        self._timeline.hold("restart")  # Before the step, which would fire what was due.
        self._attempt(self._step, self._restore)

    def suspend(self) -> None:
        """For a shutdown: time stops for good, and the match can still be saved."""
        self._timeline.stop()
        if self._next_slice:
            self._next_slice.cancel()
            self._next_slice = None

    def _step(self, action: Callable[..., Answer], *args: Any) -> Answer:
        if self._stepping:
            return action(*args)
        self._stepping, news = True, self._news
        try:
            self._catch_up()
            answer = action(*args)
            if self._timeline.waiting:  # What it waited for may have come, or gone.
                self._catch_up()
            news.vessel_events()
            return answer
        except (Refusal, InvalidMessage):
            raise
        except Exception as error:
            log.failure("Match {id} failed, and ends here", id=self.id)
            if self.record.state is not MatchState.MATCH_ENDED or not (self.record.result or self.over):
                self._lifecycle.fail()
            raise Refusal("failed", "the match met a fault in the server, and has ended") from error
        finally:
            self._stepping = False
            self._timeline.set_alarm()
            if self._timeline.holds:
                self._plan_next_slice()
            if news.beaten_pilots:
                self._tell_the_beaten()
            if news.unsaved:
                self._save()
            if news.changed:
                news.changed = False
                self.on_change(self)

    def _attempt(self, action: Callable[..., object], *args: Any) -> None:
        """For what nobody waits for, so a refusal has nobody to go to."""
        try:  # noqa: SIM105 - contextlib.suppress costs as much as a quiet tick.
            action(*args)
        except Refusal:
            pass

    def _once_settled(self, action: Callable[..., Answer], *args: Any) -> Answer:
        while (play := self._lifecycle.play) and play.unfinished:  # Only commands can wait for the end of a chain.
            play.go_on()
        return action(*args)

    def _catch_up(self) -> None:
        try:
            self._timeline.advance()
        except Refusal as refusal:  # No client asked for what a timer does.
            raise RuntimeError("a deadline was refused") from refusal

    def _request(self, seat: Seat, request: Any) -> None:
        record, play = self.record, self._lifecycle.play
        if type(request) is TickDone:  # An answer may cross the news of a pause or of the round's end.
            if play and record.state is ONGOING:
                play.request(seat, request)
            return
        if type(request) is VesselCommand:
            prepare(request.command, len(record.mode.size), record.mode.rules, "$.command")
        check_accepted(record.state, type(request))
        if self._lifecycle.paused:
            raise Refusal("paused", "the match is paused")
        assert play
        if type(request) is VesselCommand:
            play.command(play.vessel(seat.name, request.vessel), request.command, request.ref, request.careful)
        else:
            play.request(seat, request)

    def _command(self, seat: Seat, number: int, command: Command) -> None:
        record, play = self.record, self._lifecycle.play
        prepare(command, len(record.mode.size), record.mode.rules)
        if not play:
            self._seating.penalise_waiting(seat, number)
        elif (vessel := play.fleets[seat.name][number - 1]).hp and not self._lifecycle.paused:
            if record.state is ONGOING:
                try:
                    play.command(vessel, command, None, "saving" in self._timeline.holds)
                except Refusal as refusal:
                    play.battle.pilots[vessel.id].notify(Declined(command, refusal.code, refusal.message))
            elif record.state is MatchState.ROUND_STARTING:
                play.battle.penalise(vessel)

    def _ring(self, timer: str) -> None:
        """It only asks for `on_change`, so a match never starts in a step that is about to seat someone."""
        self._rang.add(timer)
        self._news.changed = True

    def _keep_timer(self, name: str, seconds: float, wanted: bool) -> None:
        if wanted != (self._timeline.left(name) is not None):
            self._timeline.ensure(name, to_ms(seconds), wanted)
            if name == "start":
                self._news.snapshot()

    def _close(self) -> None:
        self._lifecycle.close()
        self.over = self._news.changed = True

    def _restore(self) -> None:
        record, rounds = self.record, self._lifecycle
        if record.result:
            rounds.end(record.result.ending)
            return
        if record.paused:
            self._timeline.hold("organiser")
        self._seating.await_all()
        if rounds.play:
            rounds.play.watch_presence()
        give_up = rounds.resume_after_restart
        self._timeline.give_up_after(record.mode.resume_seconds, lambda: self._attempt(self._step, give_up))
        self._news.snapshot()
        self._news.world()
        rounds.resume_if_all_are_back()

    def _plan_next_slice(self) -> None:
        def do_slice() -> None:
            self._next_slice = None
            if play and play.unfinished:
                self._attempt(self._step, play.go_on)

        play = self._lifecycle.play
        if play and play.unfinished and not self._next_slice and "stopped" not in self._timeline.holds:
            self._next_slice = self.clock.callLater(0, do_slice)

    def _tell_the_beaten(self) -> None:
        """After a save, which the other teams need not wait for."""
        if (play := self._lifecycle.play) and play.unfinished:
            return
        pilots, self._news.beaten_pilots = self._news.beaten_pilots, []
        saved = self.news_told() if self._news.unsaved else self._saver.checkpoint(self)
        for pilot in pilots:
            saved.addCallback(lambda _, sink: sink.notify(Lost(last=True)), pilot)

    def _save(self) -> None:
        def step(action: Callable[..., None], *args: object) -> None:
            self._attempt(self._step, action, embargo, *args)

        embargo, self._news.unsaved = self._news.unsaved, None
        if result := self.record.result:
            saving = self._saver.finish(self, result, lambda: step(self._result_pending))
            saving.addCallback(lambda _: step(self._result_stored, result))
        else:
            began = self.clock.seconds()
            self._saver.checkpoint(self).addCallback(lambda _: step(self._checkpointed, began))

    def _checkpointed(self, embargo: Embargo, began: float) -> None:
        if (took := self.clock.seconds() - began) > SLOW_SAVE_SECONDS and self.record.state is ONGOING:
            self.excuse(took)
        self._news.lift(embargo)
        if not self.saving:
            self._timeline.release("saving")

    def _result_pending(self, embargo: Embargo) -> None:
        self.over = self._news.changed = True
        self._news.lift(embargo)
        self._news.no_result(pending=True)

    def _result_stored(self, embargo: Embargo, result: Result) -> None:
        was_pending, self.over, self.stored, self._news.changed = self.over, True, True, True
        self._news.lift(embargo)
        if not was_pending:  # Else its players may be in other matches by now, and a snapshot would mislead them.
            self._news.snapshot()
        self._news.result(result)


def _ignore(*_: object) -> None:
    pass
