"""Fleets: what is allowed, what a player gets by default, and a new vessel."""

from collections.abc import Sequence

from marabunta.protocol.values import HOUSE_PREFIX, Cell, Fleet, Refusal, Stats
from marabunta.rules.numbers import HULL, RADAR, Rules
from marabunta.world.things import Vessel

_ALL_ROUNDER: Stats = (2, 1, 0, 2)
_TRAVELLER: Stats = (2, 1, 2, 1)
"""Where moves have a cooldown, a vessel needs some speed."""


def checked_fleet(order: Sequence[Sequence[float]], rules: Rules) -> list[Stats]:
    if not 1 <= len(order) <= rules.fleet_vessels:
        raise Refusal("invalid_fleet", f"a fleet has 1 to {rules.fleet_vessels} vessels, not {len(order)}")
    fleet: list[Stats] = []
    for number, stats in enumerate(order, 1):
        if len(stats) != 4 or any(value not in range(10) for value in stats):
            raise Refusal("invalid_fleet", f"vessel {number} must be [H, A, S, R], each a whole number from 0 to 9")
        hull, attack, speed, radar = map(int, stats)
        fleet.append((hull, attack, speed, radar))
    if (points := sum(map(sum, fleet))) > rules.fleet_points:
        raise Refusal("invalid_fleet", f"the fleet costs {points} points, and the budget is {rules.fleet_points}")
    return fleet


def trimmed_fleet(wish: Fleet, rules: Rules) -> list[Stats]:
    """As many of these vessels as the rules allow, from the first on."""
    fleet = list(wish[: rules.fleet_vessels])
    while sum(map(sum, fleet)) > rules.fleet_points:
        fleet.pop()
    return fleet or [(min(rules.fleet_points, 9), 0, 0, 0)]


def default_fleet(rules: Rules) -> list[Stats]:
    return trimmed_fleet([_TRAVELLER if rules.move_cooldown_seconds else _ALL_ROUNDER] * rules.fleet_vessels, rules)


def vessel_name(player: str, number: int) -> str:
    # Classic bots split a name at its colon, so it must have only one.
    return f"{player.replace(HOUSE_PREFIX, 'house/')}:{number}"


def new_vessel(index: int, player: str, team: str, number: int, stats: Stats, at: Cell, rules: Rules) -> Vessel:
    hp = rules.hit_points[stats[HULL]]
    heading = (1, *(0,) * (len(at) - 1))
    radar = rules.radar_range[stats[RADAR]]
    name = vessel_name(player, number)
    return Vessel(index, player, team, number, name, stats, at, heading, hp, hp, radar, rules.start_energy)
