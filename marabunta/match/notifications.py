"""Who hears a match, and what they are told. News waits here until what it tells of is saved."""

from collections import deque
from collections.abc import Callable
from typing import Any

from marabunta.interfaces import NOBODY, INotificationSink
from marabunta.match import results, views
from marabunta.match.record import WHOLE_FLEET, MatchRecord, Seat
from marabunta.match.reports import Reports
from marabunta.match.timeline import Timeline
from marabunta.protocol import feed, notices, signals
from marabunta.protocol.snapshots import MatchView, Pause, Result, RoomView
from marabunta.rules.interfaces import IRules
from marabunta.world.things import Vessel


class Embargo:
    """What must wait for one save."""

    def __init__(self) -> None:
        self.deliveries: list[tuple[Callable[[Any], object], object]] = []
        self.lifted = False


class Notifications:
    def __init__(self, record: MatchRecord, timeline: Timeline) -> None:
        self._record, self._timeline = record, timeline
        self.links: dict[tuple[str, int], INotificationSink] = {}
        """By player and vessel number for a vessel's own pilot, by player and `WHOLE_FLEET` for any other."""
        self.spectators: dict[INotificationSink, None] = {}
        self.recorder: INotificationSink = NOBODY
        self.battle: IRules | None = None
        self.reports: Reports | None = None
        self.beaten_pilots: list[INotificationSink] = []
        """Those whose team has just fallen. For them that is the result, so it waits for a save."""
        self.room = views.room_view(record, self.timers())
        """The match as last announced, which may be a save behind the record."""
        self.changed = False
        """Whether the match's host has something to look at when this step ends."""
        self.unsaved: Embargo | None = None
        self.embargoes: deque[Embargo] = deque()
        self._piloted: dict[tuple[str, int], Vessel] = {}
        self._told_to_start: dict[tuple[str, int], tuple[INotificationSink, int]] = {}

    # Who hears.

    def follow(self, battle: IRules) -> Reports:
        """Give each vessel of a new battle its sink."""
        assert self._record.world
        self.battle, self.reports, self._piloted = battle, Reports(self._record), {}
        for vessel in self._record.world.vessels:
            if batch := self.reports.batches.get(vessel.id):
                battle.pilots[vessel.id] = batch
            else:
                self._piloted[vessel.player, vessel.number] = vessel
                battle.pilots[vessel.id] = self.links.get((vessel.player, vessel.number), NOBODY)
        return self.reports

    def link(self, name: str, number: int, sink: INotificationSink | None) -> None:
        """Give a vessel, or a whole fleet, to a connection or to none."""
        if sink:
            self.links[name, number] = sink
        else:
            self.links.pop((name, number), None)
        if self.battle and (vessel := self._piloted.get((name, number))):
            self.battle.pilots[vessel.id] = sink or NOBODY

    def admit_spectator(self, sink: INotificationSink) -> None:
        self.frame()  # The newcomer's world already holds these changes.
        self.spectators[sink] = None
        self.deliver(sink.notify, notices.SpectateStateChanged(self.view()))
        if message := self._world():
            self.deliver(sink.notify, message)

    def to_player(self, seat: Seat, message: object) -> None:
        if sink := self.links.get((seat.name, WHOLE_FLEET)):
            self.deliver(sink.notify, message)

    def to_spectators(self, message: object) -> None:
        self.recorder.notify(message)  # At once, because the replay is part of what gets saved.
        for sink in self.spectators:
            self.deliver(sink.notify, message)

    def to_all(self, message: object) -> None:
        """To players and spectators, and once to someone who is both."""
        self.recorder.notify(message)
        players = {sink: None for (_, number), sink in self.links.items() if number == WHOLE_FLEET}
        for sink in players | self.spectators:
            self.deliver(sink.notify, message)

    # When they hear it.

    def deliver(self, to: Callable[[Any], object], message: object) -> None:
        """Now, or in its turn after the saves that are under way."""
        if self.embargoes:
            self.embargoes[-1].deliveries.append((to, message))
        else:
            to(message)

    def wait_for_a_save(self) -> None:
        """From now on, match time and all news wait for a save, which is made at the end of this step."""
        self._timeline.hold("saving")
        if not self.unsaved:
            self.unsaved = Embargo()
            self.embargoes.append(self.unsaved)

    def lift(self, embargo: Embargo) -> None:
        embargo.lifted = True
        while self.embargoes and self.embargoes[0].lifted:
            for to, message in self.embargoes.popleft().deliveries:
                to(message)

    # What they hear.

    def timers(self) -> views.Timers:
        timeline, holds = self._timeline, self._timeline.holds
        paused: Pause | None = "organiser" if "organiser" in holds else "restart" if "restart" in holds else None
        left = timeline.left("start" if self._record.waiting else "phase")
        return views.Timers(timeline.now, left, timeline.left("idle"), timeline.left("takeover"), paused)

    def view(self) -> MatchView:
        return views.match_view(self._record, self.timers())

    def snapshot(self) -> None:
        self.frame()
        record, view = self._record, self.view()
        for seat in record.seats:
            if (seat.name, WHOLE_FLEET) in self.links:
                self.to_player(seat, notices.StateChanged(view, views.own_view(record, seat)))
        self.to_spectators(notices.SpectateStateChanged(view))
        self.relist()

    def relist(self) -> None:
        self.deliver(self._list_as, views.room_view(self._record, self.timers()))
        self.changed = True

    def world(self) -> None:
        if message := self._world():
            self.to_spectators(message)

    def vessel_events(self) -> None:
        if not (battle := self.battle) or not (reports := self.reports):
            return
        while battle.beaten:
            vessel = battle.beaten.pop(0)
            if vessel.id in reports.batches:
                battle.pilots[vessel.id].notify(signals.Lost(last=True))
            elif battle.pilots[vessel.id] is not NOBODY:
                self.beaten_pilots.append(battle.pilots[vessel.id])
        if reports.due:
            for seat, message in reports.take_events():
                self.to_player(seat, message)

    def frame(self, even_if_empty: bool = False, tick: int | None = None) -> None:
        """Pass on what happened in the battle since the last frame."""
        if not (battle := self.battle):
            return
        if self._record.mode.teams:
            self._tell_allies(battle.changes)
        self.vessel_events()
        if battle.changes or (even_if_empty and self.spectators):
            changes, battle.changes = battle.changes, []
            self.to_spectators(notices.SpectateFrame(self._timeline.now, changes, tick))
        if battle.hulls_changed:
            battle.hulls_changed = False
            results.sample_hull(self._record, self._timeline.now)
            self.to_all(notices.TallyChanged(views.player_views(self._record)))

    def objective(self) -> None:
        beacons = self._record.world.beacons if self._record.world else []
        holders, contested = [beacon.holder for beacon in beacons], [beacon.contested for beacon in beacons]
        self.to_all(notices.ObjectiveChanged(dict(self._record.points), holders, contested))

    def battle_is_on(self) -> None:
        """Once to each pilot: a bot that starts its loop on this must not start another after a pause."""
        for link, sink in self._pilots():
            if self._told_to_start.get(link) != (sink, self._record.round_number):
                self._told_to_start[link] = sink, self._record.round_number
                self.deliver(sink.notify, signals.BattleOn())

    def close_replay(self, result: Result) -> None:
        """The replay is stored with the result, so it learns the end before anyone else."""
        self.frame()
        recorder, self.recorder = self.recorder, NOBODY
        recorder.notify(notices.SpectateStateChanged(self.view()))
        recorder.notify(notices.MatchEnded(result))

    def result(self, result: Result) -> None:
        self.to_all(notices.MatchEnded(result))
        for (name, _), sink in self._pilots():
            self.deliver(sink.notify, signals.BattleOver(won=self._record.seat(name).team == result.winner))

    def no_result(self, pending: bool) -> None:
        self.to_all((notices.ResultPending if pending else notices.RoomClosed)(self._record.id))
        for _, sink in self._pilots():
            self.deliver(sink.notify, signals.NoResult(pending))

    def _pilots(self) -> list[tuple[tuple[str, int], INotificationSink]]:
        return [(link, sink) for link, sink in self.links.items() if link[1] != WHOLE_FLEET]

    def _tell_allies(self, changes: list[feed.Change]) -> None:
        record = self._record
        assert record.world
        assert self.reports
        moved = [record.world.vessels[one.vessel] for one in changes if isinstance(one, feed.Moved | feed.Destroyed)]
        for seat in record.seats:
            concerned = any(vessel.team == seat.team and vessel.player != seat.name for vessel in moved)
            if concerned and not record.mode.in_lockstep(seat.lockstep):
                self.to_player(seat, notices.AlliesChanged(views.ally_views(record, seat, self.reports.torus)))

    def _list_as(self, room: RoomView) -> None:
        self.room, self.changed = room, True

    def _world(self) -> notices.SpectateWorld | None:
        if not (world := self._record.world):
            return None
        return notices.SpectateWorld(self._timeline.now, views.world_view(world, self._record.mode.rules))
