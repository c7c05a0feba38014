"""A classic observer, such as the original's viewer: a whole report at each interval, and notable moments in words."""

import re

from msgspec.structs import replace
from twisted.internet.task import LoopingCall
from zope.interface import implementer

from marabunta.interfaces import INotificationSink
from marabunta.lobby.bench import Bench
from marabunta.lobby.lobby import Lobby
from marabunta.lobby.registry import Place
from marabunta.match import views
from marabunta.match.narration import narrate
from marabunta.match.setup import new_world
from marabunta.protocol import notices
from marabunta.protocol.classic import NotableMoment
from marabunta.protocol.signals import Goodbye
from marabunta.sockets.shared import Peer
from marabunta.world.things import WorldState

SHORTEST_INTERVAL = 0.1


def universe_named(name: str, lobby: Lobby) -> Place:
    """By its id; or "" for the waiting arena, "0" for the oldest running battle, "T0" for the oldest reserved one."""
    if not name:
        return lobby.arena.waiting
    if rank := re.fullmatch("(T?)([0-9]{1,4})", name):
        live = lobby.registry.matches.values()
        found = [one for one in live if (one.record.reserved if rank[1] else not one.record.waiting)]
        if int(rank[2]) < len(found):
            return found[int(rank[2])]
    return lobby.registry.find(name)


@implementer(INotificationSink)
class Observer:
    """A spectator of the match, which passes on to a connection what the classic protocol can say."""

    def __init__(self, place: Place, peer: Peer, interval: float) -> None:
        self._place, self._peer, self._sink = place, peer, peer.outbox
        self._preview: WorldState | None = None
        self._reports = LoopingCall(self._report)
        self._reports.clock = peer.shared.lobby.registry.clock
        self._reports.start(max(interval, SHORTEST_INTERVAL))
        place.spectate(self)

    def leave(self) -> None:
        self._stop_reports()
        self._place.stop_spectating(self)

    def notify(self, message: object) -> None:
        world = self._place.record.world
        match message:
            case notices.SpectateStateChanged():
                self._preview = None
            case notices.SpectateFrame() if world:
                for sentence in filter(None, (narrate(change, world.vessels) for change in message.changes)):
                    self._sink.notify(NotableMoment(sentence))
            case notices.RoundStarted():
                self._sink.notify(NotableMoment("The battle begins"))
            case notices.MatchEnded() | notices.ResultPending() | notices.RoomClosed():
                if isinstance(message, notices.MatchEnded):
                    self._sink.notify(NotableMoment(f"{message.result.winner or 'Nobody'} wins"))
                self._sink.notify(Goodbye("End of universe"))
                self._stop_reports()

    def _stop_reports(self) -> None:
        if self._reports.running:
            self._reports.stop()

    def _report(self) -> None:
        if self._peer.is_over_budget:  # A report is the whole world, so one that is left out loses nothing.
            return
        with self._peer.charged():
            record = self._place.record
            if not record.world and not self._preview:
                # A bench's fleets never share a universe, and may not fit in one.
                self._preview = new_world(replace(record, seats=[]) if isinstance(self._place, Bench) else record)[0]
            if world := record.world or self._preview:
                self._sink.notify(views.world_report(world))
