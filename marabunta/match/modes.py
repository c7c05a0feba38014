"""Modes are settings: the built-in ones, and how `[modes.NAME]` tables change them or add others."""

import math
import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from marabunta.protocol.codec import describe
from marabunta.protocol.snapshots import ObjectiveName, Timing
from marabunta.protocol.values import InvalidMessage, Refusal, Size, name_fault
from marabunta.rules.numbers import Rules, as_table

Seconds = Annotated[float, Meta(ge=0, le=10_000_000)]
Wait = Annotated[float, Meta(ge=0.001, le=10_000_000)]
Seats = Annotated[int, Meta(ge=2, le=128)]
Count = Annotated[int, Meta(ge=1, le=10_000)]


ARENA, LEAGUE = "arena", "league"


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

    timing: Timing = "arrival"
    bank_seconds: Annotated[float, Meta(ge=0, le=86_400)] = 10
    """By ticks: how long a lockstep bot may keep the match waiting, in each round."""
    seed: Annotated[int, Meta(ge=0, lt=2**53)] | None = None
    objective: ObjectiveName = "elimination"
    target_points: Annotated[int, Meta(ge=1, le=10**9)] = 2000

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
    head_start_points: Annotated[int, Meta(ge=0, le=10**9)] = 0
    """For the second of two teams, since the first reaches the beacons and fires first. Among more, it would decide."""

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
        if self.name == ARENA and self.max_rounds > 1:
            raise InvalidMessage("$.max_rounds: the arena has one round, since a destroyed vessel's pilot is sent away")
        if self.objective == "beacons" and not self.rules.beacons_per_team:
            raise InvalidMessage('$.beacons_per_team: must be above 0 where the objective is "beacons"')
        vessels = self.max_seats * self.rules.fleet_vessels
        if self.fair_map and (min(self.size) < self.max_seats or math.prod(self.size) < 4 * vessels):
            raise InvalidMessage(
                f"$.size: a fair map for {self.max_seats} seats needs {4 * vessels} cells, and {self.max_seats} an axis"
            )

    @property
    def by_ticks(self) -> bool:
        return self.timing == "tick" and not self.turn_based

    def in_lockstep(self, wish: bool | Literal["by_ticks"]) -> bool:
        return self.by_ticks if wish == "by_ticks" else wish and not self.turn_based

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
_NO_FIRST_STRIKE = {
    "timing": "tick",
    "start_energy": 20,
    "torpedo_cooldown_seconds": 0.5,
    "laser_cooldown_seconds": 1,
    "iem_cooldown_seconds": 8,
    "freeze_seconds": 2,
    "immunity_seconds": 5,
}
_LEAGUE = {
    "timing": "tick",
    "size": (240, 240),
    "objective": "beacons",
    "target_points": 2000,
    "round_seconds": 180,
    "intermission_seconds": 1,
    "beacons_per_team": 3,
    "beacon_radius": 6,
    "cells_per_asteroid": 300,
    "max_resources": 0,
    "fleet_vessels": 5,
    "fleet_points": 30,
    "hit_points": (50, 80, 100, 122, 140, 152, 162, 170, 177, 183),
    "laser_range": (3, 9, 11, 12, 13, 14, 15, 16, 17, 18),
    "iem_range": (4, 10, 11, 12, 13, 14, 15, 16, 17, 18),
    "torpedo_range": (5, 13, 15, 16, 18, 20, 22, 23, 24, 25),
    "move_range": (2, 5, 6, 7, 8, 9, 10, 11, 12, 13),
    "radar_range": (10, 25, 33, 38, 42, 45, 48, 50, 52, 54),
    "start_energy": 30,
    "energy_per_tick": 0.8,
    "move_cost": 3,
    "scan_cost": 2,
    "torpedo_cost": 10,
    "laser_cost": 25,
    "iem_cost": 15,
    "mine_cost": 5,
    "torpedo_damage": 12,
    "laser_damage": 18,
    "collision_damage": 5,
    "blast_damage": 36,
    "blast_radius": 4,
    "blast_immunity_seconds": 1,
    "torpedo_speed": 2,
    "freeze_seconds": 2,
    "immunity_seconds": 5,
    "mine_delay_seconds": 1,
    "min_mine_delay_seconds": 1,
    "mines_per_vessel": 3,
    "mine_trigger_radius": 4,
    "mine_radar_share": 0.25,
    "move_cooldown_seconds": 0.6,
    "torpedo_cooldown_seconds": 1.5,
    "laser_cooldown_seconds": 2,
    "iem_cooldown_seconds": 8,
    "mine_cooldown_seconds": 4,
}
_BUILT_IN: dict[str, dict[str, Any]] = {
    ARENA: {
        "size": (50, 50),
        "fair_map": False,
        "max_seats": 128,
        "wait_seconds": 5,
        "countdown_seconds": 0,
        "intermission_seconds": 0,
    },
    LEAGUE: _LEAGUE,
    "duel": {**_NO_FIRST_STRIKE, "score_limit": 2, "max_rounds": 5, "round_seconds": 180},
    "duo": {
        **_NO_FIRST_STRIKE,
        "seats": 4,
        "min_seats": 4,
        "max_seats": 4,
        "teams": ("red", "blue"),
        "score_limit": 3,
        "max_rounds": 7,
        "round_seconds": 180,
        **_SMALL_FLEET,
    },
    "blitz": {
        **_NO_FIRST_STRIKE,
        "seats": 4,
        "max_seats": 6,
        "round_seconds": 90,
        "apocalypse_seconds": 30,
        **_SMALL_FLEET,
    },
    "tactics": {
        "seats": 4,
        "max_seats": 6,
        "turn_based": True,
        "start_energy": 20,
        "energy_per_tick": 0,
        "objective": "beacons",
        "beacons_per_team": 2,
        "beacon_radius": 4,
        "target_points": 20,
        "head_start_points": 1,
    },
}


def build_modes(rules: Rules | None = None, tables: dict[str, dict[str, Any]] | None = None) -> dict[str, Mode]:
    """Every mode, given `[rules]` and the `[modes.NAME]` tables. A fault is an `InvalidMessage` that names the key."""
    base, tables = as_table(rules or Rules()), tables or {}
    modes = {}
    for name in _BUILT_IN | tables:
        try:
            settings = _inherited(name, tables, (), base["max_energy"])
            overrides = {key: settings.pop(key) for key in base if key in settings}
            if settings.get("turn_based"):  # Turns have their own limits on attacks and freezes.
                overrides |= {key: 0 for key in base if key.endswith(("_cooldown_seconds", "immunity_seconds"))}
            modes[name] = msgspec.convert({**settings, "name": name, "rules": base | overrides}, Mode)
        except msgspec.ValidationError as error:
            fault = describe(error).replace("$.rules", "$", 1)
            raise InvalidMessage(f"$.modes.{name}{fault[1:]}") from None
    return modes


def mode_named(modes: dict[str, Mode], name: str) -> Mode:
    if name not in modes:
        raise Refusal("unknown_mode", f"the modes are {', '.join(modes)}")
    return modes[name]


def _inherited(
    name: str, tables: dict[str, dict[str, Any]], heirs: tuple[str, ...], max_energy: float
) -> dict[str, Any]:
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
        parent = _inherited(like, tables, (name, *heirs), max_energy)
    else:
        others = ", ".join(other for other in _BUILT_IN | tables if other not in (name, *heirs))
        found = "is missing" if like is None else f"is {like!r}"
        raise InvalidMessage(f"$.modes.{name}.like: must name another mode ({others}), and {found}")
    if isinstance(seats := table.get("seats"), int):  # Asking for a number of seats is enough to allow it.
        table.setdefault("min_seats", min(seats, parent.get("min_seats", 2)))
        table.setdefault("max_seats", max(seats, parent.get("max_seats", 2)))
    most = (parent | table | overrides).get("max_energy", max_energy)
    if isinstance(most, int | float) and parent.get("start_energy", 0) > most:  # Lowering the one lowers the other.
        parent = parent | {"start_energy": most}
    return parent | table | overrides
