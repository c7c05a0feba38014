"""Takes a match along the table in `states`: its start, its rounds, its pauses and its end."""

from marabunta.match import results, states
from marabunta.match.play import Parts, Play
from marabunta.match.realtime import RealTime
from marabunta.match.setup import new_world
from marabunta.match.states import Trigger
from marabunta.match.tactics import Tactics
from marabunta.match.timeline import Hold
from marabunta.protocol import notices
from marabunta.protocol.snapshots import Ending, MatchState
from marabunta.protocol.values import Refusal
from marabunta.rules.numbers import to_ms
from marabunta.wall_time import wall_time

LOST_BY_A_CRASH_SECONDS = 5


class Lifecycle:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._record, self._timeline, self._notifications = parts[:3]
        self._timeline.handlers.update(phase=self._phase_over, abandon=lambda _: self._abandon())
        self.play: Play | None = None
        if self._record.world:
            self._set_up_play()

    @property
    def paused(self) -> bool:
        """By the organiser, which is `record.paused`, or after a restart."""
        return self._record.paused or "restart" in self._timeline.holds

    def start(self) -> None:
        record = self._record
        self._fire(Trigger.START)
        record.started_at = wall_time(self._parts.clock)
        record.seed = record.seed if record.mode.seed is None else record.mode.seed
        if record.label:  # The tournament chooses the sides, and not who came first.
            record.seats.sort(key=lambda seat: record.reserved.index(seat.name) if seat.name in record.reserved else 0)
        self._timeline.cancel_all()
        self._notifications.wait_for_a_save()
        self._prepare_round()

    def cut_short(self, ending: Ending) -> None:
        interrupted = self._record.state is MatchState.ROUND_ONGOING
        self._fire(Trigger.CUT_SHORT)
        if interrupted and self.play:
            self.play.end()
            results.close_round(self._record, ending, self._timeline.now, cut_short=True)
        self.end(ending)

    def close(self) -> None:
        self._fire(Trigger.CUT_SHORT)
        self._timeline.stop()
        self._notifications.no_result(pending=False)

    def end(self, ending: Ending) -> None:
        record = self._record
        self._timeline.stop()
        record.result = record.result or results.final_result(record, ending, wall_time(self._parts.clock))
        self._notifications.wait_for_a_save()
        self._notifications.close_replay(record.result)

    def fail(self) -> None:
        """End the match without touching its battle again, since that may be what is broken."""
        self._record.state, self._notifications.battle = MatchState.MATCH_ENDED, None
        if self.play:
            self.play.unfinished = None
        self.end("failed")

    def set_paused(self, paused: bool) -> None:
        record = self._record
        if record.state is MatchState.MATCH_ENDED or paused == record.paused:
            raise Refusal("wrong_state", f"the match {'is already paused' if record.paused else 'is not paused'}")
        record.paused = paused
        self._notifications.wait_for_a_save()
        if paused:
            self._timeline.hold("organiser")
            self._notifications.snapshot()
        else:
            self._go_on("organiser")

    def resume_if_all_are_back(self) -> None:
        if "restart" in self._timeline.holds and not any(seat.awaited for seat in self._record.seats):
            self.resume_after_restart()

    def resume_after_restart(self) -> None:
        if "restart" in self._timeline.holds and not self._record.result:
            for seat in self._record.seats:
                seat.awaited.clear()
            if self.play:
                self.play.excuse(LOST_BY_A_CRASH_SECONDS)
            self._notifications.to_all(notices.MatchResumed(self._record.id))
            self._go_on("restart")

    def _go_on(self, reason: Hold) -> None:
        self._timeline.release(reason)
        self._notifications.snapshot()
        if self.play and self._record.state is MatchState.ROUND_ONGOING and not self.paused:
            self.play.announce(resumed=True)

    def _fire(self, trigger: Trigger) -> None:
        self._record.state = states.after(self._record.state, trigger)

    def _abandon(self) -> None:
        if not results.decided(self._record):
            self.cut_short("abandoned")

    def _phase_over(self, _: object) -> None:
        record = self._record
        if record.state is MatchState.ROUND_STARTING:
            self._begin_round()
        elif record.state is MatchState.ROUND_ONGOING:
            self._end_round("time")
        elif results.limit_reached(record):
            self._fire(Trigger.LIMIT_REACHED)
            self.end("surrender" if len(results.contenders(record)) < 2 else record.rounds[-1].ending)
        else:
            self._fire(Trigger.NEXT_ROUND)
            self._prepare_round()

    def _prepare_round(self) -> None:
        record = self._record
        self._notifications.frame()
        fleets = record.fleets()
        for seat in record.seats:
            seat.tally, seat.seqs = results.total_tally(seat, fleets[seat.name]), {}
        record.round_number += 1
        record.turns, record.points = None, {}
        record.world, record.centres = new_world(record)
        for seat in record.seats:
            seat.wounds = {}
        self._set_up_play().watch_presence()
        self._timeline.set("phase", to_ms(record.mode.countdown_seconds))
        self._notifications.snapshot()
        self._notifications.world()

    def _set_up_play(self) -> Play:
        self.play = (Tactics if self._record.mode.turn_based else RealTime)(self._parts, self._end_round)
        return self.play

    def _begin_round(self) -> None:
        record, timeline = self._record, self._timeline
        assert self.play
        self._fire(Trigger.COUNTDOWN_OVER)
        record.round_began, record.hull = timeline.now, []
        results.sample_hull(record, timeline.now)
        if record.mode.round_seconds:
            timeline.set("phase", to_ms(record.mode.round_seconds))
        self.play.begin()
        self._notifications.snapshot()
        self._notifications.to_all(notices.RoundStarted(record.round_number))
        self.play.announce(resumed=False)

    def _end_round(self, ending: Ending) -> None:
        record = self._record
        assert self.play
        if len(results.contenders(record)) < 2:
            ending = "surrender"
        elif ending == "abandoned" or (ending != "elimination" and not any(one.within_reach for one in record.seats)):
            for seat in record.seats:  # Nobody could play, so a socket that is still open wins nothing.
                seat.unreachable = True
            self.cut_short("abandoned")
            return
        self._notifications.frame()
        self._fire(Trigger.ROUND_OVER)
        self.play.end()
        outcome = results.close_round(record, ending, self._timeline.now)
        self._timeline.cancel_all(but="abandon")
        self._timeline.set("phase", to_ms(record.mode.intermission_seconds))
        self._notifications.wait_for_a_save()
        self._notifications.snapshot()
        self._notifications.to_all(notices.RoundEnded(outcome.number, outcome.winner))
