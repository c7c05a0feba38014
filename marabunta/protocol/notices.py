"""What the server tells a client of the match protocol."""

from typing import Literal

from marabunta.protocol.events import Event
from marabunta.protocol.feed import Change, WorldView
from marabunta.protocol.requests import Ref
from marabunta.protocol.snapshots import MatchView, ModeView, PlayerView, Result, RoomView, TurnView, You
from marabunta.protocol.values import Cell, Message

TurnCause = Literal["started", "acted", "idle", "offline", "clock_spent", "resumed"]


class Ok(Message, tag="ok", omit_defaults=True):
    ref: Ref = None
    token: str | None = None
    match: str | None = None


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


class RoomClosed(Message, tag="match.closed"):
    """A match that never started is gone, and has no result."""

    match: str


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


class SpectateStateChanged(Message, tag="spectate.stateChanged"):
    match: MatchView


class SpectateWorld(Message, tag="spectate.world"):
    """Sent on joining and for each new round. `ms` is match time, which stands still during a pause."""

    ms: int
    world: WorldView


class SpectateFrame(Message, tag="spectate.frame"):
    ms: int
    changes: list[Change]


class ReplayHeader(Message, tag="replay"):
    """The first line of a replay. The others are `FeedMessage`s, less the frames in which nothing changed."""

    version: int
    match: str
    mode: str


SharedNotice = TallyChanged | RoundStarted | RoundEnded | MatchEnded | MatchResumed | TurnChanged
FeedMessage = SpectateStateChanged | SpectateWorld | SpectateFrame | SharedNotice
Notice = Ok | Refused | LobbyChanged | StateChanged | ResultPending | RoomClosed | VesselEvents | FeedMessage
