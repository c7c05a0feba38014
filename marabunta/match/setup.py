"""The world that a round begins with."""

from marabunta.match.objectives import OBJECTIVES
from marabunta.match.record import MatchRecord, Seat
from marabunta.protocol.values import Cell
from marabunta.rules.fleet import new_vessel
from marabunta.rules.numbers import HULL, Rules
from marabunta.world import maps
from marabunta.world.things import Beacon, Resource, Vessel, WorldState
from marabunta.world.torus import Torus


def starting_hp(seat: Seat, number: int, rules: Rules) -> int:
    return max(rules.hit_points[seat.fleet[number - 1][HULL]] - seat.wounds.get(number, 0), 0)


def new_world(record: MatchRecord) -> tuple[WorldState, dict[str, Cell]]:
    """The world, on the same map for every round of the match, and each team's spawn centre."""
    mode, rules, teams = record.mode, record.mode.rules, record.teams
    torus = Torus(mode.size)
    fleets = [sum(len(seat.fleet) for seat in record.members(team)) for team in teams]
    beacons = rules.beacons_per_team if OBJECTIVES[mode.objective].has_beacons else 0
    scenery = maps.Scenery(*rules.scenery(mode.size), beacons, rules.beacon_radius, rules.zone_radius)
    if mode.fair_map and len(teams) > 1:
        layout = maps.fair(torus, record.seed, scenery, fleets)
    else:
        layout = maps.scattered(torus, record.seed, scenery, fleets)

    berths = {team: iter(cells) for team, cells in zip(teams, layout.spawns, strict=True)}
    vessels: list[Vessel] = []
    for seat in record.seats:
        for number, stats in enumerate(seat.fleet, 1):
            vessel = new_vessel(len(vessels), seat.name, seat.team, number, stats, next(berths[seat.team]), rules)
            vessel.hp = 0 if seat.status == "surrendered" else starting_hp(seat, number, rules)
            vessels.append(vessel)
    resources = {n: Resource(n, cell, rules.resource_energy) for n, cell in enumerate(layout.resources, 1)}
    world = WorldState(mode.size, layout.asteroids, vessels, resources, next_id=len(resources))
    world.seed = record.seed + record.round_number
    world.beacons = [Beacon(cell) for cell in layout.beacons]
    return world, dict(zip(teams, layout.centres, strict=True))
