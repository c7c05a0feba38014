"""Modes are settings: the built-in ones, and how `[modes.NAME]` tables change them or add others."""

import math
import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from marabunta.protocol.codec import describe
from marabunta.protocol.values import InvalidMessage, Refusal, Size, name_fault
from marabunta.rules.numbers import Rules, as_table

Seconds = Annotated[float, Meta(ge=0, le=10_000_000)]
Wait = Annotated[float, Meta(ge=0.001, le=10_000_000)]
Seats = Annotated[int, Meta(ge=2, le=128)]
Count = Annotated[int, Meta(ge=1, le=10_000)]

ARENA = "arena"


class Mode(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    rules: Rules
    size: Size = (60, 60)
    fair_map: bool = True
    seats: Seats = 2
    min_seats: Seats = 2
    max_seats: Seats = 2
    teams: tuple[str, ...] = ()
    """Empty when each player is a team."""

    score_limit: Count = 1
    max_rounds: Count = 1
    tie: Literal["nobody", "all"] = "nobody"
    round_seconds: Seconds = 0
    """0 for no limit."""
    official_round_seconds: Seconds = 600
    """For an official match in real time, when `round_seconds` sets no limit."""
    countdown_seconds: Seconds = 3
    intermission_seconds: Seconds = 3
    apocalypse_seconds: Seconds | None = None
    apocalypse_interval_seconds: Seconds = 5

    wait_seconds: Seconds = 10
    """Before a match that starts by itself does."""
    sparring_seconds: Seconds = 10
    abandon_seconds: Wait = 60
    """How long a seat in the lobby, or a whole started match, may go without a connection."""
    creator_idle_seconds: Wait = 60
    resume_seconds: Seconds = 30

    turn_based: bool = False
    personal_seconds: Wait = 1800
    idle_seconds: Wait = 60
    takeover_seconds: Wait = 5
    offline_penalty_seconds: Seconds = 60
    max_turns: Count = 200

    def __post_init__(self) -> None:
        if not self.min_seats <= self.seats <= self.max_seats:
            raise InvalidMessage(f"$.seats: must be from min_seats ({self.min_seats}) to max_seats ({self.max_seats})")
        if self.teams and (len(set(self.teams)) < max(len(self.teams), 2) or any(map(name_fault, self.teams))):
            raise InvalidMessage("$.teams: needs two or more different, valid names")
        if self.teams and self.seats % len(self.teams):
            raise InvalidMessage(f"$.seats: must be a multiple of the number of teams ({len(self.teams)})")
        if self.name == ARENA and (self.turn_based or self.teams):
            key = "turn_based" if self.turn_based else "teams"
            raise InvalidMessage(f"$.{key}: classic bots need an arena in real time, with a team for each player")
        vessels = self.max_seats * self.rules.fleet_vessels
        if self.fair_map and (min(self.size) < self.max_seats or math.prod(self.size) < 4 * vessels):
            raise InvalidMessage(
                f"$.size: a fair map for {self.max_seats} seats needs {4 * vessels} cells, and {self.max_seats} an axis"
            )

    def allows_seats(self, seats: int) -> bool:
        return self.min_seats <= seats <= self.max_seats and seats % (len(self.teams) or 1) == 0

    def changed(self, **changes: Any) -> "Mode":
        """A copy with other settings, checked as those of the settings file are."""
        try:
            return msgspec.convert(msgspec.structs.asdict(self) | changes, Mode)
        except msgspec.ValidationError as error:
            raise InvalidMessage(describe(error)) from None

    def official(self) -> "Mode":
        """An official match must end, so that the contest goes on."""
        if self.round_seconds or self.turn_based:
            return self
        return self.changed(round_seconds=self.official_round_seconds)


_SMALL_FLEET = {"fleet_vessels": 3, "fleet_points": 15}
_BUILT_IN: dict[str, dict[str, Any]] = {
    ARENA: {
        "size": (50, 50),
        "fair_map": False,
        "max_seats": 128,
        "wait_seconds": 5,
        "countdown_seconds": 0,
        "intermission_seconds": 0,
    },
    "duel": {"score_limit": 2, "max_rounds": 5, "round_seconds": 180},
    "duo": {
        "seats": 4,
        "min_seats": 4,
        "max_seats": 4,
        "teams": ("red", "blue"),
        "score_limit": 3,
        "max_rounds": 7,
        "round_seconds": 180,
        **_SMALL_FLEET,
    },
    "blitz": {"seats": 4, "max_seats": 6, "round_seconds": 90, "apocalypse_seconds": 30, **_SMALL_FLEET},
    "tactics": {"seats": 4, "max_seats": 6, "turn_based": True, "start_energy": 20, "energy_per_tick": 0},
}


def build_modes(rules: Rules | None = None, tables: dict[str, dict[str, Any]] | None = None) -> dict[str, Mode]:
    """Every mode, given `[rules]` and the `[modes.NAME]` tables. A fault is an `InvalidMessage` that names the key."""
    base, tables = as_table(rules or Rules()), tables or {}
    modes = {}
    for name in _BUILT_IN | tables:
        try:
            settings = _inherited(name, tables, ())
            overrides = {key: settings.pop(key) for key in base if key in settings}
            modes[name] = msgspec.convert({**settings, "name": name, "rules": base | overrides}, Mode)
        except msgspec.ValidationError as error:
            fault = describe(error).replace("$.rules", "$", 1)
            raise InvalidMessage(f"$.modes.{name}{fault[1:]}") from None
    return modes


def mode_named(modes: dict[str, Mode], name: str) -> Mode:
    if name not in modes:
        raise Refusal("unknown_mode", f"the modes are {', '.join(modes)}")
    return modes[name]


def _inherited(name: str, tables: dict[str, dict[str, Any]], heirs: tuple[str, ...]) -> dict[str, Any]:
    """A mode's settings and rule overrides in one table, over those of the mode that it is like."""
    table = dict(tables.get(name, {}))
    like, overrides = table.pop("like", None), table.pop("rules", {})
    if not re.fullmatch(r"[\w-]{1,40}", name):
        raise InvalidMessage(f"$.modes.{name[:50]!r}: a mode's name has 1 to 40 letters, digits, '_' or '-'")
    if "name" in table:
        raise InvalidMessage(f"$.modes.{name}.name: there is no such setting; a mode is named by its table")
    if not isinstance(overrides, dict):
        raise InvalidMessage(f"$.modes.{name}.rules: must be a table")
    if like is None and name in _BUILT_IN:
        parent = _BUILT_IN[name]
    elif isinstance(like, str) and like in _BUILT_IN | tables and like not in (name, *heirs):
        parent = _inherited(like, tables, (name, *heirs))
    else:
        others = ", ".join(other for other in _BUILT_IN | tables if other not in (name, *heirs))
        found = "is missing" if like is None else f"is {like!r}"
        raise InvalidMessage(f"$.modes.{name}.like: must name another mode ({others}), and {found}")
    if isinstance(seats := table.get("seats"), int):  # Asking for a number of seats is enough to allow it.
        table.setdefault("min_seats", min(seats, parent.get("min_seats", 2)))
        table.setdefault("max_seats", max(seats, parent.get("max_seats", 2)))
    return parent | table | overrides
