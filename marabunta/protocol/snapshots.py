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
Ending = Literal["elimination", "time", "surrender", "abandoned", "forfeit", "ruling", "aborted", "failed", "void"]
UNCOUNTED: frozenset[Ending] = frozenset({"aborted", "failed", "void"})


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


class TurnView(Data):
    number: int
    player: str
    phase: Phase
    supplies: int
    idle_left_ms: int
    clocks_ms: dict[str, int]


class BeaconView(Data, gc=False):
    at: Cell
    """For a player, an offset from the team's spawn centre. For a spectator, a position."""
    radius: float
    holder: str | None
    """The team that alone has a vessel in it."""
    contested: bool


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


class Zone(Data):
    centre: Cell
    radius: int


class You(Data):
    name: str
    vessels: list[OwnVessel]
    zone: Zone | None
    rules: dict[str, Any]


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
    """The teams that an official match still waits for."""
    teams: list[TeamView]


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
