"""What each weapon does once it is paid for."""

import math
from typing import Any

from marabunta.protocol import feed
from marabunta.protocol.commands import Autodestruction, DropMine, FireIem, FireLaser, FireTorpedo
from marabunta.protocol.events import IemDamage
from marabunta.protocol.values import Cell
from marabunta.rules.battlefield import Battlefield, Landing
from marabunta.rules.numbers import ATTACK
from marabunta.world.things import Mine, Torpedo, Vessel
from marabunta.world.torus import steps_in, way_after


def fire_torpedo(field: Battlefield, vessel: Vessel, command: FireTorpedo) -> None:
    rules = field.rules
    direction: Any = command.direction
    speed: float
    reach: float
    if rules.torpedo_speed == "as-fired":
        speed, lifetime = min(math.hypot(*direction), rules.as_fired_max_speed), rules.as_fired_ticks
        reach = speed * lifetime
    else:
        speed, reach = rules.torpedo_speed, rules.torpedo_range[vessel.stats[ATTACK]]
        lifetime = math.ceil(reach / speed)
    torpedo = Torpedo(field.world.new_id(), vessel.id, vessel.at, direction, speed, reach, lifetime, vessel.at)
    field.world.state.torpedoes[torpedo.id] = torpedo
    vessel.tally.shots += 1
    field.changes.append(feed.TorpedoLaunched(feed.TorpedoView(torpedo.id, vessel.id, vessel.at, direction)))


def fly_torpedo(field: Battlefield, torpedo: Torpedo) -> None:
    """One tick of flight."""
    world = field.world
    torpedo.age += 1
    steps = steps_in(min(torpedo.speed * torpedo.age, torpedo.reach), torpedo.direction)
    cells = world.torus.line(torpedo.launched_from, torpedo.direction, max(torpedo.steps, 1), steps)
    torpedo.steps = steps
    victim, struck = None, False
    for torpedo.at in cells:
        victim = world.vessel_at.get(torpedo.at)
        if victim and victim.id == torpedo.owner and torpedo.age == 1:
            victim = None
        if struck := bool(victim) or torpedo.at in world.mines_at or torpedo.at in world.asteroids:
            break
    gone = struck or torpedo.age >= torpedo.lifetime
    field.changes.append(feed.TorpedoFlew(torpedo.id, torpedo.at, gone))
    if gone:
        del world.state.torpedoes[torpedo.id]
    if victim:
        field.explosion(torpedo.at)
        field.damage(victim, field.rules.torpedo_damage, "torpedo", torpedo.owner)
    elif struck and torpedo.at in world.mines_at:
        field.light(torpedo.at)
    elif struck:
        field.explosion(torpedo.at)


def fire_laser(field: Battlefield, vessel: Vessel, command: FireLaser) -> Landing:
    world = field.world
    direction: Any = command.direction
    cells = _beam(field, vessel, direction, field.rules.laser_range[vessel.stats[ATTACK]])
    steps, cell = 0, vessel.at
    for steps, cell in enumerate(cells, 1):  # noqa: B007 - where the loop stops is its result.
        if world.vessel_at.get(cell, vessel) is not vessel:
            break
        if cell in world.mines_at or cell in world.asteroids or cell in world.resources_at:
            break
    field.changes.append(feed.Beam(vessel.id, "laser", vessel.at, way_after(steps, direction)))
    victim = world.vessel_at.get(cell, vessel)

    def land() -> None:
        if victim is not vessel:
            field.damage(victim, field.rules.laser_damage, "laser", vessel.id)
        elif steps:
            field.light(cell)

    return land


def fire_iem(field: Battlefield, vessel: Vessel, command: FireIem) -> Landing:
    direction: Any = command.direction
    cells = _beam(field, vessel, direction, field.rules.iem_range[vessel.stats[ATTACK]])
    field.changes.append(feed.Beam(vessel.id, "iem", vessel.at, way_after(len(cells), direction)))
    # A line that wraps may cross a cell twice.
    victims = dict.fromkeys(field.world.vessel_at.get(cell, vessel) for cell in cells)

    def land() -> None:
        for victim in victims:
            if victim is not vessel and victim.hp and not _is_immune(field, victim) and field.fuses.freeze(victim):
                victim.frozen = True
                field.changes.append(feed.Frozen(victim.id, vessel.id))
                field.tell(victim, IemDamage())

    return land


def _is_immune(field: Battlefield, vessel: Vessel) -> bool:
    return bool(field.rules.immunity_seconds) and (vessel.frozen or field.world.state.ticks < vessel.immune_until)


def drop_mine(field: Battlefield, vessel: Vessel, command: DropMine) -> None:
    rules = field.rules
    mine = Mine(field.world.new_id(), vessel.id, vessel.at)
    field.world.add_mine(mine)
    delay = rules.mine_delay_seconds if command.delay is None else command.delay
    field.fuses.mine_laid(mine, max(delay, rules.min_mine_delay_seconds))
    field.changes.append(feed.MineLaid(feed.MineView(mine.id, vessel.id, mine.at, armed=False)))


def self_destruct(field: Battlefield, vessel: Vessel, command: Autodestruction) -> Landing:
    def land() -> None:
        field.explosion(vessel.at, field.rules.blast_radius)
        if vessel.hp:  # By ticks, a shot of the same tick may have landed first.
            field.destroy(vessel, "autodestruction")
        field.blast(vessel.at, "autodestruction", vessel.id)

    return land


def _beam(field: Battlefield, vessel: Vessel, direction: tuple[float, ...], reach: int) -> list[Cell]:
    vessel.tally.shots += 1
    return field.world.torus.line(vessel.at, direction, 1, steps_in(reach, direction))
