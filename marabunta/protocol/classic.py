"""The classic protocol's messages about connections, as opposed to a vessel's commands and events."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct

from marabunta.protocol.values import Cell, FleetOrder, Number, Stats, Word, check_name

Minutes = Annotated[float, Meta(ge=0, le=100_000)]


class Classic(Struct, tag_field="type", forbid_unknown_fields=True, gc=False):
    pass


class Start(Classic, tag="start"):
    team: str
    vessels: FleetOrder
    key: Word | None = None

    def __post_init__(self) -> None:
        check_name(self.team, "team")


class Connect(Classic, tag="connect"):
    id: str
    key: Word | None = None


class Ping(Classic, tag="ping"):
    n: int | float | str | None = None


class AskRules(Classic, tag="rules"):
    pass


class AskStatus(Classic, tag="status"):
    pass


class ConfigUniverse(Classic, tag="config_universe"):
    size: list[Number]
    notify_start: Minutes | None = None
    notify_interval: Minutes = 60
    key: Word | None = None


class ReserveMatch(Classic, tag="tournament"):
    teams: Annotated[list[str | None], Meta(min_length=2)]
    key: Word | None = None

    def __post_init__(self) -> None:
        for team in self.teams:
            if team is not None:
                check_name(team, "teams")


class AskWorldReport(Classic, tag="rq_world_report"):
    universe: Word
    dt: Number = 0.1
    key: Word | None = None


ClassicRequest = Start | Connect | Ping | AskRules | AskStatus | ConfigUniverse | ReserveMatch | AskWorldReport


class Hello(Classic, tag="hello"):
    need_keys: bool


class NewVessels(Classic, tag="new_vessels"):
    vessels: list[str]


class VesselStats(Classic, tag="stats"):
    stats: Stats
    hp: int


class StartBattle(Classic, tag="start_battle"):
    pass


class Won(Classic, tag="won"):
    pass


class End(Classic, tag="end"):
    pass


class Pong(Classic, tag="pong"):
    n: int | float | str | None


class Status(Classic, tag="status"):
    hp: int
    energy: float
    frozen: bool


class InvalidMsg(Classic, tag="invalid_msg"):
    errors: list[str]


class MatchReserved(Classic, tag="tournament_created"):
    name: str


class WorldReport(Classic, tag="world_report"):
    size: Cell
    asteroids: Sequence[Cell]
    vessels: list[tuple[str, Cell]]
    torpedos: list[tuple[str, Cell]]
    mines: list[tuple[str, Cell]]
    resources: list[Cell]


class NotableMoment(Classic, tag="event"):
    message: str


class RulesReply(Classic, tag="rules", forbid_unknown_fields=False):
    """On the wire, every setting of `[rules]` stands beside `size`."""

    size: Cell

    def beside(self, rules: dict[str, Any]) -> dict[str, Any]:
        return {"type": "rules", "size": self.size, **rules}


ClassicReply = (
    Hello
    | NewVessels
    | VesselStats
    | StartBattle
    | Won
    | End
    | Pong
    | Status
    | InvalidMsg
    | MatchReserved
    | WorldReport
    | NotableMoment
    | RulesReply
)
