"""The bodies of the ladder's HTTP routes, for the public, the teams and the organiser. Dates are seconds since 1970."""

from typing import Annotated, Literal

from msgspec import Meta

from marabunta.protocol.values import Data, Word

LadderState = Literal["closed", "open", "frozen"]
"""It is `closed` until it is first opened."""
VersionState = Literal["trial", "passed", "failed"]
LadderGameKind = Literal["trial", "rated", "challenge"]
LadderGameState = Literal["queued", "playing", "finished", "void"]
"""A game is `void` if runners failed at it again and again. It counts for nothing."""
GAME_PREFIX = "ladder-"


class LadderRow(Data):
    team: str
    version: int | None
    """The active one. Null for a house bot."""
    played: int
    """This version's rated games, as are the wins, draws and losses."""
    rating: int
    """On Elo's scale."""
    deviation: int
    wins: int
    draws: int
    losses: int
    house: bool
    settled: bool


class LadderSide(Data):
    team: str
    version: int | None
    fault: str | None
    """How the bot broke, if it did. Others than its team and the organiser read only that it did."""
    rating: int | None
    """After a rated game."""


class LadderGame(Data):
    id: str
    kind: LadderGameKind
    state: LadderGameState
    sides: list[LadderSide]
    """In the order of the seats."""
    winner: int | None
    """An index into `sides`, since a team may challenge itself."""
    ending: str | None
    at: float
    """When it ended or, before that, when it was queued."""
    replay: bool
    """The replay and the logs have not been pruned."""


class LadderStatus(Data):
    state: LadderState
    mode: str
    opens_at: float | None
    freezes_at: float | None
    settled: bool
    """No game is waiting or needed."""
    runners: int


class LadderView(Data):
    status: LadderStatus
    rows: list[LadderRow]
    """Best first, house bots among them."""
    games: list[LadderGame]
    """The latest rated ones, newest first."""


class VersionView(Data):
    version: int
    submitted_at: float
    size: int
    state: VersionState
    active: bool
    trial: str
    """The id of its trial game."""
    fault: str | None
    """Why it failed."""
    played: int
    rating: int | None


class RatingPoint(Data, gc=False):
    at: float
    version: int | None
    rating: int


class SubmissionLimits(Data):
    upload_bytes: int
    unpacked_bytes: int
    files: int
    team_bytes: int
    versions: int
    versions_per_hour: int
    challenges_per_hour: int


class LadderTeam(Data):
    team: str
    status: LadderStatus
    row: LadderRow | None
    rank: int | None
    """Among the teams, without the house bots."""
    versions: list[VersionView]
    """Newest first, as are the games."""
    games: list[LadderGame]
    history: list[RatingPoint]
    """Oldest first, and thinned out if it is long."""
    limits: SubmissionLimits


class LadderLog(Data):
    log: str


class SubmittedFiles(Data, forbid_unknown_fields=True):
    files: dict[str, bytes]
    """By path. JSON carries each in base 64."""


class VersionChoice(Data, forbid_unknown_fields=True):
    version: Annotated[int, Meta(ge=1, le=1_000_000)]


class Challenge(Data, forbid_unknown_fields=True):
    opponent: Word
    """A team, or a house bot such as `house:ace`."""


class LadderChange(Data, forbid_unknown_fields=True):
    at: Annotated[float, Meta(ge=0, le=1e11)] | None = None
    """Left out, it is now."""


class RunnerView(Data):
    name: str
    address: str
    jobs: int
    playing: int
    live: int
    """Tournament games in which it has seated bots."""
    finished: int
    failures: int
    last_failure: str | None
    seen_at: float


class LadderAdmin(Data):
    status: LadderStatus
    queue: list[LadderGame]
    """Trials and challenges that wait, and all that is being played. Rated games are paired as runners ask."""
    runners: list[RunnerView]
    unsettled: int
    """How many active versions need more games."""
    missing: list[str]
    """Teams that have a key and no active version."""
    ranked: int
    """How many teams have one."""
