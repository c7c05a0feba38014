"""What the daemon and a runner say to each other."""

from typing import Annotated

from msgspec import Meta, Struct

from marabunta.contest.ladder.settings import SandboxLimits
from marabunta.match.modes import Mode
from marabunta.protocol.snapshots import Result
from marabunta.protocol.values import Word

LONGEST_FAULT, LONGEST_LOG = 1000, 150_000
LARGEST_REPORT = 64 * 2**20
Fault = Annotated[str, Meta(min_length=1, max_length=LONGEST_FAULT)]
Digest = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Count = Annotated[int, Meta(ge=0, le=100_000)]


class JobEntry(Struct, frozen=True):
    team: str
    digest: Digest | None
    """Names its code. None for a house bot."""


class Job(Struct):
    """A game to play in the simulator or, if it is `live`, a tournament's game in which to seat the entries."""

    id: str
    mode: Mode
    entries: list[JobEntry]
    limits: SandboxLimits
    build_limits: SandboxLimits
    seed: int = 0
    trial: bool = False
    live: bool = False


class Claim(Struct):
    """A runner sends one about every second. It renews the claims that it holds, and asks for more."""

    runner: Word
    """Unique to this run of it."""
    name: Word
    version: Word
    jobs: Count
    holding: list[Word]
    wanted: Count
    live_wanted: Count


class SideReport(Struct):
    fault: Fault | None = None
    log: Annotated[str, Meta(max_length=LONGEST_LOG)] = ""
    notes: bytes = b""
    cpu_seconds: float = 0


class GameReport(Struct):
    """A trial whose build failed has no result and no replay."""

    sides: tuple[SideReport, SideReport]
    winner: Annotated[int, Meta(ge=0, le=1)] | None
    result: Result | None = None
    replay: bytes = b""


class RunnerFailure(Struct):
    """The runner could not play the game, through no fault of either bot."""

    cause: Fault
