"""Every number of the game, as a setting with its default."""

import math
from functools import lru_cache
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from marabunta.protocol.values import Cell, Stats

Amount = Annotated[float, Meta(ge=0, le=1_000_000)]
Whole = Annotated[int, Meta(ge=0, le=1_000_000)]
Positive = Annotated[int, Meta(ge=1, le=1_000_000)]
Reach = Annotated[int, Meta(ge=1, le=10_000)]
Stat = Annotated[int, Meta(ge=0, le=9)]
StatTable = Annotated[tuple[Reach, ...], Meta(min_length=10, max_length=10)]

HULL, ATTACK, SPEED, RADAR = range(4)
EPSILON = 1e-9  # Twenty-five gains of 0.4 must buy what costs 10.


class Rules(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    tick_ms: Annotated[int, Meta(ge=10, le=10_000)] = 100

    cells_per_asteroid: Annotated[int, Meta(ge=4)] = 100
    max_asteroids: Annotated[int, Meta(ge=0, le=50_000)] = 5000
    cells_per_resource: Annotated[int, Meta(ge=4)] = 1000
    max_resources: Annotated[int, Meta(ge=0, le=10_000)] = 100
    resource_energy: Amount = 500
    resource_harvest: Amount = 2
    wreck_harvest: Amount = 0.5

    fleet_vessels: Annotated[int, Meta(ge=1, le=24)] = 6
    fleet_points: Whole = 25
    hit_points: StatTable = (1, 21, 41, 61, 81, 101, 121, 146, 171, 196)
    laser_range: StatTable = (5, 10, 20, 30, 40, 50, 60, 70, 85, 100)
    iem_range: StatTable = (12, 24, 48, 72, 96, 120, 144, 168, 204, 240)
    torpedo_range: StatTable = (12, 16, 20, 24, 28, 32, 36, 40, 44, 48)
    move_range: StatTable = (15, 30, 60, 90, 120, 150, 180, 210, 255, 300)
    radar_range: StatTable = (10, 20, 40, 60, 80, 100, 120, 140, 170, 200)

    max_energy: Amount = 100
    start_energy: Amount = 100
    energy_per_tick: Amount = 0.4
    move_cost: Amount = 5
    torpedo_cost: Amount = 10
    mine_cost: Amount = 10
    iem_cost: Amount = 30
    laser_cost: Amount = 50
    scan_cost: Amount = 5
    broadcast_cost: Amount = 40
    anonymous_broadcast_cost: Amount = 80

    penalty_damage: Whole = 1
    torpedo_damage: Whole = 20
    laser_damage: Whole = 20
    collision_damage: Whole = 15
    blast_damage: Whole = 20
    blast_radius: Annotated[float, Meta(ge=0, le=1000)] = 5

    torpedo_speed: Reach | Literal["as-fired"] = 3
    as_fired_max_speed: Reach = 300
    as_fired_ticks: Reach = 49
    freeze_seconds: Amount = 5
    mine_delay_seconds: Amount = 3
    min_mine_delay_seconds: Amount = 0.1
    mines_per_vessel: Positive = 5000
    broadcast_length: Positive = 128
    broadcast_reach: Annotated[float, Meta(gt=0, le=10)] = 0.25

    # The arena has none of these.
    move_cooldown_seconds: Amount = 0
    torpedo_cooldown_seconds: Amount = 0
    laser_cooldown_seconds: Amount = 0
    iem_cooldown_seconds: Amount = 0
    mine_cooldown_seconds: Amount = 0
    immunity_seconds: Amount = 0
    """After a thaw. Above 0, a frozen vessel can't be frozen for longer either."""
    mine_trigger_radius: Amount = 0
    """An armed mine goes off when a rival's move passes this near."""
    mine_radar_share: Annotated[float, Meta(ge=0, le=1)] = 1
    """The share of its radar range within which a vessel sees a rival's mine."""
    blast_immunity_seconds: Amount = 0
    """After a blast, others don't hurt that vessel. So a heap of mines is worth no more than one."""
    beacons_per_team: Annotated[int, Meta(ge=0, le=8)] = 0
    beacon_radius: Annotated[float, Meta(ge=0, le=1000)] = 6

    # Rooms and turns.
    zone_radius: Annotated[int, Meta(ge=1, le=8)] = 5
    min_supplies: Positive = 3
    supply_energy: Amount = 15
    supply_hull: Whole = 3

    def __post_init__(self) -> None:
        if self.start_energy > self.max_energy:
            raise ValueError("$.start_energy: can't be above max_energy")
        if self.mine_trigger_radius > self.blast_radius:
            raise ValueError("$.mine_trigger_radius: can't be above blast_radius")

    def ticks(self, seconds: float) -> int:
        return math.ceil(to_ms(seconds) / self.tick_ms)

    def can_reach(self, way: Cell, stats: Stats) -> bool:
        return math.hypot(*way) <= self.move_range[stats[SPEED]] + EPSILON

    def scenery(self, size: Cell) -> tuple[int, int]:
        """How many asteroids and resources a universe of this size has."""
        cells = math.prod(size)
        return (
            min(cells // self.cells_per_asteroid, self.max_asteroids),
            min(cells // self.cells_per_resource, self.max_resources),
        )

    def room_for_vessels(self, size: Cell) -> int:
        return math.prod(size) - sum(self.scenery(size))


@lru_cache(maxsize=64)
def as_table(rules: Rules) -> dict[str, Any]:
    """The rules as clients get them. The table is shared: don't change it."""
    return msgspec.structs.asdict(rules)


def from_table(table: dict[str, Any]) -> Rules:
    """The rules as a client knows them. A later server's may have more."""
    return msgspec.convert({key: table[key] for key in Rules.__struct_fields__ if key in table}, Rules)


def to_ms(seconds: float) -> int:
    return round(seconds * 1000)
