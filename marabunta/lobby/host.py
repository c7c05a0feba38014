"""What the lobby asks of a host. All that differs between an arena, a room and an official game lives with its host."""

from typing import Literal

from marabunta.match.engine import Match
from marabunta.match.record import MatchRecord, Seat
from marabunta.protocol.values import Refusal

StartOutcome = Literal["play", "bots", "forfeit"]


class Host:
    official = False
    """Its matches go ahead however busy the server is, and a seat in one is never given up by accident."""

    def check_entry(self, record: MatchRecord, name: str) -> None:
        """Refuse a player who may not take a free seat."""

    def bar(self, record: MatchRecord, name: str) -> None:
        """Keep out a player whom the match's creator has removed."""

    def offers_to_quick_match(self, record: MatchRecord) -> bool:
        return False

    def look_after(self, match: Match, rang: set[str]) -> None:
        """Called after each change to a match that has not started, with the names of its timers that just rang.

        A timer only asks for this call. So a match never starts while someone is half-way into a seat.
        """

    def let_go(self, match: Match) -> None:
        """The match has started or closed."""

    def present(self, record: MatchRecord) -> list[Seat]:
        """The seats that would play if the match started now."""
        return list(record.seats)

    def if_started_now(self, match: Match) -> StartOutcome:
        """What `start_now` would do, or its refusal."""
        if len(self.present(match.record)) < 2:
            raise Refusal("not_ready", "a match needs two teams")
        return "play"

    def start_now(self, match: Match) -> None:
        """For the organiser: with those who are there."""
        match.start()
