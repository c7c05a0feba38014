"""A tournament as plain data. Its draws and the organiser's word are stored: all else follows from its results."""

from hashlib import sha256

from msgspec import Struct
from msgspec.structs import asdict

from marabunta.protocol.api import Format, Hold, TournamentState

Pairing = tuple[str, ...]
"""Two teams, one that has a bye, or none at a place of a bracket that nobody came through to."""
Draw = list[Pairing | None]
"""A round. None stands for a place whose teams are not known, while a game that leads to it is played again."""


class Tournament(Struct):
    name: str
    format: Format
    mode: str
    best_of: int
    no_show_seconds: float
    teams: list[str]
    """In seeding order."""
    salt: str
    state: TournamentState = "created"
    rounds: list[Draw] = []
    third_place: bool = False
    submitted: bool = False
    versions: dict[str, int] = {}
    """The ladder's version of each team's bot, if they are `submitted`."""
    orders: int = 0
    """How many the organiser has given, rulings included."""
    ordered_at: float = 0

    opened: int = 0
    """How many rounds have been let start. One more may be drawn, and is drawn again if anything changes."""
    round_ended_at: float | None = None
    """While a round is drawn and not opened: when the one before it ended."""
    break_seconds: float = 0
    hold: Hold = "off"
    ruled: bool = False
    """It was a ruling that paused it."""
    rematches: list[tuple[int, Pairing]] = []
    """The round and the teams of each series that is played during that pause."""
    struck: list[str] = []
    """Displaced games that never count again, since a rematch was ordered in their series and must be played."""

    late: int = 0
    """How many of the last teams entered after the start."""
    withdrawn: list[str] = []
    """In the order in which they left."""
    left_after_the_end: list[str] = []
    """The withdrawn teams that keep their place in the table."""
    conceded: dict[str, list[int]] = {}
    """For a team that withdrew and came back, the rounds that it gave up."""
    attended: list[str] = []
    """The teams that were seen to be there while they had nobody to play."""
    old_table: bool = False
    """Version 1.0.0 finished it, so its table keeps the tie-breaks that it was published with."""

    @property
    def bench_id(self) -> str:
        return self._id("bench")

    def game_id(self, round_index: int, pairing: Pairing, number: int) -> str:
        """A game's id follows from its place, so no crash or second advance can make it twice."""
        return self._id(":".join([str(round_index), *pairing, str(number)]))

    def conceder(self, round_index: int, pairing: Pairing) -> str | None:
        """The team that gives up what is left of this series. Of two, the first to leave."""
        earlier = (team for team in pairing if round_index in self.conceded.get(team, ()))
        return next(earlier, None) or next((team for team in self.withdrawn if team in pairing), None)

    def copy(self) -> "Tournament":
        """One that can be changed freely. The draws are shared, as they are replaced and never edited."""
        fields = asdict(self)
        return Tournament(**fields | {name: one.copy() for name, one in fields.items() if isinstance(one, list | dict)})

    def _id(self, place: str) -> str:
        return sha256(f"{self.salt}:{place}".encode()).hexdigest()[:12]
