"""Tells the audience what the match has come to, in the form that each part of it expects."""

from marabunta.interfaces import INotificationSink
from marabunta.match import scoring, views
from marabunta.match.audience import Audience
from marabunta.match.record import WHOLE_FLEET, MatchRecord, Seat
from marabunta.match.timeline import Timeline
from marabunta.protocol import notices
from marabunta.protocol.classic import End, StartBattle, Won
from marabunta.protocol.signals import Goodbye
from marabunta.protocol.snapshots import MatchView, Result, RoomView
from marabunta.rules.battle import Battle
from marabunta.rules.battlefield import NOBODY


class Herald:
    def __init__(self, record: MatchRecord, timeline: Timeline, audience: Audience) -> None:
        self._record, self._timeline, self._audience = record, timeline, audience
        self.battle: Battle | None = None
        self.room = views.room_view(record, timeline)
        """The match as last announced, which may be a save behind the record."""
        self.news = False
        """Whether the match's host has something to look at when this step ends."""
        self._told_to_start: dict[tuple[str, int], tuple[INotificationSink, int]] = {}

    def snapshot(self) -> None:
        self.frame()
        view = views.match_view(self._record, self._timeline)
        self._tell_players(view, self._audience.players())
        self._audience.to_spectators(notices.SpectateStateChanged(view))
        self._relist()

    def seat_changed(self, seat: Seat) -> None:
        """On a bench, only that seat's player is told: hundreds come and go at each round, and none of them cares."""
        if self._record.kind != "bench":
            self.snapshot()
            return
        if sink := self._audience.links.get((seat.name, WHOLE_FLEET)):
            self._tell_players(views.match_view(self._record, self._timeline), [(seat.name, sink)])
        self._relist()

    def world(self) -> None:
        if message := self._world():
            self._audience.to_spectators(message)

    def frame(self, even_if_empty: bool = False) -> None:
        """Pass on what happened in the battle since the last frame."""
        battle, audience = self.battle, self._audience
        if not battle:
            return
        audience.send_batches()
        if battle.changes or (even_if_empty and audience.spectators):
            changes, battle.changes = battle.changes, []
            audience.to_spectators(notices.SpectateFrame(self._timeline.now, changes))
        if battle.hulls_changed:
            battle.hulls_changed = False
            scoring.sample_hull(self._record, self._timeline.now)
            audience.to_all(notices.TallyChanged(views.player_views(self._record)))

    def admit_spectator(self, sink: INotificationSink) -> None:
        self.frame()  # The newcomer's world already holds these changes.
        self._audience.spectators[sink] = None
        view = views.match_view(self._record, self._timeline)
        self._audience.deliver(sink.notify, notices.SpectateStateChanged(view))
        if message := self._world():
            self._audience.deliver(sink.notify, message)

    def dismiss_spectator(self, sink: INotificationSink) -> None:
        self._audience.spectators.pop(sink, None)

    def battle_is_on(self) -> None:
        """Once to each pilot: a bot that starts its loop on this must not start another after a pause."""
        for link, sink in self._audience.links.items():
            if link[1] != WHOLE_FLEET and self._told_to_start.get(link) != (sink, self._record.round_number):
                self._told_to_start[link] = sink, self._record.round_number
                self._audience.deliver(sink.notify, StartBattle())

    def close_replay(self, result: Result) -> None:
        """The replay is stored with the result, so it learns the end before anyone else."""
        self.frame()
        recorder, self._audience.recorder = self._audience.recorder, NOBODY
        recorder.notify(notices.SpectateStateChanged(views.match_view(self._record, self._timeline)))
        recorder.notify(notices.MatchEnded(result))

    def result(self, result: Result) -> None:
        self._audience.to_all(notices.MatchEnded(result))
        for name, sink in self._audience.pilots():
            won = self._record.seat(name).team == result.winner
            self._audience.deliver(sink.notify, Won() if won else End())
            self._audience.deliver(sink.notify, Goodbye("End of game"))

    def no_result(self, notice: object, reason: str) -> None:
        self._audience.to_all(notice)
        for _, sink in self._audience.pilots():
            self._audience.deliver(sink.notify, Goodbye(reason))

    def _tell_players(self, view: MatchView, players: list[tuple[str, INotificationSink]]) -> None:
        for name, sink in players:
            you = views.own_view(self._record, self._record.seat(name))
            self._audience.deliver(sink.notify, notices.StateChanged(view, you))

    def _relist(self) -> None:
        self._audience.deliver(self._list_as, views.room_view(self._record, self._timeline))
        self.news = True

    def _list_as(self, room: RoomView) -> None:
        self.room, self.news = room, True

    def _world(self) -> notices.SpectateWorld | None:
        if not (world := self._record.world):
            return None
        return notices.SpectateWorld(self._timeline.now, views.world_view(world, self._record.mode.rules))
