"""The public list of modes and matches, and those who watch it."""

from twisted.internet.interfaces import IDelayedCall

from marabunta.interfaces import INotificationSink
from marabunta.lobby.registry import Place, Registry
from marabunta.match.modes import Mode
from marabunta.match.views import mode_view
from marabunta.protocol.codec import encode
from marabunta.protocol.notices import LobbyChanged
from marabunta.protocol.snapshots import MatchState, ModeView, RoomView

SHORTEST_GAP_SECONDS = 0.1
BYTES_PER_SECOND = 8_000_000
"""Changes are gathered for longer as the list and its audience grow, so that they cost a bounded share of time."""


class Listing:
    def __init__(self, registry: Registry, modes: dict[str, Mode]) -> None:
        self._registry, self._modes = registry, modes
        self.rooms: dict[str, RoomView] = {}
        """The private ones included."""
        self.watchers: dict[INotificationSink, LobbyChanged | None] = {}
        """With the list that each was last sent."""
        self._mode_views: list[ModeView] = []
        self._current: LobbyChanged | None = None
        self._bytes = 0
        self._timer: IDelayedCall | None = None

    @property
    def current(self) -> LobbyChanged:
        if not self._current:
            self._mode_views = self._mode_views or [mode_view(mode) for mode in self._modes.values()]
            self._current = LobbyChanged(self._mode_views, [*filter(_is_public, self.rooms.values())])
        return self._current

    def catch_up(self, sink: INotificationSink) -> None:
        if sink in self.watchers and self.watchers[sink] is not self.current:
            self.watchers[sink] = self.current
            sink.notify(self.current)

    def update(self, place: Place) -> None:
        live = self._registry.matches.get(place.id) or self._registry.benches.get(place.id)
        room, before = live.room if live else None, self.rooms.get(place.id)
        if room != before:
            if room:
                self.rooms[place.id] = room
            else:
                del self.rooms[place.id]
            if any(view and _is_public(view) for view in (room, before)):
                self._changed()

    def modes_changed(self) -> None:
        self._mode_views = []
        self._changed()

    def stop(self) -> None:
        self.watchers.clear()
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _changed(self) -> None:
        self._current = None
        if self.watchers and not self._timer:
            gap = max(SHORTEST_GAP_SECONDS, self._bytes * len(self.watchers) / BYTES_PER_SECOND)
            self._timer = self._registry.clock.callLater(gap, self._tell_watchers)

    def _tell_watchers(self) -> None:
        self._timer, self._bytes = None, len(encode(self.current))
        for sink in self.watchers:
            self.catch_up(sink)


def _is_public(room: RoomView) -> bool:
    """A private room's id is its invitation, so it is kept back for as long as the room can be joined."""
    return not (room.private and room.state is MatchState.MATCH_STARTING)
