"""The lobby's parts, put together."""

from twisted.internet.interfaces import IReactorTime

from marabunta.lobby.arena import Arena
from marabunta.lobby.directory import Directory
from marabunta.lobby.dock import Dock
from marabunta.lobby.house import House
from marabunta.lobby.limits import Limits
from marabunta.lobby.listing import Listing
from marabunta.lobby.officials import Officials
from marabunta.lobby.reception import Reception
from marabunta.lobby.rooms import Rooms
from marabunta.lobby.roster import Roster
from marabunta.lobby.steward import Steward
from marabunta.lobby.usher import Usher
from marabunta.match.modes import Mode
from marabunta.store.checkpoints import Checkpoint
from marabunta.store.keeper import Keeper


class Lobby:
    def __init__(
        self,
        clock: IReactorTime,
        keeper: Keeper,
        modes: dict[str, Mode],
        limits: Limits,
        *,
        sparring: bool,
        house_rooms: bool,
    ) -> None:
        self.modes, self._keeper = modes, keeper
        self.directory = directory = Directory(clock, keeper, limits)
        self.whereabouts = directory.whereabouts
        self.listing = Listing(directory, modes)
        self.house = House(directory)
        self.usher = Usher(directory)
        self.roster = Roster(self.whereabouts, limits)
        self.rooms = Rooms(directory, self.house, modes, house_rooms)
        self.arena = Arena(directory, self.house, modes, sparring)
        self.officials = Officials(directory, modes)
        self.reception = Reception(directory, modes, self.roster, self.usher, self.rooms, self.arena, self.officials)
        self.steward = Steward(directory, self.house, limits)
        self.dock = Dock(self.whereabouts, self.roster, self.usher, self.arena, self.officials)

    def open(self, checkpoints: list[Checkpoint]) -> None:
        """Take up the matches that were not over, then open the house's."""
        for checkpoint in checkpoints:
            try:
                match = self.directory.adopt(checkpoint.match, checkpoint.replay_lines)
            except Exception as fault:  # It has the right shape, but contradicts itself.
                self._keeper.set_aside(checkpoint.match.id, repr(fault))
                continue
            match.restore()
            self.house.reseat(match)
        self.usher.settle_double_seats()
        self.arena.open()
        self.rooms.open_house_rooms()

    async def close(self) -> None:
        """Stop all play where it is, and save it."""
        self.directory.shut()
        self.listing.stop()
        for match in list(self.house.at_work):
            self.house.dismiss(match)
        await self._keeper.save_all()
