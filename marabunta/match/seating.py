"""Who sits in a match, in which team, and whether they are there."""

from collections import Counter
from typing import TYPE_CHECKING

from marabunta.interfaces import INotificationSink
from marabunta.match.record import WHOLE_FLEET, Seat
from marabunta.match.setup import starting_hp
from marabunta.protocol.signals import Goodbye, Lost
from marabunta.protocol.snapshots import MatchState
from marabunta.protocol.values import Refusal, Stats
from marabunta.rules.numbers import to_ms

if TYPE_CHECKING:
    from marabunta.match.engine import Match

REPLACED = Goodbye("Disconnected by another pilot")
RETURNS_PER_SECOND, RETURN_BURST = 4, 40
Links = dict[int, INotificationSink]
"""A seat's connections, by vessel number or `WHOLE_FLEET`."""


class Seating:
    """Its methods change the match, so outsiders call them through `Match.run`."""

    def __init__(self, match: "Match") -> None:
        self._match, self._record, self._links = match, match.record, match.audience.links
        self._returns_paid_until: dict[Seat, float] = {}
        match.timeline.handlers.update(
            offline=lambda name: self.withdraw(self._record.seat(name)),
            abandon=lambda _: match.cut_short("abandoned"),
        )

    def check_room_for(self, fleet: list[Stats], instead_of: Seat | None = None) -> None:
        record = self._record
        others = [seat for seat in record.seats if seat is not instead_of]
        if not record.waiting:
            raise Refusal("already_started", "the match has started")
        if len(others) >= record.capacity:
            raise Refusal("full", "every seat is taken")
        vessels = len(fleet) + sum(len(seat.fleet) for seat in others)
        if record.kind != "bench" and vessels > record.mode.rules.room_for_vessels(record.mode.size):
            raise Refusal("full", "the fleet does not fit in this universe")

    def join(self, seat: Seat, links: Links) -> None:
        record = self._record
        self.check_room_for(seat.fleet)
        seat.team = min(record.mode.teams, key=lambda team: len(record.members(team)), default=seat.name)
        seat.links = set(links)
        record.seats.append(seat)
        self._links.update({(seat.name, number): sink for number, sink in links.items()})
        if record.creator is None and record.kind in ("room", "quick") and not seat.house:
            record.creator = seat.name
        self._changed(seat)

    def unseat(self, seat: Seat) -> Links:
        """Free a seat in the lobby, and give its connections, still open."""
        record = self._record
        if seat not in record.seats:
            raise Refusal("unknown_player", f"{seat.name} no longer has a seat")
        links = {number: self._links.pop((seat.name, number)) for number in sorted(seat.links)}
        record.seats.remove(seat)
        self._match.timeline.cancel("offline", seat.name)
        if record.creator == seat.name:
            record.creator = next((other.name for other in record.seats if not other.house), None)
        self._match.herald.seat_changed(seat)
        self._match.resume_if_all_are_back()
        return links

    def withdraw(self, seat: Seat) -> None:
        """Free a seat in the lobby. A classic fleet's vessels are destroyed."""
        for number, sink in self.unseat(seat).items():
            if number != WHOLE_FLEET:
                sink.notify(Lost(last=False))

    def link(self, seat: Seat, number: int, sink: INotificationSink) -> None:
        """Give a vessel, or a whole fleet, to a connection. It has one owner: an older one is closed."""
        if self._match.play and (number == WHOLE_FLEET or not seat.connected):
            self._pace_returns(seat)
        old = self._links.get((seat.name, number))
        if old and old is not sink:
            old.notify(REPLACED)
        self._match.audience.set_pilot(seat.name, number, sink)
        was_connected = seat.connected
        seat.status = "playing"
        seat.links.add(number)
        seat.awaited.discard(number)
        if number == WHOLE_FLEET or not was_connected:
            self._changed(seat)
        else:
            self._match.herald.news = True  # An official match waits for every pilot.
            self._match.resume_if_all_are_back()

    def take_back(self, seat: Seat, sink: INotificationSink) -> None:
        """A player returns to a seat that they left or dropped from."""
        match = self._match
        if seat not in self._record.seats or match.over:
            raise Refusal("unknown_match", "the seat is gone")
        if match.play and not match.play.may_return(seat) and WHOLE_FLEET not in seat.awaited | seat.links:
            raise Refusal("clock_spent", "your clock is spent, so you can't come back")
        self.link(seat, WHOLE_FLEET, sink)

    def unlink(self, name: str, number: int, sink: INotificationSink) -> None:
        """A connection is gone. If another has taken over meanwhile, that changes nothing."""
        if self._links.get((name, number)) is not sink:
            return
        self._match.audience.set_pilot(name, number, None)
        seat = self._record.seat(name)
        was_connected = seat.connected
        seat.links.discard(number)
        if was_connected and not seat.connected:
            self._changed(seat)

    def leave(self, seat: Seat) -> None:
        if self._record.waiting:
            self.withdraw(seat)
            return
        self._links.pop((seat.name, WHOLE_FLEET), None)
        seat.links.discard(WHOLE_FLEET)
        seat.awaited.clear()
        if seat.status == "playing":
            seat.status = "left"
            self._changed(seat)

    def surrender(self, seat: Seat) -> None:
        """The fleet is removed. The player goes on hearing the match, until they leave it or enter another."""
        seat.status = "surrendered"
        seat.awaited.clear()
        play = self._match.play
        if play and self._record.state is not MatchState.ROUND_ENDING:
            for vessel in play.living(seat.name):
                play.battle.destroy(vessel, "surrender")
        self._changed(seat)

    def set_fleet(self, seat: Seat, fleet: list[Stats]) -> None:
        self.check_room_for(fleet, instead_of=seat)
        seat.fleet = fleet
        self._changed(seat)

    def assign(self, player: str, team: str) -> None:
        if team not in self._record.mode.teams:
            teams = " and ".join(self._record.mode.teams) or "fixed: each player is one"
            raise Refusal("unknown_team", f"the teams are {teams}")
        seat = self._record.seat(player)
        seat.team = team
        self._changed(seat)

    def even_teams(self) -> None:
        """Move the latest comers out of the larger teams."""
        record = self._record
        for seat in reversed(record.seats if record.mode.teams else []):
            smallest = min(record.mode.teams, key=lambda team: len(record.members(team)))
            if len(record.members(seat.team)) > len(record.members(smallest)) + 1:
                seat.team = smallest

    def check_ready(self) -> None:
        record = self._record
        if len(record.seats) < record.capacity:
            raise Refusal("not_ready", f"every seat must be filled: {len(record.seats)} of {record.capacity} so far")
        if offline := [seat.name for seat in record.seats if not seat.connected]:
            raise Refusal("not_ready", f"offline: {', '.join(offline)}")
        sizes = Counter(seat.team for seat in record.seats)
        if len({sizes[team] for team in record.teams}) > 1:
            raise Refusal("not_ready", "the teams are not even")

    def hp(self, seat: Seat, number: int) -> int:
        play = self._match.play
        return play.fleets[seat.name][number - 1].hp if play else starting_hp(seat, number, self._record.mode.rules)

    def watch_presence(self) -> None:
        """Count down to abandonment for as long as nobody who matters is there."""
        record, play = self._record, self._match.play
        if play and not all(seat.house for seat in record.seats):
            deserted = not any(map(play.holds_match_open, record.seats))
            self._match.timeline.ensure("abandon", to_ms(record.mode.abandon_seconds), deserted)

    def time_offline_seat(self, seat: Seat) -> None:
        if self._record.waiting:
            grace = to_ms(self._record.mode.abandon_seconds)
            self._match.timeline.ensure("offline", grace, not seat.connected, seat.name)

    def _pace_returns(self, seat: Seat) -> None:
        """Each return sends a snapshot to every rival and into the replay, so a loop of them is refused."""
        now = self._match.clock.seconds()
        paid_until = max(self._returns_paid_until.get(seat, now), now) + 1 / RETURNS_PER_SECOND
        if paid_until > now + RETURN_BURST / RETURNS_PER_SECOND:
            raise Refusal("too_many_returns", f"a seat is taken back {RETURNS_PER_SECOND} times a second at most")
        self._returns_paid_until[seat] = paid_until

    def _changed(self, seat: Seat) -> None:
        match = self._match
        if self._record.state is MatchState.MATCH_ENDED:
            return
        self.time_offline_seat(seat)
        self.watch_presence()
        match.herald.seat_changed(seat)
        if match.play and self._record.state is MatchState.ROUND_ONGOING:
            match.play.seat_changed(seat)
        match.resume_if_all_are_back()
