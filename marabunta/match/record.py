"""A match as plain data: all that it takes to save one and resume it."""

from typing import Literal

from msgspec import Struct, field

from marabunta.interfaces import INotificationSink
from marabunta.match.modes import Mode
from marabunta.match.tactics_clock import PersonalClock
from marabunta.protocol.lockstep import Tick
from marabunta.protocol.snapshots import (
    HullSample,
    MatchKind,
    MatchState,
    Phase,
    PlayerStatus,
    Result,
    RoundResult,
    Tally,
)
from marabunta.protocol.values import Cell, Refusal, Stats
from marabunta.rules.interfaces import Queued
from marabunta.world.things import Vessel, WorldState

WHOLE_FLEET = 0
"""In place of a vessel's number: the one connection of a player who logged in."""
Links = dict[int, INotificationSink]
"""A seat's connections, by vessel number or `WHOLE_FLEET`."""


class Seat(Struct, eq=False):
    name: str
    fleet: list[Stats]
    team: str = ""
    address: str = ""
    taken_at: float = 0
    token: str = ""
    """The login token."""
    pilot_tokens: list[str] = []
    """One a vessel, for a classic fleet. Empty for any other."""
    house: str | None = None
    """The house bot that sits here."""
    bot: bool = False
    status: PlayerStatus = "playing"
    links: set[int] = set()
    """The numbers of the vessels that have a classic pilot, or `WHOLE_FLEET`."""
    awaited: set[int] = set()
    """The links that a restart cut, and that have not come back."""
    dropped_at: int | None = None
    """The match time at which it last lost its connection."""
    wounds: dict[int, int] = {}
    """Penalties earned before the battle, by vessel number."""
    seqs: dict[int, int] = {}
    tally: Tally = field(default_factory=Tally)
    """Of the rounds before the one in the world."""
    key_digest: str | None = None
    """Of the key that took the seat."""
    lockstep: bool | Literal["by_ticks"] = False
    """As its login asked. `Mode.in_lockstep` says what that comes to."""
    bank_ms: float = 0
    unanswered: Tick | None = None
    """The tick that a lockstep bot has yet to answer. It is sent again after a reconnection."""
    unreachable: bool = False
    """Its connection is open, but its network does not answer. Only a tournament's game is told."""

    @property
    def classic(self) -> bool:
        """Whether each vessel has a pilot of its own."""
        return bool(self.pilot_tokens)

    @property
    def connected(self) -> bool:
        return self.status == "playing" and bool(self.links or self.house)

    @property
    def within_reach(self) -> bool:
        return self.connected and not self.unreachable


class TurnState(Struct):
    order: list[str]
    clocks: dict[str, PersonalClock]
    turns_had: dict[str, int]
    """Deployment counts as one."""
    player: str
    number: int = 0
    phase: Phase = Phase.DEPLOYMENT
    supplies: int = 0
    acted: set[int] = set()
    """The vessels that were deployed, or that attacked, in this turn."""
    thaw_after: dict[int, int] = {}
    """For each vessel hit by an IEM, the last of its player's turns that it stays frozen for."""


class Schedule(Struct):
    now: int = 0
    deadlines: list[tuple[int, str, int | str]] = []
    """When, what and about whom, in the order in which they will fire."""
    next_tick: int | None = None


class MatchRecord(Struct, eq=False):
    id: str
    mode: Mode
    kind: MatchKind
    seed: int
    capacity: int
    opened_at: float
    label: str | None = None
    reserved: list[str | None] = []
    """The teams of an official match. None stands for any."""
    creator: str | None = None
    state: MatchState = MatchState.MATCH_STARTING
    seats: list[Seat] = []
    """The longest-seated first."""
    scores: dict[str, int] = {}
    started_at: float = 0
    paused: bool = False
    schedule: Schedule = field(default_factory=Schedule)

    round_number: int = 0
    round_began: int = 0
    rounds: list[RoundResult] = []
    absent: list[str] = []
    """The teams that had no connection when the last round closed."""
    world: WorldState | None = None
    centres: dict[str, Cell] = {}
    hull: list[HullSample] = []
    turns: TurnState | None = None
    result: Result | None = None
    points: dict[str, int] = {}
    """By team, in this round."""
    orders: dict[int, list[Queued]] = {}
    """By vessel: the commands that wait for the next tick."""
    private: bool = False
    invited: list[str] = []
    """The people whom a rematch waits for."""
    outage: bool = False
    """A tournament's game stands still, since both sides were cut off."""
    outage_ms: float = 0
    """How long it has stood still in all."""

    @property
    def waiting(self) -> bool:
        return self.state is MatchState.MATCH_STARTING

    @property
    def teams(self) -> list[str]:
        return list(self.mode.teams) or [seat.team for seat in self.seats]

    def find_seat(self, name: str | None) -> Seat | None:
        for seat in self.seats:
            if seat.name == name:
                return seat
        return None

    def seat(self, name: str) -> Seat:
        if not (seat := self.find_seat(name)):
            raise Refusal("unknown_player", f"{name} has no seat in this match")
        return seat

    def members(self, team: str) -> list[Seat]:
        return [seat for seat in self.seats if seat.team == team]

    def fleets(self) -> dict[str, list[Vessel]]:
        """Each player's vessels in the current world, destroyed or not."""
        fleets: dict[str, list[Vessel]] = {seat.name: [] for seat in self.seats}
        for vessel in self.world.vessels if self.world else ():
            fleets[vessel.player].append(vessel)
        return fleets

    def still_awaited(self) -> list[str]:
        seated = {seat.name for seat in self.seats}
        return [team for team in self.reserved if team is not None and team not in seated]
