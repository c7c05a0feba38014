"""Who sits in a match, in which team, and whether they are there."""

from collections import Counter

from marabunta.interfaces import INotificationSink
from marabunta.match import results
from marabunta.match.lifecycle import Lifecycle
from marabunta.match.play import Parts
from marabunta.match.record import WHOLE_FLEET, Links, Seat
from marabunta.match.setup import starting_hp
from marabunta.protocol.events import Damage
from marabunta.protocol.signals import Boarded, Lost, Replaced
from marabunta.protocol.snapshots import MatchState
from marabunta.protocol.values import Refusal, Stats
from marabunta.rules.numbers import to_ms

RETURNS_PER_SECOND, RETURN_BURST = 4, 40


class Seating:
    def __init__(self, parts: Parts, lifecycle: Lifecycle) -> None:
        self._record, self._timeline, self._notifications, self._clock = parts[:4]
        self._lifecycle, self._links = lifecycle, parts.notifications.links
        self._returns_paid_until: dict[Seat, float] = {}
        self._timeline.handlers["offline"] = lambda name: self.leave(self._record.seat(name))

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
        self._timeline.cancel("offline", seat.name)
        if record.creator == seat.name:
            record.creator = next((other.name for other in record.seats if not other.house), None)
        self._notifications.snapshot()
        self._lifecycle.resume_if_all_are_back()
        return links

    def _link(self, seat: Seat, number: int, sink: INotificationSink) -> None:
        """Give a vessel, or a whole fleet, to a connection. It has one owner: an older one is closed."""
        if self._lifecycle.play and (number == WHOLE_FLEET or not seat.connected):
            self._pace_returns(seat)
        old = self._links.get((seat.name, number))
        if old and old is not sink:
            old.notify(Replaced())
        self._notifications.link(seat.name, number, sink)
        was_connected = seat.connected
        seat.status, seat.unreachable = "playing", False
        seat.links.add(number)
        seat.awaited.discard(number)
        if number == WHOLE_FLEET or not was_connected:
            self._changed(seat)
        else:
            self._notifications.changed = True  # An official match waits for every pilot.
            self._lifecycle.resume_if_all_are_back()

    def connect(self, seat: Seat, sink: INotificationSink) -> None:
        play = self._lifecycle.play
        if seat not in self._record.seats:
            raise Refusal("unknown_match", "the seat is gone")
        if play and not (play.may_return(seat) or seat.house) and WHOLE_FLEET not in seat.awaited | seat.links:
            raise Refusal("clock_spent", "your clock is spent, so you can't come back")
        self._link(seat, WHOLE_FLEET, sink)

    def board(self, seat: Seat, number: int, pilot: INotificationSink) -> None:
        if seat not in self._record.seats or self._record.result or not self.hp(seat, number):
            raise Refusal("destroyed", f"vessel {number} is gone")
        pilot.notify(Boarded(seat.fleet[number - 1], self.hp(seat, number)))
        self._link(seat, number, pilot)
        # While play is held, the pilot is told when it goes on.
        if self._record.state is MatchState.ROUND_ONGOING and not self._lifecycle.paused:
            self._notifications.battle_is_on()

    def disconnect(self, seat: Seat, sink: INotificationSink) -> None:
        was_connected = seat.connected
        for number in [number for number in seat.links if self._links.get((seat.name, number)) is sink]:
            self._notifications.link(seat.name, number, None)
            seat.links.discard(number)
        if was_connected and not seat.connected:
            seat.dropped_at = self._timeline.now
            self._changed(seat)

    def note_reach(self, seat: Seat, answers: bool) -> None:
        seat.unreachable = not answers
        if self._lifecycle.play and self._record.state is MatchState.ROUND_ONGOING:
            self._lifecycle.play.watch_for_outage()

    def await_all(self) -> None:
        """After a restart: the connections are gone, and the match waits for them."""
        for seat in self._record.seats:
            if seat.status == "playing" and not seat.house:
                seat.awaited |= {number for number in seat.links if number == WHOLE_FLEET or self.hp(seat, number)}
            seat.links = set()
            self._time_offline_seat(seat)

    def leave(self, seat: Seat) -> None:
        if self._record.waiting:
            for number, sink in self.unseat(seat).items():
                if number != WHOLE_FLEET:
                    sink.notify(Lost(last=False))
            return
        self._links.pop((seat.name, WHOLE_FLEET), None)
        seat.links.discard(WHOLE_FLEET)
        seat.awaited.clear()
        if seat.status == "playing":
            seat.status = "left"
            self._changed(seat)

    def surrender(self, seat: Seat) -> None:
        play = self._lifecycle.play
        seat.awaited.clear()
        if self.is_spent(seat) or self._has_just_won(seat):  # What is decided stays decided.
            seat.status = "left"
        else:
            seat.status = "surrendered"
            if play and self._record.state is not MatchState.ROUND_ENDING:
                for vessel in play.living(seat.name):
                    play.battle.surrender(vessel)
        self._changed(seat)

    def is_spent(self, seat: Seat) -> bool:
        record, play = self._record, self._lifecycle.play
        no_round_to_come = seat.classic or record.round_number >= record.mode.max_rounds
        return results.decided(record) or bool(play and no_round_to_come and not play.living(seat.name))

    def _has_just_won(self, seat: Seat) -> bool:
        """Its last rival has fallen, and the next tick will say so."""
        play = self._lifecycle.play
        ongoing = self._record.state is MatchState.ROUND_ONGOING
        return bool(play and ongoing and list(play.battle.teams_left) == [seat.team])

    def penalise_waiting(self, seat: Seat, number: int) -> None:
        """For a pilot's command before there is a world."""
        if not (pilot := self._links.get((seat.name, number))) or not self._record.waiting:
            return
        seat.wounds[number] = seat.wounds.get(number, 0) + self._record.mode.rules.penalty_damage
        pilot.notify(Damage(hp := self.hp(seat, number)))
        if not hp:
            last = not any(self.hp(seat, other) for other in range(1, len(seat.fleet) + 1))
            pilot.notify(Lost(last))
            if last:
                self.unseat(seat)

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
        play = self._lifecycle.play
        return play.fleets[seat.name][number - 1].hp if play else starting_hp(seat, number, self._record.mode.rules)

    def _time_offline_seat(self, seat: Seat) -> None:
        if self._record.waiting:
            grace = to_ms(self._record.mode.abandon_seconds)
            self._timeline.ensure("offline", grace, not seat.connected, seat.name)

    def _pace_returns(self, seat: Seat) -> None:
        """Each return sends a snapshot to every rival and into the replay, so a loop of them is refused."""
        now = self._clock.seconds()
        paid_until = max(self._returns_paid_until.get(seat, now), now) + 1 / RETURNS_PER_SECOND
        if paid_until > now + RETURN_BURST / RETURNS_PER_SECOND:
            raise Refusal("too_many_returns", f"a seat is taken back {RETURNS_PER_SECOND} times a second at most")
        self._returns_paid_until[seat] = paid_until

    def _changed(self, seat: Seat) -> None:
        play = self._lifecycle.play
        if self._record.state is MatchState.MATCH_ENDED:
            return
        self._time_offline_seat(seat)
        if play:
            play.watch_presence()
        self._notifications.snapshot()
        if play and self._record.state is MatchState.ROUND_ONGOING:
            play.seat_changed(seat)
        self._lifecycle.resume_if_all_are_back()
