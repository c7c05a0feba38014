"""The bodies of the HTTP API."""

from typing import Annotated, Literal

from msgspec import Meta

from marabunta.protocol.snapshots import Ending, MatchKind, TeamResult
from marabunta.protocol.values import Data, Word

Format = Literal["round-robin", "swiss", "knockout"]
TournamentState = Literal["created", "running", "paused", "finished"]


class Body(Data, forbid_unknown_fields=True):
    """What an organiser sends."""


class Problem(Data):
    """The body of every answer that is not a success."""

    code: str
    message: str


class ServerInfo(Data):
    version: str
    need_keys: bool
    council_minute: int | None
    bots: list[str]
    modes: list[str]


class MatchSummary(Data):
    id: str
    mode: str
    kind: MatchKind
    label: str | None
    ended_at: float
    ending: Ending
    winner: str | None
    teams: list[TeamResult]
    corrected: bool


class Standing(Data, omit_defaults=True):
    """A tournament's table has `points` and the tie-breaks that follow it; the table of one mode has `rating`."""

    team: str
    played: int
    wins: int
    draws: int
    losses: int
    points: float | None = None
    opponents: float | None = None
    """Their points. Only in a Swiss."""
    mutual: float | None = None
    """Points earned against the teams that are level so far."""
    games: int | None = None
    """Won, less lost."""
    damage: int | None = None
    rating: float | None = None


class TeamMatch(Data):
    match: MatchSummary
    outcome: Literal["win", "draw", "loss"]
    rating: float
    """In the match's mode, after it."""


class GameView(Data, gc=False):
    match: str
    state: Literal["waiting", "running", "finished"]
    winner: str | None
    ending: Ending | None


class PairingView(Data, gc=False):
    teams: list[str]
    """One team alone has a bye."""
    games: list[GameView]
    decided: bool
    winner: str | None


class TournamentView(Data):
    name: str
    format: Format
    mode: str
    best_of: int
    state: TournamentState
    teams: list[str]
    total_rounds: int
    rounds: list[list[PairingView]]
    """Those drawn so far. In a knockout, pairings 2i and 2i+1 feed pairing i of the next round."""
    standings: list[Standing]
    champion: str | None


class NewTournament(Body):
    name: str
    format: Format
    teams: list[Word]
    """In seeding order."""
    mode: Word = "arena"
    best_of: Annotated[int, Meta(ge=1, le=99)] = 1
    no_show_seconds: Annotated[float, Meta(gt=0, le=86_400)] | None = None


class Named(Body):
    name: Word


class Dispute(Body):
    reason: Annotated[str, Meta(min_length=1, max_length=500)]


class Ruling(Dispute):
    winner: Word | None
    """Null for a draw."""


class Correction(Data):
    match: str
    at: float
    reason: str
    before: MatchSummary
    after: MatchSummary
