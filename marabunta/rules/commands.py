"""The table of commands: what each costs, how often it may be given, how far it reaches and what it does.

The rules and the kit read it here, and the page gets it in each snapshot.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, get_args

from marabunta.protocol import commands
from marabunta.protocol.commands import Aimed, Broadcast, Command
from marabunta.protocol.feed import Fault
from marabunta.protocol.snapshots import CommandView
from marabunta.protocol.values import InvalidMessage, Stats
from marabunta.rules import movement, senses, weapons
from marabunta.rules.battlefield import Battlefield, Landing
from marabunta.rules.numbers import ATTACK, RADAR, SPEED, Rules
from marabunta.world.things import Vessel

REASONS: dict[Fault, str] = {
    "frozen": "is frozen",
    "low_energy": "has too little energy",
    "too_far": "can't move that far",
    "too_early": "must wait for that command's cooldown",
    "too_many_mines": "has all the mines in place that it may",
}


@dataclass(slots=True)
class CommandRule:
    kind: type[Command]
    effect: Callable[[Battlefield, Vessel, Any], Landing | None]
    """What it returns is the harm that it does, which by ticks waits until every shot has been traced."""
    cost: float
    cooldown: int = 0
    """In ticks."""
    path: Literal["flight", "projectile", "beam", "piercing"] | None = None
    ranges: tuple[int, ...] | None = None
    stat: int = ATTACK
    attack: bool = False
    price: Callable[[Any, Stats], float] | None = None
    """For a command whose cost depends on what it says."""
    name: str = ""
    short_name: str = ""
    """As the kit calls it: `laser` for `fire_laser`."""

    def __post_init__(self) -> None:
        self.name = str(self.kind.__struct_config__.tag)
        self.short_name = self.name.removeprefix("fire_").removeprefix("drop_")

    def cost_of(self, command: Command, stats: Stats) -> float:
        """Its direction, if any, has been fitted to the universe."""
        return self.price(command, stats) if self.price else self.cost


@lru_cache(maxsize=64)
def command_table(rules: Rules) -> dict[type, CommandRule]:
    def move_price(move: Any, stats: Stats) -> float:
        share = math.hypot(*move.direction) / rules.move_range[stats[SPEED]]
        return rules.move_cost * share if share < 1 else rules.move_cost

    def broadcast_price(broadcast: Broadcast, stats: Stats) -> float:
        return rules.anonymous_broadcast_cost if broadcast.anonymous else rules.broadcast_cost

    def weapon(kind: type[Command], effect: Any, cost: float, cooldown: float, path: Any, ranges: Any) -> CommandRule:
        return CommandRule(kind, effect, cost, rules.ticks(cooldown), path, ranges, attack=True)

    r = rules
    rows = [
        CommandRule(
            commands.Move,
            movement.order_move,
            r.move_cost,
            r.ticks(r.move_cooldown_seconds),
            "flight",
            r.move_range,
            SPEED,
            price=move_price,
        ),
        weapon(
            commands.FireTorpedo,
            weapons.fire_torpedo,
            r.torpedo_cost,
            r.torpedo_cooldown_seconds,
            "projectile",
            r.torpedo_range,
        ),
        weapon(commands.FireLaser, weapons.fire_laser, r.laser_cost, r.laser_cooldown_seconds, "beam", r.laser_range),
        weapon(commands.FireIem, weapons.fire_iem, r.iem_cost, r.iem_cooldown_seconds, "piercing", r.iem_range),
        CommandRule(commands.DropMine, weapons.drop_mine, r.mine_cost, r.ticks(r.mine_cooldown_seconds)),
        CommandRule(commands.ScanRadar, senses.scan, r.scan_cost, ranges=r.radar_range, stat=RADAR),
        CommandRule(commands.Broadcast, senses.broadcast, r.broadcast_cost, price=broadcast_price),
        CommandRule(commands.Autodestruction, weapons.self_destruct, cost=0, attack=True),
    ]
    return {row.kind: row for row in rows}


if _missing := set(get_args(Command)) - set(command_table(Rules())):
    raise ImportError(f"the table of commands has no row for {_missing}")


@lru_cache(maxsize=64)
def command_views(rules: Rules) -> list[CommandView]:
    """The list is shared: don't change it."""
    rows = command_table(rules).values()
    return [CommandView(row.name, row.cost, row.cooldown, row.attack, row.path, row.stat, row.ranges) for row in rows]


@lru_cache(maxsize=64)
def weapon_paths(rules: Rules) -> dict[str, str | None]:
    return {row.short_name: row.path for row in command_table(rules).values()}


def reason_for(fault: Fault, vessel: Vessel) -> str:
    return f"vessel {vessel.number} {REASONS[fault]}"


def prepare(command: Command, axes: int, rules: Rules, path: str = "$") -> None:
    """Finish validating a command, now that its universe is known. Every command passes here first."""
    if isinstance(command, Aimed):
        commands.fit(command, axes, path)
    elif isinstance(command, Broadcast) and len(command.message) > rules.broadcast_length:
        raise InvalidMessage(f"{path}.message: a broadcast has at most {rules.broadcast_length} characters")
