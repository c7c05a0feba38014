"""Quick match's one decision, as a pure function."""

from collections.abc import Iterable
from typing import NamedTuple


class Room(NamedTuple):
    id: str
    mode: str
    human_creator: bool
    creator_online: bool
    free_seats: int
    opened_at: float


def ranked(rooms: Iterable[Room], mode: str) -> list[Room]:
    """Every open room of the mode, best first. All of them, because the best may be full by the time it is tried."""
    open_rooms = [room for room in rooms if room.mode == mode and room.free_seats > 0 and room.creator_online]
    return sorted(open_rooms, key=lambda room: (not room.human_creator, room.free_seats, room.opened_at))
