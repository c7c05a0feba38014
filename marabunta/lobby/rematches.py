"""Who played in each recent practice match, so that the same people can play again."""

from dataclasses import dataclass
from typing import NamedTuple

from marabunta.match.record import MatchRecord
from marabunta.protocol.values import Refusal, Stats

REMEMBERED = 2000


class Participant(NamedTuple):
    team: str
    fleet: list[Stats]
    house: str | None


@dataclass
class Lineup:
    mode: str
    participants: dict[str, Participant]
    room: str = ""
    """The id of the rematch, once someone has asked for it."""

    @property
    def people(self) -> list[str]:
        return [name for name, participant in self.participants.items() if not participant.house]


class Rematches:
    def __init__(self) -> None:
        self._lineups: dict[str, Lineup] = {}
        """Oldest first."""

    def remember(self, record: MatchRecord) -> None:
        """Classic fleets are left out, as they have no way to accept."""
        if record.id in self._lineups or not record.round_number:
            return
        participants = {
            seat.name: Participant(seat.team, seat.fleet, seat.house) for seat in record.seats if not seat.classic
        }
        if (lineup := Lineup(record.mode.name, participants)).people:
            self._lineups[record.id] = lineup
        if len(self._lineups) > REMEMBERED:
            del self._lineups[next(iter(self._lineups))]

    def find(self, match: str, name: str) -> Lineup:
        if not (lineup := self._lineups.get(match)) or name not in lineup.people:
            raise Refusal("unknown_match", "you have played in no recent practice match of that id")
        return lineup
