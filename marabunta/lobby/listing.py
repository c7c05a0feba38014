"""The public list of modes and matches, and those who watch it."""

from twisted.internet.interfaces import IDelayedCall

from marabunta.interfaces import INotificationSink
from marabunta.lobby.registry import Registry
from marabunta.match.engine import Match
from marabunta.match.modes import Mode
from marabunta.match.views import mode_view
from marabunta.protocol.notices import LobbyChanged
from marabunta.protocol.snapshots import RoomView

SHORTEST_GAP_SECONDS = 0.1
ROOMS_SENT_PER_SECOND = 20_000
"""Changes are gathered for longer as the list and its audience grow, so that they cost a bounded share of time."""


class Listing:
    def __init__(self, registry: Registry, modes: dict[str, Mode]) -> None:
        self._clock, self._modes, self._live = registry.clock, modes, registry.matches
        self.rooms: dict[str, RoomView] = {}
        self.watchers: dict[INotificationSink, LobbyChanged | None] = {}
        """With the list that each was last sent."""
        self._current: LobbyChanged | None = None
        self._timer: IDelayedCall | None = None
        registry.listeners.append(self._note)

    @property
    def current(self) -> LobbyChanged:
        if not self._current:
            self._current = LobbyChanged([mode_view(mode) for mode in self._modes.values()], [*self.rooms.values()])
        return self._current

    def catch_up(self, sink: INotificationSink) -> None:
        if sink in self.watchers and self.watchers[sink] is not self.current:
            self.watchers[sink] = self.current
            sink.notify(self.current)

    def changed(self) -> None:
        self._current = None
        if self.watchers and not self._timer:
            gap = max(SHORTEST_GAP_SECONDS, len(self.rooms) * len(self.watchers) / ROOMS_SENT_PER_SECOND)
            self._timer = self._clock.callLater(gap, self._tell_watchers)

    def stop(self) -> None:
        self.watchers.clear()
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _note(self, match: Match) -> None:
        room = self._live[match.id].room if match.id in self._live else None
        if room != self.rooms.get(match.id):
            if room:
                self.rooms[match.id] = room
            else:
                del self.rooms[match.id]
            self.changed()

    def _tell_watchers(self) -> None:
        self._timer = None
        for sink in self.watchers:
            self.catch_up(sink)
