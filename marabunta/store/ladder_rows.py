"""What the ladder's tables hold, as values."""

from typing import NamedTuple

from marabunta.protocol.ladder import LadderGameKind, LadderState, VersionState
from marabunta.protocol.values import HOUSE_PREFIX


class Estimate(NamedTuple):
    rating: float
    deviation: float


class Meetings(NamedTuple):
    """A version's rated games against one other, whose rating is `opponent`."""

    opponent: float
    games: int
    score: float


class Version(NamedTuple):
    id: int
    team: str
    number: int
    digest: str | None
    """Names its code. A house bot has none."""
    size: int
    submitted_at: float
    state: VersionState
    fault: str | None


class RatedVersion(NamedTuple):
    """A version with its standing in one mode."""

    version: int
    team: str
    number: int
    prior: Estimate
    estimate: Estimate
    wins: int = 0
    draws: int = 0
    losses: int = 0
    played_before: int = 0
    """How many games it had when it last became the active one."""

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def house(self) -> bool:
        return self.team.startswith(HOUSE_PREFIX)


class QueuedGame(NamedTuple):
    seq: int
    id: str
    kind: LadderGameKind
    mode: str
    seed: int
    team: str
    """The one for whose sake it is played."""
    first: int
    second: int
    """The versions in the two seats."""


class Calendar(NamedTuple):
    """The ladder's state, and the changes that are set for later."""

    state: LadderState = "closed"
    opens_at: float | None = None
    freezes_at: float | None = None

    def at(self, now: float) -> "Calendar":
        """With the changes that are due. As it needs no timer, a deadline holds across a restart."""
        state, opens, freezes = self
        if opens is not None and opens <= now and (freezes is None or opens <= freezes or freezes > now):
            state, opens = "open", None
        if freezes is not None and freezes <= now:
            return Calendar("frozen", opens, None).at(now)
        return Calendar(state, opens, freezes)
