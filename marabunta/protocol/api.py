"""The bodies of the HTTP API."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from marabunta.protocol.snapshots import Ending, MatchKind, TeamResult
from marabunta.protocol.values import Data, Word

Format = Literal["round-robin", "swiss", "knockout"]
TournamentState = Literal["created", "running", "paused", "finished"]
Hold = Literal["off", "next", "every"]
"""Which rounds wait for the organiser's go."""
Waiting = Literal["break", "held", "ruling", "outage"]
"""Why games are not being played: the break, the organiser's hold, a ruling, or teams that all dropped out."""
DecidedBy = Literal["games", "damage", "seed", "bye", "absence", "withdrawal"]
SetAside = Literal["deserted", "displaced", "deleted"]
"""Both sides dropped out, a ruling took the game's place away, or its tournament was deleted as a rehearsal."""
Excluded = Literal["ending", SetAside]
"""Why a result counts for nothing. With `ending`, that field says why."""
Unrated = Literal["unplayed", "seed", "house", "repeat"]
"""Why a result that counts moved no rating: a side never played, the mode fixes its seed, it was practice against
house bots, or these teams have practised together too often of late."""
BreakSeconds = Annotated[float, Meta(ge=0, le=86_400)]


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
    formats: list[Format] = []


class Stage(Data, gc=False):
    """A round of a tournament."""

    number: int
    name: Literal["round", "quarter-final", "semi-final", "third place", "final"]


class LastRuling(Data):
    """The latest ruling on a result."""

    at: float
    reason: str | None
    """Null if it was given to version 1.0.0, which kept reasons private."""
    winner_before: str | None
    ending_before: Ending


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
    round: Stage | None = None
    counts: bool = True
    excluded: Excluded | None = None
    rated: bool = True
    unrated: Unrated | None = None
    ruling: LastRuling | None = None
    points: dict[str, int] | None = None
    """By team, if it was one round for beacons."""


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
    rating: float | UnsetType | None = UNSET
    """Null until the team has played a rated game."""
    byes: int | None = None
    """Those that earned a point, and walkovers."""
    status: Literal["present", "absent", "withdrawn"] | None = None
    """`absent`: it has missed games, and never come. Only a `present` team can win or qualify."""


class TeamMatch(Data):
    match: MatchSummary
    outcome: Literal["win", "draw", "loss"]
    rating: float | None
    """In the match's mode, after it."""


class GameView(Data, gc=False):
    match: str
    state: Literal["waiting", "running", "finished"]
    winner: str | None
    ending: Ending | None
    counts: bool = True
    corrected: bool = False
    scores: list[int] | None = None
    """In the order of the pairing's teams: points if the mode has them, else damage dealt. Null if never played."""
    wait: Literal["queued", "held"] | None = None
    """Why no no-show time runs: a team is due in another game first, or nobody is there."""


class PairingView(Data, gc=False):
    teams: list[str]
    """One team alone has a bye. With none, nobody came through to this place, or it is not known yet who will."""
    games: list[GameView]
    decided: bool
    winner: str | None
    decided_by: DecidedBy | None = None
    third_place: bool = False


class TournamentSummary(Data, kw_only=True):
    name: str
    format: Format
    mode: str
    best_of: int
    state: TournamentState
    team_count: int
    round: Stage | None
    """The one being played or waited for, or the last."""
    rounds_drawn: int
    total_rounds: int
    champion: str | None
    """Null while it runs, and if nobody earned the title."""
    podium: list[str]
    """Once it is finished: up to three teams, the champion first."""
    deciding_game: str | None
    """Once it is finished: the last game that the champion played."""
    third_place: bool
    submitted: bool
    break_seconds: float
    hold: Hold
    waiting: Waiting | None
    next_round_at: float | None
    """During a break, in seconds since 1970."""
    changed_at: float
    """The time of its latest result or order."""
    revision: str
    """Changes whenever anything in the tournament's view does."""


class TournamentView(TournamentSummary, kw_only=True):
    teams: list[str]
    first_round: int
    """The number of `rounds[0]`."""
    stages: list[Stage]
    """One for each of `rounds`."""
    rounds: list[list[PairingView]]
    """Those drawn so far, or those asked for. In a knockout, pairings 2i and 2i+1 feed pairing i of the next round."""
    standings: list[Standing]


class LiveSide(Data):
    team: str
    points: int | None
    hp: int
    damage: int


class LiveGame(Data):
    match: str
    label: str | None
    left_ms: int | None
    sides: list[LiveSide]


class Live(Data):
    """The official games that are being played."""

    now: float
    pinned: str | None
    games: list[LiveGame]


class NewTournament(Body):
    name: str
    format: Format
    teams: list[Word] = []
    """In seeding order, after those of `after` or the ladder."""
    mode: Word | None = None
    """Left out: that of `after`, or the ladder's if it gives the teams or their bots, else `arena`."""
    best_of: Annotated[int, Meta(ge=1, le=99)] = 1
    no_show_seconds: Annotated[float, Meta(gt=0, le=86_400)] | None = None
    after: Word | None = None
    """A finished tournament, whose table gives the first seeds."""
    from_ladder: bool = False
    top: Annotated[int, Meta(ge=1)] | None = None
    third_place: bool = False
    submitted: bool = False
    break_seconds: BreakSeconds = 0
    hold: Hold = "off"


class Named(Body):
    name: Word


class Entry(Named):
    team: Word


class SetHold(Named):
    hold: Hold


class SetBreak(Named):
    seconds: BreakSeconds


class Deletion(Named):
    keep_results: bool | None = None
    """Whether its games still count in histories and ratings. Left out: only if it has not finished."""
    preview: bool = False


class Deleted(Data):
    discarded: int
    """How many results stop counting."""
    stopped: int
    """How many running games are aborted."""
    preview: bool = False


class Pin(Body):
    match: Word | None


class Dispute(Body, kw_only=True):
    reason: Annotated[str, Meta(min_length=1, max_length=500)]
    preview: bool = False
    """Change nothing, and answer with the `Effects`."""
    confirm: bool | Word = False
    """Needed if a game is undone or stopped: true, or the preview's `token`, which holds only while they do."""


class Ruling(Dispute, kw_only=True):
    winner: Word | None
    """Null for a draw."""


class AffectedGame(Data):
    match: str
    round: Stage
    teams: list[str]
    winner: str | None


class Effects(Data):
    """What a ruling does, besides changing its own result."""

    tournament: str | None = None
    undone: list[AffectedGame] = []
    """Finished games that stop counting."""
    stopped: list[AffectedGame] = []
    """Running games that are aborted."""
    restored: list[AffectedGame] = []
    """Displaced games that count again."""
    new_games: list[AffectedGame] = []
    kept_rounds: list[int] = []
    """The later rounds of a Swiss that have started. They stand, though the old result went into their draw."""
    redrawn_round: int | None = None
    """The round of a Swiss that is drawn and has not started. It is drawn again, once those before it are decided."""
    pauses: bool = False
    """The tournament then waits for `start`. A rematch is played meanwhile, as soon as both its teams are there."""
    champion_before: str | None = None
    champion_after: str | None = None
    token: str | None = None
    """Null if the ruling needs no `confirm`."""


class Correction(Data):
    match: str
    at: float
    reason: str
    before: MatchSummary
    after: MatchSummary
