"""A classic observer, such as the original's viewer: a whole report at each interval, and notable moments in words."""

import re

from twisted.internet.task import LoopingCall
from zope.interface import implementer

from marabunta.interfaces import INotificationSink
from marabunta.lobby.arena import Arena
from marabunta.lobby.registry import Registry
from marabunta.match import views
from marabunta.match.engine import Match
from marabunta.match.setup import new_world
from marabunta.match.story import narrate
from marabunta.protocol import notices
from marabunta.protocol.classic import NotableMoment
from marabunta.protocol.signals import Goodbye
from marabunta.world.things import WorldState

SHORTEST_INTERVAL = 0.1


def universe_named(name: str, registry: Registry, arena: Arena) -> Match:
    """By its id; or "" for the waiting arena, "0" for the oldest running battle, "T0" for the oldest reserved one."""
    if not name:
        return arena.waiting
    if rank := re.fullmatch("(T?)([0-9]{1,4})", name):
        live = registry.matches.values()
        found = [one for one in live if (one.record.kind == "official" if rank[1] else not one.record.waiting)]
        if int(rank[2]) < len(found):
            return found[int(rank[2])]
    return registry.find(name)


@implementer(INotificationSink)
class Observer:
    """A spectator of the match, which passes on to a connection what the classic protocol can say."""

    def __init__(self, match: Match, sink: INotificationSink, interval: float) -> None:
        self._match, self._sink = match, sink
        self._preview: WorldState | None = None
        self._reports = LoopingCall(self._report)
        self._reports.clock = match.clock
        self._reports.start(max(interval, SHORTEST_INTERVAL))

    def stop(self) -> None:
        if self._reports.running:
            self._reports.stop()

    def notify(self, message: object) -> None:
        world = self._match.record.world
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
                self.stop()

    def _report(self) -> None:
        record = self._match.record
        if not record.world and not self._preview:
            self._preview = new_world(record)[0]
        if world := record.world or self._preview:
            self._sink.notify(views.world_report(world))
