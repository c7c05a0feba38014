"""The lobby's parts, put together."""

from twisted.internet.interfaces import IReactorTime

from marabunta.lobby.arena import Arena
from marabunta.lobby.dock import Dock
from marabunta.lobby.house import House
from marabunta.lobby.limits import Limits
from marabunta.lobby.listing import Listing
from marabunta.lobby.reception import Reception
from marabunta.lobby.registry import Registry
from marabunta.lobby.reserved import Reserved
from marabunta.lobby.rooms import Rooms
from marabunta.lobby.roster import Roster
from marabunta.lobby.seat_requests import SeatRequests
from marabunta.lobby.usher import Usher
from marabunta.match.modes import Mode
from marabunta.protocol.names import Spellings, tidy_name
from marabunta.store.checkpoints import Checkpoint
from marabunta.store.keys import KeyRing
from marabunta.store.saver import MatchSaver


class Lobby:
    def __init__(
        self,
        clock: IReactorTime,
        saver: MatchSaver,
        modes: dict[str, Mode],
        limits: Limits,
        *,
        sparring: bool,
        house_rooms: bool,
        keys: KeyRing | None = None,
        alerts: object = None,
    ) -> None:
        self.modes, self._saver, self._keys = modes, saver, keys
        self.names = Spellings()
        self.registry = registry = Registry(clock, saver, limits)
        self.whereabouts = registry.whereabouts
        self.listing = Listing(registry, modes)
        self.house = House(registry)
        self.usher = Usher(registry)
        self.roster = Roster(self.whereabouts, limits)
        self.rooms = Rooms(registry, self.house, modes, house_rooms)
        self.arena = Arena(registry, self.house, modes, sparring)
        self.reserved = Reserved(registry, modes)
        self.reception = Reception(registry, modes, self.roster, self.usher, self.rooms, self.arena, self.reserved)
        self.seat_requests = SeatRequests(registry, self.house, limits)
        self.dock = Dock(self.whereabouts, self.roster, self.usher, self.arena, self.reserved)

    def spelling(self, name: str) -> str:
        """The team that a typed name stands for."""
        return (self._keys and self._keys.spelling(name)) or self.names.find(name) or tidy_name(name)

    def open(self, checkpoints: list[Checkpoint]) -> None:
        """Take up the matches that were not over, then open the house's."""
        for checkpoint in checkpoints:
            try:
                match = self.registry.adopt(checkpoint.match, checkpoint.replay_lines)
            except Exception as fault:  # It has the right shape, but contradicts itself.
                self._saver.set_aside(checkpoint.match.id, repr(fault))
                continue
            match.restore()
            self.house.reseat(match)
        self.usher.settle_double_seats()
        self.arena.open()
        self.rooms.open_house_rooms()

    async def close(self) -> None:
        """Stop all play where it is, and save it."""
        self.registry.shut()
        self.listing.stop()
        for match in list(self.house.at_work):
            self.house.dismiss(match)
        await self._saver.save_all()
