"""A match: it walks the table in `states`, saves before it announces, and keeps its faults to itself."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from marabunta.match import scoring, states
from marabunta.match.audience import Audience, Embargo
from marabunta.match.herald import Herald
from marabunta.match.play import Play
from marabunta.match.realtime import RealTime
from marabunta.match.record import MatchRecord
from marabunta.match.seating import Seating
from marabunta.match.setup import new_world
from marabunta.match.states import Trigger
from marabunta.match.tactics import Tactics
from marabunta.match.timeline import Hold, Timeline
from marabunta.protocol import notices
from marabunta.protocol.signals import Lost
from marabunta.protocol.snapshots import Ending, MatchState, Result
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.rules.numbers import to_ms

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
    def __init__(self, record: MatchRecord, clock: IReactorTime, saver: Saver) -> None:
        self.record, self.id = record, record.id
        self.clock, self._saver = clock, saver
        self.on_news: Callable[[Match], None] = _ignore
        """Called between steps, after the seats or the state changed."""
        self.over = False
        """Its players are free: the result is stored or pending, or the room closed without one."""
        self.stored = False
        self._stepping = False
        self._unsaved: Embargo | None = None
        self.audience = Audience(record)
        self.timeline = Timeline(clock, record.schedule, self.wake, self.audience.send_batches)
        self.timeline.handlers["phase"] = self._phase_over
        self.herald = Herald(record, self.timeline, self.audience)
        self.seating = Seating(self)
        self.play: Play | None = None
        if record.world:
            self._set_up_play()

    @property
    def paused(self) -> bool:
        """By the organiser, which is `record.paused`, or after a restart."""
        return self.record.paused or "restart" in self.timeline.holds

    def run(self, action: Callable[..., Answer], *args: Any) -> Answer:
        """One step: fire what is due, act, then pass on the news. All play and seating goes through here."""
        if self._stepping:
            return action(*args)
        self._stepping = True
        try:
            self._catch_up()
            answer = action(*args)
            self.audience.send_batches()
            return answer
        except (Refusal, InvalidMessage):
            raise
        except Exception as error:
            log.failure("Match {id} failed, and ends here", id=self.id)
            self._fail()
            raise Refusal("failed", "the match met a fault in the server, and has ended") from error
        finally:
            self._stepping = False
            self.timeline.set_alarm()
            if self.audience.beaten_pilots:
                self._tell_the_beaten()
            if self._unsaved:
                self._save()
            if self.herald.news:
                self.herald.news = False
                self.on_news(self)

    def attempt(self, action: Callable[..., object], *args: Any) -> None:
        """A step that nobody waits for, so a refusal has nobody to go to."""
        try:  # noqa: SIM105 - contextlib.suppress costs as much as a quiet tick.
            self.run(action, *args)
        except Refusal:
            pass

    def wake(self) -> None:
        self.attempt(_ignore, self)

    def saved(self) -> MatchRecord:
        """The record, brought up to date, with the replay at the same point."""
        self.herald.frame()
        self.record.schedule = self.timeline.saved()
        return self.record

    def save_before_announcing(self) -> None:
        """From now on, match time and all news wait for a save, which is made at the end of this step."""
        self.timeline.hold("saving")
        self._unsaved = self._unsaved or self.audience.embargo()

    def news_told(self) -> Deferred[None]:
        """Fires once what has happened so far is saved and announced. Its callbacks must not touch the match."""
        told: Deferred[None] = Deferred()
        self.audience.deliver(told.callback, None)
        return told

    def start(self) -> None:
        self._fire(Trigger.START)
        self.record.started_at = self.clock.seconds()
        self.timeline.cancel_all()
        self.save_before_announcing()
        self._prepare_round()

    def end_round(self, ending: Ending) -> None:
        self.herald.frame()
        self._fire(Trigger.ROUND_OVER)
        if len(scoring.contenders(self.record)) < 2:
            ending = "surrender"
        outcome = scoring.close_round(self.record, ending, self.timeline.now)
        self.timeline.cancel_all(but="abandon")
        self.timeline.set("phase", to_ms(self.record.mode.intermission_seconds))
        self.save_before_announcing()
        self.herald.snapshot()
        self.audience.to_all(notices.RoundEnded(outcome.number, outcome.winner))

    def cut_short(self, ending: Ending) -> None:
        interrupted = self.record.state is MatchState.ROUND_ONGOING
        self._fire(Trigger.CUT_SHORT)
        if interrupted:
            scoring.close_round(self.record, ending, self.timeline.now)
        self._end(ending)

    def close(self) -> None:
        """Shut a room that never started. It has no result."""
        self._fire(Trigger.CUT_SHORT)
        self.timeline.stop()
        self.herald.no_result(notices.RoomClosed(self.id), "End of game")
        self.over = self.herald.news = True

    def set_paused(self, paused: bool) -> None:
        if self.record.state is MatchState.MATCH_ENDED or paused == self.record.paused:
            raise Refusal("wrong_state", f"the match {'is already paused' if self.record.paused else 'is not paused'}")
        self.record.paused = paused
        self.save_before_announcing()
        if paused:
            self.timeline.hold("organiser")
            self.herald.snapshot()
        else:
            self._go_on("organiser")

    def restore(self) -> None:
        """Take up a match from its checkpoint. It waits for those who were connected, for a while."""
        self.timeline.hold("restart")  # Before the step, which would fire what was due.
        self.attempt(self._restore)

    def _restore(self) -> None:
        record = self.record
        if record.result:
            self._end(record.result.ending)
            return
        if record.paused:
            self.timeline.hold("organiser")
        for seat in record.seats:
            if seat.status == "playing" and not seat.house:
                seat.awaited |= {number for number in seat.links if not number or self.seating.hp(seat, number)}
            seat.links = set()
            self.seating.time_offline_seat(seat)
        self.seating.watch_presence()
        self.timeline.give_up_after(record.mode.resume_seconds, lambda: self.attempt(self._stop_waiting))
        self.herald.snapshot()
        self.herald.world()
        self.resume_if_all_are_back()

    def resume_if_all_are_back(self) -> None:
        if "restart" in self.timeline.holds and not any(seat.awaited for seat in self.record.seats):
            self._stop_waiting()

    def _stop_waiting(self) -> None:
        if "restart" in self.timeline.holds and not self.record.result:
            for seat in self.record.seats:
                seat.awaited.clear()
            self.audience.to_all(notices.MatchResumed(self.id))
            self._go_on("restart")

    def _go_on(self, reason: Hold) -> None:
        self.timeline.release(reason)
        self.herald.snapshot()
        if self.play and self.record.state is MatchState.ROUND_ONGOING and not self.paused:
            self.play.announce(resumed=True)

    def _catch_up(self) -> None:
        try:
            self.timeline.advance()
        except Refusal as refusal:  # No client asked for what a timer does.
            raise RuntimeError("a deadline was refused") from refusal

    def _fire(self, trigger: Trigger) -> None:
        self.record.state = states.after(self.record.state, trigger)

    def _phase_over(self, _: object) -> None:
        record = self.record
        if record.state is MatchState.ROUND_STARTING:
            self._begin_round()
        elif record.state is MatchState.ROUND_ONGOING:
            self.end_round("time")
        elif scoring.limit_reached(record):
            self._fire(Trigger.LIMIT_REACHED)
            self._end("surrender" if len(scoring.contenders(record)) < 2 else record.rounds[-1].ending)
        else:
            self._fire(Trigger.NEXT_ROUND)
            self._prepare_round()

    def _prepare_round(self) -> None:
        record = self.record
        self.herald.frame()
        fleets = record.fleets()
        for seat in record.seats:
            seat.tally, seat.seqs = scoring.total_tally(seat, fleets[seat.name]), {}
        record.round_number += 1
        record.turns = None
        record.world, record.centres = new_world(record)
        for seat in record.seats:
            seat.wounds = {}
        self._set_up_play()
        self.seating.watch_presence()
        self.timeline.set("phase", to_ms(record.mode.countdown_seconds))
        self.herald.snapshot()
        self.herald.world()

    def _set_up_play(self) -> None:
        self.play = Tactics(self) if self.record.mode.turn_based else RealTime(self)
        self.herald.battle = self.play.battle
        self.audience.wire(self.play.battle)

    def _begin_round(self) -> None:
        record = self.record
        assert self.play
        self._fire(Trigger.COUNTDOWN_OVER)
        record.round_began, record.hull = self.timeline.now, []
        scoring.sample_hull(record, self.timeline.now)
        if record.mode.round_seconds:
            self.timeline.set("phase", to_ms(record.mode.round_seconds))
        self.play.begin()
        self.herald.snapshot()
        self.audience.to_all(notices.RoundStarted(record.round_number))
        self.play.announce(resumed=False)

    def _end(self, ending: Ending) -> None:
        record = self.record
        self.timeline.stop()
        record.result = record.result or scoring.final_result(record, ending, self.clock.seconds())
        self.save_before_announcing()
        self.herald.close_replay(record.result)

    def _fail(self) -> None:
        """End the match without touching its battle again, since that may be what is broken."""
        if self.record.state is not MatchState.MATCH_ENDED or not (self.record.result or self.over):
            self.record.state, self.herald.battle = MatchState.MATCH_ENDED, None
            self._end("failed")

    def _tell_the_beaten(self) -> None:
        """After a save, which the other teams need not wait for."""
        pilots, self.audience.beaten_pilots = self.audience.beaten_pilots, []
        saved = self.news_told() if self._unsaved else self._saver.checkpoint(self)
        for pilot in pilots:
            saved.addCallback(lambda _, sink: sink.notify(Lost(last=True)), pilot)

    def _save(self) -> None:
        embargo, self._unsaved = self._unsaved, None
        if result := self.record.result:
            saving = self._saver.finish(self, result, lambda: self.attempt(self._result_pending, embargo))
            saving.addCallback(lambda _: self.attempt(self._result_stored, embargo, result))
        else:
            self._saver.checkpoint(self).addCallback(lambda _: self.attempt(self._checkpointed, embargo))

    def _checkpointed(self, embargo: Embargo) -> None:
        self.audience.lift(embargo)
        if not self.audience.embargoed:
            self.timeline.release("saving")

    def _result_pending(self, embargo: Embargo) -> None:
        self.over = self.herald.news = True
        self.audience.lift(embargo)
        self.herald.no_result(notices.ResultPending(self.id), "End of game: result pending")

    def _result_stored(self, embargo: Embargo, result: Result) -> None:
        was_pending, self.over, self.stored, self.herald.news = self.over, True, True, True
        self.audience.lift(embargo)
        if not was_pending:  # Else its players may be in other matches by now, and a snapshot would mislead them.
            self.herald.snapshot()
        self.herald.result(result)


def _ignore(match: Match) -> None:
    pass
