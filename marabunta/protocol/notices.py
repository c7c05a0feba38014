"""What the server tells a client of the match protocol."""

from typing import Any, Literal

from marabunta.protocol.events import Event
from marabunta.protocol.feed import Change, WorldView
from marabunta.protocol.lockstep import Tick
from marabunta.protocol.requests import Ref
from marabunta.protocol.snapshots import Ally, MatchView, ModeView, PlayerView, Result, RoomView, TurnView, You
from marabunta.protocol.values import Cell, Message

TurnCause = Literal["started", "acted", "idle", "offline", "clock_spent", "resumed"]


class Ok(Message, tag="ok", omit_defaults=True):
    ref: Ref = None
    token: str | None = None
    match: str | None = None
    name: str | None = None
    """After a login: the name as it is registered."""
    mode: str | None = None


class Refused(Message, tag="refused", omit_defaults=True):
    code: str
    message: str
    ref: Ref = None


class LobbyChanged(Message, tag="lobby.changed"):
    modes: list[ModeView]
    rooms: list[RoomView]


class StateChanged(Message, tag="match.stateChanged"):
    match: MatchView
    you: You


class TallyChanged(Message, tag="match.tally"):
    """Hit points and statistics, whenever damage was dealt."""

    players: list[PlayerView]


class ObjectiveChanged(Message, tag="objective.changed"):
    """When a beacon changes hands, and once a second while points grow. The lists are in the order of the beacons."""

    points: dict[str, int]
    holders: list[str | None]
    contested: list[bool]


class AlliesChanged(Message, tag="allies.changed"):
    allies: list[Ally]


class RoundStarted(Message, tag="round.started"):
    round_number: int


class RoundEnded(Message, tag="round.ended"):
    round_number: int
    winner: str | None


class MatchEnded(Message, tag="match.ended"):
    result: Result


class ResultPending(Message, tag="match.resultPending"):
    """The match is over and its players are free, but the disk has not taken the result yet."""

    match: str


class MatchResumed(Message, tag="match.resumed"):
    """Play goes on from a checkpoint after the server restarted."""

    match: str


class RoomClosed(Message, tag="match.closed", omit_defaults=True):
    """A match that never started is gone, and has no result. With a `reason`, only the player's seat is."""

    match: str
    reason: Literal["removed", "replaced", "called_away"] | None = None


class RematchOffered(Message, tag="match.rematchOffered"):
    match: str
    room: str
    by: str


class TurnChanged(Message, tag="turn.changed"):
    cause: TurnCause
    turn: TurnView


class VesselEvents(Message, tag="vessel.events", omit_defaults=True):
    """A vessel's events, with its state after them. A thaw or a harvest sends a batch without events."""

    vessel: int
    seq: int
    hp: int
    energy: float
    position: Cell
    events: list[Event]
    frozen: bool = False
    scanned: bool = False
    """This batch is a whole radar scan."""
    last_ref: Ref = None
    """The `ref` of the last command to this vessel that `energy` accounts for."""
    cooldowns: dict[str, int] = {}


class SpectateStateChanged(Message, tag="spectate.stateChanged"):
    match: MatchView


class SpectateWorld(Message, tag="spectate.world"):
    """Sent on joining and for each new round. `ms` is match time, which stands still during a pause."""

    ms: int
    world: WorldView


class SpectateFrame(Message, tag="spectate.frame", omit_defaults=True):
    ms: int
    changes: list[Change]
    tick: int | None = None
    """In a mode timed by ticks: the round's tick that these changes belong to."""


class ReplayHeader(Message, tag="replay"):
    """The first line of a replay. The others are `FeedMessage`s, less the frames in which nothing changed."""

    version: int
    match: str
    mode: str
    settings: dict[str, Any] | None = None
    """The whole mode, with its rules, so that the match can be played again."""


SharedNotice = TallyChanged | ObjectiveChanged | RoundStarted | RoundEnded | MatchEnded | MatchResumed | TurnChanged
FeedMessage = SpectateStateChanged | SpectateWorld | SpectateFrame | SharedNotice
PlayerNotice = StateChanged | VesselEvents | Tick | AlliesChanged | RematchOffered
Notice = Ok | Refused | LobbyChanged | ResultPending | RoomClosed | PlayerNotice | FeedMessage
