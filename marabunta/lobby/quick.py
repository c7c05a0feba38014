"""Quick match's one decision, as a pure function."""

from collections.abc import Iterable
from typing import NamedTuple

from marabunta.match.record import MatchRecord


class OpenRoom(NamedTuple):
    id: str
    mode: str
    human_creator: bool
    creator_online: bool
    free_seats: int
    opened_at: float


def as_room(record: MatchRecord) -> OpenRoom:
    creator = record.find_seat(record.creator)
    human, online = bool(creator and not creator.bot), creator is None or creator.connected
    return OpenRoom(record.id, record.mode.name, human, online, record.capacity - len(record.seats), record.opened_at)


def ranked(rooms: Iterable[OpenRoom], mode: str) -> list[OpenRoom]:
    """Every open room of the mode, best first. All of them, because the best may be full by the time it is tried."""
    open_rooms = [room for room in rooms if room.mode == mode and room.free_seats > 0 and room.creator_online]
    return sorted(open_rooms, key=lambda room: (not room.human_creator, room.free_seats, room.opened_at))
