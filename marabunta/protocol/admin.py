"""The bodies of the organiser's routes for who is here: keys, live matches and the universe."""

from typing import Annotated, Literal

from msgspec import Meta

from marabunta.protocol.api import Body
from marabunta.protocol.snapshots import RoomView
from marabunta.protocol.values import Data, Size, Word

Seconds = Annotated[float, Meta(ge=0, le=10_000_000)]


class Names(Body):
    names: Annotated[list[Word], Meta(min_length=1)]


class Sheet(Body):
    text: str
    """Names one a line, or a sign-up sheet. For an import, a `keys.json` too."""
    column: Word | None = None
    """A heading, or a number from 1."""


class KeyImport(Sheet):
    replace: bool = False
    """Whether a team's key may be replaced by the one in the file."""


class SheetTeams(Data):
    teams: list[str] = []
    columns: list[str] = []
    """When it is unclear which one has the teams: those to pick from."""


class ImportPreview(Data):
    added: list[str] = []
    changed: list[str] = []
    unchanged: list[str] = []
    columns: list[str] = []
    """As in `SheetTeams`."""


class StartPreview(Data):
    """What starting a waiting match now would lead to."""

    outcome: Literal["play", "bots", "forfeit"]
    present: list[str]
    absent: list[str]
    winner: str | None
    tournament: str | None
    last_game: bool
    """No other game of the tournament is to come, so this one may crown its champion."""
    message: str


class Universe(Body):
    size: Size
    apocalypse_seconds: Seconds | None = None
    apocalypse_interval_seconds: Seconds = 60


class Presence(Data):
    name: str
    address: str
    connections: int
    match: str | None


class Trouble(Data):
    """Why a team was last refused or closed."""

    name: str
    reason: str
    at: float


class Fight(Data):
    """Connections that keep taking one team's seat from each other."""

    team: str
    addresses: list[str]
    count: int
    at: float


class Overview(Data):
    connections: int
    players: list[Presence]
    troubles: list[Trouble]
    matches: list[RoomView]
    universe: Universe
    alerts: list[str]
    """What needs the organiser now, such as a result that the disk refuses."""
    keyless: dict[str, list[str]]
    """By unfinished tournament, the entered teams that have no key while keys are needed."""
    teams: list[str] = []
    """Those that have a key, oldest first."""
    fights: list[Fight] = []
    official_games: dict[str, str] = {}
    """By team, the official game that it is playing, and that a change of its key would abort."""
