"""What a client of the match protocol can ask."""

from typing import Annotated, Literal

from msgspec import Meta

from marabunta.protocol.commands import Command, Direction
from marabunta.protocol.values import Data, FleetOrder, Message, Word, check_name

Count = Annotated[int, Meta(ge=-(10**9), le=10**9)]
Ref = Annotated[int, Meta(ge=-(2**53), le=2**53)] | float | Word | None


class Request(Message, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    ref: Ref = None


class Login(Request, tag="login"):
    name: str
    key: Word | None = None
    token: Word | None = None
    bot: bool = False
    lockstep: bool | Literal["by_ticks"] = False
    """Hear one message a tick: in every real-time mode, or only in those that are timed by ticks."""
    take_over: bool = True
    """False to be refused, rather than take the name from another connection."""
    pilot: Word | None = None
    """A word of the client's own. A connection that gave the same one is its former self, and is always replaced."""
    match: Word | None = None
    """For a runner, with its key: the game of a submitted tournament in which it plays for this team."""
    fleet: FleetOrder | None = None
    """For a runner too."""

    def __post_init__(self) -> None:
        check_name(self.name, "name")


class WatchLobby(Request, tag="lobby.watch"):
    once: bool = False
    """Send the lobby now, and no changes after it."""


class CreateMatch(Request, tag="match.create"):
    mode: Word
    seats: Count | None = None
    fleet: FleetOrder | None = None
    private: bool = False
    """Keep the room out of the list and of quick match, so that only those who are given its id can join."""


class PeekMatch(Request, tag="match.peek"):
    """Ask for a match's mode, as someone who was invited must before choosing a fleet."""

    match: Word


class Rematch(Request, tag="match.rematch"):
    """Play again with the people of a match that is over for you."""

    match: Word
    fleet: FleetOrder | None = None


class JoinMatch(Request, tag="match.join"):
    match: Word
    fleet: FleetOrder | None = None


class QuickMatch(Request, tag="match.quick"):
    mode: Word
    fleet: FleetOrder | None = None


class Exhibition(Request, tag="match.exhibition"):
    """Find or start a match between house bots, to watch. It takes the same key as `spectate.join`."""

    mode: Word
    key: Word | None = None


class SetFleet(Request, tag="match.setFleet"):
    fleet: FleetOrder


class Assign(Request, tag="match.assign"):
    player: Word
    team: Word


class AddBot(Request, tag="match.addBot"):
    bot: Word | None = None


class FillRoom(Request, tag="match.fill"):
    bot: Word | None = None


class RemovePlayer(Request, tag="match.remove"):
    player: Word


class StartMatch(Request, tag="match.start"):
    pass


class Leave(Request, tag="match.leave"):
    pass


class Surrender(Request, tag="match.surrender"):
    pass


class VesselCommand(Request, tag="vessel.command"):
    vessel: Count
    command: Command
    careful: bool = False
    """If it would earn a penalty, it is refused at no cost instead."""


class Deploy(Request, tag="turn.deploy"):
    vessel: Count
    position: Annotated[tuple[Count, ...], Meta(max_length=4)]


class Reinforce(Request, tag="turn.reinforce"):
    vessel: Count
    kind: Literal["energy", "hull"]
    amount: Count


class TurnMove(Data, forbid_unknown_fields=True):
    vessel: Count
    direction: Direction


class EndTurn(Request, tag="turn.end"):
    moves: list[TurnMove] = []


class Spectate(Request, tag="spectate.join"):
    match: Word
    key: Word | None = None


class StopSpectating(Request, tag="spectate.leave"):
    pass


PlayRequest = VesselCommand | Deploy | Reinforce | EndTurn
SeatRequest = SetFleet | Assign | AddBot | FillRoom | RemovePlayer | StartMatch | Leave | Surrender | PlayRequest
JoinRequest = CreateMatch | JoinMatch | QuickMatch | Rematch
MatchRequest = Login | WatchLobby | PeekMatch | JoinRequest | Exhibition | Spectate | StopSpectating | SeatRequest
