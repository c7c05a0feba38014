"""Official matches and benches, which are reserved for named teams."""

from collections.abc import Callable
from hashlib import sha256

from marabunta.lobby.host import Host, StartOutcome
from marabunta.lobby.registry import Place, Registry
from marabunta.match.engine import Match
from marabunta.match.modes import ARENA, Mode
from marabunta.match.record import WHOLE_FLEET, MatchRecord, Seat
from marabunta.protocol.snapshots import Result
from marabunta.protocol.values import InvalidMessage, Refusal

BOARDING_SECONDS = 1
"""A classic fleet that was registered this recently is there, though its pilots are still dialling."""


class Reserved(Host):
    """A tournament's games have its name as their label. The others were reserved by hand, and have no no-show time."""

    official = True

    def __init__(self, registry: Registry, modes: dict[str, Mode], enrol: Callable[[str], str]) -> None:
        self._registry, self._modes, self._enrol = registry, modes, enrol
        self.submitted: set[str | None] = set()
        """The tournaments whose seats only runners may take."""

    def reserve(self, teams: list[str | None]) -> Match:
        mode = self._modes[ARENA].official()
        if len(teams) > mode.max_seats:
            raise InvalidMessage(f"$.teams: a match has at most {mode.max_seats} teams")
        self._registry.match_quota.check("")
        teams = [team and self._enrol(team) for team in teams]
        if len({*teams} - {None}) < len(teams) - teams.count(None):
            raise InvalidMessage("$.teams: a team is named twice")
        return self._registry.open(mode, "official", len(teams), reserved=teams)

    async def reserve_again(self, void: Result) -> None:
        """Open and save the rematch of a match that was reserved by hand. Doing it twice changes nothing."""
        registry, id_ = self._registry, sha256(f"rematch:{void.id}".encode()).hexdigest()[:12]
        if id_ not in registry.matches:
            teams = [player.name for player in void.players]
            await registry.save(
                registry.open(self._modes[ARENA].official(), "official", len(teams), id=id_, reserved=teams)
            )

    def destination(self, team: str, mode: str, classic: bool = False, but: Place | None = None) -> Place | None:
        """Where a team that asks for a match must go: its own game, else a bench, else a seat open to any team.

        A tournament's game comes before a match reserved by hand.
        Asking for the arena is asking for whatever comes next, as a classic bot's `start` does.
        """

        def suits(record: MatchRecord) -> bool:
            playable = mode in (ARENA, record.mode.name) and not (classic and record.mode.turn_based)
            return playable and self._admits(record, team)

        matches = sorted(self._waiting(), key=lambda match: not match.record.label)
        places: list[Place] = [*matches, *self._registry.benches.values()]
        found = [place for place in places if place is not but and suits(place.record)]
        return min(found, key=lambda place: team not in place.record.reserved, default=None)

    def check_entry(self, record: MatchRecord, name: str) -> None:
        if not self._admits(record, name):
            raise Refusal("full", "the match is reserved for other teams")

    def look_after(self, match: Match, rang: set[str]) -> None:
        record = match.record
        # In a tournament, a fleet that its team has left behind is no sign that the team is there.
        full = len([seat for seat in record.seats if seat.connected or not record.label]) == record.capacity
        # A tournament's game has no countdown, so a person gets the wait in its place.
        ready = all(_is_manned(match, seat) and (seat.bot or not record.label) for seat in record.seats)
        if "forfeit" in rang:
            self.start_now(match)
        elif full and not match.paused and (rang or ready):
            match.start()
        else:
            match.keep_timer("start", record.mode.wait_seconds, full)

    def present(self, record: MatchRecord) -> list[Seat]:
        since = self._registry.clock.seconds() - BOARDING_SECONDS
        return [s for s in record.seats if s.connected or not record.label or (s.classic and s.taken_at > since)]

    def if_started_now(self, match: Match) -> StartOutcome:
        present = self.present(match.record)
        if len(present) < 2 and {*match.record.reserved} - {None, *(seat.name for seat in present)}:
            return "forfeit"
        return super().if_started_now(match)

    def start_now(self, match: Match) -> None:
        outcome, present = self.if_started_now(match), self.present(match.record)
        for seat in [seat for seat in match.record.seats if seat not in present]:
            match.leave(seat)
        if outcome == "forfeit":
            match.cut_short("forfeit")
        else:
            match.start()

    def _waiting(self) -> list[Match]:
        return [match for match in self._registry.waiting.values() if self._registry.host_of(match) is self]

    def _admits(self, record: MatchRecord, team: str) -> bool:
        if record.label in self.submitted:
            return False
        if team in record.reserved:
            return True
        open_seats = record.reserved.count(None)
        return open_seats > 0 and open_seats > sum(seat.name not in (team, *record.reserved) for seat in record.seats)


def _is_manned(match: Match, seat: Seat) -> bool:
    numbers = range(1, len(seat.fleet) + 1)
    return WHOLE_FLEET in seat.links or all(n in seat.links or not match.hp(seat, n) for n in numbers)
