"""Moving, and what a vessel runs into or picks up on its way."""

from typing import Any

from marabunta.protocol import feed
from marabunta.protocol.events import PassiveScan, ResourceDepleted, ResourceFullCharge
from marabunta.protocol.signals import Refreshed
from marabunta.protocol.values import Cell
from marabunta.rules.battlefield import Battlefield
from marabunta.rules.numbers import EPSILON
from marabunta.world.things import Vessel
from marabunta.world.torus import way_after


def order_move(field: Battlefield, vessel: Vessel, command: Any) -> None:
    ordered = field.world.state.ordered_moves
    ordered.pop(vessel.id, None)  # A later move takes its own place in the order.
    ordered[vessel.id] = command.direction


def move(field: Battlefield, vessel: Vessel, way: Cell, *, harvesting: bool = True) -> None:
    world, start = field.world, vessel.at
    path = world.torus.path(start, way)
    rammed = None
    traps = _traps_near(field, vessel, len(path)) if field.rules.mine_trigger_radius and world.mines_at else None
    for steps, cell in enumerate(path):
        occupant = world.vessel_at.get(cell, vessel)
        if occupant is not vessel:
            rammed = occupant
            steps -= 1
            break
        if cell in world.asteroids or (cell in world.mines_at and _armed(field, cell)):
            break
        if traps and _sprung(field, traps, cell):
            break
    if steps < len(path) - 1:
        del path[steps + 1 :]
        way = way_after(steps, way)
    end = path[-1]

    if harvesting and not world.resources_at.keys().isdisjoint(path):
        harvest(field, vessel, path)

    heard = PassiveScan("move", None, vessel.name, world.torus.offset(start, end))
    pilots = field.pilots
    for listener in world.listeners(start):
        if not listener.frozen:
            pilots[listener.id].notify(heard)
    if vessel.frozen:
        field.tell(vessel, Refreshed())
    world.move_vessel(vessel, end)
    field.changes.append(feed.Moved(vessel.id, end, way))

    if rammed:
        field.explosion(rammed.at)
        field.explosion(end)
        field.damage(vessel, field.rules.collision_damage, "collision", rammed.id)
        field.damage(rammed, field.rules.collision_damage, "collision", vessel.id)
    elif end in world.mines_at and _armed(field, end):
        field.light(end)
    elif end in world.asteroids:
        field.explosion(end)
        field.damage(vessel, vessel.hp, "asteroid")
    for trap in _sprung(field, traps, end) if traps else ():
        field.light(trap)


def stay(field: Battlefield, vessel: Vessel, *, harvesting: bool = True) -> None:
    """A move to nowhere, unheard."""
    if harvesting and vessel.at in field.world.resources_at:
        harvest(field, vessel, [vessel.at])
    if vessel.at in field.world.mines_at and _armed(field, vessel.at):
        field.light(vessel.at)


def harvest(field: Battlefield, vessel: Vessel, cells: list[Cell], ticks: float = 1) -> None:
    world, rules = field.world, field.rules
    for resource in [found for cell in dict.fromkeys(cells) for found in world.resources_at.get(cell, ())]:
        drawn = min((rules.wreck_harvest if resource.wreck else rules.resource_harvest) * ticks, resource.energy)
        resource.energy -= drawn
        if vessel.energy < rules.max_energy - EPSILON:
            vessel.energy = min(vessel.energy + drawn, rules.max_energy)
            field.changes.append(feed.Supplied(vessel.id, vessel.hp, round(vessel.energy, 2)))
            field.tell(vessel, ResourceFullCharge() if vessel.energy >= rules.max_energy - EPSILON else Refreshed())
        if resource.energy <= EPSILON:
            world.remove_resource(resource)
            field.changes.append(feed.ResourceGone(resource.id))
            field.tell(vessel, ResourceDepleted())


def _traps_near(field: Battlefield, vessel: Vessel, steps: int) -> list[Cell]:
    """The cells of the rivals' armed mines that a move of so many steps could set off."""
    state, torus = field.world.state, field.world.torus
    reach = (steps + field.rules.mine_trigger_radius) * torus.axes
    return [
        mine.at
        for mine in state.mines.values()
        if mine.armed and state.vessels[mine.owner].team != vessel.team and torus.manhattan(vessel.at, mine.at) <= reach
    ]


def _sprung(field: Battlefield, traps: list[Cell], cell: Cell) -> list[Cell]:
    return [trap for trap in traps if field.world.torus.distance(trap, cell) <= field.rules.mine_trigger_radius]


def _armed(field: Battlefield, cell: Cell) -> bool:
    return any(mine.armed for mine in field.world.mines_at[cell])
