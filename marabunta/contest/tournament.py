"""A tournament as plain data. Only its draws are stored: all else follows from its games' results."""

from hashlib import sha256

from msgspec import Struct

from marabunta.protocol.api import Format, TournamentState

Pairing = tuple[str, ...]
"""Two teams, or one that has a bye."""


class Tournament(Struct, eq=False):
    name: str
    format: Format
    mode: str
    best_of: int
    no_show_seconds: float
    teams: list[str]
    """In seeding order."""
    salt: str
    state: TournamentState = "created"
    rounds: list[list[Pairing]] = []

    @property
    def total_rounds(self) -> int:
        teams = len(self.teams)
        return teams - 1 + teams % 2 if self.format == "round-robin" else (teams - 1).bit_length()

    @property
    def bench_id(self) -> str:
        return self._id("bench")

    def game_id(self, round_index: int, pairing: Pairing, number: int) -> str:
        """A game's id follows from its place, so no crash or second advance can make it twice."""
        return self._id(":".join([str(round_index), *pairing, str(number)]))

    def _id(self, place: str) -> str:
        return sha256(f"{self.salt}:{place}".encode()).hexdigest()[:12]
