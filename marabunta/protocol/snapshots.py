"""The public face of a match, a player's own part of it, and its result."""

from enum import StrEnum
from typing import Any, Literal

from marabunta.protocol.values import Cell, Data, Fleet, Stats


class MatchState(StrEnum):
    MATCH_STARTING = "MATCH_STARTING"
    ROUND_STARTING = "ROUND_STARTING"
    ROUND_ONGOING = "ROUND_ONGOING"
    ROUND_ENDING = "ROUND_ENDING"
    MATCH_ENDED = "MATCH_ENDED"


class Phase(StrEnum):
    DEPLOYMENT = "DEPLOYMENT"
    REINFORCEMENT = "REINFORCEMENT"
    OPERATIONS = "OPERATIONS"


MatchKind = Literal["room", "quick", "arena", "official", "bench", "exhibition"]
"""Who starts it. A `room`: its creator. A `quick` (or house) room, an `arena` and an `official` match start by
themselves. The `bench` holds fleets between tournament games and never starts. An `exhibition` has house bots only."""
PlayerStatus = Literal["playing", "left", "surrendered"]
Pause = Literal["organiser", "restart"]
ObjectiveName = Literal["elimination", "beacons"]
Timing = Literal["arrival", "tick"]
Ending = Literal[
    "elimination", "points", "time", "surrender", "abandoned", "forfeit", "ruling",
    "aborted", "called_away", "failed", "void",
]  # fmt: skip
UNCOUNTED: frozenset[Ending] = frozenset({"aborted", "called_away", "failed", "void"})


class Tally(Data):
    kills: int = 0
    losses: int = 0
    shots: int = 0
    damage_dealt: int = 0
    damage_taken: int = 0


class TeamView(Data):
    name: str
    score: int


class PlayerView(Data):
    name: str
    team: str
    bot: bool
    connected: bool
    status: PlayerStatus
    hp: int
    stats: Tally
    max_hp: int = 0
    round_damage: int = 0
    """Dealt in this round."""


class TurnView(Data):
    number: int
    player: str
    phase: Phase
    supplies: int
    idle_left_ms: int
    clocks_ms: dict[str, int]
    away: bool = False
    """The player is offline: their clock is still, and `idleLeftMs` is the wait before the computer plays."""


class BeaconView(Data, gc=False):
    at: Cell
    """For a player, an offset from the team's spawn centre. For a spectator, a position."""
    radius: float
    holder: str | None
    """The team that alone has a vessel in it."""
    contested: bool


class CommandView(Data, gc=False):
    """A row of the table of commands."""

    type: str
    cost: float
    """A `flight` pays the share of this that it flies of its range."""
    cooldown: int
    """Ticks from one use to the next."""
    attack: bool
    path: Literal["flight", "projectile", "beam", "piercing"] | None
    """What travels along its direction, if it has one."""
    stat: int
    ranges: tuple[int, ...] | None
    """By the value of the vessel's stat of that index."""


class Ally(Data, gc=False):
    """A living vessel of another player of the team."""

    name: str
    position: Cell


class MatchView(Data):
    id: str
    mode: str
    kind: MatchKind
    label: str | None
    """The tournament that the match belongs to."""
    state: MatchState
    creator: str | None
    seats: int
    size: Cell
    round_number: int
    max_rounds: int
    score_limit: int
    left_ms: int | None
    """Until the room starts by itself, or the countdown, round or intermission ends."""
    paused: Pause | None
    teams: list[TeamView]
    players: list[PlayerView]
    turn: TurnView | None
    timing: Timing = "arrival"
    points: dict[str, int] = {}
    """By team, in this round. Empty in a mode with no beacons."""
    target_points: int | None = None
    private: bool = False
    awaited: list[str] = []


class OwnVessel(Data):
    number: int
    name: str
    """As it appears in radar events."""
    stats: Stats
    hp: int
    energy: float
    position: Cell
    """An offset from the team's spawn centre."""
    heading: Cell
    frozen: bool
    acted: bool
    """By turns: it has been deployed (during deployment), or has made this turn's attack."""
    max_hp: int = 0
    cooldowns: dict[str, int] = {}
    """By command, how many ticks must pass before it is accepted. Those that are ready now are left out."""


class Zone(Data):
    centre: Cell
    radius: int


class You(Data):
    name: str
    vessels: list[OwnVessel]
    zone: Zone | None
    rules: dict[str, Any]
    commands: list[CommandView] = []
    beacons: list[BeaconView] = []
    mines: list[Cell] = []
    """Those that this player has in place."""
    allies: list[Ally] = []
    seed: int = 0
    """For a bot's own randomness in this round. It gives nothing away."""


class RoomView(Data):
    id: str
    mode: str
    kind: MatchKind
    label: str | None
    state: MatchState
    creator: str | None
    seats: int
    paused: Pause | None
    players: list[str]
    awaited: list[str]
    """The teams that an official match, or a rematch, still waits for."""
    teams: list[TeamView]
    private: bool = False
    out: list[str] = []
    """The players who can't come back: they have surrendered, or their clock is spent."""
    outage: bool = False
    """A tournament's game that stands still, since both sides were cut off."""


class ModeView(Data):
    name: str
    size: Cell
    seats: int
    min_seats: int
    max_seats: int
    teams: list[str]
    """Empty when each player is a team."""
    score_limit: int
    max_rounds: int
    round_seconds: float | None
    turn_based: bool
    fleet: Fleet
    """The default."""
    rules: dict[str, Any]
    timing: Timing = "arrival"
    target_points: int | None = None
    commands: list[CommandView] = []


class TeamResult(Data):
    name: str
    score: int
    rank: int
    """From 1. Level teams share a rank."""


class PlayerResult(Data):
    name: str
    team: str
    bot: bool
    status: PlayerStatus
    fleet: Fleet
    stats: Tally


class HullSample(Data):
    ms: int
    """Since the round began."""
    hp: dict[str, int]
    """By team."""


class RoundResult(Data):
    number: int
    winner: str | None
    ending: Ending
    ms: int
    hull: list[HullSample]
    points: dict[str, int] = {}


class Result(Data):
    id: str
    mode: str
    kind: MatchKind
    label: str | None
    seats: int
    size: Cell
    seed: int
    started_at: float
    ended_at: float
    """Seconds since 1970, as is `startedAt`."""
    ending: Ending
    winner: str | None
    teams: list[TeamResult]
    players: list[PlayerResult]
    rounds: list[RoundResult]
    corrected: bool = False
    rated: bool = True
    """False where the mode fixes the seed."""
