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

    def __post_init__(self) -> None:
        check_name(self.name, "name")


class WatchLobby(Request, tag="lobby.watch"):
    once: bool = False
    """Send the lobby now, and no changes after it."""


class CreateMatch(Request, tag="match.create"):
    mode: Word
    seats: Count | None = None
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


class StartMatch(Request, tag="match.start"):
    pass


class Leave(Request, tag="match.leave"):
    pass


class Surrender(Request, tag="match.surrender"):
    pass


class VesselCommand(Request, tag="vessel.command"):
    vessel: Count
    command: Command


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
SeatRequest = SetFleet | Assign | AddBot | StartMatch | Leave | Surrender | PlayRequest
MatchRequest = (
    Login | WatchLobby | CreateMatch | JoinMatch | QuickMatch | Exhibition | Spectate | StopSpectating | SeatRequest
)
