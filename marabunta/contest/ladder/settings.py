"""`[ladder]` in the settings file."""

from typing import Annotated

from msgspec import Meta, Struct

from marabunta.match.modes import LEAGUE, Mode
from marabunta.protocol.ladder import SubmissionLimits
from marabunta.protocol.values import InvalidMessage

MEGABYTE = 10**6
Count = Annotated[int, Meta(ge=1, le=1_000_000)]
Megabytes = Annotated[float, Meta(ge=0.001, le=1e7)]
Seconds = Annotated[float, Meta(ge=0.1, le=86_400)]


class SandboxLimits(Struct, frozen=True):
    """Each holds for all of a sandbox's processes together."""

    memory_megabytes: float
    scratch_megabytes: float
    processes: int
    cpu_seconds: float


class LadderSettings(Struct, frozen=True, forbid_unknown_fields=True):
    mode: str = LEAGUE

    upload_megabytes: Annotated[float, Meta(ge=0.001, le=100)] = 8
    unpacked_megabytes: Annotated[float, Meta(ge=0.001, le=500)] = 32
    files: Count = 2000
    team_megabytes: Megabytes = 200
    versions: Count = 1000
    versions_per_hour: Count = 30
    challenges_per_hour: Count = 60

    first_games: Count = 20
    settled_deviation: Annotated[float, Meta(ge=1, le=500)] = 40
    most_games: Count = 150
    claim_seconds: Annotated[float, Meta(ge=2, le=3600)] = 20
    replay_megabytes: Megabytes = 2000
    replays_per_team: Count = 50

    memory_megabytes: Megabytes = 512
    scratch_megabytes: Megabytes = 32
    processes: Annotated[int, Meta(ge=8, le=4096)] = 64
    cpu_seconds: Seconds = 30
    build_memory_megabytes: Megabytes = 2000
    build_scratch_megabytes: Megabytes = 500
    build_seconds: Seconds = 120

    def built_mode(self, modes: dict[str, Mode]) -> Mode:
        playable = [
            name for name, mode in modes.items() if mode.allows_seats(2) and not (mode.teams or mode.turn_based)
        ]
        if self.mode not in playable:
            raise InvalidMessage(f"$.ladder.mode: must be a mode for two in real time ({', '.join(playable)})")
        return modes[self.mode].official()

    @property
    def submission_limits(self) -> SubmissionLimits:
        return SubmissionLimits(
            upload_bytes=int(self.upload_megabytes * MEGABYTE),
            unpacked_bytes=int(self.unpacked_megabytes * MEGABYTE),
            files=self.files,
            team_bytes=int(self.team_megabytes * MEGABYTE),
            versions=self.versions,
            versions_per_hour=self.versions_per_hour,
            challenges_per_hour=self.challenges_per_hour,
        )

    @property
    def game_limits(self) -> SandboxLimits:
        return SandboxLimits(self.memory_megabytes, self.scratch_megabytes, self.processes, self.cpu_seconds)

    @property
    def build_limits(self) -> SandboxLimits:
        memory, scratch = self.build_memory_megabytes, self.build_scratch_megabytes
        return SandboxLimits(memory, scratch, 4 * self.processes, self.build_seconds)
